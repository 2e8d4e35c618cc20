//! No machine code is generated for this architecture: circuits are interpreted.

use super::{Program, Target};
use crate::simd::{Backend, Vector};

pub(crate) enum NativeCode {}

impl NativeCode {
    pub fn target(_: Backend) -> Option<Target> {
        None
    }

    pub fn new(_: &Program, _: Backend) -> Option<NativeCode> {
        None
    }

    pub fn run<V: Vector>(&self, _: [&[V]; 3], _: &mut [V], _: &mut [V]) {
        match *self {}
    }
}
