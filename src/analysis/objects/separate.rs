//! Splits a repeating pattern into as many parts as can each live alone, as Catagolue does: a
//! bi-block is two blocks, but the halves of an aircraft carrier need each other.

use super::catalog::Orbit;
use super::points::{DisjointSets, Point};
use crate::base::{Cancel, Result};
use crate::rule::{Neighborhood, Offset, Place, Rule, Surroundings, Transition};

/// The most islands among which every partition is tried. A larger tangle stays in one piece.
const MOST_ISLANDS: usize = 14;

/// The most pairs of a cell and a neighbour that are looked at. A larger orbit stays in one piece.
const MOST_LINKS: usize = 1 << 24;

/// A cell in state 0 that stays so while it sees cells of several islands. Without some of those
/// islands it might be born.
struct Gap {
    place: Place,
    seen: Vec<Sighting>,
}

#[derive(Clone, Copy)]
struct Sighting {
    offset: Offset,
    state: u8,
    /// The number of the cell, among those of all phases.
    cell: usize,
}

impl Gap {
    fn stays_empty(&self, rule: &Rule, mut is_present: impl FnMut(usize) -> bool) -> Result<bool> {
        let present: Vec<_> = self.seen.iter().filter(|seen| is_present(seen.cell)).collect();
        let state_at = |offset| {
            let found = present.binary_search_by_key(&offset, |seen| seen.offset);
            found.map_or(0, |at| present[at].state)
        };
        // With B0, the listed cells are not the states that the rule reads: take no chances.
        let cell = Surroundings { state_at: &state_at, draw: &|_| 0, place: self.place };
        Ok(rule.leaves_empty_space_empty() && rule.next_state_of(&cell, &Cancel::new())? == 0)
    }

    fn islands(&self, sets: &mut DisjointSets) -> Vec<usize> {
        let mut islands: Vec<_> = self.seen.iter().map(|seen| sets.find(seen.cell)).collect();
        islands.sort_unstable();
        islands.dedup();
        islands
    }
}

/// The cells that `rule` can be swayed by.
pub(super) fn neighborhood(rule: &Rule) -> Neighborhood {
    match rule.transition() {
        Transition::Table(table) => table.neighborhood(),
        Transition::Threshold(threshold) => threshold.neighborhood.clone(),
        Transition::Diagram(diagram) => diagram.neighborhood().clone(),
        _ if rule.is_triangular() => rule.neighborhood().either_way_up(),
        _ => rule.neighborhood(),
    }
}

/// The first phase of each part.
pub(in crate::analysis) fn separate(
    rule: &Rule,
    neighborhood: &Neighborhood,
    orbit: &Orbit,
) -> Result<Vec<Vec<Point>>> {
    let cells: usize = orbit.phases.iter().map(Vec::len).sum();
    if cells * neighborhood.size() > MOST_LINKS {
        return Ok(vec![orbit.phases[0].clone()]);
    }
    let mut islands = DisjointSets::new(cells);
    let mut gaps = link(orbit, neighborhood, &mut islands);
    join_dependent_pairs(rule, &gaps, &mut islands)?;
    gaps.retain(|gap| gap.islands(&mut islands).len() > 1);

    // Islands that share no gap have no say in each other's fate.
    let mut tangles = DisjointSets::new(cells);
    for gap in &gaps {
        for pair in gap.islands(&mut islands).windows(2) {
            tangles.join(pair[0], pair[1]);
        }
    }
    let mut tangle_of = |gap: &Gap| tangles.find(islands.find(gap.seen[0].cell));
    let mut gaps: Vec<_> = gaps.iter().map(|gap| (tangle_of(gap), gap)).collect();
    gaps.sort_by_key(|(tangle, _)| *tangle);
    for tangle in gaps.chunk_by(|a, b| a.0 == b.0) {
        let gaps: Vec<_> = tangle.iter().map(|(_, gap)| *gap).collect();
        partition(rule, &gaps, &mut islands)?;
    }
    Ok(islands.group(orbit.phases[0].iter().copied()))
}

/// Joins each cell to the neighbours that it sees and to those that it came from, and returns the
/// places where cells are seen without being joined.
fn link(orbit: &Orbit, neighborhood: &Neighborhood, islands: &mut DisjointSets) -> Vec<Gap> {
    let (mut gaps, mut first) = (Vec::new(), 0);
    for (time, phase) in orbit.phases.iter().enumerate() {
        let (next, next_first, moved) = match orbit.phases.get(time + 1) {
            Some(next) => (next, first + phase.len(), [0; 2]),
            None => (&orbit.phases[0], 0, orbit.motion.displacement),
        };
        let mut sightings = Vec::new();
        for (cell, &Point { x, y, state }) in (first..).zip(phase) {
            for offset in neighborhood.offsets().chain([Offset::CENTER]) {
                let from = (y - i64::from(offset.dy), x - i64::from(offset.dx));
                sightings.push((from, Sighting { offset, state, cell }));
            }
        }
        sightings.sort_unstable_by_key(|(place, seen)| (*place, seen.offset));
        for place in sightings.chunk_by(|a, b| a.0 == b.0) {
            let ((y, x), seen) = (place[0].0, place.iter().map(|(_, seen)| *seen));
            let successor =
                next.binary_search_by_key(&(y - moved[1], x - moved[0]), |p| (p.y, p.x));
            let occupant = seen.clone().find(|seen| seen.offset == Offset::CENTER);
            match successor.ok().map(|at| next_first + at).or(occupant.map(|seen| seen.cell)) {
                Some(cell) => seen.for_each(|seen| _ = islands.join(cell, seen.cell)),
                None => {
                    let island = islands.find(place[0].1.cell);
                    if seen.clone().any(|seen| islands.find(seen.cell) != island) {
                        gaps.push(Gap {
                            place: Place { x, y, generation: time as u64, ..Place::default() },
                            seen: seen.collect(),
                        });
                    }
                }
            }
        }
        first += phase.len();
    }
    gaps
}

/// Where only two islands meet and one alone would give birth, they have to stay together.
fn join_dependent_pairs(rule: &Rule, gaps: &[Gap], islands: &mut DisjointSets) -> Result<()> {
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for gap in gaps {
            let [a, b] = gap.islands(islands)[..] else { continue };
            if !gap.stays_empty(rule, |cell| islands.find(cell) == a)?
                || !gap.stays_empty(rule, |cell| islands.find(cell) == b)?
            {
                has_changed |= islands.join(a, b);
            }
        }
    }
    Ok(())
}

/// Joins the islands around `gaps` into the greatest number of groups that can each live alone.
fn partition(rule: &Rule, gaps: &[&Gap], islands: &mut DisjointSets) -> Result<()> {
    let mut members: Vec<_> = gaps.iter().flat_map(|gap| gap.islands(islands)).collect();
    members.sort_unstable();
    members.dedup();
    let mut is_viable = |is_chosen: &dyn Fn(usize) -> bool| -> Result<bool> {
        for gap in gaps {
            let index = |island| members.partition_point(|&member| member < island);
            if !gap.stays_empty(rule, |cell| is_chosen(index(islands.find(cell))))? {
                return Ok(false);
            }
        }
        Ok(true)
    };
    let mut all_live_alone = true;
    for lone in 0..members.len() {
        all_live_alone = all_live_alone && is_viable(&|index| index == lone)?;
    }
    if all_live_alone {
        return Ok(());
    }
    if members.len() > MOST_ISLANDS {
        members.iter().for_each(|&member| _ = islands.join(members[0], member));
        return Ok(());
    }

    let everything = (1usize << members.len()) - 1;
    let viable = (0..everything).map(|set| is_viable(&|index| set >> index & 1 == 1));
    let viable: Vec<bool> = viable.chain([Ok(true)]).collect::<Result<_>>()?;
    // For each set of islands: into how many viable groups it falls, and one of those groups.
    let mut best: Vec<Option<(u32, usize)>> = vec![Some((0, 0))];
    for set in 1..=everything {
        let lowest = set & set.wrapping_neg();
        let subsets =
            std::iter::successors(Some(set), |&subset| Some((subset - 1) & set).filter(|&s| s > 0));
        let groups = subsets.filter(|&group| group & lowest != 0 && viable[group]);
        best.push(groups.filter_map(|group| Some((best[set ^ group]?.0 + 1, group))).max());
    }
    let mut rest = everything;
    while let Some((1.., group)) = best[rest] {
        let first = members[group.trailing_zeros() as usize];
        crate::base::set_bits(group as u64).for_each(|at| _ = islands.join(first, members[at]));
        rest ^= group;
    }
    Ok(())
}
