//! One config key, and the values that a sweep gives it.

use std::str::FromStr;

use crate::base::{Error, Result};

/// The most values that `low:high:count` may stand for.
const MOST_VALUES: u64 = 100_000;

#[derive(Clone, Debug)]
pub(crate) struct Vary {
    /// As `--set` takes it.
    pub(super) key: String,
    pub(super) values: Vec<String>,
    pub(super) is_logarithmic: bool,
}

impl FromStr for Vary {
    type Err = Error;

    /// Reads `KEY=a,b,c`, `KEY=low:high:count` or `KEY=low:high:count:log`.
    fn from_str(text: &str) -> Result<Vary> {
        let refuse = |cause: String| {
            Error::new(format!("`--vary {text}` {cause}"))
                .help("write KEY=a,b,c or KEY=low:high:count, such as seeding.density=0.1:0.9:9; `:log` may follow")
        };
        let (key, list) = text.split_once('=').ok_or_else(|| refuse("has no `=`".into()))?;
        let key = match key.trim() {
            short @ ("density" | "pattern" | "script") => format!("seeding.{short}"),
            key => key.to_owned(),
        };
        let range = list.trim_end().strip_suffix(":log");
        let numbers: Option<Vec<f64>> =
            range.unwrap_or(list).split(':').map(|part| part.trim().parse().ok()).collect();
        let values = match numbers.as_deref() {
            Some(&[low, high, count]) if low.is_finite() && high.is_finite() => {
                if count.fract() != 0.0 || !(1.0..=MOST_VALUES as f64).contains(&count) {
                    return Err(refuse(format!(
                        "asks for {count} values: the count is a whole number from 1 to {MOST_VALUES}"
                    )));
                }
                match range {
                    None => evenly_spaced(low, high, count as u64),
                    Some(_) if low > 0.0 && high > 0.0 => in_equal_ratios(low, high, count as u64),
                    Some(_) => {
                        return Err(refuse(
                            "has an end that is not above 0, and so has no logarithm".into(),
                        ));
                    }
                }
            }
            Some([_, _, ..]) => return Err(refuse("is not of the form low:high:count".into())),
            _ => split_list(list),
        };
        if values.iter().all(String::is_empty) {
            return Err(refuse("has 0 values".into()));
        }
        let mut sorted: Vec<_> = values.iter().collect();
        sorted.sort_unstable();
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(refuse(format!("gives `{}` twice", pair[0])));
        }
        Ok(Vary { key, values, is_logarithmic: range.is_some() && numbers.is_some() })
    }
}

fn evenly_spaced(low: f64, high: f64, count: u64) -> Vec<String> {
    // Rounded to 12 digits, so that the third of 0:1:11 reads 0.3.
    let magnitude = low.abs().max(high.abs()).max(f64::MIN_POSITIVE).log10().ceil();
    let decimals = (12.0 - magnitude).max(0.0) as usize;
    let value = |step: u64| {
        let exact = low + (high - low) * step as f64 / (count - 1).max(1) as f64;
        let rounded: f64 = format!("{exact:.decimals$}").parse().unwrap_or(exact);
        // Adding 0 turns -0 into 0.
        (rounded + 0.0).to_string()
    };
    (0..count).map(value).collect()
}

/// To six digits, which also hides how machines differ in the last digits of a power.
fn in_equal_ratios(low: f64, high: f64, count: u64) -> Vec<String> {
    let value = |step: u64| {
        let exact =
            (low.ln() + (high.ln() - low.ln()) * step as f64 / (count - 1).max(1) as f64).exp();
        format!("{exact:.5e}").parse().unwrap_or(exact).to_string()
    };
    (0..count).map(value).collect()
}

/// Splits at the commas that are not inside brackets or double quotes.
fn split_list(list: &str) -> Vec<String> {
    let (mut depth, mut is_quoted) = (0, false);
    let is_separator = |character| {
        match character {
            '"' => is_quoted = !is_quoted,
            '[' if !is_quoted => depth += 1,
            ']' if !is_quoted => depth -= 1,
            _ => {}
        }
        character == ',' && depth <= 0 && !is_quoted
    };
    list.split(is_separator).map(|value| value.trim().to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_lists_and_ranges() {
        for (text, values) in [
            ("a=0:0.3:4", &["0", "0.1", "0.2", "0.3"][..]),
            ("a=-0.1:0.2:4", &["-0.1", "0", "0.1", "0.2"]),
            ("a=1e-5:3e-5:3", &["0.00001", "0.00002", "0.00003"]),
            ("a=16:8:3", &["16", "12", "8"]),
            ("a=5:9:1", &["5"]),
            ("a=[8, 8], 16x16", &["[8, 8]", "16x16"]),
            ("a=\"x,y\",B3/S23:T8", &["\"x,y\"", "B3/S23:T8"]),
        ] {
            assert_eq!(text.parse::<Vary>().unwrap().values, values, "{text}");
        }
    }

    #[test]
    fn refuses_what_is_no_set_of_values() {
        for text in ["a", "a=", "a=0:1", "a=0:1:0", "a=0:1:0.1", "a=0:1:1e9", "a=nan:1:3", "a=1,1"]
        {
            assert!(text.parse::<Vary>().is_err(), "{text}");
        }
    }
}
