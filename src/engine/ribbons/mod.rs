//! A stepper for small soups on the plane, whose activity is a few scattered spots.
//!
//! Tiles are too coarse for those: one glider keeps three of them awake. Here the plane is cut into
//! ribbons one word wide, and those into bricks of eight rows. A pass steps only the bricks near a
//! change. They are laid end to end and shared out among the lanes of a vector, so that no lane is
//! idle.

mod brick_set;
mod spots;

use crate::base::{Settings, set_bits};
use crate::cells::Cells;
use crate::kernel::bits::BitKernel;
use crate::kernel::circuit::Orientation;
use crate::rule::Rule;
use crate::simd::{Backend, Job, MAX_LANES, Vector, Words};
use brick_set::BrickSet;

/// The generations of a pass, and so the cells that it reads around what it steps.
const HALO: usize = 4;
const WIDTH: usize = 64 - 2 * HALO;
const INSIDE: u64 = (1 << WIDTH) - 1;
const BRICK: usize = 2 * HALO;

/// The part of the plane that is held. Only the pages that a soup visits take memory.
const RIBBONS: usize = 160;
const WORDS_IN_RIBBON: usize = 19;
const HEIGHT: usize = WORDS_IN_RIBBON * 64 * BRICK;
const WORDS: usize = RIBBONS * WORDS_IN_RIBBON;
/// Ribbons at either side that only what is about to leave them reaches.
const MARGIN: usize = 5;

pub(crate) struct Ribbons {
    kernel: BitKernel,
    /// Ribbon after ribbon.
    rows: Words,
    /// What the next pass steps, and what this one does.
    awake: BrickSet,
    stepping: BrickSet,
    /// All that was stepped since the cells were loaded, and since they were counted.
    visited: BrickSet,
    uncounted: BrickSet,
    populations: Vec<u16>,
    population: u64,
    /// The first row of each link of the chain. A link straddles two bricks, so a run of bricks
    /// has one link more, which brings its halo.
    links: Vec<usize>,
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
            rows: Words::on_heap(RIBBONS * HEIGHT),
            awake: BrickSet::new(WORDS),
            stepping: BrickSet::new(WORDS),
            visited: BrickSet::new(WORDS),
            uncounted: BrickSet::new(WORDS),
            populations: vec![0; 64 * WORDS],
            population: 0,
            links: Vec::new(),
            scratch: Words::default(),
        })
    }

    /// Replaces all cells, unless these lie too far from the origin. Says whether it did.
    pub fn load(&mut self, cells: &Cells) -> bool {
        if cells.tiles().any(|(x, y, _)| x.abs().max(y.abs()) > 1024) {
            return false;
        }
        let rows = &mut *self.rows;
        for brick in self.visited.bricks() {
            rows[BRICK * brick..][..BRICK].fill(0);
            self.populations[brick] = 0;
        }
        [&mut self.awake, &mut self.visited, &mut self.uncounted]
            .into_iter()
            .for_each(BrickSet::clear);
        self.population = 0;
        for (x, y, tile) in cells.tiles() {
            for ribbon in x.div_euclid(Self::WIDTH)..=(x + 63).div_euclid(Self::WIDTH) {
                let top = ((ribbon + RIBBONS as i64 / 2) * HEIGHT as i64 + HEIGHT as i64 / 2 + y)
                    as usize;
                let (shift, mut bricks) = (64 + ribbon * Self::WIDTH - x, 0);
                for (row, &cells) in (top..).zip(&tile.planes[0]) {
                    let part = (u128::from(cells) << 64 >> shift) as u64 & INSIDE;
                    self.rows[row] |= part;
                    bricks |= u64::from(part != 0) << (row / BRICK % 64);
                }
                self.note_change(top / BRICK / 64, bricks);
            }
        }
        self.population();
        true
    }

    /// Whether the cells are far enough from the rim for some more passes: 8 at least.
    pub fn has_room(&self) -> bool {
        self.awake.words().all(|(word, _)| {
            (MARGIN..RIBBONS - MARGIN).contains(&(word / WORDS_IN_RIBBON))
                && (1..WORDS_IN_RIBBON - 1).contains(&(word % WORDS_IN_RIBBON))
        })
    }

    /// Runs [`STRIDE`](Self::STRIDE) generations. There must be [room](Self::has_room).
    pub fn pass(&mut self) {
        std::mem::swap(&mut self.awake, &mut self.stepping);
        self.awake.clear();
        self.kernel.backend().run(Pass(self));
    }

    pub fn population(&mut self) -> u64 {
        self.kernel.backend().run(Count(self));
        self.population
    }

    /// The x and y of each live cell, in no order. The population must have been counted.
    pub fn cells(&self) -> impl Iterator<Item = (i64, i64)> {
        let bricks = self.visited.bricks().filter(|&brick| self.populations[brick] > 0);
        bricks
            .flat_map(|brick| BRICK * brick..BRICK * (brick + 1))
            .flat_map(|row| self.cells_of(row))
    }

    /// Lists the links, and says how many each lane gets.
    #[inline(always)]
    fn link<V: Vector>(&mut self) -> usize {
        let mut count = 0;
        for (word, bits) in self.stepping.words() {
            let room = count + 2 * 64 + MAX_LANES;
            if self.links.len() < room {
                self.links.resize(room, HEIGHT);
            }
            let last_of_run = bits & !(bits >> 1);
            for bit in set_bits(bits) {
                let row = BRICK * (64 * word + bit) - HALO;
                self.links[count..count + 2].copy_from_slice(&[row, row + BRICK]);
                count += 1 + (last_of_run >> bit & 1) as usize;
            }
        }
        // Spare lanes step whatever links are left over from before, and nothing reads them.
        count.saturating_sub(1).div_ceil(V::LANES)
    }
}

struct Pass<'a>(&'a mut Ribbons);

impl Job for Pass<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let each = self.0.link::<V>();
        let Ribbons { kernel, rows, awake, stepping, visited, uncounted, links, scratch, .. } =
            self.0;
        if each == 0 {
            return;
        }
        kernel.expect((each * V::LANES * BRICK * 64 * HALO) as u64);
        let (rows, length) = (&mut **rows, BRICK * (each + 1));
        let vectors = scratch.at_least::<V>(4 * length + kernel.scratch_vectors());
        let (mut window, rest) = vectors.split_at_mut(length);
        let (mut next, scratch) = rest.split_at_mut(length);

        gather(rows, links, each, window);
        for done in 0..HALO {
            let part = done..length - done;
            kernel.step_window(&window[part.clone()], &mut next[part], scratch);
            std::mem::swap(&mut window, &mut next);
        }
        // Back into the order of the chain. Where two runs meet, one brick of it is wrong.
        let parts = BRICK / V::LANES;
        for (index, square) in window[HALO..length - HALO].chunks_exact(V::LANES).enumerate() {
            let square = V::transposed(square);
            for lane in 0..V::LANES {
                next[lane * each * parts + index] = square[lane];
            }
        }

        let mut fresh = &*next;
        for (word, bits) in stepping.words() {
            let stored = bytemuck::cast_slice_mut(&mut rows[BRICK * 64 * word..][..BRICK * 64]);
            wake(awake, word, commit(stored, bits, &mut fresh));
            visited.insert(word, bits);
            uncounted.insert(word, bits);
        }
    }
}

/// Fills each lane of `window` with `each` links and the next, and the cells to either side.
#[inline(always)]
fn gather<V: Vector>(rows: &[u64], links: &[usize], each: usize, window: &mut [V]) {
    // Every link is within these bounds. Saying so spares the reads their checks.
    const LAST_LINK: usize = (RIBBONS - 1) * HEIGHT - BRICK;
    let rows = &rows[..RIBBONS * HEIGHT];
    for (index, square) in window.chunks_exact_mut(V::LANES).enumerate() {
        let (link, offset) = (index * V::LANES / BRICK, index * V::LANES % BRICK);
        let mut lanes = [V::splat(0); MAX_LANES];
        let links = &links[link..=link + (V::LANES - 1) * each];
        for (lane, vector) in lanes[..V::LANES].iter_mut().enumerate() {
            let row = links[lane * each].clamp(HEIGHT, LAST_LINK) + offset;
            let near = &rows[row - HEIGHT..][..2 * HEIGHT + V::LANES];
            let left = V::read(near).shr((WIDTH - HALO) as u32);
            let right = V::read(&near[2 * HEIGHT..]).shl((WIDTH + HALO) as u32);
            *vector = V::read(&near[HEIGHT..]).shl(HALO as u32).or(left).or(right);
        }
        square.copy_from_slice(&V::transposed(&lanes)[..V::LANES]);
    }
}

/// Stores these `bricks` of a word, from the head of `chain`. Says which bricks that wakes.
#[inline(always)]
fn commit<V: Vector>(stored: &mut [V], bricks: u64, chain: &mut &[V]) -> [u128; 3] {
    const NEAR: [u64; 3] = [(1 << HALO) - 1, INSIDE, INSIDE << (WIDTH - HALO)];
    let (parts, last_of_run) = (BRICK / V::LANES, bricks & !(bricks >> 1));
    // For each side and each row of a brick, the bricks in which it changed.
    let mut changed = [[V::splat(0); BRICK / 2]; 3];
    for bit in set_bits(bricks) {
        for part in 0..parts {
            let fresh = chain[part].shr(HALO as u32).and(V::splat(INSIDE));
            let difference =
                fresh.xor(std::mem::replace(&mut stored[bit % 64 * parts + part], fresh));
            for (changed, near) in changed.iter_mut().zip(NEAR) {
                let brick = V::splat(1 << bit).where_nonzero(difference.and(V::splat(near)));
                changed[part] = changed[part].or(brick);
            }
        }
        *chain = chain.get(parts << (last_of_run >> bit & 1)..).unwrap_or_default();
    }
    let mut wakes = [0; 3];
    for (wakes, changed) in wakes.iter_mut().zip(&changed) {
        let rows: &[u64] = bytemuck::cast_slice(changed);
        let any =
            |first: usize| u128::from(rows[first..][..HALO].iter().fold(0, |all, row| all | row));
        let (upper, lower) = (any(0), any(HALO));
        *wakes = upper | (upper | lower) << 1 | lower << 2;
    }
    wakes
}

/// Wakes bricks to the left of a word, in it and to its right. Bit 1 is the word's first brick.
#[inline(always)]
fn wake(awake: &mut BrickSet, word: usize, wakes: [u128; 3]) {
    for (side, bricks) in wakes.into_iter().enumerate() {
        let word = word + side * WORDS_IN_RIBBON - WORDS_IN_RIBBON;
        awake.insert(word, (bricks >> 1) as u64);
        if bricks & (1 | 1 << 65) != 0 {
            awake.insert(word - 1, (bricks as u64) << 63);
            awake.insert(word + 1, (bricks >> 65) as u64);
        }
    }
}

/// A job, so that it gets the CPU's instruction for counting bits.
struct Count<'a>(&'a mut Ribbons);

impl Job for Count<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Ribbons { rows, uncounted, populations, population, .. } = self.0;
        let (rows, mut total) = (&**rows, *population);
        for (word, bits) in uncounted.words() {
            for brick in set_bits(bits).map(|bit| 64 * word + bit) {
                let now: u32 =
                    rows[BRICK * brick..][..BRICK].iter().map(|row| row.count_ones()).sum();
                let before = std::mem::replace(&mut populations[brick], now as u16);
                total = total + u64::from(now) - u64::from(before);
            }
        }
        *population = total;
        uncounted.clear();
    }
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
                    assert!(ribbons.has_room());
                    ribbons.pass();
                    assert_eq!(ribbons.population(), board.population(), "{}", rule.label());
                    assert!(ribbons.cells().map(|(x, y)| (x, y, 1)).collect::<Cells>() == *board);
                }
            }
        }
    }
}
