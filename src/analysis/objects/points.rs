//! Small sets of cells as sorted lists, and how they fall into clusters.

use crate::base::{Lattice, Rect, set_bits};
use crate::cells::Cells;

/// A cell that is not in state 0. Lists of points are kept in row order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::analysis) struct Point {
    pub y: i64,
    pub x: i64,
    pub state: u8,
}

impl Point {
    pub fn moved(self, [dx, dy]: [i64; 2]) -> Point {
        Point { x: self.x + dx, y: self.y + dy, ..self }
    }
}

pub(in crate::analysis) fn from_cells(cells: &Cells) -> Vec<Point> {
    let mut points: Vec<_> = cells.iter().map(|(x, y, state)| Point { y, x, state }).collect();
    points.sort_unstable();
    points
}

pub(in crate::analysis) fn to_cells(points: &[Point]) -> Cells {
    points.iter().map(|point| (point.x, point.y, point.state)).collect()
}

/// The box around the points; empty if there are none.
pub(in crate::analysis) fn bbox(points: &[Point]) -> Rect {
    let Some(first) = points.first() else { return Rect::default() };
    let [left, top, right, bottom] = points.iter().fold(
        [first.x, first.y, first.x, first.y],
        |[left, top, right, bottom], at| {
            [left.min(at.x), top.min(at.y), right.max(at.x), bottom.max(at.y)]
        },
    );
    Rect::between(left, top, right + 1, bottom + 1)
}

/// Moves the corner of the points' box to the origin, and says where it was.
pub(super) fn normalize(points: &mut [Point], lattice: Lattice) -> [i64; 2] {
    let Rect { x, y, .. } = bbox(points);
    let [x, y] = lattice.upright_corner(x, y);
    points.iter_mut().for_each(|point| *point = point.moved([-x, -y]));
    [x, y]
}

/// Groups the points so that any two within `reach` along both axes are in one cluster. A long
/// reach is rounded up, which keeps the cost the same for every reach.
pub(in crate::analysis) fn clusters(points: &[Point], reach: u64) -> Vec<Vec<Point>> {
    let shift = (reach / 2).max(1).ilog2();
    let reach = reach.div_ceil(1 << shift) as usize;
    let columns = columns(points, shift, reach);
    // The row and number of each column's latest point, to which the near ones above it are joined.
    let mut latest =
        vec![(i64::MIN, 0); columns.iter().max().map_or(0, |last| last + 2 * reach + 1)];
    let mut sets = DisjointSets::new(points.len());
    for (index, (point, column)) in points.iter().zip(columns).enumerate() {
        let (row, around) = (point.y >> shift, &mut latest[column..=column + 2 * reach]);
        let near = around
            .iter()
            .rev()
            .fold(0, |near, other| 2 * near + u64::from(other.0 >= row - reach as i64));
        set_bits(near).for_each(|at| _ = sets.join(index, around[at].1));
        around[reach] = (row, index);
    }
    sets.group(points.iter().copied())
}

/// The column of each point, in blocks of `1 << shift`. Vast gaps shrink to just beyond `reach`.
fn columns(points: &[Point], shift: u32, reach: usize) -> Vec<usize> {
    let left = bbox(points).x >> shift;
    let mut columns = Vec::from_iter(points.iter().map(|at| (at.x >> shift).abs_diff(left)));
    if columns.iter().any(|&column| column > 8 * points.len() as u64) {
        let mut order = Vec::from_iter(columns.iter_mut());
        order.sort_unstable();
        let (mut before, mut shrunk) = (0, 0);
        for column in order {
            shrunk += (*column - before).min(reach as u64 + 1);
            before = std::mem::replace(column, shrunk);
        }
    }
    columns.into_iter().map(|column| column as usize).collect()
}

/// Union-find over the numbers below some count.
pub(in crate::analysis) struct DisjointSets(Vec<usize>);

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        DisjointSets((0..count).collect())
    }

    /// The smallest member of the set that holds `member`.
    pub fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// Joins two sets, and says whether they were apart.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
        a != b
    }

    /// Deals the items, of which the nth stands for number n, into their sets, keeping their order.
    pub fn group<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
        let (mut groups, mut group_of) = (Vec::<Vec<T>>::new(), Vec::with_capacity(self.0.len()));
        for (index, item) in items.into_iter().enumerate() {
            let root = self.find(index);
            group_of.push(if root == index { groups.len() } else { group_of[root] });
            if root == index {
                groups.push(Vec::with_capacity(8));
            }
            groups[group_of[index]].push(item);
        }
        groups
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn clusters_hold_every_near_pair_and_no_far_point() {
        for (seed, reach) in (0..).zip([1, 2, 2, 2, 3, 4, 6, 10, 18, 54]) {
            let mut random = Random::new(seed);
            let mut near = || random.below(24 * reach) as i64 - 12 * reach as i64;
            let far = [(seed as i64 % 2) << 50, 0];
            let points =
                from_cells(&(0..120).map(|at| (near() + far[at % 2], near(), 1)).collect());
            let distance = |a: &Point, b: &Point| a.x.abs_diff(b.x).max(a.y.abs_diff(b.y));
            let found = clusters(&points, reach);
            assert_eq!(found.iter().map(Vec::len).sum::<usize>(), points.len());
            let slack = if reach < 4 { reach } else { 2 * reach };
            for (index, cluster) in found.iter().enumerate() {
                assert!(cluster.is_sorted());
                for a in cluster {
                    assert!(found[..index].iter().flatten().all(|b| distance(a, b) > reach));
                    let is_linked = cluster.iter().any(|b| a != b && distance(a, b) <= slack);
                    assert!(cluster.len() == 1 || is_linked);
                }
            }
        }
    }
}
