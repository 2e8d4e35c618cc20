//! Plaintext: a picture in `.` and `O`, under comments that start with `!`.

use std::io::{self, Read, Write};
use std::ops::Range;

use super::lines::{Piece, Prose, describe, is_blank, is_nearly_data, lines};
use super::rows::{Pen, for_each_run};
use super::{placed, rule_text, unplaced, write_description};
use crate::base::{Error, Result};
use crate::cells::Cells;
use crate::files::MAX_FILE_BYTES;
use crate::pattern::Pattern;
use crate::pattern::description::Description;

const ALIVE: [char; 9] = ['O', '*', 'o', 'X', 'x', '#', '@', '█', '■'];
const DEAD: [char; 6] = ['.', '-', '_', ',', '·', '□'];
/// What a word processor makes of three dots.
const ELLIPSIS: char = '…';

/// A line of nothing but dashes or the like is rather a part of some prose.
pub(super) fn is_row(line: Piece) -> bool {
    let belongs = |c| DEAD.contains(&c) || ALIVE.contains(&c) || c == ELLIPSIS || is_blank(c);
    line.text.chars().all(belongs)
        && (line.text.contains(ALIVE) || line.text.contains(['.', ELLIPSIS]))
}

/// Whether `#` is a live cell, so that a row may start with it.
fn draws_with_hashes(source: &str) -> bool {
    let mut rows = lines(source, 0).filter(|&line| is_row(line) && !line.text.starts_with('#'));
    rows.clone().any(|row| row.text.contains('#')) || !rows.any(|row| row.text.contains(ALIVE))
}

/// The bytes from the first row to the last, and over the lines next to them that may be rows too.
fn extent(source: &str, first: Piece, last: Piece) -> Range<usize> {
    let goes_on = |row: &Piece, line: &Piece| {
        let is_markup = line
            .text
            .contains(|c: char| c.is_alphanumeric() || is_blank(c) || "`'\"=~!#<>/[".contains(c));
        !is_markup && line.text.chars().count() == row.text.chars().count()
    };
    let above = Vec::from_iter(lines(source, 0).take_while(|line| line.start < first.start));
    let top = above.iter().rev().take_while(|line| goes_on(&first, line)).last();
    let bottom = lines(source, last.start).skip(1).take_while(|line| goes_on(&last, line)).last();
    top.unwrap_or(&first).start..bottom.unwrap_or(last).end()
}

/// Draws a row of a picture, in which a blank is `blank_width` dead cells.
pub(super) fn draw_row(pen: &mut Pen, row: Piece, blank_width: u64) -> Result<()> {
    for (at, c) in row.text.char_indices() {
        match c {
            _ if DEAD.contains(&c) => pen.skip(1),
            ELLIPSIS => pen.skip(3),
            _ if ALIVE.contains(&c) => {
                pen.draw(1, 1).map_err(|cause| cause.at(row.source, row.span()))?
            }
            _ if is_blank(c) => pen.skip(blank_width),
            _ => return Err(row.unexpected(at, "a dead cell is `.`, and a live one is `O` or `*`")),
        }
    }
    pen.down(1);
    Ok(())
}

pub(super) fn read(source: &str) -> Result<Pattern> {
    let has_hashes = draws_with_hashes(source);
    let is_remark = |line: Piece| line.text.starts_with('#') && !(has_hashes && is_row(line));
    let is_comment = |line: Piece| {
        let parts_remarks =
            || line.text == "#" && lines(source, line.start).nth(1).is_some_and(is_remark);
        line.text.starts_with('!') || is_remark(line) || parts_remarks()
    };
    let is_picture = |line: &Piece| {
        !line.is_empty() && !is_comment(*line) && (is_row(*line) || is_nearly_data(*line))
    };
    let rows = lines(source, 0).filter(is_picture);
    let picture = rows
        .clone()
        .next()
        .zip(rows.clone().last())
        .map_or(0..0, |(first, last)| extent(source, first, last));
    let (mut about, mut position, mut prose) = (Description::default(), None, Prose::default());
    for line in lines(source, 0) {
        if line.text.starts_with('!') {
            position = read_comment(line, &mut about)?.or(position);
        } else if is_comment(line) {
            describe(&mut about, line);
        } else if !picture.contains(&line.start) {
            prose.skip(line);
        }
    }
    prose.report(&mut about);

    // A picture with no marks for them draws its dead cells as spaces.
    let uses_spaces =
        !rows.clone().any(|row| row.text.contains(DEAD) || row.text.contains(ELLIPSIS));
    let indent =
        |row: Piece| source[..row.start].chars().rev().take_while(|&c| c != '\n').count() as u64;
    let margin = rows.clone().map(indent).min().unwrap_or(0);
    if uses_spaces && rows.clone().any(|row| indent(row) > margin || row.text.contains(is_blank)) {
        about.notices.push("read the spaces in the picture as dead cells".into());
    }
    let (mut pen, (x, y)) = (Pen::new(source.len()), position.unwrap_or_default());
    pen.move_to(x, y);
    let (mut width, mut height) = (0, 0);
    for row in lines(source, 0).filter(|&line| picture.contains(&line.start) && !is_comment(line)) {
        pen.skip(if uses_spaces { indent(row).saturating_sub(margin) } else { 0 });
        draw_row(&mut pen, row, uses_spaces.into())?;
        width = width.max(row.text.chars().filter(|&c| !is_blank(c)).count() as u64);
        height += 1;
    }
    Ok(match position {
        Some(_) => placed(pen.finish(), about),
        None => unplaced(pen.finish(), (width, height), about),
    })
}

/// Takes in a `!` line, and gives the position if that is what it holds.
fn read_comment(line: Piece, about: &mut Description) -> Result<Option<(i64, i64)>> {
    // A space after the `!` makes any line a plain comment, but for a name or an author.
    let field = |name| line.after(name).filter(|value| !value.is_empty());
    let loose = |name| line.after("!")?.after(name).filter(|value| !value.is_empty());
    if let Some(name) = loose("Name:").filter(|_| about.name.is_none()) {
        about.name = Some(name.text.into());
    } else if let Some(author) = loose("Author:").filter(|_| about.author.is_none()) {
        about.author = Some(author.text.into());
    } else if let Some(rule) = field("!Rule:").filter(|_| about.rule.is_none()) {
        about.rule = rule.quote();
    } else if let Some(generation) = field("!Generation:").filter(|value| value.is_integer()) {
        about.generation = generation.generation()?;
    } else if let Some(position) = field("!Position:").filter(|value| value.is_point()) {
        return position.point().map(Some);
    } else {
        about.comments.push(line.comment(1));
    }
    Ok(None)
}

pub(super) fn check_writable(cells: &Cells) -> Result<()> {
    let rect = cells.bbox().unwrap_or_default();
    let reason = if cells.highest_state() > 1 {
        format!(
            "it has only two states, and the pattern has cells in state {}",
            cells.highest_state()
        )
    } else if rect.area() + u128::from(rect.height) > MAX_FILE_BYTES.into() {
        format!(
            "a picture of {}x{} cells takes more than {} MiB",
            rect.width,
            rect.height,
            MAX_FILE_BYTES >> 20
        )
    } else {
        return Ok(());
    };
    Err(Error::new(format!("cannot write plaintext: {reason}")).help("use .rle or .mc"))
}

pub(super) fn write(cells: &Cells, about: &Description, out: &mut impl Write) -> io::Result<()> {
    let rect = cells.bbox().unwrap_or_default();
    write_description(about, ["!Name: ", "!Author: ", "! "], out)?;
    let fields = [
        rule_text(about).map(|rule| format!("!Rule: {rule}\n")),
        about.frame.is_none().then(|| format!("!Position: {},{}\n", rect.x, rect.y)),
        (!about.generation.is_zero()).then(|| format!("!Generation: {}\n", about.generation)),
    ];
    let fields: String = fields.into_iter().flatten().collect();
    // Golly knows the format by the `!` that it starts with.
    let is_bare = fields.is_empty() && about.name.is_none() && about.comments.is_empty();
    out.write_all(if is_bare { b"!\n" } else { fields.as_bytes() })?;

    let mut repeat =
        |byte: u8, times: u64| io::copy(&mut io::repeat(byte).take(times), out).map(drop);
    let (mut x, mut y) = (rect.x, rect.y);
    let mut draw = |to_x: i64, to_y: i64, length: u64| {
        while y < to_y {
            repeat(b'.', rect.right().abs_diff(x))?;
            repeat(b'\n', 1)?;
            (x, y) = (rect.x, y + 1);
        }
        repeat(b'.', to_x.abs_diff(x))?;
        x = to_x + length as i64;
        repeat(b'O', length)
    };
    for_each_run(cells, |run| draw(run.x, run.y, run.length))?;
    draw(rect.x, rect.bottom(), 0)
}
