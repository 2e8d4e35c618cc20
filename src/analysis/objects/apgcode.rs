//! An object's canonical name: the best code over its phases and its rule's symmetries.

use std::iter::successors;

use crate::analysis::probe::Motion;
use crate::base::Rect;
use crate::cells::Cells;
use crate::pattern::wechsler;
use crate::rule::{Offset, Rule};

/// A larger object is "oversized", and is named by its kind alone, as in `ov_p30`.
const LONGEST_SIDE: u64 = 1000;

/// The rotations and reflections that are proved to keep `rule`, as [`Apgcode::new`] takes them.
pub(in crate::analysis) fn symmetries(rule: &Rule) -> Vec<[Offset; 2]> {
    let lattice = rule.lattice();
    let turn = |offset: Offset| offset.turned(lattice);
    let (east, south) = (Offset::new(1, 0), Offset::new(0, 1));
    let turns = |start| successors(Some(start), |axes: &[Offset; 2]| Some(axes.map(turn)));
    let keeps_rule = |&[x, y]: &[Offset; 2]| {
        let motion = |Offset { dx, dy }| Offset::new(dx * x.dx + dy * y.dx, dx * x.dy + dy * y.dy);
        [x, y] == [east, south] || rule.is_invariant(motion) == Some(true)
    };
    let all = [[east, south], [south, east]].map(|start| turns(start).take(lattice.turns()));
    all.into_iter().flatten().filter(keeps_rule).collect()
}

pub(in crate::analysis) struct Apgcode<'a> {
    /// Where each symmetry takes a step east, and a step south.
    symmetries: &'a [[Offset; 2]],
    best: Option<String>,
}

impl<'a> Apgcode<'a> {
    pub fn new(symmetries: &'a [[Offset; 2]]) -> Self {
        Apgcode { symmetries, best: None }
    }

    /// The shortest code wins, and of those the first in ASCII order.
    pub fn consider(&mut self, phase: &Cells) {
        let fits = |bbox: &Rect| bbox.width.max(bbox.height) <= LONGEST_SIDE;
        let Some(corner) = phase.bbox().filter(fits) else { return };
        let codes = self.symmetries.iter().map(|[east, south]| {
            let turned = phase.iter().map(|(x, y, state)| {
                let along = |east: i32, south: i32| {
                    (x - corner.x) * i64::from(east) + (y - corner.y) * i64::from(south)
                };
                (along(east.dx, south.dx), along(east.dy, south.dy), state)
            });
            wechsler(&turned.collect::<Vec<_>>())
        });
        self.best = codes.chain(self.best.take()).min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    }

    pub fn finish(self, motion: Motion, population: u64) -> String {
        let prefix = match motion.period {
            period if motion.moves() => format!("q{period}"),
            1 => format!("s{population}"),
            period => format!("p{period}"),
        };
        match self.best {
            Some(code) => format!("x{prefix}_{code}"),
            None => format!("ov_{prefix}"),
        }
    }
}
