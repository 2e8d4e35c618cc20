//! Vectors of bits, and running code on the widest ones that the CPU has.
//!
//! All of the crate's `unsafe` is in this module. It rests on one invariant: a vector type whose
//! instructions not every CPU has is private to its file, and reaches other code only as the type
//! argument of [`Job::run`], which is called only after the CPU was seen to support it.

#![allow(unsafe_code)]

#[cfg(feature = "probes")]
mod ceiling;
#[cfg(target_arch = "x86_64")]
mod executable;
pub(crate) mod gates;
pub(crate) mod lanes;
#[cfg(test)]
mod model;
mod portable;
pub(crate) mod scalar;
mod vector;
mod words;
#[cfg(target_arch = "x86_64")]
mod x86;

use crate::base::{Error, Result, Simd};
pub(crate) use vector::Vector;
pub(crate) use words::Words;

/// The most words in any vector. Storage for vectors is aligned to as many.
pub(crate) const MAX_LANES: usize = 8;

/// Work that is compiled once for each instruction set.
pub(crate) trait Job {
    type Output;

    /// Mark this and what it calls `#[inline(always)]`: only inlined code gets the wider
    /// instructions, whether it uses `V` or leaves its loops to the compiler.
    fn run<V: Vector>(self) -> Self::Output;
}

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Backend {
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::HasAvx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::HasAvx2),
    Portable,
    /// AVX-512's width and ternary logic in plain Rust, so that any CPU tests that path's logic.
    #[cfg(test)]
    Model,
}

impl Backend {
    pub fn new(simd: Simd) -> Result<Backend> {
        Backend::available()
            .find(|backend| simd == Simd::Auto || backend.simd() == simd)
            .ok_or_else(|| {
                Error::new(format!("this CPU does not have the {} instructions", simd.name()))
                    .help("`--simd auto` picks the widest that it has, and gives the same cells")
            })
    }

    /// Widest first.
    pub fn available() -> impl Iterator<Item = Backend> {
        [
            #[cfg(target_arch = "x86_64")]
            x86::HasAvx512::detect().map(Backend::Avx512),
            #[cfg(target_arch = "x86_64")]
            x86::HasAvx2::detect().map(Backend::Avx2),
            Some(Backend::Portable),
            #[cfg(test)]
            Some(Backend::Model),
        ]
        .into_iter()
        .flatten()
    }

    pub fn simd(self) -> Simd {
        match self {
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(_) => Simd::Avx512,
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(_) => Simd::Avx2,
            _ => Simd::Portable,
        }
    }

    /// The number of words in a vector.
    pub fn lanes(self) -> usize {
        struct Lanes;
        impl Job for Lanes {
            type Output = usize;
            fn run<V: Vector>(self) -> usize {
                V::LANES
            }
        }
        self.run(Lanes)
    }

    #[inline]
    pub fn run<J: Job>(self, job: J) -> J::Output {
        match self {
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(cpu) => cpu.run(job),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(cpu) => cpu.run(job),
            Backend::Portable => portable::run(job),
            #[cfg(test)]
            Backend::Model => model::run(job),
        }
    }
}

/// Hints that `value` will be read soon.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has the instruction, and it cannot fault.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    let _ = value;
}

/// Hints that `count` vectors from `first` on, if there are such, belong in the second-level cache.
#[inline(always)]
pub(crate) fn prefetch_for_later<V: Vector>(vectors: &[V], first: usize, count: usize) {
    const CACHE_LINE: usize = 64;
    let wanted = vectors.get(first..first + count).unwrap_or_default();
    for _vector in wanted.iter().step_by(CACHE_LINE / size_of::<V>()) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: as for `prefetch`.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(_vector).cast());
        }
    }
}

/// Hints that a large table will be read at random, which small pages make slow.
#[cold]
pub(crate) fn ask_for_huge_pages<T>(table: &Vec<T>) {
    #[cfg(target_os = "linux")]
    if let bytes @ words::HUGE_PAGE.. = table.capacity() * size_of::<T>() {
        let before = table.as_ptr().addr() % 4096;
        let start = table.as_ptr().wrapping_byte_sub(before).cast_mut().cast();
        // SAFETY: this advice changes no contents or rights, whatever range it is given.
        unsafe { libc::madvise(start, before + bytes, libc::MADV_HUGEPAGE) };
    }
    let _ = table.capacity();
}
