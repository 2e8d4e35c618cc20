//! A rule with so few neighbourhoods that one table holds them all.

use super::Task;
use crate::rule::{Offset, Rule, Transition};

/// The cell and its four nearest neighbours, from the highest digit of an index to the lowest.
const CELLS: [Offset; 5] =
    [Offset::CENTER, Offset::new(0, -1), Offset::new(1, 0), Offset::new(0, 1), Offset::new(-1, 0)];
const ENTRIES: usize = 1 << 16;

pub(in crate::kernel) struct Lookup {
    states: u16,
    next: Box<[u8; ENTRIES]>,
}

impl Lookup {
    pub fn fits(rule: &Rule) -> bool {
        let Transition::Diagram(diagram) = rule.transition() else { return false };
        rule.is_deterministic()
            && !rule.can_fault()
            && !rule.is_triangular()
            && u64::from(rule.states()).pow(5) <= ENTRIES as u64
            && diagram.neighborhood().offsets().all(|offset| CELLS.contains(&offset))
    }

    /// For a rule that [`fits`](Self::fits).
    pub(super) fn new(rule: &Rule) -> Option<Lookup> {
        let (base, mut next) = (usize::from(rule.states()), Box::new([0; ENTRIES]));
        for (index, next) in next[..base.pow(5)].iter_mut().enumerate() {
            let digits = [4, 3, 2, 1, 0].map(|place| (index / base.pow(place) % base) as u8);
            let state_at = |offset| {
                CELLS.iter().position(|&cell| cell == offset).map_or(0, |place| digits[place])
            };
            *next = rule.next_state(state_at, |_| 0).ok()?;
        }
        Some(Lookup { states: rule.states(), next })
    }

    #[inline(always)]
    pub(super) fn step(&self, task: Task<'_>, indices: &mut Vec<u16>) {
        let width = task.source.width;
        indices.resize(width, 0);
        for y in 0..task.source.height {
            let rows = CELLS.map(|offset| task.source.row(y, offset));
            let (indices, rows) = (&mut indices[..width], rows.map(|row| &row[..width]));
            for (x, index) in indices.iter_mut().enumerate() {
                *index = rows.iter().fold(0, |index: u16, row| {
                    index.wrapping_mul(self.states).wrapping_add(row[x].into())
                });
            }
            let next = |index: u16| self.next[usize::from(index)];
            let (target, last_cells) =
                task.target[y * task.target_stride..][..width].as_chunks_mut::<8>();
            let (indices, last_indices) = indices.as_chunks::<8>();
            for (cells, indices) in target.iter_mut().zip(indices) {
                for at in 0..8 {
                    cells[at] = next(indices[at]);
                }
            }
            last_cells.iter_mut().zip(last_indices).for_each(|(cell, &index)| *cell = next(index));
        }
    }
}
