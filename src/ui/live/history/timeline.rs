//! Checkpoints from which the generations of a run can be reached again.
//!
//! Moving along a timeline never shortens it. Only a change by the user does, and what that cuts
//! off is set aside as a [`Branch`], for undo.

use super::snapshot::{Rules, Snapshot};
use crate::base::Count;

const MAX_CHECKPOINTS: usize = 512;

#[derive(Clone)]
struct Checkpoint {
    snapshot: Snapshot,
    /// Running on from here repeats what happened up to this generation.
    replays_to: Count,
    /// Whether running on from the checkpoint before leads here. If not, it holds a change.
    follows: bool,
}

/// The generations of one run, with checkpoints dense near the last and ever thinner before it.
#[derive(Clone)]
pub(in crate::ui::live) struct Timeline {
    checkpoints: Vec<Checkpoint>,
    budget: usize,
    /// Whether the present board follows from a checkpoint.
    anchored: bool,
}

/// The part of a timeline from one generation on.
#[derive(Clone)]
pub(in crate::ui::live) struct Branch {
    pub from: Count,
    checkpoints: Vec<Checkpoint>,
}

impl Branch {
    pub fn empty(from: Count) -> Branch {
        Branch { from, checkpoints: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.checkpoints)
    }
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

    /// Keeps the present board, wherever on the timeline that is.
    pub fn record(&mut self, snapshot: Snapshot) {
        let generation = snapshot.generation.clone();
        let index = self.count_up_to(&generation);
        let mut new = Checkpoint { snapshot, replays_to: generation.clone(), follows: false };
        if let Some(before) = self.checkpoints[..index].last_mut()
            && before.replays_to >= generation
        {
            if before.snapshot.generation == generation {
                return;
            }
            std::mem::swap(&mut before.replays_to, &mut new.replays_to);
            new.follows = true;
        }
        self.checkpoints.insert(index, new);
        self.anchored = true;
        self.thin_to(self.budget, &generation);
    }

    /// The run went on, by the rule alone.
    pub fn advanced(&mut self, from: &Count, to: &Count) {
        if let Some(last) = self.checkpoints.last_mut()
            && self.anchored
            && *from <= last.replays_to
            && last.replays_to < *to
        {
            last.replays_to = to.clone();
        }
    }

    /// The board or the rules were changed at `generation`, so what came of the old ones is gone.
    pub fn cut(&mut self, generation: &Count) {
        self.checkpoints.retain(|old| old.snapshot.generation < *generation);
        if let Some(last) = self.checkpoints.last_mut()
            && last.replays_to >= *generation
        {
            last.replays_to = generation.saturating_sub(&1.into());
        }
        self.anchored = false;
    }

    /// Puts `new` in place of `old`, which give the same cells.
    pub fn replace_rules(&mut self, old: &Rules, new: &Rules) {
        let rules = self.checkpoints.iter_mut().map(|checkpoint| &mut checkpoint.snapshot.rules);
        rules.filter(|rules| **rules == *old).for_each(|rules| *rules = new.clone());
    }

    /// The board to start from, and the generation to run to: `target` if that can be reached,
    /// otherwise the nearest before it, or else the first.
    pub fn route(&self, target: &Count) -> Option<(Snapshot, Count)> {
        let start = self.checkpoints.get(self.count_up_to(target).saturating_sub(1))?;
        let end = target.clamp(&start.snapshot.generation, &start.replays_to);
        Some((start.snapshot.clone(), end.clone()))
    }

    /// The first change after `generation`, and how far the rule alone leads before it.
    pub fn next_change(&self, generation: &Count) -> Option<(&Count, &Snapshot)> {
        let mut later = self.count_up_to(generation).max(1)..self.checkpoints.len();
        let index = later.find(|&index| !self.checkpoints[index].follows)?;
        Some((&self.checkpoints[index - 1].replays_to, &self.checkpoints[index].snapshot))
    }

    /// A copy that reaches `present` and everything from generation `from` on, thinned to at most
    /// `bytes`.
    pub fn set_aside(&self, present: &Snapshot, from: &Count, bytes: usize) -> Branch {
        let (mut copy, from) = (self.clone(), from.min(&present.generation));
        copy.record(present.clone());
        copy.checkpoints.drain(..copy.count_up_to(from).saturating_sub(1));
        let first = copy.checkpoints.first().map_or(from, |first| &first.snapshot.generation);
        let from = from.min(first).clone();
        copy.thin_to(bytes.max(present.bytes), &present.generation);
        Branch { from, checkpoints: copy.checkpoints }
    }

    /// Takes back what was set aside with the board at `present`.
    pub fn graft(&mut self, branch: &Branch, present: &Count) {
        self.cut(&branch.from);
        let joint = self.checkpoints.len();
        self.checkpoints.extend_from_slice(&branch.checkpoints);
        if let Some(first) = self.checkpoints.get_mut(joint) {
            // Undo may have passed over changes to the part before it.
            (first.follows, self.anchored) = (false, true);
        }
        self.thin_to(self.budget, present);
    }

    /// How many checkpoints are at `generation` or before it.
    fn count_up_to(&self, generation: &Count) -> usize {
        self.checkpoints.partition_point(|old| old.snapshot.generation <= *generation)
    }

    /// The checkpoint that the board at `present` comes from is the last to go.
    fn thin_to(&mut self, budget: usize, present: &Count) {
        while self.checkpoints.len() > MAX_CHECKPOINTS || bytes(&self.checkpoints) > budget {
            let index = self.least_useful(self.count_up_to(present).saturating_sub(1));
            let dropped = self.checkpoints.remove(index);
            if dropped.follows && index > 0 {
                self.checkpoints[index - 1].replays_to = dropped.replays_to;
            } else if let Some(next) = self.checkpoints.get_mut(index) {
                next.follows = false;
            }
        }
    }

    /// The checkpoint that leaves the smallest gap for its age. No replay brings a change back, so
    /// changes go only once they are the greater part, and edits after the many moves of a slider.
    fn least_useful(&self, spared: usize) -> usize {
        let (all, last) = (&self.checkpoints, self.checkpoints.len() - 1);
        let at: Vec<f64> = all.iter().map(|old| old.snapshot.generation.to_f64()).collect();
        let drops_changes = 2 * all.iter().skip(1).filter(|old| !old.follows).count() > all.len();
        let loss = |index: usize| {
            let gap = (at[index + 1] - at[index - 1]) / (at[last] - at[index] + 1.0);
            let is_edit = || all[index].snapshot.rules == all[index - 1].snapshot.rules;
            (all[index].follows == drops_changes, !all[index].follows && is_edit(), gap)
        };
        let inner = (1..last).filter(|&index| index != spared).map(|index| (loss(index), index));
        let least = inner.min_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        least.map_or(if spared == 0 { last } else { 0 }, |(_, index)| index)
    }
}

fn bytes(checkpoints: &[Checkpoint]) -> usize {
    checkpoints.iter().map(|old| old.snapshot.bytes).sum()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::config::Config;
    use crate::ui::live::files::recipe::Recipe;

    fn rules() -> Rules {
        Rules { recipe: Arc::new(Recipe::new(Config::parse("").unwrap())), params: Arc::default() }
    }

    fn snapshot(generation: u64, rules: &Rules) -> Snapshot {
        let (board, rules) = (Arc::default(), rules.clone());
        Snapshot { board, generation: generation.into(), rules, bytes: 10 }
    }

    fn run(timeline: &mut Timeline, generations: std::ops::Range<u64>, rules: &Rules) {
        for generation in generations {
            timeline.record(snapshot(generation, rules));
            timeline.advanced(&generation.into(), &(generation + 1).into());
        }
    }

    fn route(timeline: &Timeline, target: u64) -> (u64, u64) {
        let (start, end) = timeline.route(&target.into()).unwrap();
        (start.generation.saturating_u64(), end.saturating_u64())
    }

    #[test]
    fn every_generation_stays_in_reach_within_the_budget() {
        let (mut timeline, rules) = (Timeline::new(300), rules());
        run(&mut timeline, 0..1000, &rules);
        assert!(route(&timeline, 997).0 >= 995, "the recent past is quick to reach");
        run(&mut timeline, 200..300, &rules);
        assert!(bytes(&timeline.checkpoints) <= 300);
        assert!((0..=1000).all(|target| route(&timeline, target).1 == target));
    }

    #[test]
    fn no_replay_runs_across_an_edit() {
        let (mut timeline, rules) = (Timeline::new(30), rules());
        run(&mut timeline, 0..100, &rules);
        timeline.cut(&100.into());
        for end in 101..400 {
            run(&mut timeline, end - 1..end, &rules);
            for (from, to) in (0..=end).map(|target| route(&timeline, target)) {
                assert!(from >= 100 || to < 100, "{from} to {to}");
            }
        }
    }

    #[test]
    fn early_edits_outlast_a_long_run_and_a_long_drag_of_a_slider() {
        let (mut timeline, first) = (Timeline::new(300), rules());
        for stretch in [0..4, 4..6, 6..3000] {
            timeline.cut(&stretch.start.into());
            run(&mut timeline, stretch, &first);
        }
        for generation in 3000..3200 {
            timeline.cut(&generation.into());
            run(&mut timeline, generation..generation + 1, &rules());
        }
        assert!((0..3000).all(|target| route(&timeline, target).1 == target));
        let (last_before, change) = timeline.next_change(&4.into()).unwrap();
        assert_eq!([last_before, &change.generation].map(Count::saturating_u64), [5, 6]);
    }

    #[test]
    fn a_thinned_branch_still_holds_its_present() {
        let (mut timeline, rules) = (Timeline::new(300), rules());
        run(&mut timeline, 0..100, &rules);
        for bytes in [0, 20, 50] {
            let branch = timeline.set_aside(&snapshot(41, &rules), &20.into(), bytes);
            assert!(branch.bytes() <= bytes.max(10));
            let mut grafted = timeline.clone();
            grafted.graft(&branch, &41.into());
            assert_eq!([route(&grafted, 41), route(&grafted, 100)].map(|to| to.1), [41, 100]);
        }
    }

    #[test]
    fn a_board_beyond_the_budget_is_not_kept() {
        let mut timeline = Timeline::new(5);
        run(&mut timeline, 0..3, &rules());
        assert!(timeline.span().is_none());
    }
}
