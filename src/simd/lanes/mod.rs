//! Programs of arithmetic on a lane for each cell of a row, and the two ways to run them.

mod interpreter;
mod loops;
mod program;
mod reach;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::{Backend, Words};
use crate::base::Simd;
use interpreter::Interpreter;
pub(crate) use program::{
    CHUNK, Compare, Float, Logic, Pair, Plane, Program, Scalar, Stage, Step, Value, Width, spread,
};
use reach::Reach;

/// Bytes, and the index among them of the first cell's lane.
pub(crate) type Line<'a> = (&'a [u8], usize);

/// Room for a running program, one set for each thread.
#[derive(Default)]
pub(crate) struct Buffers {
    /// The address of the first cell in each source, and then in each target.
    lines: Vec<usize>,
    values: Words,
}

/// A program that is ready to run.
pub(crate) struct Runner {
    code: Code,
    reach: Reach,
}

enum Code {
    Interpreted(Interpreter),
    #[cfg(target_arch = "x86_64")]
    Native(x86::Native),
}

impl Runner {
    /// Machine code if it can be generated for `backend`, and the system allows it.
    pub fn new(program: Program, backend: Backend) -> Runner {
        let reach = Reach::of(&program);
        #[cfg(target_arch = "x86_64")]
        if let Some(native) = x86::Native::new(&program, &reach, backend) {
            return Runner { code: Code::Native(native), reach };
        }
        Runner { code: Code::Interpreted(Interpreter::new(program, backend)), reach }
    }

    /// Whether a small table is read a vector at a time.
    pub fn has_shuffles(backend: Backend) -> bool {
        backend.simd() != Simd::Portable
    }

    pub fn is_native(&self) -> bool {
        !matches!(self.code, Code::Interpreted(_))
    }

    /// Computes `cells`, a multiple of [`CHUNK`]. It panics unless there is room for what the
    /// program touches: in a source of bytes, two chunks beyond the neighbours that it reads.
    #[inline(always)]
    pub fn run<'a>(
        &self,
        cells: usize,
        sources: impl Iterator<Item = Line<'a>>,
        targets: impl Iterator<Item = &'a mut [u8]>,
        workspace: &mut [u64],
        Buffers { lines, values }: &mut Buffers,
    ) {
        let reach = &self.reach;
        assert!(
            cells > 0
                && cells.is_multiple_of(CHUNK)
                && reach.fits_workspace(cells, 8 * workspace.len())
        );
        lines.clear();
        // Plain loops, because `extend` is not inlined, and costs a tenth of a short row.
        for ((bytes, first), extent) in sources.zip(&reach.sources) {
            assert!(extent.fits(first, cells, bytes.len()));
            lines.push(bytes.as_ptr().expose_provenance() + first);
        }
        assert_eq!(lines.len(), reach.sources.len());
        for (bytes, extent) in targets.zip(&reach.targets) {
            assert!(extent.fits(0, cells, bytes.len()));
            lines.push(bytes.as_mut_ptr().expose_provenance());
        }
        assert_eq!(lines.len(), reach.sources.len() + reach.targets.len());
        // SAFETY: every line and the workspace have the room that `reach` asks for, and the lines
        // stay borrowed until this returns. A program writes only to targets and the workspace.
        unsafe {
            match &self.code {
                Code::Interpreted(interpreter) => interpreter.run(cells, lines, workspace, values),
                #[cfg(target_arch = "x86_64")]
                Code::Native(native) => native.run(cells, lines, workspace, values),
            }
        }
    }
}
