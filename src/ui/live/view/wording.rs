//! Numbers and errors in the few characters that a view has room for.

use crate::base::{Count, Error};
use crate::ui::live::{Comparison, Event, Speed};

/// `1,234,567`, or `1.235e21` once the digits no longer tell anyone anything.
pub(crate) fn number(count: &Count) -> String {
    let digits = count.to_string();
    if digits.len() > 15 {
        return format!("{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1);
    }
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Three significant digits, with a letter for large powers of ten: `0.0125`, `12.5k`.
pub(crate) fn measure(value: f64) -> String {
    let rounded = |value: f64| format!("{value:.2e}").parse().unwrap_or(value);
    let value = rounded(value);
    match [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|(unit, _)| value.abs() >= *unit)
    {
        _ if value != 0.0 && !(1e-4..1e15).contains(&value.abs()) => format!("{value:e}"),
        Some((unit, letter)) => format!("{}{letter}", rounded(value / unit)),
        None => value.to_string(),
    }
}

/// `text` in at most `most` characters.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    match text.chars().nth(most) {
        Some(_) => text.chars().take(most.saturating_sub(1)).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

pub(crate) fn speed(speed: &Speed) -> String {
    let rate = if speed.fps == 0.0 {
        "As fast as possible".to_owned()
    } else {
        format!("{} FPS", speed.fps)
    };
    if speed.step == 1 {
        rate
    } else {
        format!("{rate}, {} generations a step", number(&speed.step))
    }
}

/// An error's cause and its advice, without the line of source.
pub(crate) fn complaint(error: &Error) -> String {
    let report = error.to_string();
    let advice = report.lines().filter_map(|line| Some(line.split_once("help: ")?.1));
    [error.message()].into_iter().chain(advice).collect::<Vec<_>>().join("; ")
}

impl Comparison {
    pub fn verdict(&self) -> String {
        match &self.parted_at {
            Some(generation) => format!("They part at generation {}", number(generation)),
            None => "The same so far".to_owned(),
        }
    }
}

impl Event {
    /// What to write to standard error for it.
    pub fn report(&self) -> Option<String> {
        match self {
            Event::Notice(text) | Event::Printed(text) => Some(text.clone()),
            Event::Failed(error) => Some(error.to_string()),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_names_are_kept_short() {
        let numbers =
            ["0", "999", "1000", "1234567", "2^70"].map(|text| number(&text.parse().unwrap()));
        assert_eq!(numbers, ["0", "999", "1,000", "1,234,567", "1.180e21"]);
        let measures = [0.0, 0.012345, 2e-5, 999.9, -12_549.0, 3e18].map(measure);
        assert_eq!(measures, ["0", "0.0123", "2e-5", "1k", "-12.5k", "3e18"]);
        assert_eq!([shortened("äbcd", 4), shortened("äbcde", 4)], ["äbcd", "äbc…"]);
        assert_eq!(complaint(&Error::new("no").at("x", 0..1).help("try y")), "no; try y");
    }
}
