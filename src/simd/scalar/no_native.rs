//! On this CPU no program becomes machine code.

use std::ops::Range;

use super::{Program, Sheet};
use crate::simd::Backend;

pub(crate) enum Native {}

impl Native {
    pub fn new(_: Program, _: Backend) -> Option<Native> {
        None
    }

    pub fn run(&self, _: &mut Vec<u64>, _: &mut Sheet, _: Range<u64>) -> u64 {
        match *self {}
    }
}
