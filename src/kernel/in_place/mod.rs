//! The kernel for formulas that update one cell after another.
//!
//! An update reads all that it needs before it writes, so one that meets a fault has changed
//! nothing, and can be left to its Lua function.

mod places;
mod steps;

use std::ops::Range;

use super::rows;
use crate::base::Grid;
use crate::base::random::derive;
use crate::rule::ir::{Formula, Graph, Id, Kind, NOWHERE, Op, Source, Varies};
use crate::rule::{Model, Offset, Place, Site, Update};
use crate::simd::Backend;
use crate::simd::scalar::{Native, Sheet};
use steps::Given;

/// The places of a [`Sheet`]: what lies beyond a plane, and then the cells in row order.
pub(crate) const WALL: u64 = NOWHERE as u64 + 1;
pub(crate) const FIRST_CELL: u64 = WALL + 1;

/// A smaller formula is not worth a branch that may be mispredicted.
const WORTH_SKIPPING: usize = 60;
/// The nodes that may be built to find the states in which a cell does nothing.
const MOST_WORK: usize = 200_000;

pub(crate) struct InPlaceKernel {
    placed: Formula,
    grid: Grid,
    native: Option<(Native, Graph, Vec<Given>)>,
    /// The nodes that change from row to row.
    by_row: Vec<Id>,
    slots: Vec<u64>,
    generation: u64,
}

/// A bit for each state in which a cell changes nothing, whatever is around it.
fn idle_states(graph: &Graph, own: Id) -> u64 {
    let is_idle = |&state: &u16| {
        let known = graph.rebuilt(|builder, id, _| (id == own).then(|| builder.int(state.into())));
        let changes_nothing = |&[layer, place, value]: &[Id; 3]| {
            let is_own = |place| matches!(known[place].op, Op::Locate { offset, .. } if offset.map(|along| known.whole(along)) == [Some(0); 2]);
            let is_kept = match known[value].op {
                Op::Fetch(from, _, place) => {
                    is_own(place) && known.whole(layer) == Some(from.into())
                }
                _ => known.whole(layer) == Some(0) && known.whole(value) == Some(state.into()),
            };
            known.whole(place) == Some(NOWHERE) || (is_own(place) && is_kept)
        };
        !known.can_fault() && known.outputs.as_chunks().0.iter().all(changes_nothing)
    };
    let states = (0..graph.states).take((MOST_WORK / graph.len()).min(64));
    states.filter(is_idle).fold(0, |all, state| all | 1 << state)
}

impl InPlaceKernel {
    /// Without a backend, the formula is evaluated node by node.
    pub fn new(
        formula: &Formula,
        model: &Model,
        update: Update,
        grid: Grid,
        backend: Option<Backend>,
    ) -> InPlaceKernel {
        let graph = formula.graph().clone().with_output(|builder| {
            let zero = builder.int(0);
            let here = builder.add(Op::Locate { offset: [zero; 2], writes: false });
            builder.add(Op::Fetch(0, Kind::Int, here))
        });
        let own = *graph.outputs.last().expect("it was just added");
        let idle = if formula.size() > WORTH_SKIPPING && model.has_states() {
            idle_states(&graph, own)
        } else {
            0
        };
        let placed =
            places::placed(&Formula::new(&graph, formula.inputs().to_vec()), model, update, grid);
        let native = backend.and_then(|backend| {
            let graph = rows::prepared_for_one_cell(&placed, grid);
            let (program, given) = steps::lower(&graph, model.layers(), idle);
            Some((Native::new(program, backend)?, graph, given))
        });
        let by_row = native
            .iter()
            .flat_map(|(_, graph, _)| graph.ids().filter(|&id| graph[id].varies == Varies::ByRow))
            .collect();
        InPlaceKernel {
            placed: Formula::new(&placed, Vec::new()),
            grid,
            native,
            by_row,
            slots: Vec::new(),
            generation: 0,
        }
    }

    pub fn describe(&self) -> &'static str {
        if self.native.is_some() {
            "cell by cell in machine code"
        } else {
            "cell by cell on the formula"
        }
    }

    /// To be called before the first row of a generation.
    pub fn start(&mut self, inputs: &[u64], seed: u64, generation: u64) {
        self.placed = self.placed.with_inputs([inputs, &[derive(seed, &[generation])]].concat());
        self.generation = generation;
        let Some((_, graph, given)) = &self.native else { return };
        self.slots.clear();
        for id in graph.ids() {
            self.slots.push(match graph[id].op {
                _ if graph[id].varies >= Varies::ByRow => 0,
                Op::Input(number) => self.placed.inputs()[number as usize],
                Op::Read(_) => generation,
                ref op => op.compute(|operand| self.slots[operand.index()]),
            });
        }
        for given in given {
            self.slots.push(match *given {
                Given::Constant(bits) => bits,
                Given::Node(id) => self.slots[id.index()],
            });
        }
    }

    /// Makes the updates of these `columns` of a row. Returns the first that only the rule's function
    /// can make, or else their end.
    pub fn run(&mut self, row: u64, mut columns: Range<u64>, sheet: &mut Sheet) -> u64 {
        let Some((native, graph, _)) = &self.native else {
            let end = columns.end;
            return columns
                .find(|&column| self.evaluate(column, row, sheet).is_none())
                .unwrap_or(end);
        };
        for &id in &self.by_row {
            self.slots[id.index()] = match graph[id].op {
                Op::Read(Source::Y) => row,
                ref op => op.compute(|operand| self.slots[operand.index()]),
            };
        }
        native.run(&mut self.slots, sheet, columns)
    }

    fn evaluate(&self, column: u64, row: u64, sheet: &mut Sheet) -> Option<()> {
        let place = Place::on(self.grid, column as i64, row as i64, self.generation);
        let writes = self.placed.outputs(&Turn { sheet, place })?;
        writes
            .as_chunks()
            .0
            .iter()
            .for_each(|&[layer, place, bits]| sheet.set(layer as usize, place, bits));
        Some(())
    }
}

/// All that a placed formula asks for.
struct Turn<'a> {
    sheet: &'a Sheet,
    place: Place,
}

impl Site for Turn<'_> {
    fn value(&self, _: usize, _: Offset) -> u64 {
        unreachable!("it fetches")
    }

    fn convolved(&self, _: usize, _: usize) -> u64 {
        unreachable!("its kernels are written out")
    }

    fn draw(&self, _: u32) -> u32 {
        unreachable!("its draws are written out")
    }

    fn place(&self) -> Place {
        self.place
    }

    fn fetch(&self, layer: usize, place: u64) -> u64 {
        self.sheet.get(layer, place)
    }
}
