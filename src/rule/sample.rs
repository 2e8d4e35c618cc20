//! Looks for a cell on which two rules differ, where they have too many cases for a proof.

use std::collections::BTreeMap;

use super::{Difference, Offset, Place, Rule, Surroundings};
use crate::base::Cancel;
use crate::base::random::{Random, derive};

/// The cells drawn and the operations done, in all.
const SEARCH_WORK: usize = 30_000_000;
const SIDE: u64 = 256;

/// A neighbourhood that is mostly of two states, in any proportion.
pub(super) fn random_cells(
    states: u16,
    cells: &[Offset],
    random: &mut Random,
) -> BTreeMap<Offset, u8> {
    let [common, rare, center] = [(); 3].map(|()| random.below(states.into()) as u8);
    let (share, noise) = (random.unit(), random.unit().powi(3));
    let mut state = || match (random.unit() < noise, random.unit() < share) {
        (true, _) => random.below(states.into()) as u8,
        (false, true) => common,
        (false, false) => rare,
    };
    cells
        .iter()
        .map(|&cell| (cell, if cell == Offset::CENTER { center } else { state() }))
        .collect()
}

/// Both rules must be compiled, and have the same states.
pub(super) fn difference(rules: [&Rule; 2]) -> Option<Difference> {
    let range = rules[0].range().max(rules[1].range()) as i32;
    let row = |dy| (-range..=range).map(move |dx| Offset::new(dx, dy));
    let (square, mut random) = (Vec::from_iter((-range..=range).flat_map(row)), Random::new(0));
    let operations: usize = rules.iter().filter_map(|rule| Some(rule.formula()?.size())).sum();
    (0..(SEARCH_WORK / (20 * square.len() + operations)).max(2)).find_map(|_| {
        let mut cells = random_cells(rules[0].states, &square, &mut random);
        let [x, y, generation, luck] = [SIDE, SIDE, SIDE, u64::MAX].map(|end| random.below(end));
        let place = Place { x: x as i64, y: y as i64, generation, dims: (SIDE, SIDE) };
        let draw = |number: u32| derive(luck, &[number.into()]) as u32;
        let cell = Surroundings { state_at: &|at| cells[&at], draw: &draw, place };
        let ends = rules.map(|rule| rule.next_state_of(&cell, &Cancel::new()).ok());
        (ends[0] != ends[1]).then_some(())?;
        let mut circumstances = String::new();
        if rules.iter().any(|rule| rule.knows_its_place() || rule.is_triangular()) {
            circumstances += &format!(" at ({x}, {y}) of {SIDE}x{SIDE} in generation {generation}");
        }
        if rules.iter().any(|rule| rule.is_random()) {
            circumstances += ", with the same draws";
        }
        let words =
            |end: Option<u8>| end.map_or("fails".into(), |state| format!("becomes {state}"));
        cells.retain(|_, state| *state != 0);
        Some(Difference::At { cells, outcomes: ends.map(|end| words(end) + &circumstances) })
    })
}
