//! Programs of arithmetic on a lane for each cell of a row, and the two ways to run them.

mod interpreter;
mod loops;
mod program;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::Backend;
use crate::base::Simd;
pub(crate) use interpreter::Buffers;
use interpreter::Interpreter;
pub(crate) use program::{
    CHUNK, Compare, Float, Logic, Pair, Plane, Program, Scalar, Stage, Step, Value, Width, spread,
};

/// What a program works on, for one run of cells along a row.
pub(crate) struct Row<'a> {
    /// A multiple of [`CHUNK`].
    pub cells: usize,
    /// The states, and the index of the first cell's.
    pub source: (&'a [u8], usize),
    pub target: &'a mut [u8],
    pub workspace: &'a mut [u64],
}

/// A program that is ready to run.
pub(crate) enum Runner {
    Interpreted(Interpreter),
    #[cfg(target_arch = "x86_64")]
    Native(x86::Native),
}

impl Runner {
    /// Machine code if it can be generated for `backend`, and the system allows it.
    pub fn new(program: Program, backend: Backend) -> Runner {
        #[cfg(target_arch = "x86_64")]
        if let Some(native) = x86::Native::new(&program, backend) {
            return Runner::Native(native);
        }
        let _ = backend;
        Runner::Interpreted(Interpreter::new(program))
    }

    /// Whether a small table is read a vector at a time.
    pub fn has_shuffles(backend: Backend) -> bool {
        backend.simd() != Simd::Portable
    }

    pub fn is_native(&self) -> bool {
        !matches!(self, Runner::Interpreted(_))
    }

    #[inline(always)]
    pub fn run(&self, row: Row<'_>, buffers: &mut Buffers) {
        match self {
            Runner::Interpreted(interpreter) => interpreter.run(row, buffers),
            #[cfg(target_arch = "x86_64")]
            Runner::Native(native) => native.run(row, buffers.spills(native.spill_bytes())),
        }
    }
}
