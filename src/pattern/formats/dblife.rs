//! David Bell's pictures: `.` and `O` with counts before them, under comments that start with `!`.

use super::lines::{Piece, lines};
use super::rows::Pen;
use super::unplaced;
use crate::base::Result;
use crate::pattern::Pattern;
use crate::pattern::description::Description;

/// It moves the editor's cursor, as `5k10h@!` does.
fn is_command(line: Piece) -> bool {
    line.text.contains('@') && line.text.chars().all(|c| c.is_ascii_digit() || "hjkl@!".contains(c))
}

fn is_row(line: Piece) -> bool {
    line.text.chars().all(|c| c.is_ascii_digit() || ".O".contains(c))
}

/// Without a count or a command it is plaintext.
pub(super) fn is_in(source: &str) -> bool {
    let filled = lines(source, 0).filter(|line| !line.is_empty());
    let mut data = filled.clone().filter(|line| !line.text.starts_with('!'));
    let has_a_count = |line: Piece| {
        is_row(line) && line.text.contains(char::is_numeric) && line.text.ends_with(['.', 'O'])
    };
    { filled }.next().is_some_and(|first| first.text.starts_with('!'))
        && !data.clone().any(|line| line.text.contains(['$', '=']))
        && data.any(|line| {
            has_a_count(line) || (is_command(line) && line.text.contains(char::is_alphabetic))
        })
}

pub(super) fn read(source: &str) -> Result<Pattern> {
    let (mut about, mut pen, mut has_begun) =
        (Description::default(), Pen::new(source.len()), false);
    for line in lines(source, 0) {
        if line.text.starts_with('!') {
            about.comments.push(line.comment(1));
        } else if has_begun || !(line.is_empty() || is_command(line)) {
            draw_row(&mut pen, line)?;
            has_begun = true;
        }
    }
    Ok(unplaced(pen.finish(), (0, 0), about))
}

fn draw_row(pen: &mut Pen, mut row: Piece) -> Result<()> {
    while !row.is_empty() {
        let (count, rest) = row.take_while(|c| c.is_ascii_digit());
        let length = if count.is_empty() {
            Some(1)
        } else {
            count.text.parse().ok().filter(|&length| length > 0)
        };
        let length = length.ok_or_else(|| count.error("expected a count, from 1 to below 2^64"))?;
        match rest.text.chars().next() {
            Some('.') => pen.skip(length),
            Some('O' | '*' | 'o') => {
                pen.draw(length, 1).map_err(|cause| cause.at(row.source, row.span()))?
            }
            Some(_) => return Err(rest.unexpected(0, "a row of dblife has counts, `.` and `O`")),
            None => return Err(count.error("the row ends in a count")),
        }
        row = rest.split_at(1).1;
    }
    pen.down(1);
    Ok(())
}
