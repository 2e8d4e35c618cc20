//! Run-length encoded patterns: finding the header, the cells and the comments in a text.

mod header;
mod write;

use super::lines::{Piece, Prose, describe, is_blank, lines};
use super::rows::Pen;
use super::runs::{Decoder, Dialect};
use super::{placed, unplaced};
use crate::base::Result;
use crate::pattern::description::Description;
use crate::pattern::{Pattern, Quote};
pub(super) use header::Header;
pub(super) use write::write;

/// Whether all of `text` could be cells.
fn is_code(text: &str) -> bool {
    let mut solid = text.chars().filter(|&c| !is_blank(c)).peekable();
    while let Some(c) = solid.next() {
        match c {
            '0'..='9' | 'b' | 'o' | 'x'..='z' | '.' | '$' | 'A'..='X' => {}
            'p'..='w' if solid.peek().is_none_or(|letter| ('A'..='X').contains(letter)) => {}
            _ => return false,
        }
    }
    true
}

fn before_end(text: &str) -> &str {
    text.split('!').next().unwrap_or(text)
}

/// Where several rows of cells start in a line that no header announces. Damaged ones count too, so
/// that they are refused rather than skipped.
pub(super) fn start_of_cells(line: Piece) -> Option<usize> {
    let has_rows = |text: &str| text.contains('$') && text.contains(char::is_alphabetic);
    let whole = before_end(line.text);
    if has_rows(whole) && is_code(whole) {
        return Some(line.start);
    }
    let is_cells = |word: &Piece| has_rows(word.text) && !word.text.starts_with('$');
    let word = line.words().find(is_cells)?;
    // Skips the markup in `[code]bo$2bo$3o!`.
    let markup = before_end(word.text).rfind([']', '`', '>', ':', '"']).map_or(0, |at| at + 1);
    Some(word.start + markup)
}

/// Whether the line is cells up to a `!`.
pub(super) fn is_last_line(line: Piece) -> bool {
    line.text.split_once('!').is_some_and(|(cells, _)| {
        !cells.is_empty() && is_code(cells) && !cells.ends_with(|c| ('p'..='w').contains(&c))
    })
}

/// Whether the line is one row of cells with a count, and no `!`.
pub(super) fn is_single_row(line: Piece) -> bool {
    let has = |class: fn(char) -> bool| line.text.contains(class);
    is_code(line.text) && has(char::is_numeric) && has(char::is_alphabetic) && !has(is_blank)
}

/// Where the cells start when there is no header.
fn start_without_header(source: &str) -> usize {
    let data = lines(source, 0).filter(|line| !line.is_empty() && !line.text.starts_with('#'));
    let found = data.clone().find_map(start_of_cells).or_else(|| {
        let last = data.clone().find(|&line| is_last_line(line));
        Some(last.or_else(|| data.clone().find(|&line| is_single_row(line)))?.start)
    });
    let found = found.unwrap_or(0);
    // A long first row fills whole lines before the one that gave it away.
    let earlier = data.take_while(|line| line.start <= found).fold(None, |first, line| {
        let is_cells = line.start == found || is_code(line.text) && !line.text.contains(is_blank);
        is_cells.then(|| first.unwrap_or(line.start))
    });
    earlier.unwrap_or(found)
}

pub(super) fn read(source: &str) -> Result<Pattern> {
    let header = lines(source, 0).find_map(Header::find);
    let (preamble_end, cells_start) = match &header {
        Some(header) => (header.start, header.end),
        None => [start_without_header(source); 2].into(),
    };
    let (mut about, mut position, mut prose) = (Description::default(), None, Prose::default());
    for line in lines(&source[..preamble_end], 0) {
        let line = Piece { source, ..line };
        if let Some(fields) = line.after_word("#CXRLE") {
            position = header::read_extension(fields, &mut about)?.or(position);
        } else if let Some(rule) = line.after("#r").filter(|&rule| is_rule_comment(line, rule)) {
            about.rule = about.rule.or_else(|| rule.quote());
        } else if line.text.starts_with('#') {
            describe(&mut about, line);
        } else if line.after_word("@RULE").is_some() {
            about.embedded_rule = Piece::new(source, line.start..preamble_end).quote();
            break;
        } else {
            prose.skip(line);
        }
    }
    prose.report(&mut about);
    header.iter().try_for_each(|header| header.report_extras(&mut about))?;
    let size = header.as_ref().map(Header::size).transpose()?;
    about.rule = header.and_then(|header| header.rule?.quote()).or(about.rule);

    let mut cells = read_cells(source, cells_start, position, Dialect::Rle)?;
    let Decoder { saw_o, saw_many_states, .. } = cells.decoder;
    let has_capitals = || source[cells_start..cells.end].contains(['B', 'O']);
    if saw_o && !saw_many_states && about.rule.as_ref().is_none_or(has_two_states) && has_capitals()
    {
        let plain = std::mem::replace(
            &mut cells,
            read_cells(source, cells_start, position, Dialect::Capitals)?,
        );
        if plain.decoder.pen.finish().highest_state() > 1 {
            about.notices.push("read the capitals `B` and `O` as dead and live cells".into());
        }
    }
    cells.comments.iter().for_each(|&line| describe(&mut about, line));
    if let (Some(last), Some((_, height))) = (cells.unfinished, size) {
        let rows = cells.decoder.pen.y().abs_diff(position.map_or(0, |(_, y)| y)) + 1;
        if rows < height {
            let message =
                format!("the file is cut short: the cells stop in row {rows} of {height}");
            return Err(last.error(message).help("if no cells are missing, end them with `!`"));
        }
        about.notices.push("the cells do not end in `!`, so the file may be cut short".into());
    }
    read_trailer(source, cells.end, &mut about);
    let cells = cells.decoder.pen.finish();
    Ok(match position {
        Some(_) => placed(cells, about),
        None => unplaced(cells, size.unwrap_or_default(), about),
    })
}

/// `#r` gives a rule. `#R` is also seen with one, but in old files it gives coordinates.
fn is_rule_comment(line: Piece, rule: Piece) -> bool {
    let is_word = rule.start > line.start + 2 && rule.exactly::<1>().is_some();
    is_word && (line.text.starts_with("#r") || rule.text.contains('/'))
}

/// Whether the rule is plainly Life or a relative, so that states 2 (`B`) and 15 (`O`) cannot be meant.
fn has_two_states(rule: &Quote) -> bool {
    let rule = rule.text.split(':').next().unwrap_or_default().to_ascii_lowercase();
    let is_notation = rule.starts_with(|c: char| c.is_ascii_digit() || "bs/".contains(c))
        && rule.contains(|c: char| c.is_ascii_digit())
        && rule.chars().all(|c| c.is_ascii_digit() || "bs/_- cekainyqjrtwzvh".contains(c))
        && rule.matches(['/', '_']).count() <= 1;
    is_notation || ["life", "highlife", "conway"].contains(&rule.as_str())
}

struct ReadCells<'a> {
    decoder: Decoder,
    comments: Vec<Piece<'a>>,
    /// Where the cells stop, and their last line if that has no `!`.
    end: usize,
    unfinished: Option<Piece<'a>>,
}

fn read_cells(
    source: &str,
    start: usize,
    position: Option<(i64, i64)>,
    dialect: Dialect,
) -> Result<ReadCells<'_>> {
    let (mut pen, (x, y)) = (Pen::new(source.len()), position.unwrap_or_default());
    pen.move_to(x, y);
    let (mut decoder, mut comments) = (Decoder::new(pen, dialect), Vec::new());
    let (mut last, mut end) = (Piece::new(source, start..start), source.len());
    for line in lines(source, start).filter(|line| !line.is_empty()) {
        if line.text.starts_with('#') {
            comments.push(line);
        } else if line.text.starts_with(['@', '`', '['])
            && ["@RULE", "```", "[/", "[["].iter().any(|mark| line.after(mark).is_some())
        {
            end = line.start;
            break;
        } else if let Some(rest) = decoder.feed(line)? {
            return Ok(ReadCells { decoder, comments, end: rest.start, unfinished: None });
        } else {
            last = line;
        }
    }
    decoder.finish(last)?;
    Ok(ReadCells { decoder, comments, end, unfinished: Some(last) })
}

/// What follows the cells is free text, but for a rule. More cells there are worth a word.
fn read_trailer(source: &str, start: usize, about: &mut Description) {
    let mut more_cells = None;
    for line in lines(source, start) {
        if line.after_word("@RULE").is_some() {
            about.embedded_rule = Piece::new(source, line.start..source.len()).quote();
            break;
        } else if line.text.starts_with('#') {
            about.comments.push(line.comment(if line.after_word("#C").is_some() { 2 } else { 1 }));
        } else if Header::find(line).is_some()
            || start_of_cells(line) == Some(line.start)
            || is_single_row(line)
        {
            more_cells.get_or_insert(line);
        }
    }
    about.notices.extend(more_cells.map(|line| {
        format!(
            "ignored the cells from line {} on, which follow the closing `!`",
            line.line_number()
        )
    }));
}
