//! Programs of bitwise operations on vectors, and their machine code.

#[cfg_attr(not(target_arch = "x86_64"), path = "no_native.rs")]
mod native;
// Parts of a program are read only where machine code is generated.
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
mod program;

pub(crate) use native::NativeCode;
pub(crate) use program::{Address, Logic, Operand, Operation, Program, STRIP, Target};
