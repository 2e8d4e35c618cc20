//! The passes that do not update every cell at once.

use std::sync::Arc;

use super::ModelGrid;
use super::blocks::{BlockStage, Cut};
use super::board::is_large;
use super::generation::Replaced;
use super::in_place::Turns;
use super::tour::{Route, Visitor};
use crate::base::{Cancel, EngineKind, Result};
use crate::kernel::in_place::InPlaceKernel;
use crate::rule::ir::Formula;
use crate::rule::{BlockTable, Kernel, Offset, Pass, Update};

pub(super) struct Scheme {
    /// What it was made for.
    formula: Formula,
    kernels: Vec<Arc<Kernel>>,
    code: Code,
}

enum Code {
    Blocks(Box<BlockStage>),
    InPlace(Box<InPlaceKernel>),
}

impl Scheme {
    pub fn describe(&self) -> String {
        match &self.code {
            Code::Blocks(stage) => format!("blocks by a {}", stage.kernel.describe()),
            Code::InPlace(kernel) => kernel.describe().into(),
        }
    }
}

impl ModelGrid {
    /// `before` serves again if only its inputs differ. `None` if the pass needs no scheme's kernel.
    pub(super) fn scheme_for(&self, pass: &Pass, before: Option<Scheme>) -> Option<Scheme> {
        let (board, formula) = (self.board.borrow(), pass.formula.as_ref()?);
        let is_alike = |scheme: &Scheme| {
            let has_the_weights =
                scheme.kernels.iter().zip(&board.model.kernels).all(|(a, b)| Arc::ptr_eq(a, b));
            formula.has_the_graph_of(&scheme.formula) && has_the_weights
        };
        let code = match (pass.update, before.filter(is_alike).map(|scheme| scheme.code)) {
            (Update::Synchronous, _) => return None,
            (_, Some(Code::Blocks(mut stage))) => {
                stage.kernel.retune(formula.inputs());
                Code::Blocks(stage)
            }
            (_, Some(same)) => same,
            (Update::Blocks, None) if self.runs_kernels() => {
                Code::Blocks(BlockStage::new(formula, board.layers(), &board, self.backend).into())
            }
            (update, None)
                if update.is_in_place() && self.settings.engine != EngineKind::Script =>
            {
                let backend = self.runs_kernels().then_some(self.backend);
                Code::InPlace(
                    InPlaceKernel::new(formula, &board.model, update, board.grid, backend).into(),
                )
            }
            _ => return None,
        };
        Some(Scheme { formula: formula.clone(), kernels: board.model.kernels.clone(), code })
    }

    pub(super) fn run_scheme(
        &mut self,
        pass: &Pass,
        scheme: Option<&mut Scheme>,
        moment @ (seed, generation): (u64, u64),
        cancel: &Cancel,
        replaced: &mut Replaced,
    ) -> Result<()> {
        let (layers, threads, engine) =
            (self.board.borrow().layers(), self.threads(), self.settings.engine);
        let mut sheet = std::mem::take(&mut self.sheet);
        self.rewrite(&layers, replaced, |board, planes| {
            let visitor = Visitor::new(board, seed, generation, None);
            match scheme.map(|scheme| &mut scheme.code) {
                Some(Code::Blocks(stage)) => {
                    stage.run(board, moment, planes, (threads, None), cancel).or_else(|_| {
                        let mend = |x, y| pass.outputs(visitor.at(x, y), cancel);
                        stage.run(board, moment, planes, (1, Some(&mend)), cancel)
                    })
                }
                None if pass.update == Update::Blocks => {
                    let cut = Cut::of(board, generation);
                    let route = Route {
                        rows: &cut.tops(),
                        first: cut.first,
                        pitch: 2,
                        columns: cut.columns,
                    };
                    visitor.visit(
                        pass,
                        engine == EngineKind::Reference,
                        route,
                        cancel,
                        &mut |left, top, outputs| {
                            for (corner, Offset { dx, dy }) in
                                Offset::CORNERS.into_iter().enumerate()
                            {
                                let Some((x, y)) =
                                    board.grid.resolve(left + i64::from(dx), top + i64::from(dy))
                                else {
                                    continue;
                                };
                                for (plane, &layer) in planes.iter_mut().zip(&layers) {
                                    let shape = plane.shape;
                                    shape.set(
                                        plane.rows_mut(y as usize, 1),
                                        x as isize,
                                        outputs[4 * layer + corner],
                                    );
                                }
                            }
                        },
                    )
                }
                code => {
                    let kernel = if let Some(Code::InPlace(kernel)) = code {
                        Some(&mut **kernel)
                    } else {
                        None
                    };
                    let turns = Turns::new(board, &mut sheet, pass, moment);
                    turns.take_all(kernel, cancel).map(|()| turns.copy_to(&layers, planes))
                }
            }
        })?;
        self.sheet = sheet;
        let board = self.board.get_mut();
        let has_large = |layer| {
            (0..board.height as i64).any(|y| is_large(&board.model, layer, board.cells(layer, y)))
        };
        board.has_large_ints = board.has_large_ints || (1..board.model.layers()).any(has_large);
        Ok(())
    }

    /// Applies a table once to the blocks of a torus, as they are cut in `generation`.
    pub fn apply_to_blocks(&mut self, table: &BlockTable, generation: u64) {
        let board = self.board.get_mut();
        let (cut, width) = (Cut::of(board, generation), board.width);
        for top in cut.tops() {
            let ys = [top, (top + 1) % board.height as i64];
            let [mut upper, mut lower] = ys.map(|y| board.cells::<u8>(0, y).to_vec());
            for west in (cut.first as usize..width).step_by(2) {
                let east = (west + 1) % width;
                [upper[west], upper[east], lower[west], lower[east]] =
                    table.apply([upper[west], upper[east], lower[west], lower[east]]);
            }
            for (y, row) in ys.into_iter().zip([upper, lower]) {
                board.change(0, (0, y), width, |states| states.copy_from_slice(&row));
            }
        }
    }
}
