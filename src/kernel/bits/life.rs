//! The hand-written kernels: Conway's rule, and any rule that only counts the eight neighbours.

use crate::simd::Vector;

/// The three cells across the lines at each position.
pub(super) trait Columns<V> {
    fn at(&self, position: usize) -> [V; 3];
    /// Those from position 2 on, in whole fours. This way they need no bounds checks.
    fn fours(&self) -> impl Iterator<Item = impl Columns<V>>;
}

#[inline(always)]
fn fours<V>(line: &[V]) -> impl Iterator<Item = &[V]> {
    line[2..].as_chunks::<4>().0.iter().map(|four| &four[..])
}

impl<V: Vector> Columns<V> for [&[V]; 3] {
    #[inline(always)]
    fn at(&self, position: usize) -> [V; 3] {
        [self[0][position], self[1][position], self[2][position]]
    }

    #[inline(always)]
    fn fours(&self) -> impl Iterator<Item = impl Columns<V>> {
        let lines = fours(self[0]).zip(fours(self[1])).zip(fours(self[2]));
        lines.map(|((first, center), last)| [first, center, last])
    }
}

/// Rows of cells, whose west and east neighbours are the next bits of the same word.
impl<V: Vector> Columns<V> for &[V] {
    #[inline(always)]
    fn at(&self, position: usize) -> [V; 3] {
        [self[position].shl(1), self[position], self[position].shr(1)]
    }

    #[inline(always)]
    fn fours(&self) -> impl Iterator<Item = impl Columns<V>> {
        fours(self)
    }
}

/// What is computed once for a position, and used for it and both its neighbours.
#[derive(Clone, Copy)]
pub(super) struct Column<V> {
    center: V,
    /// The two bits of the sum of all three cells.
    all: (V, V),
    /// Whether both of the others are alive.
    both_sides: V,
}

impl<V: Vector> Column<V> {
    #[inline(always)]
    fn new([first, center, last]: [V; 3]) -> Self {
        Column { center, all: V::add3(first, last, center), both_sides: first.and(last) }
    }
}

pub(super) trait CountingRule {
    fn next<V: Vector>(&self, before: &Column<V>, here: &Column<V>, after: &Column<V>) -> V;

    /// Computes every position of `output` but the first and the last.
    #[inline(always)]
    fn step<V: Vector>(&self, columns: impl Columns<V>, output: &mut [V]) {
        let length = output.len();
        let (mut before, mut here) = (Column::new(columns.at(0)), Column::new(columns.at(1)));
        let (groups, rest) = output[1..length - 1].as_chunks_mut::<4>();
        for (cells, four) in groups.iter_mut().zip(columns.fours()) {
            // The second of each two cells is taken in the mirror, so that both start from the same
            // two columns, and the compiler shares that work.
            for pair in [0, 2] {
                let (after, last) = (Column::new(four.at(pair)), Column::new(four.at(pair + 1)));
                cells[pair] = self.next(&before, &here, &after);
                cells[pair + 1] = self.next(&last, &after, &here);
                (before, here) = (after, last);
            }
        }
        for (position, cell) in (length - rest.len()..).zip(rest) {
            let after = Column::new(columns.at(position));
            *cell = self.next(&before, &here, &after);
            (before, here) = (here, after);
        }
    }
}

/// B3/S23, in 9 instructions a vector with ternary logic and 17 without.
pub(super) struct Conway;

impl CountingRule for Conway {
    #[inline(always)]
    fn next<V: Vector>(&self, before: &Column<V>, here: &Column<V>, after: &Column<V>) -> V {
        if V::HAS_TERNARY {
            // The block holds ones + 2 * (carry + twos) + 4 * fours cells, the centre included.
            let (ones, carry) = V::add3(before.all.0, here.all.0, after.all.0);
            let (twos, fours) = V::add3(before.all.1, here.all.1, after.all.1);
            // These three tables come from an exhaustive search.
            let just_one = V::ternary::<0x16>(fours, twos, carry);
            let may_live = V::ternary::<0x61>(just_one, fours, ones);
            return V::ternary::<0xe0>(may_live, here.center, ones);
        }
        // Also from a search. With `split`, the low bits add up to 1 or 2, and without, to 0 or 3.
        // A sum of 3 or 4 then has an odd number of high bits just if it is split. Of the other
        // sums that do, `crowded` rules out the high ones, and the last line the rest.
        let (low, high) = (here.all.0.xor(after.all.0), here.all.1.xor(after.all.1));
        let outer_low = here.all.0.xor(before.all.0);
        let (split, odd) = (low.or(outer_low), low.xor(before.all.0));
        let mismatch = split.xor(high.xor(before.all.1));
        let crowded = before.all.1.and(after.all.1).or(here.both_sides.and_not(split));
        odd.or(here.center).and_not(mismatch.or(crowded))
    }
}

/// Any B/S rule, as a polynomial over GF(2) in the centre and the bits of the block's sum.
pub(super) struct LifeLike {
    /// All ones or all zeros. Bit 0 of the index stands for the centre, bits 1 to 4 for the sum's.
    coefficients: [u64; 20],
}

impl LifeLike {
    pub fn new(birth: u16, survival: u16) -> Self {
        let lives = |index: usize| if index & 1 == 0 { birth >> (index / 2) } else { survival << 1 >> (index / 2) } & 1;
        let coefficient = |term: usize| {
            (0..=term).filter(|part| part & term == *part).fold(0, |sum, part| sum ^ lives(part))
        };
        LifeLike {
            coefficients: std::array::from_fn(|term| u64::from(coefficient(term)).wrapping_neg()),
        }
    }

    /// The four terms from `first` on, without the factor that they share.
    #[inline(always)]
    fn group<V: Vector>(&self, first: usize, center: V, ones: V) -> V {
        let terms = &self.coefficients[first..first + 4];
        let even = V::splat(terms[0]).xor_and(center, V::splat(terms[1]));
        let odd = V::splat(terms[2]).xor_and(center, V::splat(terms[3]));
        even.xor_and(ones, odd)
    }
}

impl CountingRule for LifeLike {
    #[inline(always)]
    fn next<V: Vector>(&self, before: &Column<V>, here: &Column<V>, after: &Column<V>) -> V {
        let (ones, carry) = V::add3(here.all.0, after.all.0, before.all.0);
        let (twos, fours) = V::add3(here.all.1, after.all.1, before.all.1);
        let (twos, carry) = (twos.xor(carry), twos.and(carry));
        let (fours, eights) = (fours.xor(carry), fours.and(carry));
        let center = here.center;
        let low = self.group(0, center, ones).xor_and(twos, self.group(4, center, ones));
        let high = self.group(8, center, ones).xor_and(twos, self.group(12, center, ones));
        low.xor_and(fours, high).xor_and(eights, self.group(16, center, ones))
    }
}
