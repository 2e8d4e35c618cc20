//! `grid:clusters`.

use mlua::Value;

use super::access::GridAccess;
use crate::base::{Rect, Result, memory};
use crate::rule::{Neighborhood, Offset};

/// The neighbours that are looked at between two looks at the clock.
const WORK_BETWEEN_CHECKS: usize = 1 << 20;

impl GridAccess<'_> {
    /// The sizes of the connected groups of cells in `state`, largest first.
    pub(super) fn clusters(&mut self, state: u8) -> Result<Value> {
        let (universe, sandbox, grid) = (&*self.universe, self.sandbox, self.universe.grid());
        let area = universe
            .bbox()
            .filter(|_| grid.dims().is_none())
            .map_or(self.area, |cells| cells.union(self.area));
        memory::check(area.area() * 9, universe.settings().memory_limit(), || {
            format!("finding the clusters in {}x{} cells", area.width, area.height)
        })?;
        let Rect { x: left, y: top, width, .. } = area;
        let index = |x: i64, y: i64| ((y - top) * width as i64 + x - left) as usize;
        let mut is_left = vec![state == 0; area.area() as usize];
        universe.read(area).iter().for_each(|(x, y, own)| is_left[index(x, y)] = own == state);

        // Two cells are connected if either is the other's neighbour.
        let own = universe.rule().neighborhood();
        let lattice = universe.rule().lattice();
        let back = |at: Offset| {
            Offset::new(-at.dx, -at.dy).upturned(lattice.is_upturned(at.dx.into(), at.dy.into()))
        };
        let both_ways = Neighborhood::from_offsets(own.offsets().flat_map(|at| [at, back(at)]));
        let (offsets, mut sizes, mut open, mut work) =
            (Vec::from_iter(both_ways.offsets()), Vec::new(), Vec::new(), 0);
        for first in 0..is_left.len() {
            open.extend(std::mem::take(&mut is_left[first]).then_some(first));
            let mut size = 0i64;
            while let Some(cell) = open.pop() {
                let (x, y) =
                    (left + (cell % width as usize) as i64, top + (cell / width as usize) as i64);
                for (x, y) in offsets
                    .iter()
                    .map(|at| at.upturned(lattice.is_upturned(x, y)))
                    .map(|at| (x + i64::from(at.dx), y + i64::from(at.dy)))
                {
                    let there = if area.contains(x, y) {
                        Some((x, y))
                    } else {
                        grid.resolve(x, y).filter(|&(x, y)| area.contains(x, y))
                    };
                    open.extend(
                        there
                            .map(|(x, y)| index(x, y))
                            .filter(|&other| std::mem::take(&mut is_left[other])),
                    );
                }
                (size, work) = (size + 1, work + offsets.len());
                if work > WORK_BETWEEN_CHECKS {
                    work = 0;
                    sandbox.own(sandbox.meter().check())?;
                }
            }
            sizes.extend((size > 0).then_some(size));
        }
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        sandbox.own(sandbox.new_list(sizes)).map(Value::Table)
    }
}
