//! Larger than Life and HROT: birth and survival by counts over a wide neighbourhood.

use std::ops::RangeInclusive;

use super::{Cursor, Notation, Parsed, Spelling};
use crate::base::{Lattice, Result};
use crate::rule::threshold::runs;
use crate::rule::{Neighborhood, Offset, Rule, Threshold, Transition};

pub(super) const NOTATION: Notation = Notation {
    claims,
    parse,
    resembles: |text| text.rest().contains(',') || text.has_number_after("r"),
    spell: |rule| match rule.transition() {
        Transition::Threshold(threshold) => Some(spell(rule.states(), threshold)),
        _ => None,
    },
};

/// A neighbourhood by its range.
type Shape = fn(u32) -> Neighborhood;

/// The neighbourhoods that have a letter. Where two are the same, the earlier is canonical.
const SHAPES: [(&str, Shape); 8] = [
    ("M", Neighborhood::moore),
    ("N", Neighborhood::von_neumann),
    ("C", Neighborhood::circular),
    ("2", |range| Neighborhood::from_fn(range, |x, y| (x * x + y * y) as u32 <= range * range)),
    ("+", |range| Neighborhood::from_fn(range, |x, y| x * y == 0)),
    ("X", |range| Neighborhood::from_fn(range, |x, y| x.abs() == y.abs())),
    ("*", |range| Neighborhood::from_fn(range, |x, y| x * y == 0 || x.abs() == y.abs())),
    ("H", Neighborhood::hex),
];

const UNSUPPORTED_SHAPES: [(&str, &str); 8] = [
    ("W", "weighted neighbourhoods"),
    ("G", "Gaussian weighted neighbourhoods"),
    ("L", "triangular neighbourhoods"),
    ("B", "the checkerboard neighbourhood by its letter; spell it with N@"),
    ("D", "the aligned checkerboard neighbourhood by its letter; spell it with N@"),
    ("#", "the hash neighbourhood by its letter; spell it with N@"),
    ("3", "the tripod neighbourhood by its letter; spell it with N@"),
    ("A", "the asterisk neighbourhood by its letter; spell it with N@"),
];

/// A run of counts. It is checked once the neighbourhood, which comes last, is known.
struct Interval<'a> {
    counts: RangeInclusive<usize>,
    last: Cursor<'a>,
}

struct Fields<'a> {
    states: u16,
    counts_center: bool,
    birth: Vec<Interval<'a>>,
    survival: Vec<Interval<'a>>,
    neighborhood: Neighborhood,
    lattice: Lattice,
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

    let Fields { states, counts_center, birth, survival, neighborhood, lattice } = fields;
    let (size, center) = (neighborhood.size(), usize::from(counts_center));
    let birth = flags(&birth, size + center)?[..=size].to_vec();
    let survival = flags(&survival, size + center)?[center..].to_vec();
    let threshold = Threshold { neighborhood, birth, survival };
    Ok(Rule::from_threshold(states, threshold).with_lattice(lattice).into())
}

/// The notations of five numbers, with the marks before birth, within an interval, and before
/// survival.
fn compact<'a>(cursor: &mut Cursor<'a>, states: u16, [b, to, s]: [&str; 3]) -> Result<Fields<'a>> {
    let neighborhood = Neighborhood::moore(range(cursor)?);
    let mut after = |mark| {
        cursor.expect(mark)?;
        interval(cursor, |cursor| cursor.expect(to).map(|()| true)).map(|interval| vec![interval])
    };
    let (birth, survival) = (after(b)?, after(s)?);
    Ok(Fields {
        states,
        counts_center: true,
        birth,
        survival,
        neighborhood,
        lattice: Lattice::Square,
    })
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
    let (neighborhood, lattice) = if cursor.eat("N") {
        shape(cursor, range)?
    } else {
        (Neighborhood::moore(range), Lattice::Square)
    };
    Ok(Fields { states, counts_center, birth, survival, neighborhood, lattice })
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

/// Reads what follows `N`: the neighbourhood, and the lattice that it is on.
fn shape(cursor: &mut Cursor, range: u32) -> Result<(Neighborhood, Lattice)> {
    let lattice = |is_hex| if is_hex { Lattice::Hex } else { Lattice::Square };
    let start = *cursor;
    if let Some((letter, shape)) = SHAPES.into_iter().find(|shape| cursor.eat(shape.0)) {
        return Ok((shape(range), lattice(letter == "H")));
    }
    if let Some((_, what)) = UNSUPPORTED_SHAPES.into_iter().find(|shape| cursor.eat(shape.0)) {
        return Err(start.unsupported(what));
    }
    if !cursor.eat("@") {
        return Err(cursor.expected("a neighbourhood (M, N, C, 2, +, X, *, H or @)"));
    }
    let digits: Vec<u32> = cursor.rest().chars().map_while(|digit| digit.to_digit(16)).collect();
    let (needed, given) = ((range * (range + 1)) as usize, digits.len());
    if given != needed {
        let message = format!("a mask of range {range} takes {needed} hex digits, not {given}");
        return Err(cursor.error(given, message));
    }
    cursor.skip(given);
    if cursor.peek() == Some('l') {
        return Err(cursor.unsupported("triangular neighbourhoods"));
    }
    let mut bits = digits.into_iter().flat_map(|digit| [8, 4, 2, 1].map(|bit| digit & bit != 0));
    Ok((Neighborhood::from_fn(range, |_, _| bits.next() == Some(true)), lattice(cursor.eat("H"))))
}

/// Larger than Life, with the centre counted, unless it needs HROT's lists of intervals.
fn spell(states: u16, threshold: &Threshold) -> Spelling {
    let Threshold { neighborhood, birth, survival } = threshold;
    let (range, shape) = (neighborhood.range(), spell_shape(neighborhood));
    let (birth, survival) = (runs(birth), runs(survival));
    if birth.len() > 1 || survival.len() > 1 {
        let [birth, survival] = [birth, survival].map(|runs| {
            let spell =
                |(low, high)| if low == high { format!("{low}") } else { format!("{low}-{high}") };
            runs.into_iter().map(spell).collect::<Vec<_>>().join(",")
        });
        let text = format!("R{range},C{states},S{survival},B{birth},N{shape}");
        return Spelling { text, family: Some("HROT") };
    }
    // A live cell never counts 0, nor a dead one `all`: those counts stand for an empty set.
    let all = neighborhood.size() + 1;
    let (s_low, s_high) = survival.first().map_or((0, 0), |(low, high)| (low + 1, high + 1));
    let (b_low, b_high) = birth.first().copied().unwrap_or((all, all));
    let b_high = if b_high + 1 == all && b_low < b_high { all } else { b_high };
    let states = if states > 2 { states } else { 0 };
    let text = format!("R{range},C{states},M1,S{s_low}..{s_high},B{b_low}..{b_high},N{shape}");
    Spelling { text, family: Some("Larger than Life") }
}

fn spell_shape(neighborhood: &Neighborhood) -> String {
    let range = neighborhood.range();
    if let Some((letter, _)) = SHAPES.into_iter().find(|shape| shape.1(range) == *neighborhood) {
        return letter.into();
    }
    let square: Vec<Offset> = Neighborhood::moore(range).offsets().collect();
    let digit = |four: &[Offset]| {
        let value =
            four.iter().fold(0, |bits, &one| 2 * bits + usize::from(neighborhood.contains(one)));
        char::from(b"0123456789abcdef"[value])
    };
    std::iter::once('@').chain(square.chunks(4).map(digit)).collect()
}
