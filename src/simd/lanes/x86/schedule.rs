//! Puts the steps between two jumps in an order that needs few registers.
//!
//! One trip of the code does as many cells as a vector has bytes, so a value in lanes of 4 has four
//! parts. Parts are computed in small groups, each as late as possible, which finishes the wide
//! arithmetic of some cells before that of the next begins.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::block::{Address, Area, Block, Item, Virtual};
use crate::simd::lanes::{Plane, Stage, Step, Value, Width};

/// Enough independent work side by side to hide an instruction's latency.
const GROUP: usize = 2;

/// Where a stage's values are while they are in no register.
pub(super) struct Layout {
    /// The steps that compute, in runs between those that jump or call.
    pub runs: Vec<Range<usize>>,
    /// For each value that is read outside its run.
    slots: Vec<Option<Address>>,
    heights: Vec<u32>,
    pub spill_bytes: usize,
    /// The number of the first target among the lines.
    first_target: usize,
}

fn ends_a_run(step: &Step) -> bool {
    matches!(step, Step::Call(..) | Step::Begin | Step::Repeat { .. })
}

impl Layout {
    pub fn new(stage: &Stage, vector_bytes: usize, first_target: usize) -> Layout {
        let count = stage.steps.len();
        let (mut runs, mut start) = (Vec::new(), 0);
        let (mut is_kept, mut heights) = (vec![false; count], vec![0; count]);
        for (at, (step, _)) in stage.steps.iter().enumerate() {
            for operand in step.operands().into_iter().map(|operand| operand as usize) {
                heights[at] = heights[at].max(heights[operand] + 1);
                is_kept[operand] |=
                    ends_a_run(step) || (operand < start && !stage.steps[operand].0.is_given());
            }
            is_kept[at] |= matches!(step, Step::Call(..));
            if ends_a_run(step) {
                runs.push(start..at);
                start = at + 1;
            }
        }
        runs.push(start..count);
        let mut spill_bytes = 0;
        let slot = |(is_kept, (_, width)): (bool, &(Step, Width))| {
            let address = Address { area: Area::Spills, offset: spill_bytes as i64 };
            spill_bytes += usize::from(is_kept) * usize::from(*width) * vector_bytes;
            is_kept.then_some(address)
        };
        let slots = is_kept.into_iter().zip(&stage.steps).map(slot).collect();
        Layout { runs, slots, heights, spill_bytes, first_target }
    }

    fn address_of(&self, plane: Plane, width: Width) -> Address {
        match plane {
            Plane::Source(line, dx) => {
                Address { area: Area::Line(line, width), offset: i64::from(dx) * i64::from(width) }
            }
            Plane::Target(line) => {
                Address { area: Area::Line(self.first_target + line, width), offset: 0 }
            }
            Plane::Workspace(offset) => Address { area: Area::Row(width), offset: offset as i64 },
        }
    }

    pub fn slot(&self, value: Value) -> Address {
        self.slots[value as usize].expect("what a jump or call reads is kept")
    }
}

pub(super) fn fill(block: &mut Block<'_>, stage: &Stage, layout: &Layout, run: Range<usize>) {
    let mut scheduler =
        Scheduler { block, stage, layout, run: run.clone(), parts: FxHashMap::default() };
    // Where wide values are stored, what is narrowed from them must not keep them waiting.
    let stores_wide = stage.steps.iter().any(|step| matches!(step, (Step::Store(..), 8)));
    let is_needed = |&at: &usize| match stage.steps[at].0 {
        Step::Store(..) => true,
        Step::Narrow { .. } | Step::NarrowMask(_) if stores_wide => true,
        _ => layout.slots[at].is_some(),
    };
    let needed: Vec<usize> = run.filter(is_needed).collect();
    for eighths in 1..=8 {
        for &at in &needed {
            let (width, done) = (scheduler.width(at), eighths * scheduler.width(at) / 8);
            if done == width || (done > 0 && done % GROUP == 0) {
                scheduler.require(at, (done - 1) / GROUP);
            }
        }
    }
}

struct Scheduler<'a, 'b> {
    block: &'a mut Block<'b>,
    stage: &'a Stage,
    layout: &'a Layout,
    run: Range<usize>,
    /// By step and part.
    parts: FxHashMap<(usize, usize), Virtual>,
}

impl Scheduler<'_, '_> {
    fn width(&self, at: usize) -> usize {
        self.stage.steps[at].1.into()
    }

    fn group(&self, at: usize, group: usize) -> Range<usize> {
        group * GROUP..self.width(at).min((group + 1) * GROUP)
    }

    /// Computes a group of parts, after whatever they need. Chains can be too long for recursion.
    fn require(&mut self, at: usize, group: usize) {
        let mut stack = vec![(at, group, false)];
        while let Some((at, group, is_ready)) = stack.pop() {
            let parts = self.group(at, group);
            if self.parts.contains_key(&(at, parts.start)) {
                continue;
            } else if is_ready {
                parts.for_each(|part| self.compute(at, part));
                continue;
            }
            stack.push((at, group, true));
            let mut operands = Vec::from_iter(
                self.stage.steps[at].0.operands().into_iter().map(|one| one as usize),
            );
            operands.retain(|operand| self.run.contains(operand));
            operands.sort_by_key(|&operand| self.layout.heights[operand]);
            for operand in operands {
                let (own, theirs) = (self.width(at), self.width(operand));
                let groups =
                    parts.start * theirs / own / GROUP..=(parts.end * theirs - 1) / own / GROUP;
                stack.extend(groups.rev().map(|group| (operand, group, false)));
            }
        }
    }

    /// A part that is computed already, or is in memory.
    fn part(&mut self, value: Value, part: usize, as_mask: bool) -> Virtual {
        let (at, bytes) = (value as usize, part * self.block.vector_bytes());
        let (step, width) = &self.stage.steps[at];
        let address = match *step {
            Step::Constant(bits) => self.block.place_constant([bits; 8]),
            Step::Uniform(place) => Address { area: Area::Workspace, offset: place as i64 },
            Step::Load(plane) => self.layout.address_of(plane, *width).plus(bytes),
            _ if self.run.contains(&at) => return self.parts[&(at, part)],
            _ => self.layout.slot(value).plus(bytes),
        };
        self.block.at(address, as_mask && self.block.is_avx512)
    }

    fn compute(&mut self, at: usize, part: usize) {
        let (step, width) = &self.stage.steps[at];
        let (width, operands) = (*width, step.operands());
        let from = operands.first().map_or(width, |&first| self.stage.steps[first as usize].1);
        let is_mask = |place: usize| match step {
            Step::Logic(..) | Step::WidenMask(_) | Step::NarrowMask(_) => true,
            Step::Select(..) | Step::AddIf(..) => place == 0,
            _ => false,
        };
        let (first, pieces) =
            (part * usize::from(from) / usize::from(width), usize::from(width / from).max(1));
        let mut sources = Vec::new();
        for (place, &operand) in operands.iter().enumerate() {
            for extra in 0..usize::from(from / width).max(1) {
                sources.push(self.part(operand, first + extra, is_mask(place)));
            }
        }
        let bytes = part * self.block.vector_bytes();
        let result = match (step, &sources[..]) {
            (_, []) => self.part(at as Value, part, false),
            (&Step::Store(plane, _), &[a]) => {
                self.block
                    .items
                    .push(Item::Store(self.layout.address_of(plane, width).plus(bytes), a));
                a
            }
            (Step::Variable(_), &[a]) => a,
            (&Step::Pair(op, ..), &[a, b]) => self.block.pair(op, width, a, b),
            (&Step::ShiftLeft(_, places), &[a]) => self.block.shift(true, width, a, places),
            (&Step::ShiftRight(_, places), &[a]) => self.block.shift(false, width, a, places),
            (&Step::Float(op, _), &[a]) => self.block.float(op, a),
            (&Step::Compare(op, ..), &[a, b]) => self.block.compare(op, width, a, b),
            (&Step::Logic(op, ..), &[a, b]) => self.block.logic(op, a, b),
            (Step::Select(..), &[mask, yes, no]) => self.block.select(width, mask, yes, no),
            (Step::AddIf(..), &[mask, a, b]) => self.block.add_if(width, mask, a, b),
            (&Step::Widen { signed, .. }, &[a]) => {
                self.block.widen((from, width), signed, a, part % pieces)
            }
            (Step::WidenMask(_), &[a]) => self.block.widen_mask((from, width), a, part % pieces),
            (&Step::Narrow { fits, .. }, &[a, b]) => self.block.narrow(width, fits, [a, b]),
            (Step::NarrowMask(_), &[a, b]) => self.block.narrow_mask(width, [a, b]),
            (&Step::Lookup { table, entries, .. }, &[index]) => {
                let table = Address { area: Area::Workspace, offset: table as i64 };
                self.block.lookup(width, index, table, entries as usize)
            }
            (&Step::Draw { rough, .. }, &[x, low, high]) => self.block.draw([x, low, high], rough),
            _ => unreachable!("{step:?} has operands of the wrong width"),
        };
        if let Some(slot) = self.layout.slots[at] {
            self.block.items.push(Item::Store(slot.plus(bytes), result));
        }
        self.parts.insert((at, part), result);
    }
}
