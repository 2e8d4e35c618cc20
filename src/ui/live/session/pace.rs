//! When to step, by how much, and how much time to spare for other things.

use std::time::{Duration, Instant};

use crate::base::Count;
use crate::engine::BEST_STRIDE;
use crate::ui::live::Speed;

/// How long the engine runs before commands and frames get their turn. The fast engines work on
/// many generations at once, so much shorter would slow them down.
pub(super) const SLICE: Duration = Duration::from_millis(24);
/// Steps that come due within this time are taken together.
const SHORTEST_WAIT: Duration = Duration::from_millis(8);
/// HashLife would otherwise double its stride for ever, and leave the screen at once.
const MAX_BATCH: u64 = 4096;
/// What `+` and `-` go through. Beyond the last, the step grows instead.
const RATES: [f64; 8] = [0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 30.0, 60.0];

impl Speed {
    pub(in crate::ui::live) fn faster(&self) -> Speed {
        match RATES.into_iter().find(|&rate| self.fps > 0.0 && rate > self.fps) {
            Some(fps) => Speed { fps, ..self.clone() },
            None => Speed { step: &self.step + &self.step, ..self.clone() },
        }
    }

    pub(super) fn slower(&self) -> Speed {
        let is_slower = |&rate: &f64| self.fps == 0.0 || rate < self.fps;
        if self.step != 1 && !(0.0 < self.fps && self.fps < RATES[RATES.len() - 1]) {
            return Speed { step: Count(&self.step.0 / 2u32), ..self.clone() };
        }
        Speed { fps: RATES.into_iter().rfind(is_slower).unwrap_or(self.fps), ..self.clone() }
    }
}

/// Turns time into steps.
pub(super) struct Pacer {
    pub speed: Speed,
    /// Steps that were due at `at`.
    owed: f64,
    at: Instant,
    /// How many steps take about a slice.
    batch: u64,
}

impl Pacer {
    pub fn new(speed: Speed, now: Instant) -> Pacer {
        Pacer { speed, owed: 0.0, at: now, batch: 1 }
    }

    /// How long it is until the next step.
    pub fn wait(&self, now: Instant) -> Duration {
        let missing = 1.0 - self.owed_at(now);
        if self.speed.fps == 0.0 || missing <= 0.0 {
            return Duration::ZERO;
        }
        Duration::from_secs_f64((missing / self.speed.fps).min(1.0)).max(SHORTEST_WAIT)
    }

    /// The generations to run now, in at most `most` steps.
    pub fn take(&mut self, now: Instant, most: u64) -> Count {
        let mut steps = self.batch.min(most);
        if self.speed.fps > 0.0 {
            // What cannot be caught up with soon is let go.
            (self.owed, self.at) = (self.owed_at(now).min(2.0 + self.speed.fps / 10.0), now);
            steps = steps.min(self.owed as u64);
            self.owed -= steps as f64;
        }
        Count(&self.speed.step.0 * steps)
    }

    /// Learns from how long `generations` took.
    pub fn took(&mut self, generations: &Count, time: Duration) {
        let steps = generations.to_f64() / self.speed.step.to_f64();
        let fitting = (steps * SLICE.div_duration_f64(time)) as u64;
        let batch = fitting.clamp(1, (2 * self.batch).min(MAX_BATCH));
        self.batch = if batch < BEST_STRIDE { batch } else { batch - batch % BEST_STRIDE };
    }

    fn owed_at(&self, now: Instant) -> f64 {
        self.owed + now.duration_since(self.at).as_secs_f64() * self.speed.fps
    }
}

/// Holds a recurring chore to one part in `PARTS` of the time.
#[derive(Default)]
pub(super) struct Throttle<const PARTS: u32>(Option<Instant>);

impl<const PARTS: u32> Throttle<PARTS> {
    pub fn is_due(&self) -> bool {
        self.0.is_none_or(|at| Instant::now() >= at)
    }

    /// The chore, which began at `start`, is done.
    pub fn spent(&mut self, start: Instant) {
        self.0 = Some(start + start.elapsed() * PARTS);
    }
}

/// Measures generations a second.
pub(super) struct Meter {
    /// By the clock, and while the engine was at work.
    pub rates: [f64; 2],
    since: Instant,
    generations: f64,
    working: Duration,
}

impl Meter {
    pub fn new() -> Meter {
        Meter { rates: [0.0; 2], since: Instant::now(), generations: 0.0, working: Duration::ZERO }
    }

    pub fn add(&mut self, generations: &Count, time: Duration) {
        self.generations += generations.to_f64();
        self.working += time;
        if self.since.elapsed() >= Duration::from_millis(500) {
            let rates = [self.since.elapsed(), self.working]
                .map(|time| self.generations / time.as_secs_f64());
            *self = Meter { rates, ..Meter::new() };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn speed(fps: f64, step: u64) -> Speed {
        Speed { fps, step: step.into() }
    }

    #[test]
    fn steps_come_at_the_rate_asked_for() {
        for (fps, expected) in [(0.25, 2), (10.0, 100), (5000.0, 50_000)] {
            let start = Instant::now();
            let (mut pacer, mut now, mut total) = (Pacer::new(speed(fps, 3), start), start, 0);
            while now < start + Duration::from_secs(10) {
                now += pacer.wait(now) + Duration::from_micros(70);
                let generations = pacer.take(now, u64::MAX);
                if !generations.is_zero() {
                    pacer.took(&generations, Duration::from_micros(50));
                }
                total += generations.saturating_u64();
            }
            assert!((total / 3).abs_diff(expected) <= expected / 100, "{total} at {fps}");
        }
    }

    #[test]
    fn flat_out_a_batch_grows_to_fill_a_slice() {
        let mut pacer = Pacer::new(speed(0.0, 1), Instant::now());
        for _ in 0..20 {
            let generations = pacer.take(Instant::now(), u64::MAX);
            pacer.took(&generations, SLICE / 100 * generations.saturating_u64() as u32);
        }
        assert_eq!(pacer.batch, 96);
    }

    #[test]
    fn slower_undoes_faster() {
        let mut speeds = vec![speed(1.0, 1)];
        (0..12).for_each(|at| speeds.push(speeds[at].faster()));
        assert_eq!(speeds[12], speed(60.0, 64));
        assert!(speeds.windows(2).all(|pair| pair[1].slower() == pair[0]));
        assert_eq!(speed(0.0, 1).slower(), speed(60.0, 1));
    }
}
