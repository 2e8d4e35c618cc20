//! Writes out in arithmetic where an update falls, what it draws, and where its neighbours are.

use super::{FIRST_CELL, WALL};
use crate::base::random::{RowDraws, SCRAMBLE_ROUNDS, SCRAMBLE_STEP};
use crate::base::{Grid, Topology};
use crate::rule::ir::Binary::{
    Add, And, Div, Equal, FloatAdd, FloatMul, Less, Max, Min, Mod, Mul, Shr, Sub, Xor,
};
use crate::rule::ir::{Builder, Formula, Graph, Id, Kind, NOWHERE, Op, Range, Source, Span, Unary};
use crate::rule::{Edge, Model, Update};

struct Placer<'a> {
    builder: &'a mut Builder,
    model: &'a Model,
    grid: Grid,
    sides: [i64; 2],
    is_random: bool,
    key_input: u32,
}

/// In the result, x and y count off the updates. It has one more input: the generation's key.
pub(super) fn placed(formula: &Formula, model: &Model, update: Update, grid: Grid) -> Graph {
    let (graph, sides) = (formula.graph(), [grid.rect().width as i64, grid.rect().height as i64]);
    graph.rebuilt(|builder, id, new| {
        let (is_random, key_input) = (update == Update::Random, formula.inputs().len() as u32);
        let mut placer = Placer { builder, model, grid, sides, is_random, key_input };
        Some(match graph[id].op {
            Op::Read(Source::X) => placer.position()[0],
            Op::Read(Source::Y) => placer.position()[1],
            Op::Read(Source::Convolution { kernel, layer }) => {
                placer.convolution(kernel.into(), layer)
            }
            Op::Draw(number) => placer.draw(new[number.index()]),
            Op::Locate { offset, writes } => {
                placer.place(offset.map(|along| new[along.index()]), writes)
            }
            _ => return None,
        })
    })
}

impl Placer<'_> {
    fn folded(&mut self, value: Id, places: u8) -> Id {
        let high = self.builder.by_int(Shr, value, places.into());
        self.builder.binary(Xor, value, high)
    }

    fn low_half(&mut self, value: Id) -> Id {
        self.builder.by_int(And, value, u32::MAX.into())
    }

    fn scrambled(&mut self, value: Id) -> Id {
        let start = self.builder.by_int(Add, value, SCRAMBLE_STEP as i64);
        SCRAMBLE_ROUNDS.into_iter().fold(start, |value, (places, factor)| {
            let folded = self.folded(value, places);
            self.builder.by_int(Mul, folded, factor as i64)
        })
    }

    fn count(&mut self, axis: usize) -> Id {
        self.builder.read([Source::X, Source::Y][axis], Span::new(0, self.sides[axis] - 1))
    }

    fn row_seed(&mut self) -> Id {
        let (key, row) = (self.builder.input(self.key_input, Range::Int(Span::ALL)), self.count(1));
        let mixed = self.builder.binary(Xor, key, row);
        self.scrambled(mixed)
    }

    fn position(&mut self) -> [Id; 2] {
        if !self.is_random {
            return [0, 1].map(|axis| self.count(axis));
        }
        let (seed, column) = (self.row_seed(), self.count(0));
        let first = self.builder.by_int(Add, seed, SCRAMBLE_STEP as i64);
        let further = self.builder.by_int(Mul, column, SCRAMBLE_STEP as i64);
        let sum = self.builder.binary(Add, first, further);
        let bits = self.scrambled(sum);
        let halves = [self.low_half(bits), self.builder.by_int(Shr, bits, 32)];
        [0, 1].map(|axis| {
            let scaled = self.builder.by_int(Mul, halves[axis], self.sides[axis]);
            self.builder.by_int(Shr, scaled, 32)
        })
    }

    fn draw(&mut self, number: Id) -> Id {
        let (seed, number, column) = (self.row_seed(), self.low_half(number), self.count(0));
        let mixed = self.builder.binary(Xor, seed, number);
        let key = self.scrambled(mixed);
        let mut hash = self.builder.binary(Xor, column, key);
        for (round, (factor, places)) in RowDraws::ROUNDS.into_iter().enumerate() {
            if round == 1 {
                let high = self.builder.by_int(Shr, key, 32);
                hash = self.builder.binary(Add, hash, high);
            }
            let product = self.builder.by_int(Mul, hash, factor.into());
            let low = self.low_half(product);
            hash = self.folded(low, places);
        }
        hash
    }

    fn wrapped(&mut self, mut along: Id, side: i64) -> Id {
        let (builder, span) = (&mut *self.builder, Span::new(0, side - 1));
        let given = builder.span(along);
        if side.count_ones() == 1 && !given.is_within(span) {
            return builder.by_int(And, along, side - 1);
        } else if !given.is_within(Span::new(-side, 2 * side - 1)) {
            return builder.by_int(Mod, along, side);
        }
        if given.high >= side {
            let (is_within, back) =
                (builder.by_int(Less, along, side), builder.by_int(Sub, along, side));
            along = builder.select(is_within, along, back);
        }
        if given.low < 0 {
            let (is_before, on) =
                (builder.by_int(Less, along, 0), builder.by_int(Add, along, side));
            along = builder.select(is_before, on, along);
        }
        builder.assume(along, span)
    }

    fn clamped(&mut self, along: Id, side: i64) -> Id {
        let above = self.builder.by_int(Max, along, 0);
        self.builder.by_int(Min, above, side - 1)
    }

    fn reflected(&mut self, along: Id, side: i64) -> Id {
        let (there, last) = (self.wrapped(along, 2 * side), self.builder.int(2 * side - 1));
        let back = self.builder.binary(Sub, last, there);
        self.builder.binary(Min, there, back)
    }

    /// As [`Grid::resolve`] has it.
    fn skewed(&mut self, axis: usize, at: [Id; 2]) -> Id {
        let (builder, side, shift) = (&mut *self.builder, self.sides[axis], self.grid.shift[axis]);
        let crossings = builder.by_int(Div, at[1 - axis], self.sides[1 - axis]);
        let along = if self.grid.mirrored[axis] {
            let (parity, last) = (builder.by_int(And, crossings, 1), builder.int(side - 1 - shift));
            let (is_odd, opposite) =
                (builder.by_int(Equal, parity, 1), builder.binary(Sub, last, at[axis]));
            builder.select(is_odd, opposite, at[axis])
        } else {
            let moved = builder.by_int(Mul, crossings, shift % side);
            builder.binary(Add, at[axis], moved)
        };
        self.wrapped(along, side)
    }

    fn place(&mut self, offset: [Id; 2], writes: bool) -> Id {
        let (position, sides, topology) = (self.position(), self.sides, self.grid.topology());
        let at = [0, 1].map(|axis| self.builder.binary(Add, position[axis], offset[axis]));
        let is_walled = topology == Topology::Plane && (writes || self.model.edge != Edge::Mirror);
        let inner = [0, 1].map(|axis| self.clamped(at[axis], sides[axis]));
        let is_inside = [0, 1].map(|axis| self.builder.binary(Equal, at[axis], inner[axis]));
        let [x, y] = [0, 1].map(|axis| match topology {
            Topology::Plane if is_walled => at[axis],
            Topology::Plane => self.reflected(at[axis], sides[axis]),
            Topology::Sphere => {
                let crosses = self.builder.binary(Xor, is_inside[0], is_inside[1]);
                self.builder.select(crosses, inner[1 - axis], inner[axis])
            }
            _ => self.skewed(axis, at),
        });
        let builder = &mut *self.builder;
        let above = builder.by_int(Mul, y, sides[0]);
        let row = builder.by_int(Add, above, FIRST_CELL as i64);
        let (place, beyond) =
            (builder.binary(Add, row, x), builder.int(if writes { NOWHERE } else { WALL as i64 }));
        is_inside
            .into_iter()
            .filter(|_| is_walled)
            .fold(place, |place, is_inside| builder.select(is_inside, place, beyond))
    }

    /// Term by term, in row order.
    fn convolution(&mut self, kernel: usize, layer: u8) -> Id {
        let (kernel, has_ints) = (&self.model.kernels[kernel], self.model.is_whole(layer.into()));
        let is_whole = kernel.is_whole && has_ints;
        let mut sum = if is_whole { self.builder.int(0) } else { self.builder.float(0.0) };
        for (&(_, bits), (at, weight)) in kernel.weights.iter().zip(kernel.floats()) {
            let offset = [at.dx, at.dy].map(|along| self.builder.int(along.into()));
            let (place, builder) = (self.place(offset, false), &mut *self.builder);
            let value = builder.add(Op::Fetch(
                layer,
                if has_ints { Kind::Int } else { Kind::Float },
                place,
            ));
            sum = if is_whole {
                let term = builder.by_int(Mul, value, bits as i64);
                builder.binary(Add, sum, term)
            } else {
                let value = if has_ints { builder.unary(Unary::ToFloat, value) } else { value };
                let term = builder.by_float(FloatMul, value, weight);
                builder.binary(FloatAdd, sum, term)
            };
        }
        sum
    }
}
