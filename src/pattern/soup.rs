//! Catagolue's soups, such as `soup:C1/k_abc123`: the 256 bits of an ID's SHA-256, under a symmetry.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::base::{Error, Result, nearest, set_bits};
use crate::cells::Cells;

pub(crate) const PREFIX: &str = "soup:";
const MOST_INFLATIONS: usize = 5;

/// How the bits fill a square of 16, or a strip.
#[derive(Clone, Copy, PartialEq)]
enum Fill {
    Plain,
    /// One half of them, mirrored in the diagonal.
    Diagonal,
    Strip {
        rows: i64,
    },
}

/// Where the square's mirror images go.
#[derive(Clone, Copy, PartialEq)]
enum Images {
    None,
    /// Upside down, in place of the square.
    Only,
    /// Upside down, this far to the right and up.
    Above(i64, i64),
    /// After a half turn, this far to the right and up.
    Opposite(i64, i64),
    /// In the other three quarters.
    Mirrored(i64, i64),
    /// The same, where the two beside the square are made of the transposed bits.
    Turned(i64, i64),
}

const SYMMETRIES: [(&str, Fill, Images); 24] = [
    ("C1", Fill::Plain, Images::None),
    ("C2_1", Fill::Plain, Images::Opposite(15, 15)),
    ("C2_2", Fill::Plain, Images::Opposite(16, 15)),
    ("C2_4", Fill::Plain, Images::Opposite(16, 16)),
    ("C4_1", Fill::Plain, Images::Turned(15, 15)),
    ("C4_4", Fill::Plain, Images::Turned(16, 16)),
    ("D2_+1", Fill::Plain, Images::Above(0, 15)),
    ("D2_+2", Fill::Plain, Images::Above(0, 16)),
    ("D2_x", Fill::Diagonal, Images::None),
    ("D2_xo", Fill::Diagonal, Images::Only),
    ("D4_+1", Fill::Plain, Images::Mirrored(15, 15)),
    ("D4_+2", Fill::Plain, Images::Mirrored(16, 15)),
    ("D4_+4", Fill::Plain, Images::Mirrored(16, 16)),
    ("D4_x1", Fill::Diagonal, Images::Turned(15, 15)),
    ("D4_x4", Fill::Diagonal, Images::Turned(16, 16)),
    ("D8_1", Fill::Diagonal, Images::Mirrored(15, 15)),
    ("D8_4", Fill::Diagonal, Images::Mirrored(16, 16)),
    ("8x32", Fill::Strip { rows: 8 }, Images::None),
    ("4x64", Fill::Strip { rows: 4 }, Images::None),
    ("2x128", Fill::Strip { rows: 2 }, Images::None),
    ("1x256", Fill::Strip { rows: 1 }, Images::None),
    ("D2_+1_gO1s0", Fill::Plain, Images::Above(0, 17)),
    ("D2_+1_gO1s1", Fill::Plain, Images::Above(1, 17)),
    ("D2_+1_gO1s2", Fill::Plain, Images::Above(2, 17)),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Symmetry {
    index: usize,
    /// How often each cell is doubled along both axes.
    inflations: usize,
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Symmetry> {
        let bare = text.trim().trim_start_matches('i');
        let inflations = text.trim().len() - bare.len();
        // Catagolue files the same soups under G and H when a GPU has searched them.
        let name =
            bare.replacen('G', "C", usize::from(bare.starts_with('G'))).replacen('H', "D", 1);
        let index = SYMMETRIES
            .iter()
            .position(|own| own.0.eq_ignore_ascii_case(&name))
            .filter(|_| inflations <= MOST_INFLATIONS);
        index.map(|index| Symmetry { index, inflations }).ok_or_else(|| {
            let names = SYMMETRIES.map(|own| own.0);
            let advice =
                nearest(bare, names).first().map(|near| format!("; did you mean `{near}`?"));
            Error::new(format!(
                "`{}` is not a symmetry{}",
                text.escape_debug(),
                advice.unwrap_or_default()
            ))
            .help(format!("use one of {}", names.join(", ")))
            .help(format!(
                "each `i` before it, up to {MOST_INFLATIONS}, doubles the size of the cells"
            ))
        })
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", "i".repeat(self.inflations), SYMMETRIES[self.index].0)
    }
}

impl Symmetry {
    /// The cells, from (0, 0) on.
    pub fn soup(self, id: &str) -> Cells {
        let (name, fill, images) = SYMMETRIES[self.index];
        let digest = Sha256::digest(id.strip_prefix('@').unwrap_or(id));
        let bit = |number: i64| digest[number as usize / 8] >> (7 - number % 8) & 1 == 1;
        // Only the roots of one generation of apgsearch have these soups the right way round.
        let is_transposed = name == "C2_2" && !id.starts_with("l_");
        let square = |is_second: bool, x: i64, row: i64| {
            let column = 15 - x;
            let is_swapped = is_second ^ is_transposed ^ (fill == Fill::Diagonal && column < row);
            bit(if is_swapped { 16 * column + row } else { 16 * row + column })
        };
        let mut places = Vec::with_capacity(1024);
        let mut add = |is_second: bool, place: &dyn Fn(i64, i64) -> (i64, i64)| {
            for y in 0..16 {
                let live =
                    (0..16).fold(0, |live, x| live | u64::from(square(is_second, x, y)) << x);
                places.extend(set_bits(live).map(|x| place(x as i64, y)));
            }
        };
        match images {
            Images::None | Images::Only => {}
            Images::Above(right, up) => add(false, &|x, y| (x + right, 15 - y - up)),
            Images::Opposite(right, up) => add(false, &|x, y| (15 - x + right, 15 - y - up)),
            Images::Mirrored(right, up) | Images::Turned(right, up) => {
                let is_second = matches!(images, Images::Turned(..));
                add(is_second, &|x, y| (x, 15 - y - up));
                add(is_second, &|x, y| (15 - x + right, y));
                add(false, &|x, y| (15 - x + right, 15 - y - up));
            }
        }
        match (fill, images) {
            (Fill::Strip { rows }, _) => {
                let width = 256 / rows;
                places.extend(
                    (0..256).filter(|&at| bit(at)).map(|at| (width - 1 - at % width, at / width)),
                );
            }
            (_, Images::Only) => add(false, &|x, y| (x, 15 - y)),
            _ => add(false, &|x, y| (x, y)),
        }
        let (top, side) =
            (places.iter().map(|place| place.1).fold(0, i64::min), 1 << self.inflations);
        let mut cells = Cells::default();
        for row in places.chunk_by(|a, b| a.1 == b.1 && a.0 * side / 64 == b.0 * side / 64) {
            let (left, top) = (row[0].0 * side / 64 * 64, (row[0].1 - top) * side);
            let word =
                row.iter().fold(0, |word, (x, _)| word | ((1 << side) - 1) << (x * side - left));
            (top..top + side).for_each(|y| cells.add_rows(0, left, y, &[word]));
        }
        cells
    }
}

/// `text` starts with [`PREFIX`].
pub(super) fn read(text: &str) -> Result<Cells> {
    match text[PREFIX.len()..].split_once('/') {
        Some((symmetry, id)) if !id.is_empty() => Ok(symmetry.parse::<Symmetry>()?.soup(id)),
        _ => {
            let error = Error::new(format!("`{}` is not a soup's ID", text.escape_debug()));
            Err(error
                .help("write soup:SYMMETRY/ID, such as soup:C1/k_abc123")
                .help(format!("the symmetries are {}", SYMMETRIES.map(|own| own.0).join(", "))))
        }
    }
}
