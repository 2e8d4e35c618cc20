//! The least and the greatest isotropic rule under which a pattern does the same.

use rustc_hash::FxHashMap;

use crate::cells::Cells;
use crate::rule::{Offset, Rule, Table, hensel};

const EVERY_CLASS: u128 = (1 << hensel::CLASSES) - 1;

/// Collects the transitions that a pattern meets on the unbounded plane. The others are free.
pub(super) struct RuleRange {
    /// The classes in which the rule gives a live cell.
    living: u128,
    met: u128,
    /// Whether the background is alive, at even and at odd generations.
    background: [bool; 2],
}

impl RuleRange {
    /// `None` unless the rule is isotropic and has two states.
    pub fn new(rule: &Rule) -> Option<RuleRange> {
        let table = rule.as_table().filter(|_| rule.states() == 2)?;
        let background = [table.get(0) && table.get(511), table.get(0)];
        Some(RuleRange { living: table.classes()?, met: 0, background })
    }

    /// Whether nothing is left to learn.
    pub fn is_pinned(&self) -> bool {
        self.met == EVERY_CLASS
    }

    pub fn observe(&mut self, cells: &Cells, generation: u64) {
        let mut blocks: FxHashMap<(i64, i64), usize> = FxHashMap::default();
        for (x, y, _) in cells.iter() {
            for offset in Offset::BLOCK {
                let center = (x - i64::from(offset.dx), y - i64::from(offset.dy));
                *blocks.entry(center).or_default() |= Table::bit(offset);
            }
        }
        let background = if self.background[generation as usize % 2] { 511 } else { 0 };
        for block in blocks.into_values().chain([0]) {
            self.met |= 1 << hensel::class_of(block ^ background);
        }
    }

    /// The canonical names of the two rules.
    pub fn finish(&self) -> Option<[String; 2]> {
        let name = |classes| Rule::from_table(2, Table::from_classes(classes)).canonical();
        Some([name(self.living & self.met)?, name(self.living | EVERY_CLASS & !self.met)?])
    }
}
