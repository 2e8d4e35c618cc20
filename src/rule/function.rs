//! The function that a rule was written as, which goes wherever the rule goes.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::ir::Formula;
use super::{Neighborhood, Offset, Rule, Transition};
use crate::base::{Cancel, Error, Grid, Lattice, Padded, Result};

/// Where and when a cell is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    pub x: i64,
    pub y: i64,
    /// The one being read.
    pub generation: u64,
    /// The grid's width and height; 0 if that side is infinite.
    pub dims: (u64, u64),
}

impl Place {
    pub fn on(grid: Grid, x: i64, y: i64, generation: u64) -> Place {
        Place { x, y, generation, dims: (grid.width().unwrap_or(0), grid.height().unwrap_or(0)) }
    }

    /// A rule's fault, with the cell that met it.
    pub fn blame(&self, fault: Error) -> Error {
        let Place { x, y, generation, .. } = self;
        fault.help(format!("this happened to the cell at ({x}, {y}) in generation {generation}"))
    }
}

/// All that a rule can know about one cell.
pub(crate) trait Site {
    /// The bits of a layer there: 0 is the states, and the fields follow.
    fn value(&self, layer: usize, offset: Offset) -> u64;
    fn convolved(&self, kernel: usize, layer: usize) -> u64;
    /// Its random draws, by number.
    fn draw(&self, number: u32) -> u32;
    fn place(&self) -> Place;

    /// For an update in place. Beyond a plane's edge it does nothing, and returns false.
    fn write(&self, _layer: usize, _offset: Offset, _bits: u64) -> bool {
        false
    }

    /// The answer to [`Op::Fetch`](super::ir::Op::Fetch).
    fn fetch(&self, _layer: usize, _place: u64) -> u64 {
        unreachable!("only a kernel's own formula fetches")
    }

    fn state(&self, offset: Offset) -> u8 {
        self.value(0, offset) as u8
    }
}

/// A site that moves from cell to cell.
pub(crate) trait Tour {
    fn site(&self) -> &dyn Site;
    /// Goes to the next cell, if there is one.
    fn advance(&self) -> bool;
    /// Takes what the function gives for the present cell.
    fn put(&self, outputs: &[u64]);
}

/// A site that has only states.
pub(crate) struct Surroundings<'a> {
    pub state_at: &'a dyn Fn(Offset) -> u8,
    pub draw: &'a dyn Fn(u32) -> u32,
    pub place: Place,
}

impl Site for Surroundings<'_> {
    fn value(&self, _: usize, offset: Offset) -> u64 {
        (self.state_at)(offset).into()
    }

    fn convolved(&self, _: usize, _: usize) -> u64 {
        unreachable!("a rule with kernels is a model")
    }

    fn draw(&self, number: u32) -> u32 {
        (self.draw)(number)
    }

    fn place(&self) -> Place {
        self.place
    }
}

/// A site as a function sees it: upside down wherever the lattice has an upturned cell.
pub(crate) struct OwnView<'a>(pub &'a dyn Site, pub Lattice);

impl OwnView<'_> {
    fn turned(&self, offset: Offset) -> Offset {
        let is_upturned = self.1 == Lattice::Triangular && {
            let Place { x, y, .. } = self.place();
            self.1.is_upturned(x, y)
        };
        offset.upturned(is_upturned)
    }
}

impl Site for OwnView<'_> {
    fn value(&self, layer: usize, offset: Offset) -> u64 {
        self.0.value(layer, self.turned(offset))
    }

    fn convolved(&self, kernel: usize, layer: usize) -> u64 {
        self.0.convolved(kernel, layer)
    }

    fn draw(&self, number: u32) -> u32 {
        self.0.draw(number)
    }

    fn place(&self) -> Place {
        self.0.place()
    }

    fn write(&self, layer: usize, offset: Offset, bits: u64) -> bool {
        self.0.write(layer, self.turned(offset), bits)
    }
}

/// One generation of a whole finite grid.
pub(crate) struct Generation<'a> {
    pub source: Padded<'a>,
    /// Cell (x, y) goes to `y * source.stride + x`.
    pub target: &'a mut [u8],
    pub number: u64,
    pub seed: u64,
}

pub(crate) trait CellFunction: Debug + Send + Sync + RefUnwindSafe {
    /// The cells that it may ask for, which can be more than its rule depends on.
    fn neighborhood(&self) -> &Neighborhood;

    /// Calls it for one cell. The outputs are those of a formula.
    fn outputs(&self, cell: &dyn Site, cancel: &Cancel) -> Result<Vec<u64>>;

    fn visit(&self, tour: &dyn Tour, cancel: &Cancel) -> Result<()>;

    /// Calls it for every cell, in row order. It is faster than a tour, and knows only states.
    fn step(&self, generation: Generation, cancel: &Cancel) -> Result<()>;

    /// Whether exploring it was quick when that was last tried.
    fn has_few_paths(&self) -> bool;

    /// The rule that trying every path through it gives, however long that takes; `None` if there
    /// are too many.
    fn explored(&self) -> Option<&Rule>;
}

impl Rule {
    /// With the function that it comes from, and that function's formula if it has one.
    pub(crate) fn with_function(
        self,
        function: Arc<dyn CellFunction>,
        formula: Option<Formula>,
    ) -> Rule {
        Rule { function: Some(function), formula, ..self }
    }

    pub(crate) fn function(&self) -> Option<&Arc<dyn CellFunction>> {
        self.function.as_ref()
    }

    /// Whether both come from one compile of one function.
    pub(crate) fn has_the_function_of(&self, other: &Rule) -> bool {
        Arc::ptr_eq(&self.transition, &other.transition)
    }

    /// A formula for a rule that has no kernel of its family's own.
    pub(crate) fn formula(&self) -> Option<&Formula> {
        match self.transition() {
            Transition::Formula(formula) => Some(formula),
            Transition::Diagram(_) => self
                .formula
                .as_ref()
                .filter(|formula| formula.neighborhood().range() == self.range()),
            _ => None,
        }
    }

    /// The same rule in a form that proofs work on, if it is a formula that has one.
    pub(crate) fn explored(&self) -> Option<&Rule> {
        match self.transition() {
            Transition::Formula(formula) if !formula.knows_its_place() && self.is_triangular() => {
                let counting =
                    || Some(Rule::from_weighted(self.upright()?.to_weighted()?, self.lattice));
                self.proven.on_triangles.get_or_init(counting).as_ref()
            }
            Transition::Formula(formula) if !formula.knows_its_place() => {
                self.function()?.explored()
            }
            _ => None,
        }
    }

    /// What the rule means for a cell of a grid. Every fast path is tested against this.
    pub(crate) fn next_state_of(&self, cell: &Surroundings, cancel: &Cancel) -> Result<u8> {
        let known = match self.transition() {
            Transition::Formula(formula) => formula.outputs(cell),
            Transition::Scripted(_) | Transition::Model(_) => None,
            Transition::Alternating(_) => {
                return self.phase(cell.place.generation).next_state_of(cell, cancel);
            }
            _ => {
                let is_upturned = self.lattice.is_upturned(cell.place.x, cell.place.y);
                return self
                    .next_state(|offset| (cell.state_at)(offset.upturned(is_upturned)), cell.draw)
                    .map_err(|fault| cell.place.blame(fault));
            }
        };
        match (known, self.function()) {
            (Some(outputs), _) => Ok(outputs[0] as u8),
            (None, Some(function)) => Ok(function.outputs(cell, cancel)?[0] as u8),
            (None, None) => Err(Error::new("this rule runs only in the Lua interpreter")),
        }
    }
}
