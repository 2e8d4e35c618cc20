//! Wolfram's rules on one row of cells.

use super::ir::{Binary, Builder, Id, Source, Span};
use super::{Model, Neighborhood, Offset, Place, Surroundings, Update};

impl Model {
    fn of_a_line(states: u16, range: u32, next: impl FnOnce(&mut Builder) -> Id) -> Model {
        let model =
            Model { is_a_line: true, ..Model::of_states(states, Neighborhood::along_a_row(range)) };
        model.with_pass(Update::Synchronous, |builder| vec![next(builder)])
    }

    pub(super) fn elementary(number: u8) -> Model {
        Model::of_a_line(2, 1, |builder| {
            let cells = (-1..=1).fold(builder.int(0), |cells, dx| {
                let doubled = builder.by_int(Binary::Mul, cells, 2);
                let state = builder.read(Source::State(Offset::new(dx, 0)), Span::ALL);
                builder.binary(Binary::Add, doubled, state)
            });
            builder.look_up(cells, (0..8).map(|bit| i64::from(number >> bit & 1)))
        })
    }

    /// `next` has a state for each total of the cell and its neighbours.
    pub(super) fn totalistic(states: u16, range: u32, next: &[u8]) -> Model {
        Model::of_a_line(states, range, |builder| {
            let [own, around] = [Source::State(Offset::CENTER), Source::Sum]
                .map(|source| builder.read(source, Span::ALL));
            let total = builder.binary(Binary::Add, own, around);
            builder.look_up(total, next.iter().map(|&state| state.into()))
        })
    }

    /// Its number, if it is one of the 256 elementary rules.
    pub fn elementary_number(&self) -> Option<u8> {
        let is_small =
            self.is_a_line && self.states == 2 && self.range() == 1 && self.has_no_edge();
        let formula = self.plain_formula(Update::Synchronous).filter(|_| is_small)?;
        (0..8).try_fold(0, |number, cells: u8| {
            let state_at = |offset: Offset| cells >> (1 - offset.dx) & 1;
            let next = formula.outputs(&Surroundings {
                state_at: &state_at,
                draw: &|_| 0,
                place: Place::default(),
            })?;
            Some(number | (next[0] as u8) << cells)
        })
    }

    /// What holds the rows of a line's history. It never steps.
    pub fn side_by_side(&self) -> Model {
        Model { is_a_line: false, passes: Vec::new(), code: None, ..self.clone() }
    }
}
