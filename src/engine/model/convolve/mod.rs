//! Sums of weighted neighbours, each by the method that costs least.

mod direct;
mod fourier;
mod inline;

use bytemuck::cast_slice;

use super::board::{Board, Joins};
use crate::base::Simd;
use crate::rule::ir::Source;
use crate::rule::{Model, Offset};
use crate::simd::lanes::Line;
pub(super) use direct::Scratch;
use direct::Taps;
pub(super) use fourier::Transform;
pub(super) use inline::with_convolutions;

/// Costs are in about the cycles for a cell.
const TAP_COST: f64 = 0.2;
const RUNNING_SUM_COST: f64 = 4.0;
const FOURIER_COST: f64 = 28.0;
/// Floats add integers up to here so nearly exactly that rounding mends the rest.
const ROUNDED_EXACTLY: f64 = (1u64 << 36) as f64;
/// The error of a running sum grows with the row.
const LONGEST_RUNNING_SUM: usize = 4096;

/// What is weighted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Term {
    States,
    IsState(u8),
    Ints(usize),
    Floats(usize),
}

impl Term {
    fn layer(self) -> usize {
        if let Term::Ints(layer) | Term::Floats(layer) = self { layer } else { 0 }
    }

    /// Fills `floats` with the terms from `margin` cells before the line's first on.
    #[inline(always)]
    fn read(self, (bytes, start): Line<'_>, margin: usize, floats: &mut [f64]) {
        let (states, floats) = (&bytes[start - margin..], floats.iter_mut());
        let words = || cast_slice::<_, u64>(&bytes[start - 8 * margin..]);
        match self {
            Term::States => floats.zip(states).for_each(|(to, &state)| *to = state.into()),
            Term::IsState(counted) => {
                floats.zip(states).for_each(|(to, &state)| *to = u8::from(state == counted).into())
            }
            Term::Ints(_) => floats.zip(words()).for_each(|(to, &bits)| *to = bits as i64 as f64),
            Term::Floats(_) => {
                floats.zip(words()).for_each(|(to, &bits)| *to = f64::from_bits(bits))
            }
        }
    }
}

enum Method {
    Direct(Taps),
    /// Down the columns, and then along the row.
    Separable(Taps, Taps),
    /// On the sums along each row, where only a change of weight takes a tap.
    RunningSums(Taps),
    Fourier,
    /// Integers that may wrap.
    Wrapping(Vec<(Offset, u64)>),
}

/// One of a formula's sources: a convolution, a count or a sum.
pub(super) struct Convolution {
    pub source: Source,
    term: Term,
    pub range: usize,
    weights: Vec<(Offset, f64)>,
    is_whole: bool,
    method: Method,
}

impl Convolution {
    /// The FFT's last digits depend on the CPU, so asking for portable code rules it out.
    pub fn new(source: Source, board: &Board, simd: Simd) -> Convolution {
        let model = &*board.model;
        let ones = || model.neighborhood.offsets().map(|offset| (offset, 1.0)).collect();
        let (term, range, weights, whole_weights): (_, _, Vec<_>, _) = match source {
            Source::Convolution { kernel, layer } => {
                let (kernel, layer) = (&model.kernels[usize::from(kernel)], usize::from(layer));
                (
                    term_of(model, layer),
                    kernel.range,
                    kernel.floats().collect(),
                    (kernel.is_whole && model.is_whole(layer)).then_some(&kernel.weights[..]),
                )
            }
            Source::Count(state) => {
                (Term::IsState(state), model.neighborhood.range(), ones(), Some(&[][..]))
            }
            _ => (Term::States, model.neighborhood.range(), ones(), Some(&[][..])),
        };
        let (range, most) =
            (range as usize, 255.0 * weights.iter().map(|(_, weight)| weight.abs()).sum::<f64>());
        let method = match whole_weights {
            Some(weights) if term.layer() > 0 || most > ROUNDED_EXACTLY => {
                Method::Wrapping(weights.to_vec())
            }
            _ => cheapest(&weights, range, board, simd),
        };
        Convolution { source, term, range, weights, is_whole: whole_weights.is_some(), method }
    }

    pub fn layer(&self) -> usize {
        self.term.layer()
    }

    pub fn is_fourier(&self) -> bool {
        matches!(self.method, Method::Fourier)
    }

    pub fn describe(&self) -> &'static str {
        match self.method {
            Method::Direct(_) | Method::Wrapping(_) => "direct",
            Method::Separable(..) => "separable",
            Method::RunningSums(_) => "running sums",
            Method::Fourier => "FFT",
        }
    }

    /// Turns the float sums of a row into the lanes that a kernel takes.
    #[inline(always)]
    fn finish(&self, sums: &mut [u64]) {
        let whole = |bits| f64::from_bits(bits).round_ties_even() as i64 as u64;
        match self.source {
            _ if !self.is_whole => {}
            Source::Convolution { .. } => sums.iter_mut().for_each(|sum| *sum = whole(*sum)),
            _ => (0..sums.len() / 2).for_each(|at| {
                sums[at] =
                    bytemuck::cast([sums[2 * at], sums[2 * at + 1]].map(|sum| whole(sum) as u32))
            }),
        }
    }
}

fn term_of(model: &Model, layer: usize) -> Term {
    match layer {
        0 => Term::States,
        _ if model.is_whole(layer) => Term::Ints(layer),
        _ => Term::Floats(layer),
    }
}

fn cheapest(weights: &[(Offset, f64)], range: usize, board: &Board, simd: Simd) -> Method {
    let cost = |taps: &Taps| TAP_COST * taps.len() as f64;
    let (direct, changes) =
        (Taps::new(weights.iter().copied(), range), Taps::of_changes(weights, range));
    let mut methods = vec![(cost(&direct), Method::Direct(direct))];
    if let Some((down, along)) = Taps::factors(weights, range) {
        methods.push((cost(&down) + cost(&along) + 8.0 * TAP_COST, Method::Separable(down, along)));
    }
    if board.width <= LONGEST_RUNNING_SUM && 2 * changes.len() < weights.len() {
        methods.push((cost(&changes) + RUNNING_SUM_COST, Method::RunningSums(changes)));
    }
    if simd != Simd::Portable {
        let [columns, rows] = fourier::sides(board, range).map(|side| side.length as f64);
        methods.push((
            FOURIER_COST * columns * rows / (board.width * board.height) as f64,
            Method::Fourier,
        ));
    }
    let best = methods.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(Method::Fourier, |(_, method)| method)
}

/// What a convolution means, for one cell.
pub(super) fn by_definition(
    model: &Model,
    kernel: usize,
    layer: usize,
    value: impl Fn(Offset) -> u64,
) -> u64 {
    let kernel = &model.kernels[kernel];
    if kernel.is_whole && model.is_whole(layer) {
        return kernel
            .weights
            .iter()
            .fold(0, |sum: u64, &(at, weight)| sum.wrapping_add(weight.wrapping_mul(value(at))));
    }
    let number = |bits: u64| model.field(layer).map_or(bits as f64, |field| field.number(bits));
    kernel.floats().fold(0.0, |sum, (at, weight)| sum + weight * number(value(at))).to_bits()
}

impl Board {
    /// Whether a transform of its own size gives what its edges mean.
    fn is_periodic(&self) -> bool {
        self.joins == Joins::Wrapped
    }
}
