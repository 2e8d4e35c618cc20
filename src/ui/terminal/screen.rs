//! Pictures and lines of text to escape codes.

use std::io::{self, Write};

use crossterm::style::{Color, Colors, Print, ResetColor, SetColors};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use crate::render::{Image, Rgb};

const TEXT: Rgb = [235; 3];

/// A line of text across the screen.
pub(super) struct Line {
    pub text: String,
    pub background: Rgb,
    /// Colours that come before the text, a character each.
    pub swatches: Vec<Rgb>,
}

#[derive(Clone, Copy, PartialEq)]
enum Depth {
    /// `NO_COLOR` is set: a pixel is on or off.
    None,
    Indexed,
    True,
}

/// The terminal's alternate screen, in raw mode. Dropping it restores the terminal.
pub(super) struct Screen {
    depth: Depth,
    /// What was last written to each row, so that only changes are sent.
    rows: Vec<Vec<u8>>,
    size: (u32, u32),
}

impl Screen {
    pub fn enter() -> io::Result<Screen> {
        let variable = |name| std::env::var(name).unwrap_or_default();
        let depth = match variable("COLORTERM").as_str() {
            _ if !variable("NO_COLOR").is_empty() => Depth::None,
            "truecolor" | "24bit" => Depth::True,
            _ => Depth::Indexed,
        };
        terminal::enable_raw_mode()?;
        let screen = Screen { depth, rows: Vec::new(), size: (0, 0) };
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            terminal::DisableLineWrap,
            cursor::Hide
        )?;
        Ok(screen)
    }

    /// Columns and rows.
    pub fn size(&mut self) -> (u32, u32) {
        let known = terminal::size().ok().filter(|&(columns, rows)| columns > 1 && rows > 0);
        let size = known.map_or((80, 24), |(columns, rows)| (columns.into(), rows.into()));
        if std::mem::replace(&mut self.size, size) != size {
            self.rows = vec![Vec::new(); size.1 as usize];
        }
        size
    }

    /// Draws the images side by side, and the lines over their bottom.
    pub fn draw(&mut self, images: &[Image], lines: &[Line]) -> io::Result<()> {
        let mut out = Vec::new();
        for row in 0..self.rows.len() {
            let mut codes = Vec::new();
            match (row + lines.len()).checked_sub(self.rows.len()) {
                Some(index) => self.text(&mut codes, &lines[index])?,
                None => self.pixels(&mut codes, images, row as u32)?,
            }
            if codes != self.rows[row] {
                queue!(out, cursor::MoveTo(0, row as u16), Clear(ClearType::CurrentLine))?;
                out.extend_from_slice(&codes);
                queue!(out, ResetColor)?;
                self.rows[row] = codes;
            }
        }
        let mut stdout = io::stdout().lock();
        stdout.write_all(&out)?;
        stdout.flush()
    }

    fn text(&self, out: &mut Vec<u8>, line: &Line) -> io::Result<()> {
        // What scripts and files say must not steer the terminal.
        let safe = line.text.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
        let text: String = safe
            .chain(std::iter::repeat(' '))
            .take((self.size.0 as usize).saturating_sub(line.swatches.len()))
            .collect();
        for &color in &line.swatches {
            self.set_colors(out, color, color)?;
            queue!(
                out,
                Print(if self.depth == Depth::None && is_bright(color) { '█' } else { ' ' })
            )?;
        }
        self.set_colors(out, TEXT, line.background)?;
        queue!(out, Print(text))
    }

    fn pixels(&self, out: &mut Vec<u8>, images: &[Image], row: u32) -> io::Result<()> {
        for (index, image) in
            images.iter().enumerate().filter(|(_, image)| 2 * row + 1 < image.size[1])
        {
            if index > 0 {
                queue!(out, ResetColor, Print('│'))?;
            }
            let mut colors = None;
            for x in 0..image.size[0] {
                let pair = [0, 1].map(|half| image.pixel(x, 2 * row + half));
                let symbol = if self.depth == Depth::None {
                    let [top, bottom] = pair.map(|color| usize::from(is_bright(color)));
                    [' ', '▄', '▀', '█'][2 * top + bottom]
                } else {
                    if colors.replace(pair) != Some(pair) {
                        self.set_colors(out, pair[0], pair[1])?;
                    }
                    if pair[0] == pair[1] { ' ' } else { '▀' }
                };
                queue!(out, Print(symbol))?;
            }
        }
        Ok(())
    }

    fn set_colors(&self, out: &mut Vec<u8>, foreground: Rgb, background: Rgb) -> io::Result<()> {
        let color = |[r, g, b]: Rgb| match self.depth {
            Depth::True => Color::Rgb { r, g, b },
            _ => Color::AnsiValue(nearest_indexed([r, g, b])),
        };
        match self.depth {
            Depth::None => Ok(()),
            _ => queue!(out, SetColors(Colors::new(color(foreground), color(background)))),
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let leave = terminal::LeaveAlternateScreen;
        let _ = execute!(io::stdout(), ResetColor, cursor::Show, terminal::EnableLineWrap, leave);
        let _ = terminal::disable_raw_mode();
    }
}

fn is_bright(color: Rgb) -> bool {
    color.iter().any(|&part| part >= 80)
}

/// The nearest of xterm's colours: a 6x6x6 cube from 16 on, and 24 greys from 232 on.
fn nearest_indexed(color: Rgb) -> u8 {
    let [red, green, blue] = color;
    if red.abs_diff(green).max(green.abs_diff(blue)) < 16 && (4..243).contains(&green) {
        return 232 + (green - 3) / 10;
    }
    let level = |part: u8| if part < 115 { u8::from(part >= 48) } else { (part - 35) / 40 };
    16 + 36 * level(red) + 6 * level(green) + level(blue)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_map_to_xterms() {
        let colors = [[0; 3], [255; 3], [0x20; 3], [238; 3], [255, 0, 0], [95, 135, 215]];
        assert_eq!(colors.map(nearest_indexed), [16, 231, 234, 255, 196, 68]);
    }
}
