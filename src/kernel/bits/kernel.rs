//! The fastest way to step one rule on bit planes.

use super::life::{Conway, CountingRule, LifeLike};
use crate::kernel::circuit::{self, Circuit, Effort, Orientation};
use crate::kernel::planes_for;
use crate::rule::{Rule, Table, Transition};
use crate::simd::gates::{NativeCode, Program, Target};
use crate::simd::{Backend, Vector};

/// After how many cell updates a kernel is worth tuning, and how hard. Each round costs less than
/// the stepping before it, so short runs, such as a sweep's, pay for none.
const TUNING_ROUNDS: [(u64, Effort); 3] =
    [(1 << 24, Effort::Gates(60)), (1 << 29, Effort::Gates(600)), (1 << 36, Effort::Gates(10_000))];

enum Code {
    Conway,
    LifeLike(LifeLike),
    /// Until work is announced: many a run moves to another engine first.
    Unbuilt(Circuit),
    Interpreted(Program),
    Native(NativeCode),
}

pub(crate) struct BitKernel {
    rule: Rule,
    orientation: Orientation,
    backend: Backend,
    code: Code,
    scratch_vectors: usize,
    cell_updates: u64,
}

impl BitKernel {
    /// `None` if the rule does not suit bit planes.
    pub fn new(rule: &Rule, orientation: Orientation, backend: Backend) -> Option<BitKernel> {
        let code = match life_like(rule) {
            Some((0b1000, 0b1100)) => Code::Conway,
            Some((birth, survival)) => Code::LifeLike(LifeLike::new(birth, survival)),
            None => Code::Unbuilt(circuit::from_rule(rule, orientation, Effort::Quick)?),
        };
        Some(BitKernel {
            rule: rule.clone(),
            orientation,
            backend,
            code,
            scratch_vectors: 0,
            cell_updates: 0,
        })
    }

    /// One for each rule that takes a turn.
    pub fn of_phases(
        rule: &Rule,
        orientation: Orientation,
        backend: Backend,
    ) -> Option<Vec<BitKernel>> {
        rule.phases().iter().map(|rule| BitKernel::new(rule, orientation, backend)).collect()
    }

    pub fn backend(&self) -> Backend {
        self.backend
    }

    pub fn planes(&self) -> usize {
        planes_for(self.rule.states())
    }

    pub fn describe(&self) -> String {
        let name = match (&self.code, life_like(&self.rule)) {
            (Code::Conway, _) => "Conway kernel",
            (_, Some(_)) => "Life-like kernel",
            (_, None) => "bit-plane circuit",
        };
        format!("{name}, {}", self.backend.simd().name())
    }

    /// Must announce all work, so that the kernel can be built, and tuned once that pays.
    #[inline]
    pub fn expect(&mut self, cell_updates: u64) {
        let (before, after) = (self.cell_updates, self.cell_updates.saturating_add(cell_updates));
        self.cell_updates = after;
        if let Some(&(_, effort)) =
            TUNING_ROUNDS.iter().rfind(|(due, _)| before < *due && *due <= after)
        {
            self.tune(effort);
        }
        if let Code::Unbuilt(circuit) = &self.code {
            self.build(&circuit.clone());
        }
    }

    #[cold]
    fn tune(&mut self, effort: Effort) {
        // Only a table's circuit gets smaller with effort.
        if !self.is_conway()
            && self.rule.as_table().is_some()
            && let Some(circuit) = circuit::from_rule(&self.rule, self.orientation, effort)
        {
            self.build(&circuit);
        }
    }

    #[cold]
    fn build(&mut self, circuit: &Circuit) {
        if let Some(program) =
            NativeCode::target(self.backend).map(|target| circuit::program(circuit, target))
            && let Some(native) = NativeCode::new(&program, self.backend)
        {
            (self.scratch_vectors, self.code) = (program.scratch_vectors(), Code::Native(native));
        } else if !matches!(self.code, Code::LifeLike(_)) {
            let program = circuit::program(circuit, Target::INTERPRETER);
            (self.scratch_vectors, self.code) =
                (program.scratch_vectors(), Code::Interpreted(program));
        }
    }

    /// The scratch vectors that stepping needs now; a window needs twice its own length more.
    pub fn scratch_vectors(&self) -> usize {
        self.scratch_vectors
    }

    /// Computes every position of `output` but the first and the last.
    #[inline(always)]
    pub fn step_line<V: Vector>(&self, lines: [&[V]; 3], output: &mut [V], scratch: &mut [V]) {
        match &self.code {
            Code::Conway => Conway.step(lines, output),
            Code::LifeLike(rule) => rule.step(lines, output),
            Code::Unbuilt(_) => unreachable!("work is announced first"),
            Code::Interpreted(program) => program.interpret(lines, output, scratch),
            Code::Native(code) => code.run(lines, output, scratch),
        }
    }

    /// Computes every row of `output` but the first and the last, where each lane of `rows` is a
    /// row of cells. The lowest and highest bit of a lane come out wrong. For
    /// [`Orientation::Columns`].
    #[inline(always)]
    pub fn step_window<V: Vector>(&self, rows: &[V], output: &mut [V], scratch: &mut [V]) {
        match &self.code {
            Code::Conway => Conway.step(rows, output),
            Code::LifeLike(rule) => rule.step(rows, output),
            _ => {
                let (west, rest) = scratch.split_at_mut(rows.len());
                let (east, rest) = rest.split_at_mut(rows.len());
                for index in 0..rows.len() {
                    (west[index], east[index]) = (rows[index].shl(1), rows[index].shr(1));
                }
                self.step_line([west, rows, east], output, rest);
            }
        }
    }

    pub(super) fn is_conway(&self) -> bool {
        matches!(self.code, Code::Conway)
    }
}

fn life_like(rule: &Rule) -> Option<(u16, u16)> {
    match rule.transition() {
        Transition::Table(table) if rule.states() == 2 => Table::as_life_like(table),
        _ => None,
    }
}
