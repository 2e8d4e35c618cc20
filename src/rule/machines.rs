//! Von Neumann's automaton of 29 states, and Nobili's and Hutton's of 32.
//!
//! State 0 is empty, and 1 to 8 are under construction. Sixteen arrows carry signals: ordinary or
//! special, quiet or excited, in four directions. The rest are junctions, and crossings.

use super::appearance::{Rgb, from_hex};
use super::{Diagram, Offset};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Machine {
    JvN29,
    Nobili32,
    Hutton32,
}

/// The first state of each kind of arrow. Its direction is added: east, north, west, south.
const ORDINARY: u8 = 9;
const SPECIAL: u8 = 17;
const EXCITED: u8 = 4;
/// 1 is added if it has just taken a signal, and 2 if it is sending one.
const JUNCTION: u8 = 25;
/// It sends east and west. The next sends north and south, and the last both ways.
const CROSSING: u8 = 29;

const SIDES: [Offset; 4] =
    [Offset::new(1, 0), Offset::new(0, -1), Offset::new(-1, 0), Offset::new(0, 1)];

/// What a neighbour is to the cell.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Neighbor {
    #[default]
    Idle,
    /// A junction or crossing that sends to it.
    Feeding,
    /// An arrow that points at it.
    Input { is_special: bool, is_excited: bool },
    /// Any other arrow.
    Outlet,
}

/// All that decides a cell.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Cell {
    state: u8,
    /// By direction.
    sides: [Neighbor; 4],
    /// For Hutton's arrows, the state that they point at: 1 stands for 1 to 3, and 9 for the rest.
    target: u8,
}

/// An arrow's direction, whether it is special, and whether it is excited.
fn arrow(state: u8) -> Option<(usize, bool, bool)> {
    (ORDINARY..JUNCTION).contains(&state).then(|| {
        (usize::from(state - ORDINARY) % 4, state >= SPECIAL, (state - ORDINARY) & EXCITED != 0)
    })
}

impl Neighbor {
    fn new(state: u8, side: usize) -> Neighbor {
        match arrow(state) {
            Some((direction, is_special, is_excited)) if direction == side ^ 2 => {
                Neighbor::Input { is_special, is_excited }
            }
            Some(_) => Neighbor::Outlet,
            None if [27, 28, 31, CROSSING + side as u8 % 2].contains(&state) => Neighbor::Feeding,
            None => Neighbor::Idle,
        }
    }

    fn signals(self, special: bool) -> bool {
        self == Neighbor::Input { is_special: special, is_excited: true }
    }

    fn is_ordinary_input(self) -> bool {
        matches!(self, Neighbor::Input { is_special: false, .. })
    }
}

impl Cell {
    fn has(&self, test: impl Fn(Neighbor) -> bool) -> bool {
        self.sides.into_iter().any(test)
    }

    fn has_signal(&self, special: bool) -> bool {
        self.has(|side| side.signals(special))
    }

    /// The same on the sides that an arrow with this direction does not point at.
    fn has_behind(&self, direction: usize, test: impl Fn(Neighbor) -> bool) -> bool {
        (0..4).any(|side| side != direction && test(self.sides[side]))
    }

    fn has_on_axis(&self, axis: usize, test: impl Fn(Neighbor) -> bool) -> bool {
        test(self.sides[axis]) || test(self.sides[axis + 2])
    }

    fn takes_a_signal(&self) -> bool {
        self.has_signal(false) && !self.has(|side| side.is_ordinary_input() && !side.signals(false))
    }

    fn as_junction(&self) -> u8 {
        JUNCTION + u8::from(self.takes_a_signal()) + 2 * u8::from(matches!(self.state, 26 | 28))
    }

    fn as_crossing(&self) -> u8 {
        let [across, down] =
            [0, 1].map(|axis| u8::from(self.has_on_axis(axis, |side| side.signals(false))));
        if across + down == 0 { JUNCTION } else { CROSSING - 1 + across + 2 * down }
    }

    fn by_von_neumann(&self) -> u8 {
        const BUILT: [[u8; 9]; 2] =
            [[0, 2, 4, 6, 8, 12, 18, 20, 9], [1, 3, 5, 7, 11, 17, 19, 25, 10]];
        match arrow(self.state) {
            Some((_, is_special, _)) if self.has_signal(!is_special) => 0,
            Some((direction, is_special, is_excited)) => {
                let is_fed = self.has_behind(direction, |side| {
                    side.signals(is_special) || side == Neighbor::Feeding
                });
                self.state - EXCITED * u8::from(is_excited) + EXCITED * u8::from(is_fed)
            }
            None if self.state < ORDINARY => {
                BUILT[usize::from(self.has_signal(false) || self.has_signal(true))]
                    [usize::from(self.state)]
            }
            None if self.has_signal(true) => 0,
            None => self.as_junction(),
        }
    }

    fn by_nobili(&self) -> u8 {
        let is_outlet = |side| side == Neighbor::Outlet;
        let is_passed = |axis| {
            self.has_on_axis(axis, Neighbor::is_ordinary_input) && self.has_on_axis(axis, is_outlet)
        };
        match () {
            () if self.state < JUNCTION || self.has_signal(true) => self.by_von_neumann(),
            () if is_passed(0) && is_passed(1) => self.as_crossing(),
            () if !self.has(is_outlet) && !self.takes_a_signal() && self.state < CROSSING => {
                self.state
            }
            () => self.as_junction(),
        }
    }

    fn by_hutton(&self) -> u8 {
        let count =
            |test: fn(&Neighbor) -> bool| self.sides.iter().filter(|side| test(side)).count();
        let is_crossed = count(|side| matches!(side, Neighbor::Input { .. })) == 2
            && count(|side| *side == Neighbor::Outlet) == 2;
        match arrow(self.state) {
            Some((direction, false, is_excited)) => {
                self.huttons_ordinary_arrow(direction, is_excited)
            }
            Some((direction, true, is_excited)) => {
                self.huttons_special_arrow(direction, is_excited)
            }
            None if self.state < ORDINARY => self.huttons_construction(),
            None if self.has_signal(true) => 0,
            None if self.state >= CROSSING || (self.state == JUNCTION && is_crossed) => {
                self.as_crossing()
            }
            None => self.as_junction(),
        }
    }

    /// It builds relative to the direction in which the signal came.
    fn huttons_construction(&self) -> u8 {
        let is_excited = |direction: &usize| {
            matches!(self.sides[direction ^ 2], Neighbor::Input { is_excited: true, .. })
        };
        let (bit, state) = (usize::from(self.has_signal(false)), usize::from(self.state));
        // With no signal at all, and in one case below, these are accidents of Golly's arithmetic.
        let Some(forward) = (0..4).find(is_excited) else {
            return [0, 2, 4, 6, 8, 7, 17, 15, 8][state];
        };
        let turned = |first: u8, turns: usize| first + (forward + turns) as u8 % 4;
        match (state, bit) {
            (0, 0) | (8, 0) => turned(ORDINARY, 0),
            (0..=3, _) => (2 * state + bit) as u8,
            (4, 0) => 8,
            (4, _) => turned(ORDINARY, 2),
            (5, 0) => turned(ORDINARY, 3),
            (5, _) if self.sides[forward ^ 2].signals(true) => turned(JUNCTION, 0),
            (5, _) => turned(SPECIAL, 0),
            (6, _) => turned(SPECIAL, 1 + bit),
            (7, 0) => turned(SPECIAL, 3),
            (7, _) => JUNCTION,
            _ => turned(ORDINARY, 1),
        }
    }

    fn huttons_ordinary_arrow(&self, direction: usize, is_excited: bool) -> u8 {
        let is_fed =
            self.has_behind(direction, |side| side.signals(false) || side == Neighbor::Feeding);
        let quiet = ORDINARY + direction as u8;
        match (is_fed, is_excited, self.target) {
            _ if self.has_signal(true) => 0,
            (true, _, 8 | SPECIAL) | (true, true, 4) | (true, false, 5) | (false, true, 7) => 0,
            (true, true, 7) => 1,
            (true, ..) => quiet + EXCITED,
            (false, true, 0 | 1) => SPECIAL + EXCITED + direction as u8,
            _ => quiet,
        }
    }

    fn huttons_special_arrow(&self, direction: usize, is_excited: bool) -> u8 {
        let (ordinary, quiet) = (ORDINARY + direction as u8, SPECIAL + direction as u8);
        let is_building = is_excited && self.has(Neighbor::is_ordinary_input);
        let is_driven = self.has_behind(direction, |side| side.signals(true));
        match (self.target, self.has_signal(false)) {
            (1..=4, true) if is_building => ordinary + EXCITED,
            (1..=4, false) if is_building => self.state,
            (5..=8, false) if is_building => ordinary,
            (0, _) if is_excited => quiet + EXCITED * u8::from(is_driven),
            (_, true) => 0,
            _ => {
                quiet
                    + EXCITED
                        * u8::from(
                            is_driven
                                || self.has_behind(direction, |side| side == Neighbor::Feeding),
                        )
            }
        }
    }
}

impl Machine {
    pub const ALL: [Machine; 3] = [Machine::JvN29, Machine::Nobili32, Machine::Hutton32];

    pub fn name(self) -> &'static str {
        ["JvN29", "Nobili32", "Hutton32"][self as usize]
    }

    pub fn states(self) -> u16 {
        if self == Machine::JvN29 { 29 } else { 32 }
    }

    pub fn diagram(self) -> Diagram {
        let see = |cell: &Cell, offset, state| {
            let mut cell = cell.clone();
            let Some(side) = SIDES.iter().position(|&side| side == offset) else {
                return Cell { state, ..cell };
            };
            cell.sides[side] = Neighbor::new(state, side);
            if self == Machine::Hutton32 && arrow(cell.state).is_some_and(|own| own.0 == side) {
                cell.target = match state {
                    1..=3 => 1,
                    0..=8 => state,
                    17..=20 => SPECIAL,
                    _ => ORDINARY,
                };
            }
            cell
        };
        let end = [Cell::by_von_neumann, Cell::by_nobili, Cell::by_hutton][self as usize];
        let cells = [Offset::CENTER, SIDES[1], SIDES[2], SIDES[0], SIDES[3]];
        Diagram::folding(self.states(), &cells, Cell::default(), see, end)
            .expect("four neighbours have few cases")
    }

    pub fn colors(self) -> Vec<Rgb> {
        from_hex(
            &[
                0x303030, 0xff0000, 0xff7d00, 0xff9619, 0xffaf32, 0xffc84b, 0xffe164, 0xfffa7d,
                0xfbff00, 0x5959ff, 0x6a6aff, 0x7a7aff, 0x8b8bff, 0x1bb01b, 0x24c824, 0x49ff49,
                0x6aff6a, 0xeb2424, 0xff3838, 0xff4949, 0xff5959, 0xb938ff, 0xbf49ff, 0xc559ff,
                0xcb6aff, 0x00ff80, 0xff8040, 0xffff80, 0x21d7d7, 0x1bb0b0, 0x189c9c, 0x158989,
            ][..usize::from(self.states())],
        )
    }
}
