//! A program of lanes as x86-64 machine code, for AVX2 or AVX-512.

mod assembler;
mod block;
mod codes;
mod registers;
mod schedule;
mod select;
mod stages;

use super::{CHUNK, Program, Row, Scalar};
use crate::simd::executable::Executable;
use crate::simd::{Backend, Words};
use assembler::Assembler;
use block::Area;
use stages::Generator;

/// The source, the target, the workspace, the number of cells, the constants and the spills.
type RowFunction =
    unsafe extern "sysv64" fn(*const u8, *mut u8, *mut u64, usize, *const u64, *mut u64);

pub(crate) struct Native {
    code: Executable,
    constants: Words,
    /// See [`Assembler::reach`].
    reach: Vec<(Area, (i64, i64))>,
    spill_bytes: usize,
    /// The code points into this.
    _functions: Box<[Scalar]>,
}

impl Native {
    /// `None` if `backend` is another, or the system does not allow generated code.
    pub(super) fn new(program: &Program, backend: Backend) -> Option<Native> {
        let assembler = match backend {
            Backend::Avx512(_) => Assembler::new(true),
            Backend::Avx2(_) => Assembler::new(false),
            _ => return None,
        };
        let functions: Box<[Scalar]> = program.functions.clone().into();
        let mut generator = Generator { assembler, constants: Vec::new(), functions: &functions };
        // An instruction that cannot be encoded is a bug, and no reason to run slowly.
        generator
            .program(program)
            .unwrap_or_else(|error| panic!("a formula cannot be encoded: {error}"));
        let Generator { assembler: Assembler { bytes, reach, .. }, constants: vectors, .. } =
            generator;
        let code = Executable::new(&bytes)?;
        // A piece of the last constant is counted as a whole vector.
        let mut constants = Words::default();
        constants.at_least_words(8 * vectors.len() + 8)[..8 * vectors.len()]
            .copy_from_slice(vectors.as_flattened());
        let spill_bytes =
            reach.get(&Area::Spills).map_or(0, |&(_, end)| (end as usize).next_multiple_of(8));
        Some(Native {
            code,
            constants,
            reach: reach.into_iter().collect(),
            spill_bytes,
            _functions: functions,
        })
    }

    pub(super) fn spill_bytes(&self) -> usize {
        self.spill_bytes
    }

    #[inline(always)]
    pub(super) fn run(&self, row: Row<'_>, spills: &mut [u64]) {
        let Row { cells, source: (source, first_cell), target, workspace } = row;
        assert!(
            cells > 0
                && cells.is_multiple_of(CHUNK)
                && cells <= target.len()
                && first_cell <= source.len()
        );
        for &(area, (first, end)) in &self.reach {
            let (start, lane, length) = match area {
                Area::Source => (first_cell, 1, source.len()),
                Area::Target => (0, 1, target.len()),
                Area::Row(width) => (0, width.into(), 8 * workspace.len()),
                Area::Workspace => (0, 0, 8 * workspace.len()),
                Area::Constants => (0, 0, 8 * self.constants.len()),
                Area::Spills => (0, 0, 8 * spills.len()),
            };
            assert!(
                start as i64 + first >= 0 && (start + lane * cells) as i64 + end <= length as i64
            );
        }
        // SAFETY: the mapping holds a function of this type, in instructions that the backend proved
        // the CPU to have. Every address in it went through `Assembler::memory`, whose reach was
        // checked just now, and a gather clamps its indices. It never writes to the source.
        unsafe {
            let function = std::mem::transmute::<*const u8, RowFunction>(self.code.as_ptr());
            let (source, constants) = (source.as_ptr().add(first_cell), self.constants.as_ptr());
            function(
                source,
                target.as_mut_ptr(),
                workspace.as_mut_ptr(),
                cells,
                constants,
                spills.as_mut_ptr(),
            );
        }
    }
}

/// What the code calls for a step that has no instruction.
unsafe extern "sysv64" fn for_each_lane(
    a: *const u64,
    b: *const u64,
    result: *mut u64,
    lanes: usize,
    function: &Scalar,
) {
    for lane in 0..lanes {
        // SAFETY: all three point at as many lanes among the spills.
        unsafe { *result.add(lane) = function(*a.add(lane), *b.add(lane)) };
    }
}
