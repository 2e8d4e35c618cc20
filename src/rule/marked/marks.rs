//! What the further states of History, Super and Investigator rules do.

use crate::rule::appearance::Rgb;

/// History's states are the first seven of Super's. The odd ones are alive, and 6 is a wall that
/// kills the live cells that touch it. Investigator's from 2 up are fixtures that act on the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marks {
    History,
    Super,
    Investigator,
}

pub(super) const WALL: u8 = 6;

/// A set of states, as bits.
pub(super) type States = u32;

const fn set(mut states: &[u8]) -> States {
    let mut bits = 0;
    while let [state, rest @ ..] = states {
        (bits, states) = (bits | 1 << *state, rest);
    }
    bits
}

const ODD: States = 0xaaaa_aaaa;
/// Live states that a newborn cell can inherit, and those of them that leave no trace.
const HERITABLE: States = ODD >> 9 << 9;
const TRACELESS: States = ODD >> 13 << 13;

const ALWAYS_ALIVE: States = set(&[1, 2, 4, 6, 8, 10, 12, 15, 16]);
const DEADLY: States = set(&[2, 3, 6, 7, 14, 16]);
const FERTILE: States = set(&[8, 9, 12, 13, 14]);
/// They give no birth without a cell in state 1.
const BARREN: States = set(&[15, 16]);

impl Marks {
    pub const ALL: [Marks; 3] = [Marks::History, Marks::Super, Marks::Investigator];

    pub fn name(self) -> &'static str {
        ["History", "Super", "Investigator"][self as usize]
    }

    pub fn states(self) -> u16 {
        [7, 26, 21][self as usize]
    }

    /// Whether the base rule takes a cell in `state` as alive, when it decides for one in `own`.
    pub fn is_alive(self, own: u8, state: u8) -> bool {
        let alive = match (self, own) {
            (Marks::Investigator, 0) => ALWAYS_ALIVE | set(&[17, 19]),
            (Marks::Investigator, _) => ALWAYS_ALIVE | set(&[18, 20]),
            _ => ODD,
        };
        alive >> state & 1 == 1
    }

    /// A set of states that does to a cell in `own` all that `touched` does, even with more added.
    /// There are few of these, which keeps the diagram small.
    pub(super) fn essence(self, own: u8, touched: States) -> States {
        let one_if = |among: States| touched & among != 0;
        let first = |among: States| if one_if(among) { among & among.wrapping_neg() } else { 0 };
        match (self, own) {
            (Marks::Investigator, 0) => first(FERTILE) | first(BARREN) | first(set(&[1])),
            (Marks::Investigator, 1) => first(DEADLY),
            (Marks::Investigator, _) | (_, 4 | WALL) => 0,
            (_, 8) => first(set(&[WALL])),
            _ if own % 2 == 1 => first(set(&[WALL])),
            _ if own > 12 && one_if(set(&[WALL])) => set(&[WALL]),
            _ => {
                let is_mixed = (touched & HERITABLE).count_ones() > 1;
                let parents = match touched & ODD {
                    _ if one_if(set(&[1, 5])) || (is_mixed && one_if(set(&[9, 11]))) => set(&[1]),
                    parents if is_mixed => parents & !HERITABLE | set(&[13, 15]),
                    parents => parents,
                };
                parents | touched & signal_for(own).0 & !ODD
            }
        }
    }

    /// The next state of a cell that `lives` by the base rule, or does not.
    pub fn next(self, own: u8, lives: bool, touched: States) -> u8 {
        let touches = |among: States| touched & among != 0;
        if self == Marks::Investigator {
            return match own {
                0 => {
                    u8::from(touches(FERTILE) || lives && (touches(set(&[1])) || !touches(BARREN)))
                }
                1 => u8::from(lives && !touches(DEADLY)),
                6 | 10 | 12 | 19 => own + 1,
                7 | 11 | 13 | 20 => own - 1,
                _ => own,
            };
        }
        let is_walled = touches(set(&[WALL]));
        match own {
            7 | 8 | 13.. if is_walled => 0,
            _ if own % 2 == 1 && lives && !is_walled => own,
            5 => 4,
            13.. if own % 2 == 1 => 0,
            _ if own % 2 == 1 => own + 1,
            WALL => WALL,
            4 | 8 if lives => own - 1,
            _ if lives => newborn(touched & ODD),
            14 => 0,
            _ if touches(signal_for(own).0) => signal_for(own).1,
            _ => own,
        }
    }

    pub fn colors(self) -> Vec<Rgb> {
        let colors: &[u32] = match self {
            Marks::History => &[0, 0x00ff00, 0x000080, 0xd8ffd8, 0xff0000, 0xffff00, 0x606060],
            Marks::Super => &[
                0x303030, 0x00ff00, 0x0000a0, 0xffd8ff, 0xff0000, 0xffff00, 0x606060, 0xff69b4,
                0x800080, 0x00bfff, 0x004080, 0x40e0d0, 0x008040, 0xffffff, 0xff6347, 0xfa8072,
                0xdb7093, 0xffa500, 0xf5deb3, 0x00ffff, 0xc0c0c0, 0xc0ff80, 0xffb6c1, 0x00ff7f,
                0x010101, 0xff007f,
            ],
            Marks::Investigator => &[
                0x000000, 0x00ec5b, 0x00c0fe, 0xfe0000, 0xfefefe, 0x4b4b4b, 0xef29fe, 0x400080,
                0xfee600, 0x968000, 0x82c800, 0x007828, 0xfe8c00, 0x8c4600, 0x0000fe, 0xc0c0c0,
                0x808080, 0xfe708c, 0xae00a8, 0x00987f, 0x00493b,
            ],
        };
        crate::rule::appearance::from_hex(colors)
    }
}

/// The states on whose touch a dead cell in `own` changes, and what it then becomes.
fn signal_for(own: u8) -> (States, u8) {
    match own {
        16 => (ODD | set(&[14]), 14),
        18 => (set(&[22]), 22),
        20 => (set(&[18]), 18),
        22 => (set(&[20]), 20),
        24 => (ODD | set(&[14, 18]), 18),
        _ => (0, own),
    }
}

fn newborn(parents: States) -> u8 {
    let Some(highest) = parents.checked_ilog2() else { return 1 };
    match (highest, parents ^ 1 << highest) {
        (9.., 0) => highest as u8,
        (13.., others) if others == set(&[3]) => highest as u8,
        (9 | 11, others) if others == set(&[7]) => highest as u8,
        _ if parents & !(set(&[7]) | TRACELESS) == 0 => 13,
        _ => 1,
    }
}
