//! Spaceships that are taken off the board while they fly through empty space. A soup's gliders
//! would otherwise be a quarter of all that is stepped.

use super::contact::may_touch;
use super::course::STRIDE;
use crate::analysis::budget::Halt;
use crate::analysis::objects::catalog::{Catalog, Object};
use crate::analysis::objects::points::Point;
use crate::base::Rect;
use crate::engine::Ribbons;

/// Cells this near may share a neighbour.
const CONTACT: i64 = 2;
/// Nothing further than this from a ship's way can touch it within a stride.
const CLEARANCE: u64 = STRIDE + CONTACT as u64;
/// Every new one is compared with all the others.
const MOST: usize = 32;

/// No two of them will ever touch, and each is where it is after the latest stride.
#[derive(Default)]
pub(super) struct Escapees(Vec<Escapee>);

struct Escapee {
    ship: Object,
    /// How far it flies in a stride.
    way: [i64; 2],
    /// All from where something could reach it within a stride.
    surroundings: Rect,
}

impl Escapee {
    /// `None` unless it is a spaceship that is in the same phase after each stride.
    fn new(ship: Object) -> Option<Escapee> {
        let (motion, [x, y], [across, down]) = (ship.orbit.motion, ship.corner, ship.orbit.hull);
        (motion.moves() && STRIDE.is_multiple_of(motion.period)).then_some(())?;
        let way @ [dx, dy] = motion.displacement.map(|step| step * (STRIDE / motion.period) as i64);
        let (left, top) = (x + across[0] + dx.min(0), y + down[0] + dy.min(0));
        let swept =
            Rect::between(left, top, x + across[1] + dx.max(0) + 1, y + down[1] + dy.max(0) + 1);
        Some(Escapee { ship, way, surroundings: swept.grown(CLEARANCE) })
    }
}

impl Escapees {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn population(&self) -> u64 {
        self.0.iter().map(|own| own.ship.orbit.phases[0].len() as u64).sum()
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.0.iter().flat_map(|own| own.ship.at(0))
    }

    /// Takes the lone spaceships off the board.
    pub fn lift(&mut self, ribbons: &mut Ribbons, catalog: &mut Catalog) -> Result<(), Halt> {
        for spot in ribbons.lone_spots(CLEARANCE) {
            let shape = spot.iter().map(|&(x, y)| Point { y, x, state: 1 }).collect();
            if let Some(found) = catalog.object(shape, STRIDE)?.and_then(Escapee::new)
                && ribbons.count(found.surroundings) == spot.len() as u64
                && self.0.len() < MOST
                && !self.0.iter().any(|other| may_touch(&found.ship, &other.ship, CONTACT))
            {
                spot.into_iter().for_each(|(x, y)| ribbons.flip(x, y));
                self.0.push(found);
            }
        }
        Ok(())
    }

    /// Puts back those that something may touch within the next stride.
    pub fn land(&mut self, ribbons: &mut Ribbons) {
        // One that has landed is on a course that misses the others.
        self.0.retain(|Escapee { ship, surroundings, .. }| {
            let is_alone = ribbons.was_empty(*surroundings) || ribbons.count(*surroundings) == 0;
            if !is_alone {
                ship.at(0).for_each(|point| ribbons.flip(point.x, point.y));
            }
            is_alone
        });
    }

    /// Moves them on by a stride.
    pub fn advance(&mut self) {
        for Escapee { ship, way: [dx, dy], surroundings } in &mut self.0 {
            ship.corner = [ship.corner[0] + *dx, ship.corner[1] + *dy];
            (surroundings.x, surroundings.y) = (surroundings.x + *dx, surroundings.y + *dy);
        }
    }
}
