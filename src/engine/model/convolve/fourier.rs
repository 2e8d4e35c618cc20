//! Convolutions of a whole layer by FFT. The layer is transformed once for all of its kernels.

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use rustfft::{Fft, FftPlanner};

use super::Convolution;
use crate::base::Result;
use crate::engine::model::board::Board;
use crate::engine::threads;
use crate::rule::ir::Source;
use crate::simd::lanes::{CHUNK, Line};

type Complex = rustfft::num_complex::Complex<f64>;

/// The rows or columns that are turned into the other at once, which fill whole cache lines.
const TOGETHER: usize = 8;
const WORTH_A_THREAD: u64 = 1 << 15;

#[derive(Clone, Copy)]
pub(super) struct Side {
    pub length: usize,
    /// The cells before the grid's first.
    margin: usize,
}

/// A torus is taken as it is along a side with small factors. Any other side gets its margins.
pub(super) fn sides(board: &Board, range: usize) -> [Side; 2] {
    let is_smooth = |&length: &usize| {
        let without = |mut rest: usize, factor| {
            while rest.is_multiple_of(factor) {
                rest /= factor;
            }
            rest
        };
        length.is_multiple_of(2) && [2, 3, 5].into_iter().fold(length, without) == 1
    };
    [board.width, board.height].map(|length| match board.is_periodic() && is_smooth(&length) {
        true => Side { length, margin: 0 },
        false => {
            Side { length: (length + 2 * range..).find(is_smooth).unwrap_or(length), margin: range }
        }
    })
}

struct Plans {
    sides: [Side; 2],
    /// The frequencies along a row.
    bins: usize,
    along: (Arc<dyn RealToComplex<f64>>, Arc<dyn ComplexToReal<f64>>),
    down: [Arc<dyn Fft<f64>>; 2],
}

#[derive(Default)]
struct Scratch {
    reals: Vec<f64>,
    turned: Vec<Complex>,
    work: Vec<Complex>,
}

pub(in crate::engine::model) struct Transform {
    convolutions: Vec<Convolution>,
    plans: Plans,
    /// Of each kernel, by columns.
    spectra: Vec<Vec<Complex>>,
    rows: Vec<Complex>,
    /// For each column, its product with each kernel.
    columns: Vec<Complex>,
    /// For each row, its sums under each kernel, in `stride` lanes.
    sums: Vec<u64>,
    stride: usize,
    scratch: Vec<Scratch>,
}

impl Plans {
    fn prepare(&self, scratch: &mut Scratch) {
        let work = [self.along.0.get_scratch_len(), self.along.1.get_scratch_len()]
            .into_iter()
            .chain(self.down.iter().map(|plan| plan.get_inplace_scratch_len()));
        scratch.reals.resize(self.sides[0].length, 0.0);
        scratch.turned.resize(TOGETHER * self.bins.max(self.column_stride(1)), Complex::default());
        scratch.work.resize(work.max().unwrap_or(0), Complex::default());
    }

    /// A little more than its numbers, because a power of two would crowd the cache.
    fn column_stride(&self, kernels: usize) -> usize {
        kernels * self.sides[1].length + 4
    }

    /// Transforms `rows`, from the one numbered `first` on. `fill` gives one's numbers.
    fn transform_rows(
        &self,
        first: usize,
        rows: &mut [Complex],
        fill: impl Fn(usize, &mut [f64]),
        scratch: &mut Scratch,
    ) {
        self.prepare(scratch);
        for (row, bins) in (first..).zip(rows.chunks_exact_mut(self.bins)) {
            fill(row, &mut scratch.reals);
            self.along
                .0
                .process_with_scratch(&mut scratch.reals, bins, &mut scratch.work)
                .expect("the lengths are the plan's");
        }
    }

    /// Leaves the transforms of `count` columns of `rows` in the scratch space.
    fn transform_columns(
        &self,
        rows: &[Complex],
        first: usize,
        count: usize,
        scratch: &mut Scratch,
    ) {
        let stride = self.column_stride(1);
        for (y, row) in rows.chunks_exact(self.bins).enumerate() {
            row[first..][..count]
                .iter()
                .enumerate()
                .for_each(|(column, &bin)| scratch.turned[column * stride + y] = bin);
        }
        for column in scratch.turned.chunks_exact_mut(stride).take(count) {
            self.down[0]
                .process_with_scratch(&mut column[..self.sides[1].length], &mut scratch.work);
        }
    }

    fn spectrum(&self, convolution: &Convolution, rows: &mut [Complex]) -> Vec<Complex> {
        let ([width, height], mut scratch) =
            (self.sides.map(|side| side.length), Scratch::default());
        let (mut by_row, opposite) = (vec![Vec::new(); height], |along: i32, side: usize| {
            (-along as isize).rem_euclid(side as isize) as usize
        });
        for &(at, weight) in &convolution.weights {
            by_row[opposite(at.dy, height)]
                .push((opposite(at.dx, width), weight / (width * height) as f64));
        }
        let fill = |row: usize, reals: &mut [f64]| {
            reals.fill(0.0);
            by_row[row].iter().for_each(|&(x, weight)| reals[x] += weight);
        };
        self.transform_rows(0, rows, fill, &mut scratch);
        let mut spectrum = Vec::with_capacity(self.bins * height);
        for first in (0..self.bins).step_by(TOGETHER) {
            let count = TOGETHER.min(self.bins - first);
            self.transform_columns(rows, first, count, &mut scratch);
            spectrum.extend(
                scratch
                    .turned
                    .chunks_exact(self.column_stride(1))
                    .take(count)
                    .flat_map(|column| &column[..height]),
            );
        }
        spectrum
    }
}

impl Transform {
    /// Takes those of `convolutions` that go by FFT, in groups that share a transform.
    pub fn groups(convolutions: &mut Vec<Convolution>) -> Vec<Vec<Convolution>> {
        let mut groups: Vec<Vec<Convolution>> = Vec::new();
        for convolution in convolutions.extract_if(.., |one| one.is_fourier()) {
            match groups.iter_mut().find(|group| group[0].term == convolution.term) {
                Some(group) => group.push(convolution),
                None => groups.push(vec![convolution]),
            }
        }
        groups
    }

    fn sides(group: &[Convolution], board: &Board) -> [Side; 2] {
        sides(board, group.iter().map(|one| one.range).max().unwrap_or(0))
    }

    pub fn bytes(group: &[Convolution], board: &Board) -> u128 {
        let [width, height] = Transform::sides(group, board).map(|side| side.length as u128);
        8 * (width + 2 * CHUNK as u128) * height * (1 + 3 * group.len() as u128)
    }

    pub fn new(convolutions: Vec<Convolution>, board: &Board) -> Transform {
        let (sides, mut reals, mut planner) =
            (Transform::sides(&convolutions, board), RealFftPlanner::new(), FftPlanner::new());
        let [width, height] = sides.map(|side| side.length);
        let along = (reals.plan_fft_forward(width), reals.plan_fft_inverse(width));
        let plans = Plans {
            sides,
            bins: width / 2 + 1,
            along,
            down: [planner.plan_fft_forward(height), planner.plan_fft_inverse(height)],
        };
        let (mut rows, stride) = (
            vec![Complex::default(); plans.bins * height],
            board.width.next_multiple_of(CHUNK) + CHUNK / 8,
        );
        Transform {
            spectra: convolutions.iter().map(|one| plans.spectrum(one, &mut rows)).collect(),
            columns: vec![Complex::default(); plans.bins * plans.column_stride(convolutions.len())],
            sums: vec![0; board.height * convolutions.len() * stride],
            scratch: Vec::new(),
            convolutions,
            plans,
            rows,
            stride,
        }
    }

    /// The sums of a row that the last run found, if `source` is one of its own.
    #[inline(always)]
    pub fn line(&self, source: Source, y: i64) -> Option<Line<'_>> {
        let kernel = self.convolutions.iter().position(|one| one.source == source)?;
        Some((
            cast_slice(
                &self.sums[(y as usize * self.convolutions.len() + kernel) * self.stride..]
                    [..self.stride],
            ),
            0,
        ))
    }

    /// The board's margins must be filled.
    pub fn run(&mut self, board: &Board, threads: usize) -> Result<()> {
        let Transform { convolutions, plans, spectra, rows, columns, sums, stride, scratch } = self;
        let ([across, down], term) = (plans.sides, convolutions[0].term);
        let parts = threads::share(threads, (across.length * down.length) as u64, WORTH_A_THREAD);
        let each = |all: usize| all.div_ceil(parts).next_multiple_of(TOGETHER);
        let fill = |row: usize, reals: &mut [f64]| {
            let cells = if row < board.height + 2 * down.margin {
                board.width + 2 * across.margin
            } else {
                0
            };
            if cells > 0 {
                term.read(
                    board.line(term.layer(), row as i64 - down.margin as i64),
                    across.margin,
                    &mut reals[..cells],
                );
            }
            reals[cells..].fill(0.0);
        };
        let count = each(down.length);
        threads::for_each(
            rows.chunks_mut(count * plans.bins).enumerate(),
            scratch,
            |(part, rows), scratch| {
                plans.transform_rows(part * count, rows, fill, scratch);
                Ok(())
            },
        )?;

        let (count, height, column_stride) =
            (each(plans.bins), down.length, plans.column_stride(spectra.len()));
        threads::for_each(
            columns.chunks_mut(count * column_stride).enumerate(),
            scratch,
            |(part, columns), scratch| {
                plans.prepare(scratch);
                for (first, group) in (part * count..)
                    .step_by(TOGETHER)
                    .zip(columns.chunks_mut(TOGETHER * column_stride))
                {
                    plans.transform_columns(rows, first, group.len() / column_stride, scratch);
                    let transformed = scratch.turned.chunks_exact(plans.column_stride(1));
                    for ((bin, column), own) in
                        (first..).zip(group.chunks_exact_mut(column_stride)).zip(transformed)
                    {
                        for (product, spectrum) in column.chunks_exact_mut(height).zip(&*spectra) {
                            product
                                .iter_mut()
                                .zip(own)
                                .zip(&spectrum[bin * height..])
                                .for_each(|((to, a), b)| *to = a * b);
                            plans.down[1].process_with_scratch(product, &mut scratch.work);
                        }
                    }
                }
                Ok(())
            },
        )?;

        let (count, row_length) = (each(board.height), convolutions.len() * *stride);
        threads::for_each(
            sums.chunks_mut(count * row_length).enumerate(),
            scratch,
            |(part, sums), scratch| {
                plans.prepare(scratch);
                for (top, group) in
                    (part * count..).step_by(TOGETHER).zip(sums.chunks_mut(TOGETHER * row_length))
                {
                    for (kernel, convolution) in convolutions.iter().enumerate() {
                        for (bin, column) in columns.chunks_exact(column_stride).enumerate() {
                            let part = &column[kernel * height + down.margin + top..]
                                [..group.len() / row_length];
                            part.iter().enumerate().for_each(|(row, &value)| {
                                scratch.turned[row * plans.bins + bin] = value
                            });
                        }
                        for (sums, bins) in group
                            .chunks_exact_mut(row_length)
                            .zip(scratch.turned.chunks_exact_mut(plans.bins))
                        {
                            // Those two are real but for rounding.
                            (bins[0].im, bins[plans.bins - 1].im) = (0.0, 0.0);
                            plans
                                .along
                                .1
                                .process_with_scratch(bins, &mut scratch.reals, &mut scratch.work)
                                .expect("the lengths are the plan's");
                            let sums = &mut sums[kernel * *stride..][..*stride];
                            cast_slice_mut(&mut sums[..board.width])
                                .copy_from_slice(&scratch.reals[across.margin..][..board.width]);
                            convolution.finish(sums);
                        }
                    }
                }
                Ok(())
            },
        )
    }
}
