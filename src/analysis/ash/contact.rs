//! Which objects may ever touch.

use crate::analysis::objects::catalog::Object;
use crate::analysis::objects::points::DisjointSets;

/// Objects with more pairs of cells than this are judged by their hulls alone.
const MOST_PAIRS: usize = 1 << 12;

/// Joins the objects that keep pace with each other and may touch. `None` if two that do not keep
/// pace may touch. The objects are put in another order first.
pub(super) fn companions(objects: &mut [Object], contact: i64) -> Option<DisjointSets> {
    let edge = |object: &Object, end: usize| object.corner[0] + object.orbit.hull[0][end];
    objects.sort_by_cached_key(|object| (!object.orbit.motion.moves(), edge(object, 0)));
    let mut sets = DisjointSets::new(objects.len());
    for (index, object) in objects.iter().enumerate() {
        let motion = &object.orbit.motion;
        for (other_index, other) in objects.iter().enumerate().skip(index + 1) {
            if !motion.moves() && edge(other, 0) > edge(object, 1) + contact {
                break;
            }
            if may_touch(object, other, contact) && !rest_apart(object, other, contact) {
                if motion.relative_to(&other.orbit.motion) != [0; 2] {
                    return None;
                }
                sets.join(index, other_index);
            }
        }
    }
    Some(sets)
}

/// Whether the hulls of two objects ever come within `contact` of each other, from now on.
pub(super) fn may_touch(a: &Object, b: &Object, contact: i64) -> bool {
    let velocity = a.orbit.motion.relative_to(&b.orbit.motion);
    // Along each axis they are near while `a` has gained from `first` to `last` cells on `b`.
    let along = |axis: usize| {
        let ahead = b.corner[axis] - a.corner[axis];
        let first = i128::from(ahead + b.orbit.hull[axis][0] - a.orbit.hull[axis][1] - contact);
        let last = i128::from(ahead + b.orbit.hull[axis][1] - a.orbit.hull[axis][0] + contact);
        let speed = velocity[axis];
        if speed < 0 { (-last, -first, -speed) } else { (first, last, speed) }
    };
    let is_ever_near = |(first, last, speed)| last >= 0 && (speed > 0 || first <= 0);
    let x = along(0);
    is_ever_near(x) && {
        let y = along(1);
        is_ever_near(y) && x.0 * y.2 <= y.1 * x.2 && y.0 * x.2 <= x.1 * y.2
    }
}

/// Whether neither moves, and no cell of one is ever within `contact` of where the other has one.
fn rest_apart(a: &Object, b: &Object, contact: i64) -> bool {
    if a.orbit.motion.moves() || b.orbit.motion.moves() {
        return false;
    }
    let (own, theirs) = (a.orbit.envelope(), b.orbit.envelope());
    let [dx, dy] = [0, 1].map(|axis| b.corner[axis] - a.corner[axis]);
    let is_clear = |&[x, y]: &[i64; 2]| {
        theirs
            .iter()
            .all(|other| (other[0] + dx - x).abs().max((other[1] + dy - y).abs()) > contact)
    };
    own.len() * theirs.len() <= MOST_PAIRS && own.iter().all(is_clear)
}
