//! Reading a macrocell file as a tree, which is never flattened.

use super::{PICTURE, ROOT_Y};
use crate::base::Result;
use crate::cells::{Cells, EMPTY, Forest, Id, Leaf, LeafKind, Tree};
use crate::pattern::description::Description;
use crate::pattern::formats::lines::{Piece, describe, is_blank, read_lines};
use crate::pattern::{Body, Pattern};

/// A line of the file. One of half a leaf's size holds its cells, a byte for each row of a picture
/// or for each of four states; a larger one holds its id.
#[derive(Clone, Copy)]
struct Square {
    level: u32,
    value: u64,
    is_used: bool,
}

#[derive(Default)]
struct Reader {
    forest: Option<Forest>,
    squares: Vec<Square>,
}

pub(in crate::pattern::formats) fn read(source: &str) -> Result<Pattern> {
    let (mut about, mut reader, mut last) = (Description::default(), Reader::default(), None);
    let is_data =
        |line: Piece| line.text.starts_with(['.', '*', '$']) || line.after("[M2]").is_some();
    let prose = read_lines(source, is_data, |line| {
        if let Some(rule) = line.after_word("#R") {
            about.rule = about.rule.take().or_else(|| rule.quote());
        } else if let Some(generation) = line.after_word("#G") {
            about.generation = generation.generation()?;
        } else if line.after_word("#FRAMES").is_some() {
            return Err(line
                .error("Golly's timelines are not supported")
                .help("delete the timeline in Golly, and save again"));
        } else if line.text.starts_with('#') {
            describe(&mut about, line);
        } else if line.after("[M2]").is_none() {
            let square = if is_data(line) { reader.picture(line)? } else { reader.node(line)? };
            reader.squares.push(square);
            last = Some(line);
        } else if last.is_some() {
            return Err(line.error("a second pattern starts here"));
        }
        Ok(())
    })?;
    prose.report(&mut about);

    let (Some(last), Some(forest), [others @ .., root]) =
        (last, reader.forest, &reader.squares[..])
    else {
        return Ok(Pattern { body: Body::default(), about, fields: None });
    };
    let unused = others.iter().filter(|square| !square.is_used).count();
    if others.iter().any(|square| square.level >= root.level) {
        return Err(
            last.error("the file is cut short: its last node is not the root of the others")
        );
    } else if unused > 0 {
        about
            .notices
            .push(format!("ignored the nodes that the last one does not lead to: {unused}"));
    }
    about.many_states = forest.kind() == LeafKind::States;
    let tree = tree(forest, *root).translated(0, ROOT_Y)?;
    Ok(Pattern { body: Body::Tree(tree.into()), about, fields: None })
}

fn tree(forest: Forest, root: Square) -> Tree {
    let kind = forest.kind();
    if root.level > kind.level() {
        let quadrants = forest.children(root.value as Id);
        return Tree::from_quadrants(forest, quadrants, root.level - 1);
    }
    let leaf = match root.level == kind.level() {
        true => *forest.leaf(root.value as Id),
        false => assemble(kind, [root.value, 0, 0, 0]),
    };
    let half = 1 << (root.level - 1);
    let cells: Cells =
        kind.cells(&leaf).map(|(x, y, state)| (x as i64 - half, y as i64 - half, state)).collect();
    Pattern::from_cells(cells).to_tree(kind)
}

/// The leaf that four of the file's smallest squares make.
fn assemble(kind: LeafKind, quarters: [u64; 4]) -> Leaf {
    let byte = |quarter: usize, at: usize| u16::from(quarters[quarter].to_le_bytes()[at]);
    Leaf(std::array::from_fn(|at| match kind {
        LeafKind::Bits => byte(at / 8 * 2, at % 8) | byte(at / 8 * 2 + 1, at % 8) << 8,
        LeafKind::States => byte(at / 8 * 2 + at % 4 / 2, at / 4 % 2 * 2 + at % 2),
    }))
}

impl Reader {
    /// The first smallest square decides which kind of file this is.
    fn expect(&mut self, kind: LeafKind, line: Piece) -> Result<()> {
        match self.forest.get_or_insert_with(|| Forest::new(kind)).kind() == kind {
            true => Ok(()),
            false => Err(line.error("the file mixes two-state pictures with many-state nodes")),
        }
    }

    fn picture(&mut self, line: Piece) -> Result<Square> {
        self.expect(LeafKind::Bits, line)?;
        let (mut value, mut x, mut y) = (0, 0, 0);
        for (at, c) in line.text.char_indices() {
            match c {
                '$' => (x, y) = (0, y + 1),
                '.' => x += 1,
                '*' if x < PICTURE && y < PICTURE => {
                    (value, x) = (value | 1 << (PICTURE * y + x), x + 1)
                }
                '*' => return Err(line.error("this picture is larger than 8x8 cells")),
                _ if is_blank(c) => {}
                _ => {
                    return Err(
                        line.unexpected(at, "a picture in a macrocell file has `.`, `*` and `$`")
                    );
                }
            }
        }
        Ok(Square { level: PICTURE.ilog2(), value, is_used: false })
    }

    fn node(&mut self, line: Piece) -> Result<Square> {
        let [level_word, words @ ..] = line.exactly::<5>().ok_or_else(|| {
            line.error("expected a node: its level, and the numbers of its four children")
        })?;
        let number = |word: Piece, what: &str, most: usize| {
            let number = word.text.parse::<usize>().ok().filter(|&number| number <= most);
            number.ok_or_else(|| word.error(format!("expected {what}, up to {most}")))
        };
        let level = number(level_word, "a level", Tree::MAX_LEVEL as usize - 2)? as u32;
        let mut values = [0u64; 4];
        if level == 1 {
            self.expect(LeafKind::States, line)?;
            for (value, word) in values.iter_mut().zip(words) {
                *value = number(word, "a state", u8::MAX.into())? as u64;
            }
            let value = values.iter().rfold(0, |all, state| all << 8 | state);
            return Ok(Square { level, value, is_used: false });
        }
        for (value, word) in values.iter_mut().zip(words) {
            let earlier = number(word, "the number of an earlier node", self.squares.len())?;
            if let Some(child) = earlier.checked_sub(1).map(|index| &mut self.squares[index]) {
                if child.level + 1 != level {
                    let message = format!(
                        "node {earlier} has level {}, so it is no child of level {level}",
                        child.level
                    );
                    return Err(word.error(message));
                }
                (child.is_used, *value) = (true, child.value);
            }
        }
        let id = match &mut self.forest {
            _ if level == 0 => return Err(level_word.error("levels start at 1")),
            Some(forest) if level == forest.kind().level() => {
                forest.add_leaf(assemble(forest.kind(), values))
            }
            Some(forest) => forest.join(values.map(|value| value as Id)),
            None => EMPTY,
        };
        Ok(Square { level, value: id.into(), is_used: false })
    }
}
