//! Catagolue's names for objects, such as `xq4_153`: a kind, then the extended Wechsler format.
//!
//! The cells are cut into strips five rows high. Each column of a strip is a base-32 digit, `w`
//! and `x` are two and three empty columns, `y` and a base-36 digit are four or more, and `z`
//! starts the next strip. With more than two states there is such a layer for each bit of the
//! state, lowest first, joined by `_`. Generations rules have numbers of their own for that.

use crate::base::{Error, Lattice, Result};
use crate::cells::Cells;

const STRIP: i64 = 5;
const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// Whether `text` has the shape of an apgcode, and so is not a file's name or contents.
pub(crate) fn is_apgcode(text: &str) -> bool {
    let Some((prefix, code)) = text.split_once('_') else { return false };
    matches!(prefix.as_bytes(), [b'x' | b'X', kind, number @ ..]
        if b"spqSPQ".contains(kind) && !number.is_empty() && number.iter().all(u8::is_ascii_digit))
        && code.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The cells of a text that [`is_apgcode`].
pub(super) fn decode(apgcode: &str) -> Result<Cells> {
    let start = apgcode.find('_').map_or(0, |at| at + 1);
    let mut digits = (start..).zip(apgcode[start..].chars().map(|digit| digit.to_digit(36)));
    let (mut cells, mut plane, mut x, mut y) = (Cells::default(), 0, 0, 0);
    while let Some((at, digit)) = digits.next() {
        let fault = |message| Error::new(message).at(apgcode, at..at + 1);
        match digit {
            None if plane == 7 => return Err(fault("an apgcode has at most 8 layers")),
            None => (plane, x, y) = (plane + 1, 0, 0),
            Some(32) => x += 2,
            Some(33) => x += 3,
            Some(34) => {
                let more = digits.next().and_then(|(_, digit)| digit);
                x += 4 + i64::from(more.ok_or_else(|| fault("`y` needs a digit after it"))?);
            }
            Some(35) => (x, y) = (0, y + STRIP),
            Some(column) => {
                cells.add_rows(
                    plane,
                    x,
                    y,
                    &[0, 1, 2, 3, 4].map(|row| u64::from(column >> row & 1)),
                );
                x += 1;
            }
        }
    }
    // Only a still life's prefix is a population.
    let (population, stated) = (cells.population(), &apgcode[2..start - 1]);
    if apgcode[1..2].eq_ignore_ascii_case("s") && stated.parse() != Ok(population) {
        let message = format!("this apgcode has {population} cells, not {stated}");
        return Err(Error::new(message).at(apgcode, 2..start - 1));
    }
    Ok(cells)
}

/// For a Generations rule whose states fit: the layers of a state. One is for live cells, one for
/// dying cells, and the rest count the generations that those have left.
pub(crate) fn generations_layers(states: u16) -> Option<impl Fn(u8) -> u8> {
    (3..=66).contains(&states).then_some(move |state: u8| {
        if state < 2 { state } else { (4 * (states - u16::from(state)) - 2) as u8 }
    })
}

/// Layers that are no such numbers are the bits of the state, as in the codes of the first release.
pub(super) fn from_generations_layers(cells: &mut Cells, states: u16) {
    let Some(layers) = generations_layers(states) else { return };
    let state = |(x, y, own)| {
        (1..states as u8).find(|&state| layers(state) == own).map(|state| (x, y, state))
    };
    let read: Option<Cells> = cells.iter().map(state).collect();
    read.into_iter().for_each(|read| *cells = read);
}

/// The code of these cells (x, y and state) as they stand, from the corner of their bounding box.
/// It starts a column earlier if that corner is an upturned triangle.
pub(crate) fn wechsler(cells: &[(i64, i64, u8)], lattice: Lattice) -> String {
    let (left, top, states) = cells.iter().fold((i64::MAX, i64::MAX, 1), |all, cell| {
        (all.0.min(cell.0), all.1.min(cell.1), all.2 | cell.2)
    });
    let [left, top] = lattice.upright_corner(left, top);
    let layers = (0..=states.ilog2()).map(|plane| {
        let cells = cells.iter().filter(|cell| cell.2 >> plane & 1 == 1);
        encode_layer(cells.map(|&(x, y, _)| (x - left, y - top)).collect())
    });
    layers.collect::<Vec<_>>().join("_")
}

fn encode_layer(mut points: Vec<(i64, i64)>) -> String {
    if points.is_empty() {
        return "0".into();
    }
    let place = |&(x, y): &(i64, i64)| (y / STRIP, x);
    points.sort_unstable_by_key(place);
    let (mut code, mut next_strip, mut next_x) = (String::new(), 0, 0);
    for column in points.chunk_by(|a, b| place(a) == place(b)) {
        let (strip, x) = place(&column[0]);
        while next_strip < strip {
            code.push('z');
            (next_strip, next_x) = (next_strip + 1, 0);
        }
        while next_x < x {
            let gap = (x - next_x).min(39);
            match gap {
                1 => code.push('0'),
                2 => code.push('w'),
                3 => code.push('x'),
                _ => code.extend(['y', DIGITS[gap as usize - 4].into()]),
            }
            next_x += gap;
        }
        let bits: usize = column.iter().map(|(_, y)| 1 << (y % STRIP)).sum();
        code.push(DIGITS[bits].into());
        next_x += 1;
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cells::scattered;

    #[test]
    fn known_codes_give_their_cells() {
        let glider = [(0, 0, 1), (1, 0, 1), (2, 0, 1), (2, 1, 1), (1, 2, 1)];
        assert_eq!(decode("xq4_153"), Ok(glider.into_iter().collect()));
        let far_apart = [(0, 0, 1), (3, 0, 1), (7, 1, 1), (49, 0, 1), (1, 10, 2)];
        assert_eq!(wechsler(&far_apart, Lattice::Square), "1w1x2yzw1_zz01");
    }

    #[test]
    fn decoding_undoes_encoding() {
        for seed in 0..20 {
            let cells = scattered(seed, 10 + 10 * seed, [1, 255][seed as usize % 2]);
            let rect = cells.bbox().unwrap();
            let code = wechsler(&cells.iter().collect::<Vec<_>>(), Lattice::Square);
            assert_eq!(decode(&format!("xp2_{code}")), Ok(cells.translated(-rect.x, -rect.y)));
        }
    }
}
