//! Numbers that change as a rule runs. Once a slider or a hook has changed one, it is compiled as
//! an input, which can take other values for nothing.

use mlua::Value;
use rustc_hash::FxHashMap;

use super::reads::Read;
use crate::rule::ir::{Interval, Span};

/// How much further than a float has gone so far it is expected to go.
const HEADROOM: f64 = 64.0;

/// The values that an input is compiled for. Narrow ranges give a faster kernel.
#[derive(Clone, Copy, Default)]
pub(super) struct Seen {
    pub ints: Option<Span>,
    pub floats: Option<Interval>,
    pub flags: bool,
}

/// A read whose value is three inputs of a formula, from `first` on.
pub(super) struct Binding {
    pub read: usize,
    pub first: usize,
    pub seen: Seen,
}

/// By the address of a table or function, and a key or name. An address may be used again for
/// something else, which is harmless: any value may be an input.
#[derive(Default)]
pub(super) struct Inputs(FxHashMap<(usize, Vec<u8>), Seen>);

impl Seen {
    /// Which of its kinds `value` is, counted in the order of the fields, and its bits as an
    /// integer and as a float. `None` if it is outside.
    pub fn encoded(&self, value: &Value) -> Option<[u64; 3]> {
        let (int, float) = (
            self.ints.map_or(0, |span| span.low as u64),
            self.floats.map_or(0, |floats| floats.low.to_bits()),
        );
        let (ints, floats) = (u64::from(self.ints.is_some()), u64::from(self.floats.is_some()));
        match *value {
            Value::Integer(number) if self.ints?.contains(number) => {
                Some([0, number as u64, float])
            }
            Value::Number(number) => {
                let Interval { low, high, may_be_nan } = self.floats?;
                (may_be_nan || (low..=high).contains(&number)).then_some([
                    ints,
                    int,
                    number.to_bits(),
                ])
            }
            Value::Boolean(flag) if self.flags => {
                Some([ints + floats + u64::from(flag), int, float])
            }
            _ => None,
        }
    }

    fn widen(&mut self, value: &Value) {
        match *value {
            _ if self.encoded(value).is_some() => {}
            Value::Integer(number) => {
                let span = self.ints.into_iter().fold(Span::new(number, number), Span::hull);
                // A divisor that has stayed above 0 needs no check.
                let Span { low, high } = span.hull(Span::new(7, 7)).by_bits();
                self.ints = Some(Span::new(if span.low > 0 { 1 } else { low }, high));
            }
            Value::Number(number) if number.abs() < 1e100 => {
                let most = if number.abs() <= 1.0 { 1.0 } else { number.abs() * HEADROOM };
                let least = if number > 0.0 {
                    number / HEADROOM.powi(2)
                } else if number == 0.0 {
                    0.0
                } else {
                    -most
                };
                self.floats =
                    Some(self.floats.into_iter().fold(Interval::new(least, most), Interval::hull));
            }
            Value::Number(_) => self.floats = Some(Interval::ALL),
            Value::Boolean(_) => self.flags = true,
            _ => {}
        }
    }
}

impl Inputs {
    pub fn at(&self, read: &Read) -> Option<Seen> {
        self.0.get(&place(read).filter(|_| !self.0.is_empty())?).copied()
    }

    pub fn note_change(&mut self, read: &Read, before: &Value, now: &Value) {
        if let Some(place) =
            place(read).filter(|_| now.is_number() || now.is_integer() || now.is_boolean())
        {
            let seen = self.0.entry(place).or_default();
            [before, now].into_iter().for_each(|value| seen.widen(value));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

fn place(read: &Read) -> Option<(usize, Vec<u8>)> {
    Some(match read {
        Read::Entry(table, Value::String(key)) => {
            (table.to_pointer().addr(), key.as_bytes().to_vec())
        }
        Read::Entry(table, Value::Integer(key)) => {
            (table.to_pointer().addr(), key.to_le_bytes().to_vec())
        }
        Read::Variable(function, name) => (function.to_pointer().addr(), name.as_bytes().to_vec()),
        _ => return None,
    })
}
