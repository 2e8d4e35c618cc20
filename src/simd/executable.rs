//! Memory that holds generated machine code.

use std::io::{self, ErrorKind};

use memmap2::{Mmap, MmapMut};

pub(super) struct Executable(Mmap);

impl Executable {
    /// `None` if the system forbids generated code. Any other failure is a lack of memory, and
    /// panics as an allocation's would.
    pub fn new(code: &[u8]) -> Option<Executable> {
        let mapped = MmapMut::map_anon(code.len()).and_then(|mut memory| {
            memory.copy_from_slice(code);
            memory.make_exec()
        });
        match mapped {
            Ok(memory) => Some(Executable(memory)),
            Err(error) if is_forbidden(&error) => None,
            Err(error) => panic!("no memory for {} bytes of machine code: {error}", code.len()),
        }
    }

    pub fn as_ptr(&self) -> *const u8 {
        self.0.as_ptr()
    }
}

fn is_forbidden(error: &io::Error) -> bool {
    const ERROR_DYNAMIC_CODE_BLOCKED: i32 = 1655;
    matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::Unsupported)
        || cfg!(windows) && error.raw_os_error() == Some(ERROR_DYNAMIC_CODE_BLOCKED)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn only_a_refusal_falls_back() {
        let [eperm, enomem, eacces, einval] = [1, 12, 13, 22].map(io::Error::from_raw_os_error);
        assert!(is_forbidden(&eperm) && is_forbidden(&eacces));
        assert!(!is_forbidden(&enomem) && !is_forbidden(&einval));
    }
}
