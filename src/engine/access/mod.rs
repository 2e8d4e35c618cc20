//! Reading and writing cells in bulk, whichever way an engine stores them.

pub(super) mod bytes;
pub(super) mod scan;
pub(super) mod strip;
