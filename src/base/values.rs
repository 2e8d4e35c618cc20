//! A number for each cell of a board.

use super::{Error, Field, Result};

/// A number for each cell, in row order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Values {
    /// States, or other small numbers.
    Bytes(Vec<u8>),
    /// What a field of integers holds.
    Integers(Vec<i64>),
    /// What any other field holds.
    Floats(Vec<f64>),
}

impl Values {
    pub(crate) fn len(&self) -> usize {
        match self {
            Values::Bytes(all) => all.len(),
            Values::Integers(all) => all.len(),
            Values::Floats(all) => all.len(),
        }
    }

    pub(crate) fn float(&self, at: usize) -> f64 {
        match self {
            Values::Bytes(all) => all[at].into(),
            Values::Integers(all) => all[at] as f64,
            Values::Floats(all) => all[at],
        }
    }

    /// Those at `places`, in that order.
    pub(crate) fn picked(&self, places: impl Iterator<Item = usize>) -> Values {
        match self {
            Values::Bytes(all) => Values::Bytes(places.map(|at| all[at]).collect()),
            Values::Integers(all) => Values::Integers(places.map(|at| all[at]).collect()),
            Values::Floats(all) => Values::Floats(places.map(|at| all[at]).collect()),
        }
    }

    /// As the states of a rule that has `states` of them, in rows of `width`.
    pub(crate) fn into_states(self, states: u16, width: usize) -> Result<Vec<u8>> {
        let is_state = |number: f64| f64::from(number as u8) == number && number < states.into();
        self.check(width, is_state, || format!("the rule has states 0 to {}", states - 1))?;
        Ok(match self {
            Values::Bytes(all) => all,
            _ => (0..self.len()).map(|at| self.float(at) as u8).collect(),
        })
    }

    fn check(
        &self,
        width: usize,
        is_right: impl Fn(f64) -> bool,
        right: impl Fn() -> String,
    ) -> Result<()> {
        let Some(at) = (0..self.len()).find(|&at| !is_right(self.float(at))) else { return Ok(()) };
        Err(Error::new(format!(
            "the cell ({}, {}) is {}, but {}",
            at % width,
            at / width,
            super::briefly(self.float(at)),
            right()
        )))
    }
}

impl Field {
    pub(crate) fn values_of(&self, bits: Vec<u64>) -> Values {
        match self.is_whole {
            true => Values::Integers(bits.into_iter().map(|bits| bits as i64).collect()),
            false => Values::Floats(bits.into_iter().map(f64::from_bits).collect()),
        }
    }

    /// An error unless it can hold them all. They are in rows of `width`.
    pub(crate) fn bits_of(&self, values: Values, width: usize) -> Result<Vec<u64>> {
        let kind = if self.is_whole { "integers" } else { "finite numbers" };
        let is_held = |number: f64| {
            if self.is_whole { number as i64 as f64 == number } else { number.is_finite() }
        };
        values.check(width, is_held, || format!("the field `{}` holds {kind}", self.name))?;
        Ok(match values {
            Values::Integers(all) if self.is_whole => {
                all.into_iter().map(|int| int as u64).collect()
            }
            _ => (0..values.len()).map(|at| self.nearest(values.float(at))).collect(),
        })
    }
}
