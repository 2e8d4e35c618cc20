//! The convolutions that go a row at a time.

use std::collections::BTreeMap;

use bytemuck::{cast_slice, cast_slice_mut};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Convolution, Method, Term};
use crate::rule::Offset;
use crate::simd::lanes::{CHUNK, Line};
use crate::simd::{Backend, Job, Vector, Words};

/// The cells whose sums stay in registers.
const BLOCK: usize = CHUNK / 2;
/// The share of a kernel that its factors may miss.
const SEPARABLE_WITHIN: f64 = 1e-13;

/// The neighbours of each weight, which are added before it is applied. A neighbour is a row from
/// `dy = -range` on, and a column from `dx = -range - 1` on.
pub(super) struct Taps(pub Vec<(f64, Vec<[usize; 2]>)>);

impl Taps {
    pub fn new(weights: impl Iterator<Item = (Offset, f64)>, range: usize) -> Taps {
        let (mut groups, mut known) = (Vec::new(), FxHashMap::default());
        for (at, weight) in weights.filter(|&(_, weight)| weight != 0.0) {
            let group = *known.entry(weight.to_bits()).or_insert(groups.len());
            groups.extend((group == groups.len()).then(|| (weight, Vec::new())));
            groups[group].1.push([at.dy, at.dx + 1].map(|along| (along + range as i32) as usize));
        }
        Taps(groups)
    }

    /// For the running sums of each row.
    pub fn of_changes(weights: &[(Offset, f64)], range: usize) -> Taps {
        let mut changes = BTreeMap::<Offset, f64>::new();
        for &(at, weight) in weights {
            *changes.entry(at).or_default() += weight;
            *changes.entry(Offset::new(at.dx - 1, at.dy)).or_default() -= weight;
        }
        Taps::new(changes.into_iter(), range)
    }

    /// A column and a row whose product is the kernel, if there are such.
    pub fn factors(weights: &[(Offset, f64)], range: usize) -> Option<(Taps, Taps)> {
        let &(pivot, largest) = weights.iter().max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
        let column = Vec::from_iter(weights.iter().filter(|(at, _)| at.dx == pivot.dx));
        let row = Vec::from_iter(weights.iter().filter(|(at, _)| at.dy == pivot.dy));
        (column.len() * row.len() == weights.len()).then_some(())?;
        let products = column.iter().flat_map(|down| {
            row.iter().map(move |along| {
                (Offset::new(along.0.dx, down.0.dy), down.1 * (along.1 / largest))
            })
        });
        let (mut missed, mut all) = (0.0, 0.0);
        for (&(at, weight), (there, product)) in weights.iter().zip(products) {
            (at == there).then_some(())?;
            (missed, all) = (missed + (weight - product).abs(), all + weight.abs());
        }
        let first = -(range as i32);
        let down = column.iter().map(|&&(at, weight)| (Offset::new(first - 1, at.dy), weight));
        let along = row.iter().map(|&&(at, weight)| (Offset::new(at.dx, first), weight / largest));
        (missed <= SEPARABLE_WITHIN * all)
            .then(|| (Taps::new(down, range), Taps::new(along, range)))
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|(_, cells)| cells.len()).sum()
    }

    #[inline(always)]
    fn apply(&self, rows: &[&[f64]], sums: &mut [f64]) {
        for (block, sums) in sums.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            // Adding to minus zero changes no number, so a formula with these terms has the same bits.
            let mut total = [-0.0; BLOCK];
            for (weight, cells) in &self.0 {
                let mut group = [-0.0; BLOCK];
                for &[row, column] in cells {
                    let terms = &rows[row][block * BLOCK + column..][..BLOCK];
                    group.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
                }
                total.iter_mut().zip(group).for_each(|(sum, group)| *sum += group * weight);
            }
            *sums = total;
        }
    }
}

/// One thread's room for one convolution.
#[derive(Default)]
pub(in crate::engine::model) struct Scratch {
    /// The last rows of terms, where they are not the layer's own, and the y of each.
    terms: Vec<(Option<i64>, Words)>,
    columns: Words,
    pub sums: Words,
}

impl Scratch {
    /// To be called when the rows may have changed.
    pub fn forget(&mut self) {
        self.terms.iter_mut().for_each(|(y, _)| *y = None);
    }
}

impl Convolution {
    /// Leaves the sums of row `y` in the scratch space. `line` gives a row of a layer.
    pub(in crate::engine::model) fn add_up<'a>(
        &self,
        (y, width): (i64, usize),
        line: &dyn Fn(usize, i64) -> Line<'a>,
        scratch: &mut Scratch,
        backend: Backend,
    ) {
        backend.run(AddUp { convolution: self, y, width, line, scratch });
    }
}

struct AddUp<'a, 'b> {
    convolution: &'b Convolution,
    y: i64,
    width: usize,
    line: &'b dyn Fn(usize, i64) -> Line<'a>,
    scratch: &'b mut Scratch,
}

impl Job for AddUp<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let AddUp { convolution, y, width, line, scratch: Scratch { terms, columns, sums } } = self;
        let (Convolution { term, range, method, .. }, padded) =
            (convolution, width.next_multiple_of(CHUNK));
        let (sums, length) =
            (&mut sums.at_least_words(padded + CHUNK)[..padded], padded + 2 * range + 1 + BLOCK);
        if let Method::Wrapping(weights) = method {
            return wrapping(weights, term.layer(), |dy| line(term.layer(), y + dy), sums);
        }
        let (around, is_running) =
            (y - *range as i64..=y + *range as i64, matches!(method, Method::RunningSums(_)));
        let is_as_stored = matches!(term, Term::Floats(_)) && !is_running;
        let place = |y: i64| y.rem_euclid(2 * *range as i64 + 1) as usize;
        if !is_as_stored {
            terms.resize_with(2 * range + 1, Default::default);
            for y in around.clone() {
                let (held, row) = &mut terms[place(y)];
                if held.replace(y) != Some(y) {
                    let row =
                        &mut cast_slice_mut(row.at_least_words(length))[1..][..width + 2 * range];
                    term.read(line(term.layer(), y), *range, row);
                    if is_running {
                        row.iter_mut().fold(0.0, |sum, term| {
                            *term += sum;
                            *term
                        });
                    }
                }
            }
        }
        let row = |y| match line(term.layer(), y) {
            (bytes, start) if is_as_stored => cast_slice(&bytes[start - 8 * (range + 1)..]),
            _ => cast_slice(&terms[place(y)].1),
        };
        let rows: SmallVec<[&[f64]; 32]> = around.map(row).collect();
        match method {
            Method::Separable(down, along) => {
                let columns = cast_slice_mut(columns.at_least_words(length));
                down.apply(&rows, &mut columns[..(width + 2 * range + 1).next_multiple_of(BLOCK)]);
                along.apply(&[columns], cast_slice_mut(sums));
            }
            Method::Direct(taps) | Method::RunningSums(taps) => {
                taps.apply(&rows, cast_slice_mut(sums))
            }
            Method::Fourier | Method::Wrapping(_) => unreachable!("it does not go by taps"),
        }
        convolution.finish(sums);
    }
}

#[inline(always)]
fn wrapping<'a>(
    weights: &[(Offset, u64)],
    layer: usize,
    line: impl Fn(i64) -> Line<'a>,
    sums: &mut [u64],
) {
    sums.fill(0);
    for &(at, weight) in weights {
        let ((bytes, start), sums) = (line(at.dy.into()), sums.iter_mut());
        let from = |lane: isize| &bytes[start.wrapping_add_signed(lane * at.dx as isize)..];
        let add = |sum: &mut u64, term: u64| *sum = sum.wrapping_add(term.wrapping_mul(weight));
        match layer {
            0 => sums.zip(from(1)).for_each(|(sum, &state)| add(sum, state.into())),
            _ => sums.zip(cast_slice(from(8))).for_each(|(sum, &value)| add(sum, value)),
        }
    }
}
