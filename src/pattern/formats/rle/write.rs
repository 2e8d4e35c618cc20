//! Writing RLE.

use std::io::{self, Write};

use crate::cells::Cells;
use crate::pattern::description::Description;
use crate::pattern::formats::lines::is_blank;
use crate::pattern::formats::rows::for_each_run;
use crate::pattern::formats::runs::LETTERS;
use crate::pattern::formats::{rule_text, write_description};

const LINE_LENGTH: usize = 70;

pub(in crate::pattern::formats) fn write(
    cells: &Cells,
    about: &Description,
    out: &mut impl Write,
) -> io::Result<()> {
    let rect = cells.bbox().unwrap_or_default();
    // Golly looks for this line only at the very top.
    let position = about.frame.is_none().then(|| format!(" Pos={},{}", rect.x, rect.y));
    let generation = (!about.generation.is_zero()).then(|| format!(" Gen={}", about.generation));
    let fields: String = position.into_iter().chain(generation).collect();
    if !fields.is_empty() {
        writeln!(out, "#CXRLE{fields}")?;
    }
    write_description(about, ["#N ", "#O ", "#C "], out)?;
    // A reader takes a second word for cells if it has one of these marks.
    let rule = rule_text(about).map(|rule| match rule.contains(['$', '!']) {
        true => format!(", rule = {}", rule.replace(is_blank, "_")),
        false => format!(", rule = {rule}"),
    });
    writeln!(out, "x = {}, y = {}{}", rect.width, rect.height, rule.as_deref().unwrap_or(""))?;

    let highest = cells.highest_state();
    let many_states = about.many_states || highest > 1;
    let dead = if many_states { b'.' } else { b'b' };
    let mut line = Line { out, text: [0; 128], length: 0 };
    let (mut x, mut y) = (rect.x, rect.y);
    for_each_run(cells, |run| {
        if run.y > y {
            line.push(run.y.abs_diff(y), None, b'$')?;
            (x, y) = (rect.x, run.y);
        }
        if run.x > x {
            line.push(run.x.abs_diff(x), None, dead)?;
        }
        x = run.x + run.length as i64;
        if !many_states {
            return line.push(run.length, None, b'o');
        }
        let (group, letter) = ((run.state - 1) / LETTERS, (run.state - 1) % LETTERS);
        line.push(run.length, (group > 0).then_some(b'o' + group), b'A' + letter)
    })?;
    // With nothing but `B` and `O`, and no rule, a reader could take it for two-state RLE in capitals.
    if highest == b'O' - b'A' + 1 && rule.is_none() {
        line.push(1, None, dead)?;
    }
    line.push(1, None, b'!')?;
    line.end(line.length)?;
    about.embedded_rule.iter().try_for_each(|rule| writeln!(out, "\n{}", rule.text))
}

struct Line<'a, W> {
    out: &'a mut W,
    text: [u8; 128],
    length: usize,
}

impl<W: Write> Line<'_, W> {
    #[inline(always)]
    fn push(&mut self, count: u64, prefix: Option<u8>, letter: u8) -> io::Result<()> {
        let start = self.length;
        if count < 10 {
            // In a soup a count of 1 cannot be predicted, so it is written and then overwritten.
            self.text[start] = b'0' + count as u8;
            self.length += usize::from(count > 1);
        } else {
            self.length += count.ilog10() as usize + 1;
            self.text[start..self.length].iter_mut().rfold(count, |rest, digit| {
                *digit = b'0' + (rest % 10) as u8;
                rest / 10
            });
        }
        for byte in prefix.into_iter().chain([letter]) {
            self.text[self.length] = byte;
            self.length += 1;
        }
        if self.length > LINE_LENGTH { self.end(start) } else { Ok(()) }
    }

    /// Writes the first `length` bytes as a line, and keeps the rest for the next.
    fn end(&mut self, length: usize) -> io::Result<()> {
        self.out.write_all(&self.text[..length])?;
        self.text.copy_within(length..self.length, 0);
        self.length -= length;
        self.out.write_all(b"\n")
    }
}
