//! A function of a model, made ready to run on the rows of one board.

use std::sync::Arc;

use bytemuck::cast_slice;

use super::board::{Board, SMALL_INTS};
use super::convolve::{self, Convolution, Transform};
use crate::base::{Result, Settings, memory};
use crate::kernel::rows::{self, Input, MOST_NEIGHBORS_ADDED, Row, RowKernel};
use crate::rule::Kernel;
use crate::rule::ir::{Binary, Formula, Graph, Kind, Op, Source, Span};
use crate::simd::Backend;
use crate::simd::lanes::Line;

pub(super) struct Stage {
    pub formula: Formula,
    /// The weights that it was made for, and whether it takes integer fields to be small.
    kernels: Vec<Arc<Kernel>>,
    expects_small_ints: bool,
    kernel: RowKernel,
    backend: Backend,
    /// The outputs that it writes, and the layers that it reads.
    pub written: Vec<usize>,
    pub read: Vec<usize>,
    /// How many rows away it reads.
    pub reach: i64,
    by_rows: Vec<Convolution>,
    transforms: Vec<Transform>,
}

#[derive(Default)]
pub(super) struct Scratch {
    pub rows: rows::Scratch,
    convolutions: Vec<convolve::Scratch>,
}

impl Scratch {
    /// To be called before the first row of a sweep.
    pub fn start(&mut self, stage: &Stage) {
        self.convolutions.resize_with(stage.by_rows.len(), Default::default);
        self.convolutions.iter_mut().for_each(convolve::Scratch::forget);
    }
}

fn sources(graph: &Graph) -> impl Iterator<Item = Source> {
    graph.ops().filter_map(|op| if let Op::Read(source) = *op { Some(source) } else { None })
}

/// For integer fields that are small, with a fault for a cell whose next value is not.
fn with_small_ints(graph: &Graph) -> Graph {
    let narrowed = graph.rebuilt(|builder, id, _| match graph[id].op {
        Op::Read(source @ Source::Field(..)) if graph.kind(id) == Kind::Int => {
            Some(builder.read(source, SMALL_INTS))
        }
        _ => None,
    });
    narrowed.also_failing(|builder, outputs| {
        let ints =
            Vec::from_iter(outputs.iter().filter(|&&output| builder.kind(output) == Kind::Int));
        ints.into_iter().fold(builder.bool(false), |any, &output| {
            let most = builder.int(SMALL_INTS.high);
            let (low, high) = (
                builder.by_int(Binary::Less, output, SMALL_INTS.low),
                builder.binary(Binary::Less, most, output),
            );
            let outside = builder.binary(Binary::Or, low, high);
            builder.binary(Binary::Or, any, outside)
        })
    })
}

impl Stage {
    /// `room` is the memory that is left, of which it takes its share.
    pub fn new(
        formula: &Formula,
        written: Vec<usize>,
        board: &Board,
        settings: Settings,
        room: &mut u64,
    ) -> Result<Stage> {
        let (model, backend, expects_small_ints) =
            (&board.model, Backend::new(settings.simd)?, !board.has_large_ints);
        let is_wide = model.neighborhood.size() > MOST_NEIGHBORS_ADDED;
        let is_total = |source: &Source| {
            matches!(source, Source::Convolution { .. })
                || (is_wide && matches!(source, Source::Count(_) | Source::Sum))
        };
        let mut by_rows = Vec::from_iter(
            sources(formula.graph())
                .filter(is_total)
                .map(|source| Convolution::new(source, board, settings.simd)),
        );
        let graph = convolve::with_convolutions(
            formula.graph(),
            &by_rows,
            if expects_small_ints { SMALL_INTS } else { Span::ALL },
        );
        let prepared = Formula::new(
            &if expects_small_ints { with_small_ints(&graph) } else { graph },
            formula.inputs().to_vec(),
        );
        by_rows.retain(|one| prepared.reads(one.source));

        let (mut read, mut reach) = (Vec::new(), 0);
        for source in sources(prepared.graph()) {
            let (layer, rows) = match (source, by_rows.iter().find(|one| one.source == source)) {
                (_, Some(convolution)) => (convolution.layer(), convolution.range as u32),
                (Source::State(at), _) => (0, at.dy.unsigned_abs()),
                (Source::Field(layer, at), _) => (layer.into(), at.dy.unsigned_abs()),
                (Source::Count(_) | Source::Sum, _) => (0, model.neighborhood.range()),
                _ => continue,
            };
            read.extend((!read.contains(&layer)).then_some(layer));
            reach = reach.max(rows.into());
        }
        let groups = Transform::groups(&mut by_rows);
        let bytes: u128 = groups.iter().map(|group| Transform::bytes(group, board)).sum();
        let taken = u128::from(settings.memory_limit().saturating_sub(*room));
        memory::check(taken + bytes, settings.memory_limit(), || {
            format!("a grid of {}x{} with this rule's kernels", board.width, board.height)
        })?;
        *room -= bytes as u64;
        Ok(Stage {
            formula: formula.clone(),
            kernels: model.kernels.clone(),
            kernel: RowKernel::new(&prepared, board.grid, board.width, written.clone(), backend),
            transforms: groups.into_iter().map(|group| Transform::new(group, board)).collect(),
            expects_small_ints,
            backend,
            written,
            read,
            reach,
            by_rows,
        })
    }

    /// Whether it is still right for the board's values and kernels.
    pub fn suits(&self, board: &Board) -> bool {
        let has_the_weights = |source| match source {
            Source::Convolution { kernel, .. } => Arc::ptr_eq(
                &self.kernels[usize::from(kernel)],
                &board.model.kernels[usize::from(kernel)],
            ),
            _ => true,
        };
        !(self.expects_small_ints && board.has_large_ints)
            && (self.kernels.is_empty() || sources(self.formula.graph()).all(has_the_weights))
    }

    /// `formula` must have its graph.
    pub fn retune(&mut self, formula: &Formula) {
        self.kernel.retune(formula.inputs());
        self.formula = formula.clone();
    }

    pub fn describe(&self) -> &'static str {
        self.kernel.describe()
    }

    /// How each of its convolutions is done, unless that is part of the formula.
    pub fn methods(&self) -> impl Iterator<Item = &'static str> {
        self.by_rows.iter().map(Convolution::describe).chain(self.transforms.iter().map(|_| "FFT"))
    }

    /// Whether it needs all of a layer before its first row.
    pub fn has_transforms(&self) -> bool {
        !self.transforms.is_empty()
    }

    /// To be called before a sweep, with the last generation that it reads.
    pub fn prepare(&mut self, board: &Board, generation: u64, threads: usize) -> Result<()> {
        self.kernel.expect(generation);
        self.transforms.iter_mut().try_for_each(|transform| transform.run(board, threads))
    }

    /// `line` gives a row of a layer, counted as `y` is, which may be past a joined edge.
    #[inline(always)]
    pub fn run<'a>(
        &self,
        row: Row<'_>,
        y: i64,
        line: impl Fn(usize, i64) -> Line<'a>,
        targets: &mut [&mut [u8]],
        scratch: &mut Scratch,
    ) -> Result<()> {
        for (convolution, scratch) in self.by_rows.iter().zip(&mut scratch.convolutions) {
            convolution.add_up((y, row.cells), &line, scratch, self.backend);
        }
        let source = |_, input| match input {
            Input::Row { layer, dy } => line(layer, y + i64::from(dy)),
            Input::Total(source) => {
                match self.by_rows.iter().position(|one| one.source == source) {
                    Some(place) => (cast_slice(&scratch.convolutions[place].sums), 0),
                    None => self
                        .transforms
                        .iter()
                        .find_map(|one| one.line(source, row.y))
                        .expect("each total has a convolution"),
                }
            }
        };
        self.kernel.run(row, source, targets, &mut scratch.rows)
    }
}
