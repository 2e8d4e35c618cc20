//! Text in the encodings and line ends that editors produce.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// UTF-8, UTF-16 or Latin-1 as text with `\n` line ends and no byte-order mark. Lines keep their
/// numbers. Clean input is not copied.
pub(crate) fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=0x7f, 0, 1..=0xff, 0, ..] => (UTF_16LE, 0),
        [0, 1..=0x7f, 0, 1..=0xff, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    let text = match &bytes[mark..] {
        bytes if encoding == UTF_8 => from_bytes(bytes),
        bytes => encoding.decode_without_bom_handling(bytes).0,
    };
    if !text.contains('\r') {
        return text;
    }
    // A file converted to CRLF twice ends its lines in CR CR LF.
    let mut plain = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let body = line.strip_suffix('\n').map_or(line, |body| body.trim_end_matches('\r'));
        for (index, piece) in body.split('\r').enumerate() {
            plain.extend((index > 0).then_some('\n'));
            plain.push_str(piece);
        }
        plain.extend(line.ends_with('\n').then_some('\n'));
    }
    plain.into()
}

/// UTF-8 wherever it is valid, and Windows-1252 elsewhere: pasting mixes the two in one file.
fn from_bytes(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
    }
    text.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "# café “x”\n\nDIMS = 1\n";

    #[test]
    fn clean_text_is_not_copied() {
        assert!(matches!(decode_text(CLEAN.as_bytes()), Cow::Borrowed(CLEAN)));
    }

    #[test]
    fn every_encoding_and_line_end_gives_the_same_text() {
        for end in ["\n", "\r\n", "\r", "\r\r\n"] {
            for mark in ["", "\u{feff}"] {
                let text = format!("{mark}{}", CLEAN.replace('\n', end));
                let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
                let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
                for bytes in [text.as_bytes(), &little, &big] {
                    assert_eq!(decode_text(bytes), CLEAN, "{bytes:?}");
                }
            }
        }
        assert_eq!(decode_text(b"# caf\xe9 \x93x\x94\n\nDIMS = 1\n"), CLEAN);
        assert_eq!(decode_text(b"\xef\xbb\xbf# caf\xc3\xa9 \x93x\x94\n\nDIMS = 1\n"), CLEAN);
    }
}
