//! Fields as text, bit for bit. Each is a line: its name, `float` or `int`, its size, and then in
//! base64 the zlib stream of its values, which are little-endian and in row order.

use std::io::{self, Read, Write};

use base64::prelude::BASE64_STANDARD;
use base64::read::DecoderReader;
use base64::write::EncoderWriter;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

use crate::base::{Error, Field, Rect, Result};
use crate::cells::FieldValues;

pub(crate) fn write_fields(all: &FieldValues, mut out: &mut dyn Write) -> io::Result<()> {
    for (field, values) in all.fields.iter().zip(&all.values) {
        write!(
            out,
            "{} {} {}x{} ",
            field.name,
            if field.is_whole { "int" } else { "float" },
            all.rect.width,
            all.rect.height
        )?;
        let mut stream =
            ZlibEncoder::new(EncoderWriter::new(&mut out, &BASE64_STANDARD), Compression::fast());
        for some in values.chunks(4096) {
            stream.write_all(&Vec::from_iter(some.iter().flat_map(|bits| bits.to_le_bytes())))?;
        }
        writeln!(stream.finish()?.finish()?)?;
    }
    Ok(())
}

/// One line, which must be for all of `rect`.
pub(crate) fn read_field(line: &str, rect: Rect) -> Result<FieldValues> {
    let [name, kind @ ("float" | "int"), size, data] =
        Vec::from_iter(line.split_whitespace().take(5))[..]
    else {
        return Err(Error::new("a saved field is damaged"));
    };
    if size != format!("{}x{}", rect.width, rect.height) {
        let size: String = size.escape_debug().take(30).collect();
        return Err(Error::new(format!(
            "the saved field `{name}` is {size}, and the grid is {}x{}",
            rect.width, rect.height
        )));
    }
    let field = Field { name: name.into(), is_whole: kind == "int", first: 0, scale: [0.0, 1.0] };
    let (mut values, mut stream) = (
        vec![0u64; rect.area() as usize],
        ZlibDecoder::new(DecoderReader::new(data.as_bytes(), &BASE64_STANDARD)),
    );
    // Reading on to the end checks the stream's sum.
    let is_whole = stream.read_exact(bytemuck::cast_slice_mut(&mut values)).is_ok()
        && matches!(stream.read(&mut [0]), Ok(0));
    values.iter_mut().for_each(|bits| *bits = u64::from_le(*bits));
    if !is_whole || !values.iter().all(|&bits| field.number(bits).is_finite()) {
        return Err(Error::new(format!("the saved field `{name}` is damaged")));
    }
    Ok(FieldValues { rect, fields: [field].into(), values: vec![values] })
}
