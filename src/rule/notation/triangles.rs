//! The sets of triangles that have a suffix, as in `B4/S345L`.

use crate::rule::Neighborhood;

/// Each suffix, with the cells that a triangle which points down sees in the rows above, beside and
/// below it. A bit stands for each dx from -2 to 2. A suffix comes before those that it begins with.
const SETS: [(&str, [u8; 3]); 7] = [
    ("LE", [0b00100, 0b01010, 0b00000]),
    ("LV", [0b11011, 0b10001, 0b01110]),
    ("LI", [0b10101, 0b01010, 0b00100]),
    ("LO", [0b01010, 0b10001, 0b01010]),
    ("LB", [0b01110, 0b11011, 0b01010]),
    ("LR", [0b10001, 0b00000, 0b00100]),
    ("L", [0b11111, 0b11011, 0b01110]),
];

pub(super) fn sets() -> impl Iterator<Item = (&'static str, Neighborhood)> {
    SETS.into_iter().map(|(suffix, rows)| {
        let contains =
            |dx: i32, dy: i32| dy.abs() <= 1 && rows[(dy + 1) as usize] >> (dx + 2) & 1 == 1;
        (suffix, Neighborhood::from_fn(2, contains))
    })
}
