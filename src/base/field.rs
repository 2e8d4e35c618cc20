//! A number that each cell has beside its state.

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub name: String,
    /// Whether it holds integers. Either kind of value is kept as its 64 bits, and a float is
    /// always finite.
    pub is_whole: bool,
    pub first: u64,
    /// The ends of its colour scale.
    pub scale: [f64; 2],
}

impl Field {
    #[inline(always)]
    pub fn number(&self, bits: u64) -> f64 {
        if self.is_whole { bits as i64 as f64 } else { f64::from_bits(bits) }
    }

    /// The nearest value that it can hold.
    pub fn nearest(&self, number: f64) -> u64 {
        if self.is_whole {
            number.round() as i64 as u64
        } else {
            number.clamp(f64::MIN, f64::MAX).to_bits()
        }
    }

    pub fn show(&self, bits: u64) -> String {
        if self.is_whole { (bits as i64).to_string() } else { briefly(f64::from_bits(bits)) }
    }
}

/// In at most six digits, for people.
pub(crate) fn briefly(number: f64) -> String {
    let rounded: f64 = format!("{number:.5e}").parse().unwrap_or(number);
    if rounded == 0.0 || (1e-4..1e9).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}
