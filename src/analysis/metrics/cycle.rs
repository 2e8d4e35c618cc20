//! Finds the cycle at the end of a run, from a fingerprint of each board.

/// From `onset` generations into the run, every board comes again `period` generations later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cycle {
    pub period: u64,
    pub onset: u64,
}

/// The fingerprints of a run so far; never empty.
pub(super) struct Trail(Vec<u64>);

impl Trail {
    pub fn new(first: u64) -> Trail {
        Trail(vec![first])
    }

    pub fn push(&mut self, fingerprint: u64) {
        self.0.push(fingerprint);
    }

    /// A quick test that finds short cycles at once, and every cycle sooner or later.
    pub fn has_looped(&self) -> bool {
        let (last, earlier) = (self.0[self.0.len() - 1], &self.0[..self.0.len() - 1]);
        let landmark = earlier.len().checked_ilog2().map(|bits| &earlier[(1 << bits) - 1]);
        earlier.iter().rev().take(4).chain(landmark).any(|&seen| seen == last)
    }

    /// In a closed run, one repeat proves a cycle. Chance and scripts can repeat a board by
    /// accident, so any other run must have kept to the cycle for two turns and its last quarter.
    pub fn cycle(&self, is_closed: bool) -> Option<Cycle> {
        let (trail, last) = (&self.0, self.0.len() - 1);
        let repeats = (1..=last).filter(|&period| trail[last - period] == trail[last]);
        // A board may turn up a few times within one turn of a cycle, but not very many.
        repeats.take(64).find_map(|period| {
            let differs = (period..=last).rev().find(|&at| trail[at] != trail[at - period]);
            let onset = differs.map_or(0, |at| at + 1 - period);
            let is_proved = is_closed || last - onset >= (2 * period).max(last / 4);
            is_proved.then_some(Cycle { period: period as u64, onset: onset as u64 })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_shortest_period_and_its_first_generation() {
        for (onset, period) in [(0, 1), (0, 7), (5, 1), (3, 2), (40, 13), (1, 50)] {
            let board = |at: u64| if at < onset { at } else { onset + (at - onset) % period };
            let mut trail = Trail::new(board(0));
            while !trail.has_looped() {
                trail.push(board(trail.0.len() as u64));
                assert!(trail.0.len() as u64 <= 3 * (onset + period) + 1);
            }
            assert_eq!(trail.cycle(true), Some(Cycle { period, onset }));
        }
    }

    #[test]
    fn a_repeat_by_accident_is_no_cycle() {
        let trail = Trail((0..20).chain([19, 19]).collect());
        assert_eq!(trail.cycle(false), None);
        let trail = Trail([1, 1, 2].repeat(7).into_iter().chain([1, 1]).collect());
        assert_eq!(trail.cycle(false), Some(Cycle { period: 3, onset: 0 }));
    }
}
