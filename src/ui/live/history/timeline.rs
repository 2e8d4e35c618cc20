//! Checkpoints from which earlier generations can be reached again.

use std::sync::Arc;

use crate::base::Count;
use crate::engine::Universe;
use crate::pattern::Pattern;

const MAX_CHECKPOINTS: usize = 512;

/// A board at one generation.
pub(in crate::ui::live) struct Snapshot {
    pub board: Pattern,
    pub generation: Count,
    pub bytes: usize,
}

impl Snapshot {
    pub fn of(universe: &Universe) -> Arc<Snapshot> {
        let board = universe.to_pattern();
        Arc::new(Snapshot {
            bytes: board.bytes(),
            board,
            generation: universe.generation().clone(),
        })
    }
}

#[derive(Clone)]
struct Checkpoint {
    snapshot: Arc<Snapshot>,
    /// Running on from here repeats what happened up to this generation.
    replays_to: Count,
    /// Whether running on from the checkpoint before leads here.
    follows: bool,
}

/// The past of one run, dense near the present and ever thinner before it.
#[derive(Clone)]
pub(in crate::ui::live) struct Timeline {
    checkpoints: Vec<Checkpoint>,
    budget: usize,
    /// Whether the present board follows from a checkpoint.
    anchored: bool,
}

impl Timeline {
    pub fn new(budget: usize) -> Timeline {
        Timeline { checkpoints: Vec::new(), budget, anchored: false }
    }

    /// Whether the present board would be lost without a new checkpoint.
    pub fn needs_checkpoint(&self) -> bool {
        !self.anchored
    }

    /// The first and the last generation that can be reached.
    pub fn span(&self) -> Option<(Count, Count)> {
        let (first, last) = (self.checkpoints.first()?, self.checkpoints.last()?);
        Some((first.snapshot.generation.clone(), last.replays_to.clone()))
    }

    /// Keeps the present board, and forgets whatever came after it.
    pub fn record(&mut self, snapshot: Arc<Snapshot>) {
        let generation = snapshot.generation.clone();
        let kept = self.checkpoints.partition_point(|old| old.snapshot.generation < generation);
        let replaced =
            self.checkpoints.get(kept).filter(|old| old.snapshot.generation == generation);
        let follows = self.anchored && replaced.is_none_or(|old| old.follows);
        self.checkpoints.truncate(kept);
        self.checkpoints.push(Checkpoint { snapshot, replays_to: generation, follows });
        self.anchored = true;
        while self.checkpoints.len() > MAX_CHECKPOINTS || self.bytes() > self.budget {
            self.thin();
        }
    }

    /// The run went on, so any other future is gone.
    pub fn advanced(&mut self, from: &Count, to: &Count) {
        self.checkpoints.retain(|old| old.snapshot.generation <= *from);
        if let Some(last) = self.checkpoints.last_mut().filter(|_| self.anchored) {
            last.replays_to = to.clone();
        }
    }

    /// The board at `generation` was changed by other means than the rule.
    pub fn edited(&mut self, generation: &Count) {
        self.checkpoints.retain(|old| old.snapshot.generation < *generation);
        if let Some(last) = self.checkpoints.last_mut() {
            last.replays_to = generation.min(&last.replays_to).clone();
        }
        self.anchored = false;
    }

    /// The rule changed. Earlier checkpoints still show what was, but not what came of it.
    pub fn rule_changed(&mut self, generation: &Count) {
        self.edited(generation);
        for old in &mut self.checkpoints {
            (old.replays_to, old.follows) = (old.snapshot.generation.clone(), false);
        }
    }

    /// The board to start from, and the generation to run to: `target` if that can be reached,
    /// otherwise the nearest before it, or else the first.
    pub fn route(&self, target: &Count) -> Option<(Arc<Snapshot>, Count)> {
        let after = self.checkpoints.partition_point(|old| old.snapshot.generation <= *target);
        let start = self.checkpoints.get(after.saturating_sub(1))?;
        let end = target.clamp(&start.snapshot.generation, &start.replays_to);
        Some((Arc::clone(&start.snapshot), end.clone()))
    }

    /// A copy to come back to, thinned to at most `bytes`.
    pub fn set_aside(&self, bytes: usize) -> Timeline {
        let mut copy = self.clone();
        while copy.bytes() > bytes {
            copy.thin();
        }
        copy
    }

    pub fn bytes(&self) -> usize {
        self.checkpoints.iter().map(|old| old.snapshot.bytes).sum()
    }

    /// Drops the checkpoint that leaves the smallest gap for its age, sparing those after an edit.
    fn thin(&mut self) {
        let at: Vec<f64> =
            self.checkpoints.iter().map(|old| old.snapshot.generation.to_f64()).collect();
        let loss = |index: usize| {
            let gap = (at[index + 1] - at[index - 1]) / (at[at.len() - 1] - at[index] + 1.0);
            if self.checkpoints[index].follows { gap } else { gap * 16.0 }
        };
        let index = (1..at.len() - 1).min_by(|&a, &b| loss(a).total_cmp(&loss(b))).unwrap_or(0);
        let dropped = self.checkpoints.remove(index);
        if dropped.follows && index > 0 {
            self.checkpoints[index - 1].replays_to = dropped.replays_to;
        } else if let Some(next) = self.checkpoints.get_mut(index) {
            next.follows = false;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn snapshot(generation: u64) -> Arc<Snapshot> {
        Arc::new(Snapshot { board: Pattern::default(), generation: generation.into(), bytes: 10 })
    }

    fn run(timeline: &mut Timeline, generations: std::ops::Range<u64>) {
        for generation in generations {
            timeline.record(snapshot(generation));
            timeline.advanced(&generation.into(), &(generation + 1).into());
        }
    }

    fn route(timeline: &Timeline, target: u64) -> (u64, u64) {
        let (start, end) = timeline.route(&target.into()).unwrap();
        (start.generation.saturating_u64(), end.saturating_u64())
    }

    #[test]
    fn every_generation_stays_in_reach_within_the_budget() {
        let mut timeline = Timeline::new(300);
        run(&mut timeline, 0..1000);
        assert!(timeline.bytes() <= 300);
        assert!((0..=1000).all(|target| route(&timeline, target).1 == target));
        assert!(route(&timeline, 997).0 >= 995, "the recent past is quick to reach");
    }

    #[test]
    fn no_replay_runs_across_an_edit() {
        let mut timeline = Timeline::new(40);
        run(&mut timeline, 0..100);
        timeline.edited(&100.into());
        for end in 101..400 {
            run(&mut timeline, end - 1..end);
            for (from, to) in (0..=end).map(|target| route(&timeline, target)) {
                assert!(from >= 100 || to <= 100, "{from} to {to}");
            }
        }
    }

    #[test]
    fn the_past_of_another_rule_is_shown_but_not_replayed() {
        let mut timeline = Timeline::new(100);
        timeline.record(snapshot(0));
        timeline.advanced(&0.into(), &50.into());
        assert_eq!(route(&timeline, 49), (0, 49));
        timeline.rule_changed(&50.into());
        run(&mut timeline, 50..51);
        assert_eq!([route(&timeline, 49), route(&timeline, 51)], [(0, 0), (50, 51)]);
    }

    #[test]
    fn a_board_beyond_the_budget_is_not_kept() {
        let mut timeline = Timeline::new(5);
        run(&mut timeline, 0..3);
        assert!(timeline.span().is_none());
    }
}
