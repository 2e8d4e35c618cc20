//! Whether two things that move at steady speeds can ever come near each other.

use crate::analysis::objects::catalog::Object;
use crate::analysis::probe::Motion;

/// All that starts in a box now, and then moves with any mixture of some motions: a spaceship has
/// one, and those that a puffer has yet to emit have the puffer's and their own.
pub(super) struct Path {
    /// The first and last coordinate along each axis.
    pub hull: [[i64; 2]; 2],
    pub motions: Vec<Motion>,
}

impl Path {
    /// From `time` generations after the object's own present.
    pub fn of(object: &Object, time: u64) -> Path {
        let hull = [0, 1].map(|axis| object.orbit.hull[axis].map(|end| end + object.corner[axis]));
        Path { hull, motions: vec![object.orbit.motion] }.later(time)
    }

    /// After it has kept to its first motion for that long.
    pub fn later(mut self, time: u64) -> Path {
        let Motion { period, displacement } = self.motions[0];
        for (ends, step) in self.hull.iter_mut().zip(displacement) {
            let way = step * time as i64;
            *ends = [
                ends[0] + way.div_euclid(period as i64),
                ends[1] - (-way).div_euclid(period as i64),
            ];
        }
        self
    }

    /// The offsets between the two fill a box swept along a cone. If that misses the origin, a
    /// side of the box or of the cone shows it.
    pub fn avoids(&self, other: &Path, contact: i64) -> bool {
        let offsets = [0, 1].map(|axis| {
            [
                self.hull[axis][0] - other.hull[axis][1] - contact,
                self.hull[axis][1] - other.hull[axis][0] + contact,
            ]
            .map(i128::from)
        });
        let drifts = Vec::from_iter(
            self.motions
                .iter()
                .flat_map(|own| other.motions.iter().map(|theirs| own.relative_to(theirs))),
        );
        let sides = drifts
            .iter()
            .map(|&[x, y]| [-y, x])
            .chain([[1, 0], [0, 1]])
            .chain(drifts.iter().copied());
        sides.flat_map(|[x, y]| [[x, y], [-x, -y]]).any(|normal| {
            let nearest = |axis: usize| normal[axis] * offsets[axis][usize::from(normal[axis] < 0)];
            nearest(0) + nearest(1) > 0
                && drifts.iter().all(|drift| normal[0] * drift[0] + normal[1] * drift[1] >= 0)
        })
    }
}
