//! The store of a quadtree's squares, in which each distinct square exists once.

use super::index::Index;
use super::{Leaf, LeafKind};
use crate::base::Cancel;
use crate::simd::ask_for_huge_pages;

/// A square in a [`Forest`]. Its level is not stored: whoever walks down from a root knows it.
pub(crate) type Id = u32;
/// The empty square, of any level.
pub(crate) const EMPTY: Id = 0;
/// No square.
pub(crate) const UNKNOWN: Id = Id::MAX;
/// Marks the ids of leaves, so that nodes of different levels never have the same children.
const LEAF: Id = 1 << 31;

#[derive(Clone, Copy, Debug)]
struct Node {
    /// North-west, north-east, south-west, south-east.
    children: [Id; 4],
    /// HashLife's result. It is kept here because finding the node has just brought it into cache.
    memo: Id,
}

#[derive(Clone, Debug)]
pub(crate) struct Forest {
    kind: LeafKind,
    nodes: Vec<Node>,
    leaves: Vec<Leaf>,
    node_index: Index,
    leaf_index: Index,
}

/// The squares that survive a collection.
pub(crate) struct Survivors {
    nodes: Vec<Id>,
    leaves: Vec<Id>,
    count: usize,
}

impl Survivors {
    pub fn count(&self) -> usize {
        self.count
    }

    /// After [`Forest::retain`], a square's new id, or [`UNKNOWN`] if it is gone.
    pub fn renamed(&self, id: Id) -> Id {
        let table = if id & LEAF == 0 { &self.nodes } else { &self.leaves };
        table.get((id & !LEAF) as usize).copied().unwrap_or(UNKNOWN)
    }
}

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ GOLDEN) * u128::from(b ^ 0xd6e8_feb8_6659_fd93);
    (product >> 64) as u64 ^ product as u64
}

#[inline(always)]
fn leaf_hash(leaf: &Leaf) -> u32 {
    let [a, b, c, d]: [u64; 4] = bytemuck::cast(leaf.0);
    (mix(mix(a, b), mix(c, d).rotate_left(23)) >> 32) as u32
}

#[inline(always)]
fn push<T>(squares: &mut Vec<T>, square: T) {
    if squares.len() == squares.capacity() {
        squares.reserve(1);
        ask_for_huge_pages(squares);
    }
    squares.push(square);
}

impl Forest {
    /// Ids have 31 bits, and the index needs two slots for each.
    pub const MAX_SQUARES: usize = 1 << 30;

    pub fn new(kind: LeafKind) -> Forest {
        Forest {
            kind,
            nodes: vec![Node { children: [EMPTY; 4], memo: EMPTY }],
            leaves: vec![Leaf::default()],
            node_index: Index::with_capacity(0),
            leaf_index: Index::with_capacity(0),
        }
    }

    pub fn kind(&self) -> LeafKind {
        self.kind
    }

    #[inline(always)]
    pub fn children(&self, node: Id) -> [Id; 4] {
        self.nodes[node as usize].children
    }

    #[inline(always)]
    pub fn leaf(&self, leaf: Id) -> &Leaf {
        &self.leaves[(leaf & !LEAF) as usize]
    }

    #[inline(always)]
    pub fn memo(&self, node: Id) -> Id {
        self.nodes[node as usize].memo
    }

    #[inline(always)]
    pub fn set_memo(&mut self, node: Id, memo: Id) {
        self.nodes[node as usize].memo = memo;
    }

    #[inline(always)]
    pub fn hash([nw, ne, sw, se]: [Id; 4]) -> u32 {
        let pair = |low: Id, high: Id| u64::from(low) | u64::from(high) << 32;
        (mix(pair(nw, ne), pair(sw, se)).wrapping_mul(GOLDEN) >> 32) as u32
    }

    /// The node with these children.
    #[inline(never)]
    pub fn join(&mut self, children: [Id; 4]) -> Id {
        self.join_hashed(children, Forest::hash(children))
    }

    #[inline(always)]
    pub fn join_hashed(&mut self, children: [Id; 4], hash: u32) -> Id {
        if children == [EMPTY; 4] {
            return EMPTY;
        }
        self.node_index.find(hash, |id| self.children(id) == children).unwrap_or_else(|slot| {
            let id = self.nodes.len() as Id;
            push(&mut self.nodes, Node { children, memo: UNKNOWN });
            self.node_index.fill(slot, hash, id);
            id
        })
    }

    /// The memory that joining a block of this hash reads first, for prefetching.
    #[inline(always)]
    pub fn home(&self, hash: u32) -> &u64 {
        self.node_index.home(hash)
    }

    /// The leaf with these cells.
    #[inline]
    pub fn add_leaf(&mut self, leaf: Leaf) -> Id {
        if leaf == Leaf::default() {
            return EMPTY;
        }
        let hash = leaf_hash(&leaf);
        self.leaf_index.find(hash, |id| *self.leaf(id) == leaf).unwrap_or_else(|slot| {
            let id = self.leaves.len() as Id | LEAF;
            push(&mut self.leaves, leaf);
            self.leaf_index.fill(slot, hash, id);
            id
        })
    }

    /// The four squares that meet in the middle of four nodes.
    #[inline(always)]
    pub fn inner(&self, nodes: [Id; 4]) -> [Id; 4] {
        let corner = |quarter: usize| self.children(nodes[quarter])[3 - quarter];
        [corner(0), corner(1), corner(2), corner(3)]
    }

    /// The number of nodes and leaves.
    pub fn squares(&self) -> usize {
        self.nodes.len() + self.leaves.len()
    }

    /// The most memory that it takes while `more` squares are added, or during a collection.
    pub fn peak_bytes(&self, more: usize) -> usize {
        let squares = size_of_val(&self.nodes[..]) + size_of_val(&self.leaves[..]);
        let indices = self.node_index.peak_bytes(more) + self.leaf_index.peak_bytes(more);
        squares + indices + self.squares() * size_of::<Id>()
    }

    /// What `roots` and the `newest` nodes are made of, and if `with_memos`, what they remember.
    /// `None` if it is cancelled.
    pub fn survivors(
        &self,
        roots: &[Id],
        newest: usize,
        with_memos: bool,
        cancel: &Cancel,
    ) -> Option<Survivors> {
        let mut nodes = vec![UNKNOWN; self.nodes.len()];
        let mut leaves = vec![UNKNOWN; self.leaves.len()];
        let (mut count, mut pending) = (0, Vec::new());
        leaves[0] = EMPTY;
        let recent = self.nodes.len().saturating_sub(newest) as Id..self.nodes.len() as Id;
        for root in roots.iter().copied().chain([EMPTY]).chain(recent) {
            pending.push(root);
            while let Some(id) = pending.pop() {
                let table = if id & LEAF == 0 { &mut nodes } else { &mut leaves };
                if std::mem::replace(&mut table[(id & !LEAF) as usize], EMPTY) == UNKNOWN {
                    count += 1;
                    if count % 4096 == 0 && cancel.is_cancelled() {
                        return None;
                    }
                    if id & LEAF == 0 {
                        let Node { children, memo } = self.nodes[id as usize];
                        pending.extend(children);
                        pending.extend((with_memos && memo != UNKNOWN).then_some(memo));
                    }
                }
            }
        }
        for (table, mark) in [(&mut nodes, 0), (&mut leaves, LEAF)] {
            let marked = table.iter_mut().skip(1).filter(|id| **id != UNKNOWN);
            marked.zip(1..).for_each(|(id, number)| *id = number | mark);
        }
        Some(Survivors { nodes, leaves, count })
    }

    /// Drops all other squares, and renames these.
    pub fn retain(&mut self, survivors: &Survivors) {
        fn compact<T>(items: &mut Vec<T>, names: &[Id]) {
            let mut names = names.iter();
            items.retain(|_| names.next() != Some(&UNKNOWN));
            items.shrink_to_fit();
        }
        compact(&mut self.nodes, &survivors.nodes);
        compact(&mut self.leaves, &survivors.leaves);
        self.node_index = Index::with_capacity(self.nodes.len());
        self.leaf_index = Index::with_capacity(self.leaves.len());
        for (id, node) in (0..).zip(&mut self.nodes).skip(1) {
            node.children = node.children.map(|child| survivors.renamed(child));
            node.memo = survivors.renamed(node.memo);
            self.node_index.insert(Forest::hash(node.children), id);
        }
        for (id, leaf) in (LEAF..).zip(&self.leaves).skip(1) {
            self.leaf_index.insert(leaf_hash(leaf), id);
        }
    }
}
