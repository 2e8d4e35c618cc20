//! A program of lanes as x86-64 machine code, for AVX2 or AVX-512.

mod assembler;
mod block;
mod codes;
mod registers;
mod schedule;
mod select;
mod stages;

use super::{Program, Reach, Scalar};
use crate::simd::executable::Executable;
use crate::simd::{Backend, Words};
use assembler::Assembler;
use block::Area;
use stages::Generator;

/// The lines, the number of cells, the workspace, the constants and the spills.
type RowFunction = unsafe extern "sysv64" fn(*const usize, usize, *mut u64, *const u64, *mut u64);

pub(crate) struct Native {
    code: Executable,
    constants: Words,
    spill_bytes: usize,
    /// The code points into this.
    _functions: Box<[Scalar]>,
}

impl Native {
    /// `None` if `backend` is another, or the system does not allow generated code.
    pub(super) fn new(program: &Program, promised: &Reach, backend: Backend) -> Option<Native> {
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
        for (area, (first, end)) in reach {
            let extent = match area {
                Area::Line(line, _) => promised.sources.iter().chain(&promised.targets).nth(line),
                Area::Row(width) => promised.rows[width.ilog2() as usize].as_ref(),
                Area::Workspace => Some(&promised.fixed),
                Area::Constants | Area::Spills => {
                    assert!(
                        first >= 0 && (area == Area::Spills || end <= 8 * constants.len() as i64)
                    );
                    continue;
                }
            };
            assert!(extent.is_some_and(|extent| extent.encloses(first, end)), "{area:?}");
        }
        Some(Native { code, constants, spill_bytes, _functions: functions })
    }

    /// # Safety
    /// The lines and the workspace must have room for the program's reach.
    #[inline(always)]
    pub(super) unsafe fn run(
        &self,
        cells: usize,
        lines: &[usize],
        workspace: &mut [u64],
        spills: &mut Words,
    ) {
        let spills = spills.at_least_words(self.spill_bytes / 8);
        // SAFETY: the mapping holds a function of this type, in instructions that the backend proved
        // the CPU to have. Every address in it went through `Assembler::memory`, and was found to be
        // within the reach. A gather clamps its indices.
        unsafe {
            let function = std::mem::transmute::<*const u8, RowFunction>(self.code.as_ptr());
            function(
                lines.as_ptr(),
                cells,
                workspace.as_mut_ptr(),
                self.constants.as_ptr(),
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
