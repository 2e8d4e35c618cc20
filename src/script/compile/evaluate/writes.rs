//! `cell:set` and `cell:swap`. They are only noted, and each later read allows for them.

use super::guard::Guard;
use super::value::Value;
use super::{Evaluator, Step};
use crate::rule::ir::{Binary, Id, Kind, NOWHERE, Op, Span};

pub(super) struct Write {
    cells: Guard,
    layer: usize,
    /// [`NOWHERE`] for the other cells.
    place: Id,
    value: Id,
}

impl Evaluator<'_> {
    /// The interpreter gets those that are too far away.
    pub(super) fn any_offset(&mut self, mut offset: [Id; 2]) -> Step<[Id; 2]> {
        let reach = Span::new(i32::MIN.into(), i32::MAX.into());
        for along in &mut offset {
            let is_near = self.is_in(*along, reach);
            self.require(is_near)?;
            *along = self.builder.assume(*along, reach);
        }
        Ok(offset)
    }

    pub(super) fn fetch(&mut self, layer: usize, offset: [Id; 2]) -> Id {
        let kind = if self.function.scope.is_whole(layer) { Kind::Int } else { Kind::Float };
        let place = self.builder.add(Op::Locate { offset, writes: false });
        let mut value = self.builder.add(Op::Fetch(layer as u8, kind, place));
        self.steps += self.writes.len();
        for write in self.writes.iter().filter(|write| write.layer == layer) {
            if self.guards.and(write.cells, self.world.guard) != Guard::NEVER {
                let is_there = self.builder.binary(Binary::Equal, write.place, place);
                value = self.builder.select(is_there, write.value, value);
            }
        }
        value
    }

    fn fetch_all(&mut self, offset: [Id; 2]) -> Vec<Id> {
        (0..=self.function.scope.fields.len()).map(|layer| self.fetch(layer, offset)).collect()
    }

    /// Notes the layers in which `after` differs from `before`.
    pub(super) fn note_writes(&mut self, offset: [Id; 2], before: &[Id], after: &[Id]) {
        let (cells, there) =
            (self.world.guard, self.builder.add(Op::Locate { offset, writes: true }));
        let (test, nowhere) = (self.node(cells), self.builder.int(NOWHERE));
        let place = self.builder.select(test, there, nowhere);
        let changed = (0..after.len()).filter(|&layer| before[layer] != after[layer]);
        self.writes.extend(changed.map(|layer| Write { cells, layer, place, value: after[layer] }));
    }

    pub(super) fn set_cell(&mut self, offset: [Id; 2], contents: &Value) -> Step<()> {
        let before = self.fetch_all(offset);
        let after =
            self.each_case(contents, |this, contents| this.next_values(contents, &before))?;
        self.require_finite(&after, self.world.guard);
        self.note_writes(offset, &before, &after);
        Ok(())
    }

    pub(super) fn swap_cells(&mut self, offset: [Id; 2]) -> Step<()> {
        let (here, there) =
            ([self.builder.int(0); 2], self.builder.add(Op::Locate { offset, writes: true }));
        let ([own, theirs], is_beyond) = (
            [here, offset].map(|at| self.fetch_all(at)),
            self.test_by(Binary::Equal, there, NOWHERE),
        );
        self.fork(is_beyond, |this, is_beyond| {
            if !is_beyond {
                this.note_writes(offset, &theirs, &own);
                this.note_writes(here, &own, &theirs);
            }
            Ok(())
        })
    }

    /// The outputs of a formula in place.
    pub(super) fn all_writes(&mut self) -> Vec<Id> {
        self.writes
            .iter()
            .flat_map(|write| [self.builder.int(write.layer as i64), write.place, write.value])
            .collect()
    }
}
