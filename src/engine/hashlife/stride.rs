//! How long a step to take.
//!
//! A longer step saves only the work on the nodes too large to be advanced at full speed, and until
//! it ends there is nothing to show. So steps grow while they are quick or that work matters, and
//! shrink when they are slow and it does not. Work is counted, not timed, so that runs repeat.

const FIRST_EXPONENTS: (u32, u32) = (3, 13);
/// This many nodes take some milliseconds.
const QUICK: u64 = 1 << 15;

/// The nodes computed for the step under way, in all its attempts.
#[derive(Default)]
pub(super) struct Work {
    pub full: u64,
    pub partial: u64,
}

impl Work {
    pub fn calls_for_a_shorter_step(&self) -> bool {
        self.full > 8 * QUICK && self.full > 256 * self.partial
    }

    fn calls_for_a_longer_step(&self) -> bool {
        self.full < QUICK || self.full < 32 * self.partial
    }
}

pub(super) struct Stride {
    exponent: u32,
    pub work: Work,
}

impl Stride {
    /// Even the shortest step visits all the `squares` of a tree, so a large one starts with long steps.
    pub fn first(squares: usize) -> Stride {
        let exponent = (squares / 8).max(1).ilog2().clamp(FIRST_EXPONENTS.0, FIRST_EXPONENTS.1);
        Stride { exponent, work: Work::default() }
    }

    /// A step takes at most 2 to this power generations.
    pub fn exponent(&self) -> u32 {
        self.exponent
    }

    pub fn limit_to(&mut self, exponent: u32) {
        *self = Stride { exponent, work: Work::default() };
    }

    pub fn finished(&mut self, exponent: u32) {
        let grows = exponent == self.exponent && self.work.calls_for_a_longer_step();
        self.limit_to(self.exponent + u32::from(grows));
    }
}
