//! A table that is run by matching its cases, 64 at a time, because its diagram is too large.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::cases::{Cases, FULL_BUDGET, SetId};
use crate::base::set_bits;
use crate::rule::{Diagram, Neighborhood, Offset};

/// The most words in [`Shared::admitted`]: 256 MiB.
const MOST_WORDS: usize = 1 << 25;

#[derive(Clone, Debug)]
pub(crate) struct Listed(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    cases: Arc<Cases>,
    /// For each 64 cases, each cell and each state: the cases that allow it.
    admitted: Vec<u64>,
    /// The same for each 64 such words: those that are not 0.
    summary: Vec<u64>,
    outputs: Vec<u8>,
    diagram: OnceLock<Option<Diagram>>,
}

impl Listed {
    /// `None` if there are too many cases.
    pub(super) fn new(cases: &Arc<Cases>) -> Option<Listed> {
        let states = usize::from(cases.states());
        let (stride, mut outputs) = (cases.cells().len() * states, Vec::new());
        // For each word, the cases that ask for each set in each cell.
        let mut words: Vec<FxHashMap<(usize, SetId), u64>> = Vec::new();
        cases.write_out(&mut |sets, output| {
            let (word, bit) = (outputs.len() / 64, 1 << (outputs.len() % 64));
            words.resize_with(word + 1, FxHashMap::default);
            sets.iter()
                .enumerate()
                .for_each(|(cell, &set)| *words[word].entry((cell, set)).or_default() |= bit);
            outputs.push(output);
            (words.len() * stride.max(256) <= MOST_WORDS).then_some(())
        })?;
        let (mut admitted, mut summary) =
            (vec![0; words.len() * stride], vec![0; words.len().div_ceil(64) * stride]);
        for (word, asked) in words.into_iter().enumerate() {
            for ((cell, set), bits) in asked {
                for place in cases.members(set).map(|state| cell * states + state) {
                    admitted[word * stride + place] |= bits;
                    summary[word / 64 * stride + place] |= 1 << (word % 64);
                }
            }
        }
        Some(Listed(Arc::new(Shared {
            cases: Arc::clone(cases),
            admitted,
            summary,
            outputs,
            diagram: OnceLock::new(),
        })))
    }

    pub fn neighborhood(&self) -> Neighborhood {
        Neighborhood::from_offsets(self.0.cases.cells().iter().copied())
    }

    #[inline]
    pub fn next_state(&self, state_at: impl Fn(Offset) -> u8) -> u8 {
        let Shared { cases, admitted, summary, outputs, .. } = &*self.0;
        let (cells, states) = (cases.cells(), usize::from(cases.states()));
        let (stride, mut places) = (cells.len() * states, [0; 9]);
        for (number, (place, &cell)) in places.iter_mut().zip(cells).enumerate() {
            *place = number * states + usize::from(state_at(cell));
        }
        let common = |words: &[u64]| {
            places[..cells.len()].iter().fold(u64::MAX, |bits, &place| bits & words[place])
        };
        let words = summary
            .chunks(stride)
            .enumerate()
            .flat_map(|(group, words)| set_bits(common(words)).map(move |bit| 64 * group + bit));
        let first = { words }.find_map(|word| {
            set_bits(common(&admitted[word * stride..])).next().map(|bit| 64 * word + bit)
        });
        first.map_or(state_at(Offset::CENTER), |case| outputs[case])
    }

    /// It may take many seconds to find out that there is none.
    pub(in crate::rule) fn diagram(&self) -> Option<&Diagram> {
        self.0.diagram.get_or_init(|| self.0.cases.diagram(FULL_BUDGET)).as_ref()
    }
}
