//! The most that one core could do for Conway's rule, for the benchmark to compare with.

use std::time::Instant;

use super::Backend;
use crate::base::{Error, Result, Simd};

const ROUNDS: usize = 2_000_000;
/// Independent instructions in each round, enough to fill every vector pipe.
const CHAINS: usize = 12;

impl Simd {
    /// Cell updates a second if the core did nothing but the Conway kernel's logic: the measured
    /// rate of logic instructions, times the bits in a vector, over the 9 instructions that the
    /// kernel spends on a vector with `vpternlog`, or the 17 that it spends without.
    #[doc(hidden)]
    pub fn ceiling(self) -> Result<f64> {
        let backend = Backend::new(self)?;
        let mut best = 0.0;
        for _ in 0..8 {
            let start = Instant::now();
            let instructions = spin(backend)
                .ok_or_else(|| Error::new("the ceiling is measured only with AVX2 or AVX-512"))?;
            let rate = (ROUNDS * CHAINS) as f64 / start.elapsed().as_secs_f64();
            best = (rate * (64 * backend.lanes()) as f64 / instructions).max(best);
        }
        Ok(best)
    }
}

/// Runs the rounds, and returns the kernel's count of that instruction. It is assembly because a
/// compiler simplifies any chain of logic whose result is not needed step by step.
fn spin(backend: Backend) -> Option<f64> {
    #[cfg(target_arch = "x86_64")]
    macro_rules! rounds {
        ($instruction:literal) => {
            // SAFETY: `backend` proves the instruction; only registers declared as clobbered change.
            unsafe {
                std::arch::asm!(
                    "2:", ".irp n,0,1,2,3,4,5,6,7,8,9,10,11", $instruction, ".endr", "dec rcx", "jnz 2b", "vzeroupper",
                    inout("rcx") ROUNDS => _, clobber_abi("sysv64"), options(nomem, nostack),
                )
            }
        };
    }
    match backend {
        #[cfg(target_arch = "x86_64")]
        Backend::Avx512(_) => {
            rounds!(r"vpternlogq zmm\n, zmm14, zmm15, 0x96");
            Some(9.0)
        }
        #[cfg(target_arch = "x86_64")]
        Backend::Avx2(_) => {
            rounds!(r"vpxor ymm\n, ymm\n, ymm15");
            Some(17.0)
        }
        _ => None,
    }
}
