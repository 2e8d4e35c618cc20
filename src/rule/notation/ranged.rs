//! Larger than Life and HROT: birth and survival by counts over a wide neighbourhood.

use std::ops::RangeInclusive;

use super::shapes::{Shape, spell_set, spell_weights};
use super::{Cursor, Notation, Parsed, Spelling};
use crate::base::{Lattice, Result};
use crate::rule::threshold::runs;
use crate::rule::{Neighborhood, Rule, Threshold, Transition, Weighted};

pub(super) const NOTATION: Notation = Notation {
    claims,
    parse,
    resembles: |text| text.rest().contains(',') || text.has_number_after("r"),
    spell,
};

/// A run of counts. It is checked once the neighbourhood, which comes last, is known.
struct Interval<'a> {
    counts: RangeInclusive<usize>,
    last: Cursor<'a>,
}

struct Fields<'a> {
    counts_center: bool,
    birth: Vec<Interval<'a>>,
    survival: Vec<Interval<'a>>,
    shape: Shape,
}

fn claims(mut cursor: Cursor) -> bool {
    let has_states = cursor.eat("g");
    let after_number = cursor.rest().trim_start_matches(|c: char| c.is_ascii_digit()).trim_start();
    match cursor.peek() {
        Some('r') => true,
        _ if has_states => after_number.starts_with(['r', 'R']),
        _ => after_number.starts_with(',') && !after_number.contains('/'),
    }
}

/// Reads `R5,C0,M1,S34..58,B34..45,NM`, `R2,C2,S2-3,5,B3`, `5,34,45,34,58` or `g3r5b34t45s34t58`.
fn parse(mut cursor: Cursor) -> Result<Parsed> {
    let fields = if cursor.peek_digit().is_some() {
        compact(&mut cursor, 2, [",", ",", ","])?
    } else if cursor.rest().contains(',') {
        labelled(&mut cursor)?
    } else {
        let states = if cursor.eat("g") { cursor.states(2)? } else { 2 };
        cursor.expect("r")?;
        compact(&mut cursor, states, ["b", "t", "s"])?
    };
    cursor.finish()?;

    let Fields { counts_center, birth, survival, shape } = fields;
    let (most, center) = (shape.highest_sum(), usize::from(counts_center));
    let birth = flags(&birth, most + center)?[..=most].to_vec();
    let survival = flags(&survival, most + center)?
        [if shape.can_count_center { center } else { 0 }..][..=most]
        .to_vec();
    let Shape { weights, state_weights, lattice, .. } = shape;
    Ok(Parsed::from_weighted(Weighted { weights, state_weights, birth, survival }, lattice))
}

/// The notations of five numbers, with the marks before birth, within an interval, and before
/// survival.
fn compact<'a>(cursor: &mut Cursor<'a>, states: u16, [b, to, s]: [&str; 3]) -> Result<Fields<'a>> {
    let shape = Shape::of(&Neighborhood::moore(range(cursor)?), states, Lattice::Square);
    let mut after = |mark| {
        cursor.expect(mark)?;
        interval(cursor, |cursor| cursor.expect(to).map(|()| true)).map(|interval| vec![interval])
    };
    let (birth, survival) = (after(b)?, after(s)?);
    Ok(Fields { counts_center: true, birth, survival, shape })
}

fn labelled<'a>(cursor: &mut Cursor<'a>) -> Result<Fields<'a>> {
    cursor.expect("R")?;
    let range = range(cursor)?;
    cursor.expect(",")?;
    let (mut states, mut counts_center) = (2, false);
    if cursor.eat("C") {
        states = cursor.states(0)?;
        cursor.expect(",")?;
    }
    if cursor.eat("M") {
        counts_center = cursor.number(0..=1, |n| format!("M is 0 or 1, not {n}"))? == 1;
        cursor.expect(",")?;
    }
    let (survival, birth) = (list(cursor, "S")?, list(cursor, "B")?);
    let shape = match cursor.eat("N") {
        true => Shape::read(cursor, range, states)?,
        false => Shape::of(&Neighborhood::moore(range), states, Lattice::Square),
    };
    Ok(Fields { counts_center, birth, survival, shape })
}

fn range(cursor: &mut Cursor) -> Result<u32> {
    let most = Neighborhood::MAX_RANGE as usize;
    cursor.number(1..=most, |n| format!("range {n}: the range is 1 to {most}")).map(|n| n as u32)
}

/// Reads `label` and its intervals, and the comma after them.
fn list<'a>(cursor: &mut Cursor<'a>, label: &str) -> Result<Vec<Interval<'a>>> {
    cursor.expect(label)?;
    let mut intervals = Vec::new();
    loop {
        if cursor.peek_digit().is_some() {
            intervals.push(interval(cursor, |cursor| Ok(cursor.eat("..") || cursor.eat("-")))?);
        }
        if cursor.peek().is_some() {
            cursor.expect(",")?;
        }
        if cursor.peek_digit().is_none() {
            return Ok(intervals);
        }
    }
}

fn interval<'a>(
    cursor: &mut Cursor<'a>,
    has_end: impl FnOnce(&mut Cursor) -> Result<bool>,
) -> Result<Interval<'a>> {
    let count = |cursor: &mut Cursor| {
        cursor.number(0..=u32::MAX as usize, |n| {
            format!("{n} neighbours: no neighbourhood has so many")
        })
    };
    let mut last = *cursor;
    let low = count(cursor)?;
    let mut high = low;
    if has_end(cursor)? {
        last = *cursor;
        high = count(cursor)?;
    }
    if high < low {
        return Err(last.error(1, format!("the interval from {low} to {high} runs backwards")));
    }
    Ok(Interval { counts: low..=high, last })
}

/// Which counts from 0 to `most` lie in any of the intervals.
fn flags(intervals: &[Interval], most: usize) -> Result<Vec<bool>> {
    let mut reach = vec![0; most + 1];
    for Interval { counts, last } in intervals {
        if *counts.end() > most {
            let count = counts.end().to_string();
            return Err(last.error(count.len(), Cursor::too_many(&count, most)));
        }
        reach[*counts.start()] = reach[*counts.start()].max(counts.end() + 1);
    }
    let mut covered = 0;
    let flags = reach.into_iter().enumerate().map(|(count, reach)| {
        covered = reach.max(covered);
        count < covered
    });
    Ok(flags.collect())
}

pub(super) fn spell(rule: &Rule) -> Option<Spelling> {
    let (states, lattice) = (rule.states(), rule.lattice());
    let weighted = match rule.transition() {
        Transition::Threshold(threshold) => return Some(spell_counts(states, threshold, lattice)),
        Transition::Weighted(weighted) => weighted,
        _ => return None,
    };
    Some(match weighted.as_threshold() {
        Some(threshold) => spell_counts(states, &threshold, lattice),
        None => Spelling::new(
            with_lists(
                states,
                [&weighted.birth, &weighted.survival],
                spell_weights(weighted, lattice),
            ),
            "weighted",
        ),
    })
}

/// HROT.
fn with_lists(states: u16, lives: [&[bool]; 2], (range, shape): (u32, String)) -> String {
    let spell = |(low, high)| if low == high { format!("{low}") } else { format!("{low}-{high}") };
    let [birth, survival] =
        lives.map(|lives| Vec::from_iter(runs(lives).into_iter().map(spell)).join(","));
    format!("R{range},C{states},S{survival},B{birth},N{shape}")
}

/// Larger than Life, with the centre counted, unless it needs HROT's lists of intervals.
fn spell_counts(states: u16, threshold: &Threshold, lattice: Lattice) -> Spelling {
    let Threshold { neighborhood, birth, survival } = threshold;
    let (range, shape) = spell_set(neighborhood, lattice);
    let lists = with_lists(states, [birth, survival], (range, shape.clone()));
    let (birth, survival) = (runs(birth), runs(survival));
    if lattice == Lattice::Triangular {
        return Spelling::new(lists, "triangular");
    } else if birth.len() > 1 || survival.len() > 1 {
        return Spelling::new(lists, "HROT");
    }
    // A live cell never counts 0, nor a dead one `all`: those counts stand for an empty set.
    let all = neighborhood.size() + 1;
    let (s_low, s_high) = survival.first().map_or((0, 0), |(low, high)| (low + 1, high + 1));
    let (b_low, b_high) = birth.first().copied().unwrap_or((all, all));
    let b_high = if b_high + 1 == all && b_low < b_high { all } else { b_high };
    let states = if states > 2 { states } else { 0 };
    let text = format!("R{range},C{states},M1,S{s_low}..{s_high},B{b_low}..{b_high},N{shape}");
    // Golly refuses `S0` with `M1`.
    Spelling {
        for_golly: survival.is_empty().then_some(lists),
        ..Spelling::new(text, "Larger than Life")
    }
}
