//! A board as one cell sees it, for calling a function cell by cell.

use std::cell::{Cell, RefCell};

use bytemuck::cast_slice;
use rustc_hash::FxHashMap;

use super::board::Board;
use super::convolve::{self, Convolution, Transform};
use crate::base::random::RowDraws;
use crate::base::{Cancel, Error, Result, Simd};
use crate::rule::ir::Source;
use crate::rule::{Offset, Pass, Place, Site, Tour};
use crate::simd::Backend;

pub(super) struct Visitor<'a> {
    board: &'a Board,
    seed: u64,
    generation: u64,
    position: Cell<(i64, i64)>,
    /// With this, convolutions are done as a kernel does them; without, by their definition.
    simd: Option<(Simd, Backend)>,
    convolved: RefCell<FxHashMap<Source, Vec<u64>>>,
}

impl<'a> Visitor<'a> {
    pub fn new(
        board: &'a Board,
        seed: u64,
        generation: u64,
        simd: Option<(Simd, Backend)>,
    ) -> Self {
        Visitor {
            board,
            seed,
            generation,
            position: Cell::default(),
            simd,
            convolved: RefCell::default(),
        }
    }

    pub fn at(&self, x: i64, y: i64) -> &Self {
        self.position.set((x, y));
        self
    }

    /// Gives `take` the outputs of each cell on `route`, by the formula or else by the function.
    pub fn visit(
        &self,
        pass: &Pass,
        by_formula: bool,
        route: Route<'_>,
        cancel: &Cancel,
        take: &mut dyn FnMut(i64, i64, &[u64]),
    ) -> Result<()> {
        let tour = Rows { visitor: self, route, visited: Cell::new(0), take: RefCell::new(take) };
        if let Some(function) =
            pass.function.as_ref().filter(|_| !by_formula || pass.formula.is_none())
        {
            return function.visit(&tour, cancel);
        }
        while tour.advance() {
            if cancel.is_raised() {
                return Err(Error::interrupted());
            }
            tour.put(&pass.outputs(self, cancel)?);
        }
        Ok(())
    }

    fn whole_convolution(&self, source: Source, (simd, backend): (Simd, Backend)) -> Vec<u64> {
        let (board, mut sums) = (self.board, Vec::new());
        let convolution = Convolution::new(source, board, simd);
        if convolution.is_fourier() {
            let mut transform = Transform::new(vec![convolution], board);
            transform.run(board, 1).ok();
            let rows = (0..board.height as i64).filter_map(|y| transform.line(source, y));
            rows.for_each(|(row, _)| sums.extend_from_slice(&cast_slice(row)[..board.width]));
            return sums;
        }
        let mut scratch = convolve::Scratch::default();
        for y in 0..board.height as i64 {
            convolution.add_up(
                (y, board.width),
                &|layer, y| board.line(layer, y),
                &mut scratch,
                backend,
            );
            sums.extend_from_slice(&scratch.sums[..board.width]);
        }
        sums
    }
}

impl Site for Visitor<'_> {
    fn value(&self, layer: usize, offset: Offset) -> u64 {
        let (x, y) = self.position.get();
        self.board.get(layer, x + i64::from(offset.dx), y + i64::from(offset.dy))
    }

    fn convolved(&self, kernel: usize, layer: usize) -> u64 {
        let (x, y) = self.position.get();
        let Some(simd) = self.simd else {
            return convolve::by_definition(&self.board.model, kernel, layer, |at| {
                self.value(layer, at)
            });
        };
        let (source, mut known) = (
            Source::Convolution { kernel: kernel as u8, layer: layer as u8 },
            self.convolved.borrow_mut(),
        );
        known.entry(source).or_insert_with(|| self.whole_convolution(source, simd))
            [y as usize * self.board.width + x as usize]
    }

    fn draw(&self, number: u32) -> u32 {
        let (x, y) = self.position.get();
        RowDraws::new(self.seed, self.generation, y, number).at(x)
    }

    fn place(&self) -> Place {
        let (x, y) = self.position.get();
        Place::on(self.board.grid, x, y, self.generation)
    }
}

/// In each of `rows`, so many cells that are `pitch` apart.
#[derive(Clone, Copy)]
pub(super) struct Route<'a> {
    pub rows: &'a [i64],
    pub first: i64,
    pub pitch: usize,
    pub columns: usize,
}

impl<'a> Route<'a> {
    pub fn along(rows: &'a [i64], board: &Board) -> Self {
        Route { rows, first: 0, pitch: 1, columns: board.width }
    }
}

type Taker<'a> = &'a mut dyn FnMut(i64, i64, &[u64]);

struct Rows<'a> {
    visitor: &'a Visitor<'a>,
    route: Route<'a>,
    visited: Cell<usize>,
    take: RefCell<Taker<'a>>,
}

impl Tour for Rows<'_> {
    fn site(&self) -> &dyn Site {
        self.visitor
    }

    fn advance(&self) -> bool {
        let (next, Route { rows, first, pitch, columns }) =
            (self.visited.replace(self.visited.get() + 1), self.route);
        rows.get(next / columns)
            .map(|&y| self.visitor.at(first + (next % columns * pitch) as i64, y))
            .is_some()
    }

    fn put(&self, outputs: &[u64]) {
        let (x, y) = self.visitor.position.get();
        self.take.borrow_mut()(x, y, outputs);
    }
}
