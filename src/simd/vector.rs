//! The operations that kernels are written in.

use bytemuck::Pod;

use super::MAX_LANES;

/// A few 64-bit lanes. The provided methods use ternary logic where the CPU has it.
pub(crate) trait Vector: Pod {
    const LANES: usize;
    /// Whether [`Vector::ternary`] is one instruction.
    const HAS_TERNARY: bool = false;

    fn splat(word: u64) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;
    /// Shifts each lane by fewer than 64 bits.
    fn shl(self, bits: u32) -> Self;
    fn shr(self, bits: u32) -> Self;

    /// The first words of a slice, wherever that starts.
    #[inline(always)]
    fn read(words: &[u64]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words[..Self::LANES]))
    }

    /// 0 in the lanes where `test` is.
    #[inline(always)]
    fn where_nonzero(mut self, test: Self) -> Self {
        for (word, &test) in self.words_mut().iter_mut().zip(test.words()) {
            *word = if test == 0 { 0 } else { *word };
        }
        self
    }

    /// Lane `i` of vector `j` becomes lane `j` of vector `i`, among the first [`Vector::LANES`].
    #[inline(always)]
    fn transposed(square: &[Self]) -> [Self; MAX_LANES] {
        let mut result = [Self::splat(0); MAX_LANES];
        for (lane, vector) in result[..Self::LANES].iter_mut().enumerate() {
            for (word, from) in vector.words_mut().iter_mut().zip(square) {
                *word = from.words()[lane];
            }
        }
        result
    }

    /// Each byte, which must be below 32, plus all before it. The sums wrap around. Every byte of
    /// `before` holds the sum of earlier vectors, to which this one is added.
    #[inline(always)]
    fn accumulate_bytes(mut self, before: &mut Self) -> Self {
        const ONES: u64 = u64::MAX / 255;
        const TOPS: u64 = ONES << 7;
        let mut earlier = before.words()[0];
        for word in self.words_mut() {
            let own = u64::from_le(*word).wrapping_mul(ONES);
            let sums = ((own & !TOPS) + (earlier & !TOPS)) ^ ((own ^ earlier) & TOPS);
            (*word, earlier) = (sums.to_le(), (sums >> 56) * ONES);
        }
        *before = Self::splat(earlier);
        self
    }

    /// Moves each 32-bit half of a lane to the next higher place, and the last to the first.
    #[inline(always)]
    fn rotate_halves_up(mut self) -> Self {
        let old = self;
        let (from, to): (&[u32], &mut [u32]) =
            (halves(&old), bytemuck::cast_slice_mut(std::slice::from_mut(&mut self)));
        for index in 0..2 * Self::LANES {
            to[(index + 1) % (2 * Self::LANES)] = from[index];
        }
        self
    }

    /// The inverse of [`Vector::rotate_halves_up`].
    #[inline(always)]
    fn rotate_halves_down(mut self) -> Self {
        let old = self;
        let (from, to): (&[u32], &mut [u32]) =
            (halves(&old), bytemuck::cast_slice_mut(std::slice::from_mut(&mut self)));
        for index in 0..2 * Self::LANES {
            to[index] = from[(index + 1) % (2 * Self::LANES)];
        }
        self
    }

    /// Bit `4a + 2b + c` of `TABLE`, for each bit position.
    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        let mut result = Self::splat(0);
        for row in 0..8 {
            let inverts = |bit: i32| if row & bit == 0 { u64::MAX } else { 0 };
            if TABLE >> row & 1 == 1 {
                let (a, b, c) = (
                    a.xor(Self::splat(inverts(4))),
                    b.xor(Self::splat(inverts(2))),
                    c.xor(Self::splat(inverts(1))),
                );
                result = result.or(a.and(b).and(c));
            }
        }
        result
    }

    /// The low and the high bit of `a + b + c`.
    #[inline(always)]
    fn add3(a: Self, b: Self, c: Self) -> (Self, Self) {
        if Self::HAS_TERNARY {
            // The instruction overwrites an operand. Taking the carry from the sum spares a copy.
            let sum = Self::ternary::<0x96>(a, b, c);
            return (sum, Self::ternary::<0x8e>(sum, b, c));
        }
        let odd = a.xor(b);
        (odd.xor(c), a.and(b).or(odd.and(c)))
    }

    /// `self ^ (a & b)`.
    #[inline(always)]
    fn xor_and(self, a: Self, b: Self) -> Self {
        if Self::HAS_TERNARY { Self::ternary::<0x78>(self, a, b) } else { self.xor(a.and(b)) }
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }
}

#[inline(always)]
fn halves<V: Pod>(vector: &V) -> &[u32] {
    bytemuck::cast_slice(std::slice::from_ref(vector))
}
