//! An object's canonical name: the best code over its phases and its rule's symmetries.

use crate::analysis::probe::Motion;
use crate::base::{Lattice, Rect};
use crate::cells::Cells;
use crate::pattern::{generations_layers, wechsler};
use crate::rule::Rule;

/// A larger object is "oversized", and is named by its kind alone, as in `ov_p30`.
const LONGEST_SIDE: u64 = 1000;

/// The rotations and reflections that are proved to keep a rule.
pub(in crate::analysis) struct Symmetries {
    lattice: Lattice,
    motions: Vec<(bool, usize)>,
    generations_states: u16,
}

impl Symmetries {
    pub fn of(rule: &Rule) -> Symmetries {
        Symmetries {
            lattice: rule.lattice(),
            motions: rule.symmetries(),
            generations_states: rule.generations_states().unwrap_or(2),
        }
    }

    /// Whether one of them, with a move, takes `cells` to `other`.
    pub fn relate(&self, cells: &Cells, other: &Cells) -> bool {
        let code = |cells: &[(i64, i64, u8)]| wechsler(cells, self.lattice);
        let size = |cells: &Cells| {
            cells
                .bbox()
                .map(|bbox| bbox.width.max(bbox.height))
                .filter(|&side| side <= LONGEST_SIDE)
        };
        cells.population() == other.population()
            && size(cells).is_some()
            && size(other).is_some()
            && {
                let wanted = code(&near_the_origin(other));
                self.images(&near_the_origin(cells)).any(|image| code(&image) == wanted)
            }
    }

    /// What each makes of `cells`, which must be near the origin.
    fn images(&self, cells: &[(i64, i64, u8)]) -> impl Iterator<Item = Vec<(i64, i64, u8)>> {
        // Every rule on triangles is the same upside down, where those trade places.
        let ways_up =
            [false, true].into_iter().take(1 + usize::from(self.lattice == Lattice::Triangular));
        ways_up.flat_map(move |is_upturned| {
            self.motions.iter().map(move |&(reflects, turns)| {
                let image = |&(x, y, state)| {
                    let [x, y] = self.lattice.moved([x, y], reflects, turns);
                    (x, if is_upturned { 1 - y } else { y }, state)
                };
                cells.iter().map(image).collect()
            })
        })
    }
}

pub(in crate::analysis) struct Apgcode<'a> {
    symmetries: &'a Symmetries,
    best: Option<String>,
}

impl<'a> Apgcode<'a> {
    pub fn new(symmetries: &'a Symmetries) -> Self {
        Apgcode { symmetries, best: None }
    }

    /// The shortest code wins, and of those the first in ASCII order.
    pub fn consider(&mut self, phase: &Cells) {
        let fits = |bbox: &Rect| bbox.width.max(bbox.height) <= LONGEST_SIDE;
        if phase.bbox().filter(fits).is_none() {
            return;
        }
        let layers = generations_layers(self.symmetries.generations_states);
        let layers = |state| layers.as_ref().map_or(state, |layers| layers(state));
        let cells = Vec::from_iter(
            near_the_origin(phase).into_iter().map(|(x, y, state)| (x, y, layers(state))),
        );
        let codes =
            self.symmetries.images(&cells).map(|image| wechsler(&image, self.symmetries.lattice));
        self.best = codes.chain(self.best.take()).min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    }

    pub fn finish(self, motion: Motion, population: u64) -> String {
        let prefix = match motion.period {
            period if motion.moves() => format!("q{period}"),
            1 => format!("s{population}"),
            period => format!("p{period}"),
        };
        match self.best {
            Some(code) => format!("x{prefix}_{code}"),
            None => format!("ov_{prefix}"),
        }
    }
}

/// Moved by even distances, which keep a triangle's direction.
fn near_the_origin(cells: &Cells) -> Vec<(i64, i64, u8)> {
    let corner = cells.bbox().unwrap_or_default();
    cells.iter().map(|(x, y, state)| (x - (corner.x & -2), y - (corner.y & -2), state)).collect()
}
