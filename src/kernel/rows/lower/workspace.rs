//! The memory through which a program is given what it does not compute.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::rule::ir::Id;
use crate::simd::lanes::{CHUNK, Width};

/// The number of a draw: a node, which is the same along the row, or a known number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::kernel::rows) enum Number {
    Of(Id),
    Known(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::kernel::rows) enum Content {
    /// These fill a chunk with one value.
    Value(Id),
    /// Of a value of 32 bits.
    HighHalf(Id),
    Mask(Id),
    /// The low half of a draw's key for this row, and in the next chunk the high half.
    Key(Number),
    RowSeed,
    Table(Arc<[Id]>),
    /// The rest have a lane for each cell.
    X,
    /// A mask of the cells before the row's end.
    Real,
    /// These two are written by the program.
    Column(Id),
    Faults,
}

pub(in crate::kernel::rows) struct Item {
    pub content: Content,
    pub width: Width,
    pub offset: usize,
}

pub(in crate::kernel::rows) struct Workspace {
    /// The most cells of a row that are stepped at once.
    pub strip: usize,
    pub items: Vec<Item>,
    pub bytes: usize,
    known: FxHashMap<(Content, Width), usize>,
}

impl Workspace {
    pub fn new(strip: usize) -> Workspace {
        // The end of a table may be read as part of a whole vector.
        Workspace { strip, items: Vec::new(), bytes: 2 * CHUNK, known: FxHashMap::default() }
    }

    /// Where it starts.
    pub fn place(&mut self, content: Content, width: Width) -> usize {
        let lane = usize::from(width);
        let (before, bytes) = match &content {
            Content::Value(_) | Content::HighHalf(_) | Content::Mask(_) | Content::RowSeed => {
                (0, CHUNK)
            }
            Content::Key(_) => (0, 2 * CHUNK),
            Content::Table(entries) => (0, entries.len() * lane),
            Content::Column(_) => (CHUNK * lane, (self.strip + CHUNK) * lane),
            _ => (0, self.strip * lane),
        };
        *self.known.entry((content, width)).or_insert_with_key(|(content, _)| {
            let offset = self.bytes - 2 * CHUNK + before;
            self.bytes += before + bytes.next_multiple_of(CHUNK);
            self.items.push(Item { content: content.clone(), width, offset });
            offset
        })
    }
}
