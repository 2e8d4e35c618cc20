//! Running the stages of a decision diagram on rows of cells.

use super::staging::{Ask, ByIndex, FIRST_FAULT, Stages, Then};
use super::window_sum::WindowSum;
use super::{Padded, Task};
use crate::base::Result;
use crate::base::random::RowDraws;
use crate::rule::{Offset, Place};
use crate::simd::Vector;

#[derive(Default)]
pub(super) struct Scratch {
    indices: Vec<u32>,
    answers: Vec<u8>,
    counted: Vec<u8>,
    /// One for each stage.
    windows: Vec<WindowSum<u32, u32>>,
    sums: Vec<u32>,
}

impl Stages {
    #[inline(always)]
    pub fn step<V: Vector>(&self, task: Task<'_>, seed: u64, scratch: &mut Scratch) -> Result<()> {
        let Task { source, target, target_stride, origin: (left, top), generation, .. } = task;
        let Scratch { indices, answers, counted, windows, sums } = scratch;
        indices.resize(source.width, 0);
        answers.resize(source.width, 0);
        counted.resize(source.width, 0);
        windows.resize_with(self.stages.len(), WindowSum::default);
        for y in 0..source.height {
            indices.fill(self.first_index);
            for ((ask, then), window) in self.stages.iter().zip(windows.iter_mut()) {
                match ask {
                    Ask::State(offset) => then.apply(indices, source.row(y, *offset)),
                    Ask::Window(term) => {
                        let with_center = window
                            .row::<V>(&source, &self.neighborhood, *term, y)
                            .iter()
                            .zip(source.row(y, Offset::CENTER));
                        sums.resize(source.width, 0);
                        for (sum, (all, &state)) in sums.iter_mut().zip(with_center) {
                            *sum = all - term.of::<u32>(state);
                        }
                        then.apply(indices, sums);
                    }
                    Ask::Count(states) => {
                        match states {
                            ByIndex::Same(state) => counted.fill(*state),
                            ByIndex::Each(states) => counted
                                .iter_mut()
                                .zip(&*indices)
                                .for_each(|(state, &index)| *state = states[index as usize]),
                        }
                        self.count(&source, y, counted, answers);
                        then.apply(indices, answers);
                    }
                    Ask::Chance(draw, probabilities) => {
                        let draws = RowDraws::new(seed, generation, top + y as i64, *draw);
                        for (x, (answer, &index)) in answers.iter_mut().zip(&*indices).enumerate() {
                            let probability = match probabilities {
                                ByIndex::Same(probability) => *probability,
                                ByIndex::Each(probabilities) => probabilities[index as usize],
                            };
                            *answer = probability
                                .accepts(draws.at(i64::from((left as i32).wrapping_add(x as i32))))
                                .into();
                        }
                        then.apply(indices, answers);
                    }
                }
            }
            if !self.faults.is_empty()
                && let Some(x) = indices.iter().position(|&index| index >= FIRST_FAULT)
            {
                let fault = self.faults[(indices[x] - FIRST_FAULT) as usize].clone();
                let (x, y) = (left + x as i64, top + y as i64);
                return Err(Place { x, y, generation, ..Place::default() }.blame(fault));
            }
            for (state, &index) in target[y * target_stride..].iter_mut().zip(&*indices) {
                *state = index as u8;
            }
        }
        Ok(())
    }

    /// For each cell of row `y`, how many of its neighbours are in its state of `counted`.
    #[inline(always)]
    fn count(&self, source: &Padded<'_>, y: usize, counted: &[u8], counts: &mut [u8]) {
        counts.fill(0);
        for offset in self.neighborhood.offsets() {
            for ((count, neighbor), state) in
                counts.iter_mut().zip(source.row(y, offset)).zip(counted)
            {
                *count += u8::from(neighbor == state);
            }
        }
    }
}

impl Then {
    #[inline(always)]
    fn apply<T: Copy + Into<u32>>(&self, indices: &mut [u32], answers: &[T]) {
        match self {
            &Then::Combine { answers: count } => combine(indices, answers, count),
            Then::Look { answers: count, next } => {
                combine(indices, answers, *count);
                let next = next.as_slice();
                let (eights, rest) = indices.as_chunks_mut::<8>();
                for eight in eights {
                    for index in eight {
                        *index = next[*index as usize];
                    }
                }
                rest.iter_mut().for_each(|index| *index = next[*index as usize]);
            }
            Then::Follow { rows, next } => {
                let (rows, next) = (rows.as_slice(), next.as_slice());
                for (index, &answer) in indices.iter_mut().zip(answers) {
                    let [start, last] = rows[*index as usize];
                    *index = next[(start + answer.into().min(last)) as usize];
                }
            }
        }
    }
}

#[inline(always)]
fn combine<T: Copy + Into<u32>>(indices: &mut [u32], answers: &[T], count: u32) {
    for (index, &answer) in indices.iter_mut().zip(answers) {
        *index = *index * count + answer.into().min(count - 1);
    }
}
