//! What follows the `N` of a wide rule: a letter, a mask or weights.

use super::Cursor;
use crate::base::{Lattice, Result};
use crate::rule::weighted::live_cells;
use crate::rule::{Neighborhood, Offset, Weighted};

/// Weights are written out, place by place.
const MAX_WEIGHTED_RANGE: u32 = 50;

/// A neighbourhood by its range.
type Set = fn(u32) -> Neighborhood;

/// The neighbourhoods that have a letter. Where two are the same, the earlier is canonical.
const SETS: [(&str, Lattice, Set); 14] = {
    use Lattice::{Hex, Square, Triangular};
    use Neighborhood as N;
    [
        ("M", Square, N::moore),
        ("N", Square, N::von_neumann),
        ("C", Square, N::circular),
        ("2", Square, |range| N::from_fn(range, |x, y| (x * x + y * y) as u32 <= range * range)),
        ("+", Square, |range| N::from_fn(range, |x, y| x * y == 0)),
        ("X", Square, |range| N::from_fn(range, |x, y| x.abs() == y.abs())),
        ("*", Square, |range| N::from_fn(range, |x, y| x * y == 0 || x.abs() == y.abs())),
        ("B", Square, |range| N::from_fn(range, |x, y| (x + y) % 2 != 0)),
        ("D", Square, |range| N::from_fn(range, |x, y| (x + y) % 2 == 0)),
        ("#", Square, |range| N::from_fn(range, |x, y| x.abs() == 1 || y.abs() == 1)),
        ("H", Hex, N::hex),
        ("A", Hex, |range| N::from_fn(range, |x, y| x * y == 0 || x == y)),
        ("3", Hex, N::tripod),
        ("L", Triangular, N::triangular),
    ]
};

pub(super) struct Shape {
    pub weights: Vec<(Offset, i64)>,
    pub state_weights: Vec<i64>,
    pub lattice: Lattice,
    /// Whether `M1` makes a live cell count one more.
    pub can_count_center: bool,
}

fn square(range: u32) -> impl Iterator<Item = Offset> {
    let range = range as i32;
    (-range..=range).flat_map(move |dy| (-range..=range).map(move |dx| Offset::new(dx, dy)))
}

fn gaussian(range: u32) -> Vec<(Offset, i64)> {
    let along = |distance: i32| i64::from(range + 1 - distance.unsigned_abs());
    square(range).map(|cell| (cell, along(cell.dx) * along(cell.dy))).collect()
}

fn hex_digits(cursor: Cursor) -> Vec<i64> {
    cursor.rest().chars().map_while(|digit| digit.to_digit(16).map(i64::from)).collect()
}

impl Shape {
    pub fn of(neighborhood: &Neighborhood, states: u16, lattice: Lattice) -> Shape {
        let weights = neighborhood.offsets().map(|offset| (offset, 1)).collect();
        Shape { weights, state_weights: live_cells(states), lattice, can_count_center: true }
    }

    pub fn read(cursor: &mut Cursor, range: u32, states: u16) -> Result<Shape> {
        let most = match cursor.peek() {
            Some('w' | 'g') => MAX_WEIGHTED_RANGE,
            Some('l') => Neighborhood::MAX_RANGE / 2,
            _ => range,
        };
        if range > most {
            return Err(
                cursor.error(1, format!("range {range}: this neighbourhood has at most {most}"))
            );
        }
        let empty = Shape::of(&Neighborhood::from_offsets([]), states, Lattice::Square);
        let shape = if let Some((_, lattice, set)) = SETS.into_iter().find(|set| cursor.eat(set.0))
        {
            return Ok(Shape::of(&set(range), states, lattice));
        } else if cursor.eat("G") {
            return Ok(Shape { weights: gaussian(range), ..empty });
        } else if cursor.eat("@") {
            Shape::of(&mask(cursor, range)?, states, Lattice::Square)
        } else if cursor.eat("W") {
            let weights = weights(cursor, range)?;
            let state_weights =
                if cursor.eat(",") { state_weights(cursor, states)? } else { live_cells(states) };
            Shape { weights, state_weights, can_count_center: false, ..empty }
        } else {
            return Err(cursor.expected(
                "a neighbourhood (M, N, C, 2, +, X, *, B, D, #, H, A, 3, L, G, W or @)",
            ));
        };
        let lattice = [Lattice::Hex, Lattice::Triangular]
            .into_iter()
            .find(|&lattice| cursor.eat(suffix(lattice)));
        Ok(Shape { lattice: lattice.unwrap_or_default(), ..shape })
    }

    pub fn highest_sum(&self) -> usize {
        let heaviest = self.state_weights.iter().max().unwrap_or(&0);
        (self.weights.iter().map(|one| one.1.max(0)).sum::<i64>() * heaviest) as usize
    }
}

fn suffix(lattice: Lattice) -> &'static str {
    match lattice {
        Lattice::Square => "",
        Lattice::Hex => "H",
        Lattice::Triangular => "L",
    }
}

fn mask(cursor: &mut Cursor, range: u32) -> Result<Neighborhood> {
    let digits = hex_digits(*cursor);
    let (needed, given) = ((range * (range + 1)) as usize, digits.len());
    if given != needed {
        return Err(cursor.error(
            given,
            format!("a mask of range {range} takes {needed} hex digits, not {given}"),
        ));
    }
    cursor.skip(given);
    let mut bits = digits.into_iter().flat_map(|digit| [8, 4, 2, 1].map(|bit| digit & bit != 0));
    Ok(Neighborhood::from_fn(range, |_, _| bits.next() == Some(true)))
}

/// Each has one hex digit or two, whose highest bit is the sign.
fn weights(cursor: &mut Cursor, range: u32) -> Result<Vec<(Offset, i64)>> {
    let (digits, places) = (hex_digits(*cursor), square(range).count());
    let (given, each) = (digits.len(), digits.len() / places);
    if given != places && given != 2 * places {
        return Err(cursor.error(
            given,
            format!(
                "the weights of range {range} take {places} or {} hex digits, not {given}",
                2 * places
            ),
        ));
    }
    cursor.skip(given);
    let weight = |digits: &[i64]| {
        let size = digits[1..].iter().fold(digits[0] & 7, |size, digit| 16 * size + digit);
        if digits[0] < 8 { size } else { -size }
    };
    Ok(square(range).zip(digits.chunks(each).map(weight)).filter(|one| one.1 != 0).collect())
}

fn state_weights(cursor: &mut Cursor, states: u16) -> Result<Vec<i64>> {
    let digits = hex_digits(*cursor);
    let given = digits.len();
    if given != usize::from(states) {
        return Err(cursor
            .error(given, format!("{states} states take a hex digit each, not {given} in all")));
    }
    cursor.skip(given);
    Ok(digits)
}

/// The range, and what follows `N`.
pub(super) fn spell_set(neighborhood: &Neighborhood, lattice: Lattice) -> (u32, String) {
    let (range, is_triangular) = (neighborhood.range(), lattice == Lattice::Triangular);
    let stated = if is_triangular { range / 2 } else { range };
    let mut sets = SETS.into_iter().filter(|set| (set.1 == Lattice::Triangular) == is_triangular);
    if let Some((letter, ..)) = sets.find(|set| stated > 0 && set.2(stated) == *neighborhood) {
        return (stated, letter.into());
    }
    let cells = Vec::from_iter(square(range).filter(|&cell| cell != Offset::CENTER));
    let digit = |four: &[Offset]| {
        format!(
            "{:x}",
            four.iter().fold(0, |bits, &one| 2 * bits + u8::from(neighborhood.contains(one)))
        )
    };
    (range, format!("@{}{}", String::from_iter(cells.chunks(4).map(digit)), suffix(lattice)))
}

pub(super) fn spell_weights(weighted: &Weighted, lattice: Lattice) -> (u32, String) {
    let (range, weights) = (weighted.range(), &weighted.weights);
    if lattice == Lattice::Square && !weighted.has_state_weights() && *weights == gaussian(range) {
        return (range, "G".into());
    }
    let width = if weights.iter().all(|one| one.1.abs() < 8) { 1 } else { 2 };
    let digits = square(range).map(|cell| {
        let weight = weights.binary_search_by_key(&cell, |one| one.0).map_or(0, |at| weights[at].1);
        format!("{:0width$x}", weight.abs() | i64::from(weight < 0) << (4 * width - 1))
    });
    let mut text = format!("W{}", String::from_iter(digits));
    if weighted.has_state_weights() {
        text.push(',');
        text.extend(weighted.state_weights.iter().map(|weight| format!("{weight:x}")));
    }
    (range, text + suffix(lattice))
}
