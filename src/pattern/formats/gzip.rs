//! Unpacking gzip, within a limit.

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;

use crate::base::{Error, Result};
use crate::files::MAX_FILE_BYTES;

const MAGIC: [u8; 2] = [0x1f, 0x8b];
/// Some web servers compress a `.gz` file a second time.
const MAX_LAYERS: usize = 2;
/// Past this size the contents are measured before they are kept, so that a bomb takes no memory.
const TRUSTED_BYTES: u64 = 32 << 20;

/// The most that a file of this size may unpack to. Large real patterns pack far less well.
pub(in crate::pattern) fn limit(packed_bytes: usize) -> u64 {
    ((256 << 20) + 200 * packed_bytes as u64).min(MAX_FILE_BYTES)
}

/// The contents of a gzip file; anything else as it is.
pub(super) fn unpack(bytes: &[u8], limit: u64) -> Result<Cow<'_, [u8]>> {
    let mut bytes = Cow::Borrowed(bytes);
    for _ in 0..MAX_LAYERS {
        if bytes.starts_with(&MAGIC) {
            let contents = unpack_layer(&bytes, limit).map_err(|cause| {
                Error::new(format!("the gzip data is cut short or damaged: {cause}"))
            })?;
            bytes = Cow::Owned(contents.ok_or_else(|| {
                Error::new(format!(
                    "the file unpacks to more than {} MiB, the limit for its size",
                    limit >> 20
                ))
            })?);
        }
    }
    Ok(bytes)
}

fn unpack_layer(bytes: &[u8], limit: u64) -> io::Result<Option<Vec<u8>>> {
    let (mut decoder, mut contents) = (MultiGzDecoder::new(bytes).take(limit + 1), Vec::new());
    let kept = decoder.by_ref().take(TRUSTED_BYTES).read_to_end(&mut contents)? as u64;
    let size = kept + io::copy(&mut decoder, &mut io::sink())?;
    if size > limit {
        return Ok(None);
    }
    if size > kept {
        contents = Vec::with_capacity(size as usize);
        MultiGzDecoder::new(bytes).read_to_end(&mut contents)?;
    }
    Ok(Some(contents))
}

#[cfg(test)]
mod tests {
    use flate2::{Compression, read::GzEncoder};

    use super::*;

    fn packed(bytes: &[u8]) -> Vec<u8> {
        let mut packed = Vec::new();
        GzEncoder::new(bytes, Compression::fast()).read_to_end(&mut packed).unwrap();
        packed
    }

    #[test]
    fn contents_are_whole_up_to_the_limit_and_refused_past_it() {
        let bomb = packed(&[b'o'; 1 << 20]).repeat(33);
        assert_eq!(unpack(&bomb, 33 << 20).unwrap().len(), 33 << 20);
        assert!(unpack(&bomb, 8 << 20).unwrap_err().message().contains("more than 8 MiB"));
    }

    #[test]
    fn a_file_packed_twice_is_read_and_a_cut_one_is_refused() {
        let once = packed(b"3o!");
        assert_eq!(*unpack(&packed(&once), 100).unwrap(), *b"3o!");
        assert!((2..once.len()).all(|length| unpack(&once[..length], 100).is_err()));
    }
}
