//! Mirek's Cellebration: `#` lines that name a game, a rule and a board, and `#L` lines of cells.

use super::lines::{Piece, Prose, describe, lines};
use super::rows::Pen;
use super::runs::{Decoder, Dialect};
use super::{placed, unplaced};
use crate::base::Result;
use crate::pattern::description::Description;
use crate::pattern::{Pattern, Quote};

/// The games whose rule strings mean the same here.
const GAMES: [&str; 3] = ["Life", "Generations", "Larger than Life"];
/// WireWorld as a `Rules table`: three options, then for each state its successor by the number of
/// neighbours in state 1, in rows of ten.
const WIREWORLD: &str = "100 0000000000 2222222220 3333333330 311333333";

#[derive(Default)]
struct Fields<'a> {
    game: Option<Piece<'a>>,
    rule: Vec<Piece<'a>>,
    /// The rule's name in Golly, which Golly's own collection adds.
    golly: Option<Piece<'a>>,
    board: Option<Piece<'a>>,
    wrap: Option<Piece<'a>>,
}

pub(super) fn read(source: &str) -> Result<Pattern> {
    let (mut about, mut fields, mut prose) =
        (Description::default(), Fields::default(), Prose::default());
    let mut decoder = Decoder::new(Pen::new(source.len()), Dialect::MCell);
    let (mut last, mut diversity) = (None, None);
    for line in lines(source, 0) {
        let (keyword, value) = line.take_while(|c| c == '#' || c.is_ascii_alphabetic());
        match keyword.text.to_ascii_uppercase().as_str() {
            "#L" => {
                if let Some(rest) = decoder.feed(value)?.filter(|rest| !rest.is_empty()) {
                    return Err(rest.error("expected nothing after `!`"));
                }
                last = Some(value);
            }
            "#GAME" => fields.game = Some(value),
            "#RULE" => fields.rule.push(value),
            "#GOLLY" => fields.golly = Some(value),
            "#BOARD" => fields.board = Some(value),
            "#WRAP" => fields.wrap = Some(value),
            "#D" | "#N" | "#C" => describe(&mut about, line),
            "#DIV" if value.text.to_ascii_lowercase().contains("act=1") => diversity = Some(line),
            // The rest are about MCell's own display.
            other if other.starts_with('#') => {}
            _ => prose.skip(line),
        }
    }
    last.map_or(Ok(()), |last| decoder.finish(last))?;
    prose.report(&mut about);
    about.notices.extend(
        diversity
            .map(Piece::line_number)
            .map(|line| format!("ignored the diversity (noise or a black hole) in line {line}")),
    );
    about.rule = fields.rule()?;
    let cells = decoder.pen.finish();
    let Some((shape, width, height)) = fields.grid()? else {
        return Ok(unplaced(cells, (0, 0), about));
    };
    about.rule.get_or_insert_with(|| Quote::new("B3/S23".into())).text +=
        &format!(":{shape}{width},{height}");
    // Like Golly, centre the cells and then add their margin, unless that takes them off the board.
    let shift = |margin: i64, length: u64, board: u32| {
        let fits = margin as u64 + length.div_ceil(2) <= board.div_ceil(2).into();
        -((length / 2) as i64) - if fits { 0 } else { margin }
    };
    let rect = cells.bbox().unwrap_or_default();
    Ok(placed(
        cells.translated(shift(rect.x, rect.width, width), shift(rect.y, rect.height, height)),
        about,
    ))
}

impl Fields<'_> {
    fn rule(&self) -> Result<Option<Quote>> {
        let is_game =
            |name: &str| self.game.is_some_and(|game| game.text.eq_ignore_ascii_case(name));
        let named = self.golly.and_then(Piece::quote);
        match (self.game, &self.rule[..]) {
            (Some(game), table)
                if is_game("Rules table")
                    && named.as_ref().is_none_or(|name| name.text == "WireWorld") =>
            {
                let entries: Vec<_> =
                    table.iter().flat_map(|line| line.words()).map(|word| word.text).collect();
                let is_wireworld = entries.iter().all(|entry| entry.len() == 1)
                    && entries.concat().trim_end_matches('0') == WIREWORLD.replace(' ', "");
                if !is_wireworld {
                    return Err(table.first().unwrap_or(&game).error("of MCell's rule tables, only WireWorld's is supported")
                        .help("write the rule as a .rule or .lua file, and name it in a line `#GOLLY name`"));
                }
                Ok(named.or(Some(Quote::new("WireWorld".into()))))
            }
            _ if named.is_some() => Ok(named),
            (Some(game), _) if !GAMES.into_iter().any(is_game) => Err(game
                .error(format!("MCell's game `{}` is not supported", game.text))
                .help(format!("these are: {}, and WireWorld's rule table", GAMES.join(", ")))),
            (_, [_, second, ..]) => Err(second.error("expected only one `#RULE` line")),
            (_, rule) => Ok(rule.first().and_then(|rule| rule.quote())),
        }
    }

    /// The letter, width and height of the rule's grid suffix.
    fn grid(&self) -> Result<Option<(char, u32, u32)>> {
        let Some(board) = self.board else { return Ok(None) };
        let side = |text: &str| text.trim().parse::<u32>().ok();
        let size = board
            .text
            .split_once(['x', 'X', '×'])
            .and_then(|(width, height)| side(width).zip(side(height)));
        let (width, height) = size.ok_or_else(|| board.error("expected a size such as 200x100"))?;
        match self.wrap.filter(|wrap| wrap.text != "0") {
            None => Ok(Some(('P', width, height))),
            Some(wrap) if wrap.text == "1" => Ok(Some(('T', width, height))),
            Some(wrap) => Err(wrap.error("expected 0 or 1")),
        }
    }
}
