//! A stepper for small soups on the plane, whose activity is a few scattered spots.
//!
//! Tiles are too coarse for those: one glider keeps three of them awake. Here the plane is cut into
//! ribbons one word wide, and a pass steps only the rows near a change. Those stretches of rows are
//! laid end to end and shared out among the lanes of a vector, so that no lane is idle.

use std::ops::Range;

use crate::base::Settings;
use crate::cells::{Cells, TILE};
use crate::kernel::bits::BitKernel;
use crate::kernel::circuit::Orientation;
use crate::rule::Rule;
use crate::simd::{Backend, Job, Vector, Words};

/// The generations of a pass, and so the cells that it reads around what it steps.
const HALO: usize = 4;
const WIDTH: usize = 64 - 2 * HALO;
const INSIDE: u64 = (1 << WIDTH) - 1;

/// Ribbons store the empty rows between their cells, so they are no place for a far-flung pattern.
const MOST_ROWS: usize = 1 << 20;

/// Rows from `top` to before `bottom` of one ribbon.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Stretch {
    ribbon: i32,
    top: i32,
    bottom: i32,
}

impl Stretch {
    #[inline(always)]
    fn grown(self) -> Stretch {
        Stretch { top: self.top - HALO as i32, bottom: self.bottom + HALO as i32, ..self }
    }

    #[inline(always)]
    fn beside(self, step: i32) -> Stretch {
        Stretch { ribbon: self.ribbon + step, ..self }
    }
}

/// A series that is 0 wherever it is not stored, and can grow at both ends.
#[derive(Clone, Default)]
struct Line<T> {
    first: i32,
    items: Vec<T>,
}

impl<T: Clone + Default> Line<T> {
    /// Stores at least the items `wanted`, and says how many it added.
    #[inline(always)]
    fn cover(&mut self, wanted: Range<i32>, spare: i32) -> usize {
        let is_stored =
            self.first <= wanted.start && wanted.end <= self.first + self.items.len() as i32;
        if is_stored { 0 } else { self.grow(wanted, spare) }
    }

    #[cold]
    fn grow(&mut self, wanted: Range<i32>, spare: i32) -> usize {
        let before = self.items.len();
        if before == 0 {
            self.first = wanted.start - spare;
        } else if wanted.start < self.first {
            let added = (self.first - wanted.start + spare) as usize + before / 2;
            self.items.splice(..0, std::iter::repeat_n(T::default(), added));
            self.first -= added as i32;
        }
        let length = (wanted.end + spare - self.first) as usize;
        self.items.resize(length.max(self.items.len()), T::default());
        self.items.len() - before
    }

    #[inline(always)]
    fn index(&self, position: i32) -> usize {
        (position - self.first) as usize
    }
}

#[derive(Default)]
struct StoredRows {
    ribbons: Line<Line<u64>>,
    count: usize,
}

impl StoredRows {
    /// Stores a stretch, and the same rows on either side.
    #[inline(always)]
    fn cover(&mut self, Stretch { ribbon, top, bottom }: Stretch) {
        self.ribbons.cover(ribbon - 1..ribbon + 2, 0);
        let middle = self.ribbons.index(ribbon);
        for ribbon in &mut self.ribbons.items[middle - 1..=middle + 1] {
            self.count += ribbon.cover(top..bottom, 32);
        }
    }

    #[inline(always)]
    fn rows(&self, stretch: Stretch) -> &[u64] {
        let ribbon = &self.ribbons.items[self.ribbons.index(stretch.ribbon)];
        &ribbon.items[ribbon.index(stretch.top)..ribbon.index(stretch.bottom)]
    }

    #[inline(always)]
    fn rows_mut(&mut self, stretch: Stretch) -> &mut [u64] {
        let index = self.ribbons.index(stretch.ribbon);
        let ribbon = &mut self.ribbons.items[index];
        let rows = ribbon.index(stretch.top)..ribbon.index(stretch.bottom);
        &mut ribbon.items[rows]
    }
}

pub(crate) struct Ribbons {
    kernel: BitKernel,
    stored: StoredRows,
    population: u64,
    /// What the last pass changed in or near each ribbon, and what this one steps.
    changed: Vec<Stretch>,
    stepping: Vec<Stretch>,
    /// The stretches end to end, each with its halo.
    chain: Vec<u64>,
    scratch: Words,
}

impl Ribbons {
    /// The generations of one [`pass`](Self::pass).
    pub const STRIDE: u64 = HALO as u64;

    pub const WIDTH: i64 = WIDTH as i64;

    /// `None` unless the rule has two states, range 1 and no chance, and leaves empty space empty.
    pub fn new(rule: &Rule, settings: Settings) -> Option<Ribbons> {
        rule.as_table().filter(|_| rule.states() == 2 && rule.leaves_empty_space_empty())?;
        Some(Ribbons {
            kernel: BitKernel::new(rule, Orientation::Columns, Backend::new(settings.simd).ok()?)?,
            stored: StoredRows::default(),
            population: 0,
            changed: Vec::new(),
            stepping: Vec::new(),
            chain: Vec::new(),
            scratch: Words::default(),
        })
    }

    /// Replaces all cells, unless these lie too far from the origin. Says whether it did.
    pub fn load(&mut self, cells: &Cells) -> bool {
        if cells.tiles().any(|(x, y, _)| x.abs().max(y.abs()) > 1024) {
            return false;
        }
        (self.stored, self.population) = (StoredRows::default(), cells.population());
        self.changed.clear();
        for (x, y, tile) in cells.tiles() {
            for ribbon in x.div_euclid(Self::WIDTH)..=(x + 63).div_euclid(Self::WIDTH) {
                let stretch =
                    Stretch { ribbon: ribbon as i32, top: y as i32, bottom: y as i32 + 64 };
                let shift = 64 + ribbon * Self::WIDTH - x;
                let part =
                    tile.planes[0].map(|row| (u128::from(row) << 64 >> shift) as u64 & INSIDE);
                note_changes(stretch, &[0; TILE], &part, &mut self.changed);
                self.stored.cover(stretch);
                self.stored
                    .rows_mut(stretch)
                    .iter_mut()
                    .zip(part)
                    .for_each(|(row, part)| *row |= part);
            }
        }
        true
    }

    /// Runs [`STRIDE`](Self::STRIDE) generations, unless the cells have spread too far. Says
    /// whether it did.
    pub fn pass(&mut self) -> bool {
        if self.stored.count > MOST_ROWS {
            return false;
        }
        self.changed.sort_unstable();
        self.stepping.clear();
        for next in self.changed.drain(..).map(Stretch::grown) {
            match self.stepping.last_mut() {
                Some(last) if last.ribbon == next.ribbon && next.top <= last.bottom => {
                    last.bottom = last.bottom.max(next.bottom);
                }
                _ => self.stepping.push(next),
            }
        }
        if !self.stepping.is_empty() {
            self.kernel.expect((self.chain.len() * 64 * HALO) as u64);
            self.kernel.backend().run(&mut *self);
        }
        true
    }

    pub fn population(&self) -> u64 {
        self.population
    }

    /// The x and y of each live cell, ribbon by ribbon.
    pub fn cells(&self) -> impl Iterator<Item = (i64, i64)> {
        let ribbons = (i64::from(self.stored.ribbons.first)..).zip(&self.stored.ribbons.items);
        ribbons.flat_map(|(ribbon, rows)| {
            let rows = (i64::from(rows.first)..).zip(&rows.items).filter(|(_, row)| **row != 0);
            rows.flat_map(move |(y, &row)| {
                crate::base::set_bits(row).map(move |x| (ribbon * Self::WIDTH + x as i64, y))
            })
        })
    }

    #[inline(always)]
    fn gather(&mut self) {
        self.chain.clear();
        for &stretch in &self.stepping {
            let seen = stretch.grown();
            self.stored.cover(seen);
            let left = self.stored.rows(seen.beside(-1));
            let (middle, right) = (self.stored.rows(seen), self.stored.rows(seen.beside(1)));
            let start = self.chain.len();
            self.chain.resize(start + middle.len(), 0);
            for (((row, left), middle), right) in
                self.chain[start..].iter_mut().zip(left).zip(middle).zip(right)
            {
                *row = left >> (WIDTH - HALO) | middle << HALO | right << (WIDTH + HALO);
            }
        }
    }

    /// Where two stretches meet, only their halos come out wrong.
    #[inline(always)]
    fn step_chain<V: Vector>(&mut self) {
        let each = (self.chain.len() - 2 * HALO).div_ceil(V::LANES);
        let length = each + 2 * HALO;
        self.chain.resize(V::LANES * each + 2 * HALO, 0);
        let vectors = self.scratch.at_least::<V>(4 * length + self.kernel.scratch_vectors());
        let (mut window, rest) = vectors.split_at_mut(length);
        let (mut next, scratch) = rest.split_at_mut(length);
        for lane in 0..V::LANES {
            for (vector, &row) in window.iter_mut().zip(&self.chain[lane * each..]) {
                vector.words_mut()[lane] = row;
            }
        }
        for done in 0..HALO {
            let rows = done..length - done;
            self.kernel.step_window(&window[rows.clone()], &mut next[rows], scratch);
            std::mem::swap(&mut window, &mut next);
        }
        for lane in 0..V::LANES {
            for (row, vector) in
                self.chain[HALO + lane * each..][..each].iter_mut().zip(&window[HALO..])
            {
                *row = vector.words()[lane] >> HALO & INSIDE;
            }
        }
    }

    #[inline(always)]
    fn commit(&mut self) {
        let (mut start, mut population) = (HALO, self.population);
        for &stretch in &self.stepping {
            let rows = self.stored.rows_mut(stretch);
            let fresh = &self.chain[start..][..rows.len()];
            start += rows.len() + 2 * HALO;
            if note_changes(stretch, rows, fresh, &mut self.changed) {
                for (row, &fresh) in rows.iter_mut().zip(fresh) {
                    population =
                        population + u64::from(fresh.count_ones()) - u64::from(row.count_ones());
                    *row = fresh;
                }
            }
        }
        self.population = population;
    }
}

impl Job for &mut Ribbons {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        self.gather();
        self.step_chain::<V>();
        self.commit();
    }
}

/// Lists the rows that differ, for their ribbon and for each neighbour that they can reach in a
/// pass. Says whether there are any.
#[inline(always)]
fn note_changes(
    stretch: Stretch,
    before: &[u64],
    after: &[u64],
    changed: &mut Vec<Stretch>,
) -> bool {
    let differences = || before.iter().zip(after).map(|(before, after)| before ^ after);
    let columns = differences().fold(0, |all, row| all | row);
    for (step, near) in [(0, INSIDE), (-1, (1 << HALO) - 1), (1, INSIDE << (WIDTH - HALO))] {
        if columns & near != 0 {
            let top = stretch.top + differences().take_while(|row| row & near == 0).count() as i32;
            let bottom = stretch.bottom
                - differences().rev().take_while(|row| row & near == 0).count() as i32;
            changed.push(Stretch { top, bottom, ..stretch.beside(step) });
        }
    }
    columns != 0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::EngineKind;
    use crate::base::random::Random;
    use crate::base::{Grid, Rect};
    use crate::engine::Universe;
    use crate::rule::Table;

    #[test]
    fn agrees_with_the_reference() {
        let mut random = Random::new(1);
        let table = Table::from_fn(|block| block.count_ones() > 1 && random.below(4) == 0);
        let named = ["B3/S23", "B36/S23", "B2-a/S12", "B1/S"].map(|text| text.parse().unwrap());
        for (seed, rule) in (0..).zip(named.into_iter().chain([Rule::from_table(2, table)])) {
            let settings = Settings { engine: EngineKind::Reference, ..Settings::default() };
            let mut reference = Universe::new(rule.clone(), Grid::UNBOUNDED, settings).unwrap();
            reference.randomize(Rect::new(-70, -9, 130, 14), 0.3, seed).unwrap();
            reference.randomize(Rect::new(40, 25, 14, 9), 0.5, seed).unwrap();
            let start = reference.read(Rect::EVERYTHING);
            let boards: Vec<Cells> = (0..12)
                .map(|_| {
                    reference
                        .advance(Ribbons::STRIDE)
                        .map(|()| reference.read(Rect::EVERYTHING))
                        .unwrap()
                })
                .collect();
            for backend in Backend::available() {
                let mut ribbons = Ribbons::new(&rule, settings).unwrap();
                ribbons.kernel = BitKernel::new(&rule, Orientation::Columns, backend).unwrap();
                assert!(ribbons.load(&start));
                for board in &boards {
                    assert!(ribbons.pass());
                    assert_eq!(ribbons.population(), board.population(), "{}", rule.label());
                    assert!(ribbons.cells().map(|(x, y)| (x, y, 1)).collect::<Cells>() == *board);
                }
            }
        }
    }
}
