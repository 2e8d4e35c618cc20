//! Stepping one of HashLife's leaves.

use super::BitKernel;
use super::life::{Conway, CountingRule};
use crate::kernel::circuit::Orientation;
use crate::rule::Rule;
use crate::simd::{Backend, Job, Vector, Words};

pub(crate) const LEAF_SIDE: usize = 32;

pub(crate) struct LeafStepper {
    kernel: BitKernel,
    scratch: Words,
}

impl LeafStepper {
    /// `None` if the rule does not suit bit planes. Every `Table` rule does.
    pub fn new(rule: &Rule, backend: Backend) -> Option<LeafStepper> {
        Some(LeafStepper {
            kernel: BitKernel::new(rule, Orientation::Columns, backend)?,
            scratch: Words::default(),
        })
    }

    pub fn describe(&self) -> String {
        self.kernel.describe()
    }

    /// Advances a square in place. Bit `x` of `planes[p][y]` is bit `p` of a cell's state, with as
    /// many planes as the rule's highest state has bits. Only the cells that are at least
    /// `generations` away from the edge come out right.
    #[inline]
    pub fn step(&mut self, planes: &mut [[u32; LEAF_SIDE]], generations: u32) {
        if self.kernel.is_conway() {
            return self.kernel.backend().run(ConwayLeaf { rows: &mut planes[0], generations });
        }
        self.kernel.expect((LEAF_SIDE * LEAF_SIDE) as u64 * u64::from(generations));
        self.kernel.backend().run(AnyLeaf { stepper: self, planes, generations });
    }
}

/// How many vectors hold a plane. Row `y` goes to vector `y % count`, so that the rows above and
/// below are in the vectors before and after, and only those at the ends need their lanes moved.
const fn vector_count<V: Vector>() -> usize {
    LEAF_SIDE / (2 * V::LANES)
}

#[inline(always)]
fn spread<V: Vector>(rows: &[u32; LEAF_SIDE], index: usize) -> V {
    let mut vector = V::splat(0);
    for (place, half) in
        bytemuck::cast_slice_mut::<u64, u32>(vector.words_mut()).iter_mut().enumerate()
    {
        *half = rows[place * vector_count::<V>() + index];
    }
    vector
}

#[inline(always)]
fn gather<V: Vector>(rows: &mut [u32; LEAF_SIDE], index: usize, vector: V) {
    for (place, half) in bytemuck::cast_slice::<u64, u32>(vector.words()).iter().enumerate() {
        rows[place * vector_count::<V>() + index] = *half;
    }
}

/// With every size known, so that the leaf stays in registers.
struct ConwayLeaf<'a> {
    rows: &'a mut [u32; LEAF_SIDE],
    generations: u32,
}

impl Job for ConwayLeaf<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let count = vector_count::<V>();
        let mut window = [V::splat(0); LEAF_SIDE / 4 + 2];
        for index in 0..count {
            window[index + 1] = spread(self.rows, index);
        }
        for _ in 0..self.generations {
            (window[0], window[count + 1]) =
                (window[count].rotate_halves_up(), window[1].rotate_halves_down());
            let previous = window;
            Conway.step(&previous[..], &mut window[..count + 2]);
        }
        for index in 0..count {
            gather(self.rows, index, window[index + 1]);
        }
    }
}

struct AnyLeaf<'a> {
    stepper: &'a mut LeafStepper,
    planes: &'a mut [[u32; LEAF_SIDE]],
    generations: u32,
}

impl Job for AnyLeaf<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let LeafStepper { kernel, scratch } = self.stepper;
        let (count, planes) = (vector_count::<V>(), self.planes.len());
        let length = (count + 2) * planes;
        let (mut window, rest) =
            scratch.at_least::<V>(4 * length + kernel.scratch_vectors()).split_at_mut(length);
        let (mut next, scratch) = rest.split_at_mut(length);
        for (plane, rows) in self.planes.iter().enumerate() {
            for index in 0..count {
                window[(index + 1) * planes + plane] = spread(rows, index);
            }
        }
        for _ in 0..self.generations {
            for plane in 0..planes {
                window[plane] = window[count * planes + plane].rotate_halves_up();
                window[(count + 1) * planes + plane] = window[planes + plane].rotate_halves_down();
            }
            kernel.step_window(window, next, scratch);
            std::mem::swap(&mut window, &mut next);
        }
        for (plane, rows) in self.planes.iter_mut().enumerate() {
            for index in 0..count {
                gather(rows, index, window[(index + 1) * planes + plane]);
            }
        }
    }
}
