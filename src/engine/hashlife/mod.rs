//! HashLife: a quadtree whose nodes remember their future, so that what repeats in space or in
//! time is computed once.

mod base;
mod future;
mod stride;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

use num_bigint::BigUint;

use super::{Edit, Engine, Snapshot, View};
use crate::base::{
    Cancel, Count, EngineKind, Error, ErrorKind, Rect, Result, Sample, Settings, Viewport, memory,
};
use crate::cells::{Cells, LeafKind, Summaries, Tree, with_stack};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::simd::Backend;
use base::Base;
use future::{Future, Interruption, Partials};
use stride::Stride;

pub(super) struct HashLife {
    tree: Tree,
    base: Base,
    partials: Partials,
    stride: Stride,
    summaries: RefCell<Summaries>,
    memory_limit: u64,
    /// How many squares the last collection left.
    survivors: usize,
    /// How often the step under way has run out of memory.
    overflows: u32,
}

impl HashLife {
    /// For a deterministic, fault-free, compiled range-1 rule that leaves empty space empty, and a
    /// pattern whose states the rule has.
    pub fn new(rule: Rule, settings: Settings, pattern: &Pattern) -> Result<HashLife> {
        let base = Base::new(rule, Backend::new(settings.simd)?);
        let tree = pattern.to_tree(base.kind());
        let memory_limit = settings.memory_limit();
        memory::check(tree.forest.peak_bytes(0) as u128, memory_limit, || {
            "the pattern's tree".into()
        })?;
        Ok(HashLife {
            survivors: tree.forest.squares(),
            stride: Stride::first(tree.forest.squares()),
            tree,
            base,
            partials: Partials::default(),
            summaries: RefCell::default(),
            memory_limit,
            overflows: 0,
        })
    }

    /// Advances by `2^exponent` generations, or leaves the cells as they are.
    fn step(&mut self, exponent: u32, cancel: &Cancel) -> Result<(), Interruption> {
        // A node's future is its central half, which must hold all that the cells can reach.
        self.tree.grow_to(self.tree.level.max(exponent) + 2);
        let root = self.tree.forest.join(self.tree.quadrants);
        let future = Future {
            forest: &mut self.tree.forest,
            base: &mut self.base,
            partials: &mut self.partials,
            work: &mut self.stride.work,
            exponent,
            memory_limit: self.memory_limit.saturating_sub(self.summaries.get_mut().bytes() as u64),
            cancel,
        };
        let level = self.tree.level + 1;
        let outcome = with_stack(level, || future.of(root, level)).map(|center| {
            self.tree.quadrants = self.tree.forest.children(center);
            self.tree.level -= 1;
        });
        self.tree.shrink();
        outcome
    }

    /// Frees at least half of the squares if it can, keeping as many memos as that allows.
    fn collect_garbage(&mut self, keep_memos: bool, cancel: &Cancel) {
        self.partials = Partials::default();
        self.summaries.take();
        let Tree { forest, quadrants, .. } = &mut self.tree;
        let squares = forest.squares();
        let mark = |newest, with_memos| forest.survivors(quadrants, newest, with_memos, cancel);
        let generous = [squares / 8, 0].into_iter().filter(|_| keep_memos);
        let survivors = generous
            .filter_map(|newest| mark(newest, true))
            .find(|survivors| survivors.count() <= squares / 2)
            .or_else(|| mark(0, false));
        let Some(survivors) = survivors else { return };
        forest.retain(&survivors);
        *quadrants = quadrants.map(|id| survivors.renamed(id));
        self.survivors = survivors.count();
    }

    /// Makes room for a step that ran out of memory: first by collecting garbage, then by taking a
    /// shorter one. It is an error if one generation does not fit with nothing else kept.
    fn make_room(&mut self, exponent: u32, cancel: &Cancel) -> Result<()> {
        self.overflows += 1;
        if self.overflows > 1 && exponent > 0 {
            self.stride.limit_to(exponent / 2);
            self.overflows = 1;
        }
        // A deadline must not stop a collection, or short turns would never finish one.
        let cancel = cancel.without_deadline();
        self.collect_garbage(self.overflows == 1, &cancel);
        self.overflows -= u32::from(cancel.is_cancelled());
        if self.overflows <= 2 {
            return Ok(());
        }
        self.overflows = 0;
        let limit = indicatif::HumanBytes(self.memory_limit);
        let message =
            format!("HashLife's next generation does not fit in the memory limit of {limit}");
        Err(Error::new(message)
            .with_kind(ErrorKind::MemoryLimit)
            .help("`--max-memory` sets the limit"))
    }

    fn edit(&mut self, edit: impl FnOnce(&mut Tree)) {
        edit(&mut self.tree);
        let forest = &self.tree.forest;
        self.stride = Stride::first(forest.squares());
        if forest.peak_bytes(0) as u64 > self.memory_limit && forest.squares() > 2 * self.survivors
        {
            self.collect_garbage(false, &Cancel::new());
        }
    }
}

impl Engine for HashLife {
    fn kind(&self) -> EngineKind {
        EngineKind::HashLife
    }

    fn kernel(&self) -> String {
        self.base.describe()
    }

    fn advance(&mut self, generation: &mut Count, target: &Count, cancel: &Cancel) -> Result<()> {
        // Taking the lowest bit of what is left first keeps the later, longer steps in phase.
        while let Some(lowest) = target.saturating_sub(generation).0.trailing_zeros()
            && !cancel.is_cancelled()
        {
            let exponent = lowest.min(self.stride.exponent().into()) as u32;
            if self.tree.level.max(exponent) + 4 > Tree::MAX_LEVEL {
                return Err(Error::new(format!(
                    "HashLife holds at most 2^{} cells across",
                    Tree::MAX_LEVEL - 4
                )));
            }
            match self.step(exponent, cancel) {
                Ok(()) => {
                    generation.0 += BigUint::from(1u8) << exponent;
                    self.stride.finished(exponent);
                    self.overflows = 0;
                }
                Err(Interruption::Cancelled) => break,
                Err(Interruption::TooLong) => self.stride.limit_to(exponent - 1),
                Err(Interruption::OutOfMemory) => self.make_room(exponent, cancel)?,
            }
        }
        Ok(())
    }
}

impl View for HashLife {
    fn get(&self, x: i64, y: i64) -> u8 {
        self.tree.get(x, y)
    }

    fn population(&self) -> Count {
        self.tree.population(&mut self.summaries.borrow_mut())
    }

    fn count(&self, state: u8) -> Count {
        match (self.tree.forest.kind(), state) {
            (LeafKind::Bits, 1) => self.population(),
            _ => self.tree.population(&mut Summaries::of_state(state)),
        }
    }

    fn bbox(&self) -> Option<Rect> {
        self.tree.bbox()
    }

    fn is_addressable(&self) -> bool {
        self.tree.is_addressable()
    }

    fn sample(&self, view: Viewport, samples: &mut [Sample]) {
        self.tree.sample(view, samples, &mut self.summaries.borrow_mut());
    }

    fn tiles(&self) -> u64 {
        self.tree.summary(&mut self.summaries.borrow_mut()).tiles
    }
}

impl Edit for HashLife {
    fn set(&mut self, x: i64, y: i64, state: u8) {
        match state {
            0 => self.erase(Rect::new(x, y, 1, 1)),
            _ => self.overlay(&[(x, y, state)].into_iter().collect()),
        }
    }

    fn overlay(&mut self, cells: &Cells) {
        self.edit(|tree| tree.overlay(cells));
    }

    fn erase(&mut self, rect: Rect) {
        self.edit(|tree| tree.erase(rect));
    }
}

impl Snapshot for HashLife {
    fn read(&self, rect: Rect) -> Cells {
        self.tree.read(rect)
    }

    fn export(&self) -> Pattern {
        Pattern::from_tree(self.tree.copied(self.tree.forest.kind()))
    }
}
