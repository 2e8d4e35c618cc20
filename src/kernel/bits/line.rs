//! An elementary rule on one row of bits, 64 cells to a word.

use bytemuck::cast_slice_mut;

use crate::simd::{Backend, Job, MAX_LANES, Vector, Words};

/// The first cell's word. The one before holds its western neighbour.
const FIRST: usize = MAX_LANES;

pub(crate) struct ElementaryLine {
    number: u8,
    wraps: bool,
    cells: usize,
    now: Words,
    next: Words,
}

impl ElementaryLine {
    /// `states` are 0 or 1.
    pub fn new(number: u8, wraps: bool, states: &[u8]) -> ElementaryLine {
        let (mut now, mut next) = (Words::default(), Words::default());
        let length = states.len().div_ceil(64).next_multiple_of(MAX_LANES) + 2 * FIRST;
        next.at_least_words(length);
        for (word, states) in now.at_least_words(length)[FIRST..].iter_mut().zip(states.chunks(64))
        {
            *word = states.iter().rev().fold(0, |word, &state| word << 1 | u64::from(state));
        }
        ElementaryLine { number, wraps, cells: states.len(), now, next }
    }

    pub fn advance(&mut self, generations: u64, backend: Backend) {
        backend.run(Advance { line: self, generations });
    }

    pub fn copy_to(&self, states: &mut [u8]) {
        for (states, word) in states.chunks_mut(64).zip(&self.now[FIRST..]) {
            states.iter_mut().enumerate().for_each(|(bit, state)| *state = (word >> bit & 1) as u8);
        }
    }
}

struct Advance<'a> {
    line: &'a mut ElementaryLine,
    generations: u64,
}

impl Job for Advance<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let ElementaryLine { number, wraps, cells, ref mut now, ref mut next } = *self.line;
        // The rule as an exclusive or of products: of the east cell for 1, itself for 2 and the west for 4.
        let has_term = |term: usize| {
            (0..8).filter(|&cells| cells & !term == 0 && number >> cells & 1 == 1).count() % 2
        };
        let terms: [V; 8] =
            std::array::from_fn(|term| V::splat((has_term(term) as u64).wrapping_neg()));
        let length = cells.div_ceil(64).next_multiple_of(V::LANES);
        for _ in 0..self.generations {
            let words = &mut now[..];
            let beyond = |cell: usize| words[FIRST + cell / 64] >> (cell % 64) & u64::from(wraps);
            let (west, east, end) = (beyond(cells - 1), beyond(0), FIRST + cells / 64);
            words[FIRST - 1] = west << 63;
            words[end] = words[end] & !(1 << (cells % 64)) | east << (cells % 64);
            let [before, own, after] = [FIRST - 1, FIRST, FIRST + 1]
                .map(|first| words[first..][..length].chunks_exact(V::LANES));
            let load =
                |words: &[u64]| bytemuck::pod_read_unaligned::<V>(bytemuck::cast_slice(words));
            for (((before, own), after), next) in
                before.zip(own).zip(after).zip(cast_slice_mut::<_, V>(&mut next[FIRST..][..length]))
            {
                let own = load(own);
                let (west, east) =
                    (own.shl(1).or(load(before).shr(63)), own.shr(1).or(load(after).shl(63)));
                let without_west =
                    terms[0].xor_and(east, terms[1]).xor_and(own, terms[2].xor_and(east, terms[3]));
                let with_west =
                    terms[4].xor_and(east, terms[5]).xor_and(own, terms[6].xor_and(east, terms[7]));
                *next = without_west.xor_and(west, with_west);
            }
            std::mem::swap(now, next);
        }
    }
}
