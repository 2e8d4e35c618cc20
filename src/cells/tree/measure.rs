//! Populations, bounding boxes and zoomed-out pictures, at a cost set by the distinct squares.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::{EMPTY, Forest, Id, TILE_LEVEL, Tree, with_stack};
use crate::base::{Count, Rect, Sample, Viewport};

/// What a square holds. The counts stop at `u64::MAX`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Summary {
    population: u64,
    /// The tiles that are not empty.
    pub tiles: u64,
    /// The share of the cells that are not in state 0.
    density: f32,
    pub highest_state: u8,
}

impl Summary {
    fn add_quarter(&mut self, quarter: Summary) {
        self.population = self.population.saturating_add(quarter.population);
        self.tiles = self.tiles.saturating_add(quarter.tiles);
        self.density += quarter.density / 4.0;
        self.highest_state = self.highest_state.max(quarter.highest_state);
    }
}

/// The summaries of one forest's nodes that were needed so far.
#[derive(Default)]
pub(crate) struct Summaries {
    /// The one state that is counted, if not all are.
    only: Option<u8>,
    known: FxHashMap<Id, Summary>,
}

impl Summaries {
    /// For counting the cells in one state, which is not 0.
    pub fn of_state(state: u8) -> Summaries {
        Summaries { only: Some(state), known: FxHashMap::default() }
    }

    pub fn bytes(&self) -> usize {
        self.known.capacity() * size_of::<(Id, Summary)>()
    }

    fn get(&mut self, forest: &Forest, id: Id, level: u32) -> Summary {
        if id == EMPTY {
            return Summary::default();
        }
        if level == forest.kind().level() {
            return self.of_leaf(forest, id);
        }
        if let Some(&summary) = self.known.get(&id) {
            return summary;
        }
        let mut summary = Summary { tiles: u64::from(level == TILE_LEVEL), ..Summary::default() };
        for child in forest.children(id) {
            summary.add_quarter(self.get(forest, child, level - 1));
        }
        self.known.insert(id, summary);
        summary
    }

    fn of_leaf(&self, forest: &Forest, id: Id) -> Summary {
        let (kind, leaf) = (forest.kind(), forest.leaf(id));
        let population = kind.count(leaf, self.only);
        Summary {
            population: population.into(),
            tiles: 0,
            density: population as f32 / (1 << (2 * kind.level())) as f32,
            highest_state: kind.highest_state(leaf),
        }
    }
}

impl Tree {
    pub fn summary(&self, summaries: &mut Summaries) -> Summary {
        let mut summary = Summary::default();
        with_stack(self.level, || {
            for id in self.quadrants {
                summary.add_quarter(summaries.get(&self.forest, id, self.level));
            }
        });
        summary
    }

    /// The exact number of the cells that `summaries` counts.
    pub fn population(&self, summaries: &mut Summaries) -> Count {
        let population = self.summary(summaries).population;
        if population < u64::MAX {
            return population.into();
        }
        // Goes down a level at a time, with how often each square occurs, until all counts fit.
        let mut total = BigUint::ZERO;
        let mut squares: Vec<_> = self.quadrants.map(|id| (id, BigUint::from(1u8))).into();
        for level in (0..=self.level).rev() {
            let mut below = FxHashMap::<Id, BigUint>::default();
            for (id, copies) in squares {
                match summaries.get(&self.forest, id, level).population {
                    u64::MAX => self.forest.children(id).into_iter().for_each(|child| {
                        *below.entry(child).or_default() += &copies;
                    }),
                    population => total += copies * population,
                }
            }
            squares = below.into_iter().collect();
        }
        Count(total)
    }

    /// The box around the addressable cells.
    pub fn bbox(&self) -> Option<Rect> {
        let squares = self.addressable();
        let [x, y, width, height] =
            self.bounds(squares.map(|square| square.id), squares[0].level)?;
        Some(Rect::new(x.to_i64()?, y.to_i64()?, width.to_u64()?, height.to_u64()?))
    }

    /// The x, y, width and height of the box around all the cells.
    pub fn exact_bbox(&self) -> Option<[BigInt; 4]> {
        self.bounds(self.quadrants, self.level)
    }

    fn bounds(&self, quadrants: [Id; 4], level: u32) -> Option<[BigInt; 4]> {
        let half = BigInt::from(1) << level;
        let span = |axis| {
            let before = self.margin(quadrants, level, axis, 0)?;
            let after = self.margin(quadrants, level, axis, 1)?;
            Some((&before - &half, 2 * &half - before - after))
        };
        let ((x, width), (y, height)) = (span(0)?, span(1)?);
        Some([x, y, width, height])
    }

    /// The number of empty columns (`axis` 0) or rows (1) at their start (`end` 0) or end (1).
    fn margin(&self, quadrants: [Id; 4], level: u32, axis: usize, end: usize) -> Option<BigInt> {
        let kind = self.forest.kind();
        let (mut margin, mut blocks, mut nearest) = (BigInt::ZERO, vec![quadrants], Vec::new());
        for level in (kind.level()..=level).rev() {
            let half = |side: usize| -> Vec<Id> {
                let on_side = move |&(at, id): &(usize, Id)| at >> axis & 1 == side && id != EMPTY;
                let quarters = blocks.iter().flat_map(|block| block.iter().copied().enumerate());
                quarters.filter(on_side).map(|(_, id)| id).collect()
            };
            nearest = half(end);
            if nearest.is_empty() {
                margin.set_bit(level.into(), true);
                nearest = half(1 - end);
            }
            nearest.sort_unstable();
            nearest.dedup();
            if level > kind.level() {
                blocks = nearest.iter().map(|&id| self.forest.children(id)).collect();
            }
        }
        let last = (1 << kind.level()) - 1;
        let cells = nearest.iter().flat_map(|&id| kind.cells(self.forest.leaf(id)));
        Some(margin + cells.map(|(x, y, _)| [x, y][axis].abs_diff(end * last)).min()?)
    }

    /// Fills in the blocks of `view` that are not empty; `samples` comes zeroed, in row order.
    pub fn sample(&self, view: Viewport, samples: &mut [Sample], summaries: &mut Summaries) {
        let (kind, rect, shift) = (self.forest.kind(), view.rect(), view.shift);
        let index = |x: i64, y: i64| {
            ((y >> shift) - view.y) as usize * view.columns + ((x >> shift) - view.x) as usize
        };
        if shift >= kind.level() {
            return self.visit(rect, shift, &mut |square| {
                let summary = summaries.get(&self.forest, square.id, square.level);
                // A whole quadrant may be smaller than a block.
                let share = summary.density / (1u128 << (2 * (shift - square.level))) as f32;
                samples[index(square.x, square.y)] = Sample::new(summary.highest_state, share);
            });
        }
        let cell_share = 1.0 / (1 << (2 * shift)) as f32;
        self.visit(rect, kind.level(), &mut |leaf| {
            let mut counts = [[0u8; 16]; 16];
            for (column, row, state) in kind.cells(self.forest.leaf(leaf.id)) {
                let (x, y) = (leaf.x + column as i64, leaf.y + row as i64);
                if rect.contains(x, y) {
                    let count = &mut counts[row >> shift][column >> shift];
                    *count += 1;
                    samples[index(x, y)] = Sample::new(state, f32::from(*count) * cell_share);
                }
            }
        });
    }
}
