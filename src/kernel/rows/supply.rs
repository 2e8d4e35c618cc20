//! Fills a program's workspace: what is the same along a row, and the positions along it.

use bytemuck::cast_slice_mut;

use super::lower::{Content, Item, Number, Workspace};
use crate::base::random::RowSeed;
use crate::rule::ir::{Graph, Id, Op, Source, Varies};
use crate::simd::Words;
use crate::simd::lanes::{CHUNK, Width, spread};

/// What is to be worked out whenever something changes.
#[derive(Default)]
struct Chores {
    nodes: Vec<Id>,
    items: Vec<Item>,
}

pub(super) struct Supply {
    graph: Graph,
    /// By how often they vary; the last are the rows.
    chores: [Chores; 5],
    bytes: usize,
    pitch: usize,
    pub strip: usize,
    pub faults: Option<usize>,
}

/// One thread's workspace, and what it holds.
#[derive(Default)]
pub(super) struct Supplies {
    pub workspace: Words,
    values: Vec<u64>,
    /// The versions of the kernel and of its inputs, and the generation.
    filled_for: Option<[u64; 3]>,
    /// The x and the cells of the strip.
    strip: Option<(i64, usize)>,
}

/// Where and when a row is.
#[derive(Clone, Copy)]
pub(super) struct Moment<'a> {
    pub inputs: &'a [u64],
    pub generation: u64,
    pub y: i64,
    pub seed: u64,
}

impl Supply {
    pub fn new(graph: Graph, workspace: Workspace, pitch: usize) -> Supply {
        let (mut chores, mut faults): ([Chores; 5], _) = Default::default();
        for id in graph.ids().filter(|&id| graph[id].varies < Varies::ByCell) {
            chores[graph[id].varies as usize].nodes.push(id);
        }
        for item in workspace.items {
            let varies = match &item.content {
                &Content::Value(id) | &Content::HighHalf(id) | &Content::Mask(id) => {
                    graph[id].varies
                }
                Content::Table(entries) => {
                    entries.iter().map(|&entry| graph[entry].varies).max().unwrap_or(Varies::Never)
                }
                Content::Key(_) | Content::RowSeed => Varies::ByRow,
                Content::X | Content::Real => Varies::ByCell,
                Content::Column(_) => continue,
                Content::Faults => {
                    faults = Some(item.offset);
                    continue;
                }
            };
            chores[varies as usize].items.push(item);
        }
        Supply { graph, chores, bytes: workspace.bytes, pitch, strip: workspace.strip, faults }
    }

    /// Brings up to date what is the same for a whole generation.
    #[inline(always)]
    pub fn start(&self, supplies: &mut Supplies, versions: [u64; 2], moment: Moment<'_>) {
        let now = [versions[0], versions[1], moment.generation];
        let before = supplies.filled_for.replace(now);
        let first_change = (0..3).find(|&at| before.is_none_or(|before| before[at] != now[at]));
        if first_change == Some(0) {
            supplies.workspace.at_least_words(self.bytes / 8);
            supplies.values.resize(self.graph.len(), 0);
            supplies.strip = None;
        }
        for chores in &self.chores[first_change.unwrap_or(3)..3] {
            self.work_out(chores, supplies, moment);
        }
    }

    #[inline(always)]
    pub fn start_row(&self, supplies: &mut Supplies, moment: Moment<'_>) {
        self.work_out(&self.chores[Varies::ByRow as usize], supplies, moment);
    }

    /// For `cells` of the row, of which the first has this `x`.
    #[inline(always)]
    pub fn start_strip(&self, supplies: &mut Supplies, x: i64, cells: usize) {
        if supplies.strip.replace((x, cells)) == Some((x, cells)) {
            return;
        }
        let padded = cells.next_multiple_of(CHUNK);
        for item in &self.chores[Varies::ByCell as usize].items {
            let plane = &mut supplies.workspace[item.offset / 8..];
            match item.content {
                Content::X => write(
                    plane,
                    item.width,
                    (0..padded).map(|at| (x as u64).wrapping_add((at * self.pitch) as u64)),
                ),
                Content::Real => {
                    write(plane, 1, (0..padded).map(|at| u64::from(at < cells).wrapping_neg()))
                }
                _ => {}
            }
        }
    }

    #[inline(always)]
    fn work_out(&self, chores: &Chores, supplies: &mut Supplies, moment: Moment<'_>) {
        let values = &mut supplies.values[..];
        for &id in &chores.nodes {
            values[id.index()] = match self.graph[id].op {
                Op::Input(number) => moment.inputs[number as usize],
                Op::Read(Source::Y) => moment.y as u64,
                Op::Read(_) => moment.generation,
                ref op => op.compute(|operand| values[operand.index()]),
            };
        }
        let seed = || RowSeed::new(moment.seed, moment.generation, moment.y);
        for item in &chores.items {
            let words = &mut supplies.workspace[item.offset / 8..];
            let mut fill = |chunk: usize, lane| {
                words[chunk * CHUNK / 8..][..CHUNK / 8].fill(spread(lane, item.width))
            };
            match item.content {
                Content::Value(id) => fill(0, values[id.index()]),
                Content::HighHalf(id) => fill(0, values[id.index()] >> 16),
                Content::Mask(id) => fill(0, values[id.index()].wrapping_neg()),
                Content::RowSeed => fill(0, seed().0),
                Content::Key(number) => {
                    let number = match number {
                        Number::Of(id) => values[id.index()] as u32,
                        Number::Known(number) => number,
                    };
                    let key = seed().draws(number).key();
                    fill(0, key);
                    fill(1, key >> 32);
                }
                Content::Table(ref entries) => {
                    write(words, item.width, entries.iter().map(|entry| values[entry.index()]))
                }
                _ => {}
            }
        }
    }
}

#[inline(always)]
fn write(words: &mut [u64], width: Width, lanes: impl Iterator<Item = u64>) {
    match width {
        1 => cast_slice_mut::<_, u8>(words)
            .iter_mut()
            .zip(lanes)
            .for_each(|(to, lane)| *to = lane as u8),
        2 => cast_slice_mut::<_, u16>(words)
            .iter_mut()
            .zip(lanes)
            .for_each(|(to, lane)| *to = lane as u16),
        4 => cast_slice_mut::<_, u32>(words)
            .iter_mut()
            .zip(lanes)
            .for_each(|(to, lane)| *to = lane as u32),
        _ => words.iter_mut().zip(lanes).for_each(|(to, lane)| *to = lane),
    }
}
