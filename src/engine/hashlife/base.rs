//! Where the recursion ends: a node of four leaves, whose cells are stepped directly.

use crate::cells::{Forest, Id, Leaf, LeafKind};
use crate::kernel::bits::{LEAF_SIDE, LeafStepper};
use crate::rule::{Offset, Rule};
use crate::simd::Backend;

pub(super) struct Base {
    kind: LeafKind,
    stepper: Stepper,
}

enum Stepper {
    Vectors(Box<LeafStepper>),
    Cells(CellStepper),
}

impl Base {
    pub fn new(rule: Rule, backend: Backend) -> Base {
        let vectors = (rule.states() == 2).then(|| LeafStepper::new(&rule, backend)).flatten();
        match vectors {
            Some(stepper) => {
                Base { kind: LeafKind::Bits, stepper: Stepper::Vectors(stepper.into()) }
            }
            None => {
                Base { kind: LeafKind::States, stepper: Stepper::Cells(CellStepper::new(rule)) }
            }
        }
    }

    pub fn kind(&self) -> LeafKind {
        self.kind
    }

    /// The level of the nodes that it advances.
    #[inline(always)]
    pub fn level(&self) -> u32 {
        self.kind.level() + 1
    }

    pub fn describe(&self) -> String {
        match &self.stepper {
            Stepper::Vectors(stepper) => format!("32x32 leaves, {}", stepper.describe()),
            Stepper::Cells(_) => "8x8 leaves, through a cache of 4x4 blocks".into(),
        }
    }

    /// The leaf at the centre of `node`, after at most a quarter of its side in generations.
    #[inline(never)]
    pub fn advance(&mut self, forest: &mut Forest, node: Id, generations: u32) -> Id {
        let [nw, ne, sw, se] = forest.children(node);
        let leaves = [forest.leaf(nw), forest.leaf(ne), forest.leaf(sw), forest.leaf(se)];
        let center = match &mut self.stepper {
            Stepper::Vectors(stepper) => advance_bits(stepper, leaves, generations),
            Stepper::Cells(stepper) => stepper.advance(leaves, generations),
        };
        forest.add_leaf(center)
    }
}

#[inline(always)]
fn advance_bits(stepper: &mut LeafStepper, leaves: [&Leaf; 4], generations: u32) -> Leaf {
    const HALF: usize = LEAF_SIDE / 2;
    let mut planes = [[0; LEAF_SIDE]];
    for (rows, pair) in planes[0].chunks_exact_mut(HALF).zip(leaves.chunks_exact(2)) {
        for (y, row) in rows.iter_mut().enumerate() {
            *row = u32::from(pair[0].0[y]) | u32::from(pair[1].0[y]) << HALF;
        }
    }
    stepper.step(&mut planes, generations);
    Leaf(std::array::from_fn(|y| (planes[0][HALF / 2 + y] >> (HALF / 2)) as u16))
}

const CACHE_BITS: u32 = 14;

/// Steps any rule, through a direct-mapped cache from 4x4 blocks to their next central 2x2 cells.
struct CellStepper {
    rule: Rule,
    /// A block has a word a row, and a byte a cell. A fresh entry says that nothing comes of nothing.
    cache: Vec<([u32; 4], [u16; 2])>,
}

impl CellStepper {
    fn new(rule: Rule) -> CellStepper {
        CellStepper { rule, cache: vec![Default::default(); 1 << CACHE_BITS] }
    }

    fn advance(&mut self, leaves: [&Leaf; 4], generations: u32) -> Leaf {
        let mut rows: [u64; 8] = std::array::from_fn(|y| {
            let cell = |x: usize| leaves[y / 4 * 2 + x / 4].0[y % 4 * 4 + x % 4] as u8;
            u64::from_le_bytes(std::array::from_fn(cell))
        });
        // Each generation loses a cell on every side, and moves the rest up and to the left.
        if generations == 2 {
            rows = self.step(&rows, 3);
        } else {
            rows = std::array::from_fn(|y| rows[(y + 1) % 8] >> 8);
        }
        let rows = self.step(&rows, 2);
        Leaf(std::array::from_fn(|at| rows[at / 4].to_le_bytes()[at % 4].into()))
    }

    /// The next generation of `pairs` x `pairs` squares of 2x2 cells, from (1, 1) on.
    #[inline(always)]
    fn step(&mut self, rows: &[u64; 8], pairs: usize) -> [u64; 8] {
        let mut next = [0; 8];
        for y in (0..2 * pairs).step_by(2) {
            for shift in (0..16 * pairs).step_by(16) {
                let center =
                    self.center(std::array::from_fn(|row| (rows[y + row] >> shift) as u32));
                next[y] |= u64::from(center[0]) << shift;
                next[y + 1] |= u64::from(center[1]) << shift;
            }
        }
        next
    }

    #[inline(always)]
    fn center(&mut self, block: [u32; 4]) -> [u16; 2] {
        let entry = &mut self.cache[(Forest::hash(block) >> (32 - CACHE_BITS)) as usize];
        if entry.0 != block {
            *entry = (block, evaluate(&self.rule, block));
        }
        entry.1
    }
}

#[cold]
fn evaluate(rule: &Rule, block: [u32; 4]) -> [u16; 2] {
    let next = |x: i32, y: i32| {
        let state_at = |Offset { dx, dy }| (block[(y + dy) as usize] >> (8 * (x + dx))) as u8;
        rule.next_state(state_at, |_| 0).expect("HashLife is given no rule that can fail")
    };
    [1, 2].map(|y| u16::from_le_bytes([next(1, y), next(2, y)]))
}
