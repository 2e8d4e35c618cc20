//! Writing a tree as a macrocell file.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::{PICTURE, ROOT_Y};
use crate::base::Result;
use crate::cells::{EMPTY, Forest, Id, LeafKind, Tree, UNKNOWN};
use crate::pattern::description::Description;
use crate::pattern::formats::{rule_text, write_description};
use crate::pattern::{Body, Pattern};

/// The pattern's cells around the file's origin, with the leaves that Golly needs for its rule.
pub(in crate::pattern::formats) fn tree_of(pattern: &Pattern) -> Result<Tree> {
    let kind = LeafKind::new(pattern.about.many_states || pattern.highest_state() > 1);
    match &pattern.body {
        Body::Tree(tree) if tree.forest.kind() == kind => tree.translated(0, -ROOT_Y),
        _ => pattern.to_tree(kind).translated(0, -ROOT_Y),
    }
}

pub(in crate::pattern::formats) fn write(
    tree: &Tree,
    about: &Description,
    out: &mut impl Write,
) -> io::Result<()> {
    writeln!(out, "[M2] (rulelab {})", env!("CARGO_PKG_VERSION"))?;
    rule_text(about).map_or(Ok(()), |rule| writeln!(out, "#R {rule}"))?;
    if !about.generation.is_zero() {
        writeln!(out, "#G {}", about.generation)?;
    }
    write_description(about, ["#N ", "#O ", "#C "], out)?;
    if tree.quadrants == [EMPTY; 4] {
        return Ok(());
    }
    let mut writer = Writer {
        forest: &tree.forest,
        out,
        squares: [(EMPTY, 0)].into_iter().collect(),
        smallest: FxHashMap::default(),
        lines: 0,
    };
    writer.tree(tree)
}

struct Writer<'a, W> {
    forest: &'a Forest,
    out: &'a mut W,
    /// The numbers of the squares already written, by id and, for quarters of leaves, by cells.
    squares: FxHashMap<Id, usize>,
    smallest: FxHashMap<[u8; PICTURE], usize>,
    lines: usize,
}

impl<W: Write> Writer<'_, W> {
    /// Writes every square after its children, and the root last.
    fn tree(&mut self, tree: &Tree) -> io::Result<()> {
        let mut path = vec![(UNKNOWN, tree.quadrants)];
        while let Some(&(id, children)) = path.last() {
            let child_level = tree.level + 1 - path.len() as u32;
            match children.into_iter().find(|child| !self.squares.contains_key(child)) {
                Some(leaf) if child_level == self.forest.kind().level() => {
                    let number = self.leaf(leaf)?;
                    self.squares.insert(leaf, number);
                }
                Some(child) => path.push((child, self.forest.children(child))),
                None => {
                    let number =
                        self.line(child_level + 1, children.map(|child| self.squares[&child]))?;
                    self.squares.insert(id, number);
                    path.pop();
                }
            }
        }
        Ok(())
    }

    fn line(&mut self, level: u32, [nw, ne, sw, se]: [usize; 4]) -> io::Result<usize> {
        writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        self.lines += 1;
        Ok(self.lines)
    }

    fn leaf(&mut self, id: Id) -> io::Result<usize> {
        let (kind, words) = (self.forest.kind(), self.forest.leaf(id).0);
        let mut numbers = [0; 4];
        for (quarter, number) in numbers.iter_mut().enumerate() {
            let (east, south) = (quarter % 2, quarter / 2);
            let bytes = std::array::from_fn(|at| match kind {
                LeafKind::Bits => (words[8 * south + at] >> (8 * east)) as u8,
                LeafKind::States if at < 4 => {
                    words[8 * south + 2 * east + at / 2 * 4 + at % 2] as u8
                }
                LeafKind::States => 0,
            });
            *number = match self.smallest.get(&bytes) {
                _ if bytes == [0; PICTURE] => continue,
                Some(&number) => number,
                None if kind == LeafKind::Bits => self.picture(bytes)?,
                None => self.line(1, std::array::from_fn(|at| bytes[at].into()))?,
            };
            self.smallest.insert(bytes, *number);
        }
        self.line(kind.level(), numbers)
    }

    fn picture(&mut self, rows: [u8; PICTURE]) -> io::Result<usize> {
        let height = rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1);
        for row in &rows[..height] {
            for x in 0..u8::BITS - row.leading_zeros() {
                self.out.write_all(if row >> x & 1 == 1 { b"*" } else { b"." })?;
            }
            self.out.write_all(b"$")?;
        }
        self.out.write_all(b"\n")?;
        self.lines += 1;
        Ok(self.lines)
    }
}
