//! NumPy's `.npy` and `.npz` files.

use std::io::{self, Cursor, Read};

use npyz::half::f16;
use npyz::{DType, Deserialize, NpyFile, Order, TypeChar};
use zip::ZipArchive;

use crate::base::{Error, Result, Values};
use crate::pattern::formats::unpacked_limit;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// The most numbers in one file.
pub(super) const MOST_VALUES: u64 = 1 << 28;
const MOST_ARRAYS: usize = 256;
/// NumPy's own limits. The parser of headers recurses, and takes ever longer as brackets nest.
const LONGEST_HEADER: usize = 10_000;
const MOST_AXES: usize = 32;

/// In row order.
#[derive(Clone)]
pub(crate) struct Array {
    pub shape: Vec<usize>,
    pub values: Values,
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the array is cut short or damaged: {cause}"))
}

pub(super) fn not_plain() -> Error {
    Error::new("the array holds something other than booleans, integers or floats")
        .help("save `array.astype(float)`")
}

pub(super) fn is_an_archive(bytes: &[u8]) -> bool {
    // The name of the first file stands at a fixed place, even in an archive that is cut short.
    let [b'P', b'K', 3, 4, rest @ ..] = bytes else { return false };
    let Some((&[.., low, high, _, _], name)) = rest.split_first_chunk::<26>() else { return false };
    name.get(..usize::from(u16::from_le_bytes([low, high])))
        .is_some_and(|name| name.ends_with(b".npy"))
}

pub(crate) fn read_array(bytes: &[u8]) -> Result<Array> {
    read_within(bytes, bytes.len() as u64, &mut { MOST_VALUES })?.ok_or_else(not_plain)
}

/// An array that holds no plain numbers is `None`.
pub(crate) fn read_archive(bytes: &[u8]) -> Result<Vec<(String, Option<Array>)>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.len() > MOST_ARRAYS {
        return Err(Error::new(format!("an .npz file holds at most {MOST_ARRAYS} arrays")));
    }
    let (mut values_left, mut bytes_left) = (MOST_VALUES, unpacked_limit(bytes.len()));
    let members = 0..archive.len();
    let read = |index| {
        let mut member = archive.by_index(index).map_err(damaged)?;
        let (name, size) =
            (member.name().map_err(damaged)?.trim_end_matches(".npy").to_owned(), member.size());
        bytes_left = bytes_left.checked_sub(size).ok_or_else(|| {
            Error::new(format!(
                "the arrays unpack to more than {} MiB, the limit for this file's size",
                unpacked_limit(bytes.len()) >> 20
            ))
        })?;
        let array = read_within(&mut member, size, &mut values_left);
        let array = array.map_err(|error| {
            error.help(format!("this is in its array `{}`", name.escape_debug()))
        })?;
        // Reading on to the end checks the sum.
        io::copy(&mut member.take(size), &mut io::sink()).map_err(damaged)?;
        Ok((name, array))
    };
    members.map(read).collect()
}

/// `size` is the length of the file.
fn read_within(mut file: impl Read, size: u64, values_left: &mut u64) -> Result<Option<Array>> {
    let mut start = Vec::new();
    file.by_ref().take(LONGEST_HEADER as u64 + 12).read_to_end(&mut start).map_err(damaged)?;
    check_header(&start)?;
    let file = NpyFile::new(start.as_slice().chain(io::BufReader::new(file))).map_err(damaged)?;
    let DType::Plain(kind) = file.dtype() else { return Err(not_plain()) };
    if kind.uses_pickled_array() {
        return Err(Error::new(
            "the array holds pickled Python objects, which rulelab never loads",
        )
        .help("save `array.astype(float)`"));
    }
    let count = file.len();
    *values_left = values_left.checked_sub(count).ok_or_else(too_large)?;
    if count.saturating_mul(kind.size_field()) > size {
        return Err(damaged(format!("it has fewer than the {count} values that it announces")));
    }
    let (shape, order) =
        (Vec::from_iter(file.shape().iter().map(|&side| side as usize)), file.order());
    let values = match (kind.type_char(), kind.size_field()) {
        (TypeChar::Bool, 1) => Values::Bytes(all(file, |flag: bool| u8::from(flag))?),
        (TypeChar::Uint, 1) => Values::Bytes(all(file, |byte: u8| byte)?),
        (TypeChar::Uint, 2) => Values::Integers(all(file, |int: u16| int.into())?),
        (TypeChar::Uint, 4) => Values::Integers(all(file, |int: u32| int.into())?),
        (TypeChar::Uint, 8) => {
            let ints = all(file, |int: u64| int)?;
            match ints.iter().map(|&int| i64::try_from(int)).collect() {
                Ok(ints) => Values::Integers(ints),
                Err(_) => Values::Floats(ints.into_iter().map(|int| int as f64).collect()),
            }
        }
        (TypeChar::Int, 1) => Values::Integers(all(file, |int: i8| int.into())?),
        (TypeChar::Int, 2) => Values::Integers(all(file, |int: i16| int.into())?),
        (TypeChar::Int, 4) => Values::Integers(all(file, |int: i32| int.into())?),
        (TypeChar::Int, 8) => Values::Integers(all(file, |int: i64| int)?),
        (TypeChar::Float, 2) => Values::Floats(all(file, f16::to_f64)?),
        (TypeChar::Float, 4) => Values::Floats(all(file, |float: f32| float.into())?),
        (TypeChar::Float, 8) => Values::Floats(all(file, |float: f64| float)?),
        _ => return Ok(None),
    };
    let in_column_order = |mut at: usize| {
        let mut place = 0;
        for &side in shape.iter().rev() {
            (place, at) = (place * side + at % side, at / side);
        }
        place
    };
    let values = if order == Order::C {
        values
    } else {
        values.picked((0..values.len()).map(in_column_order))
    };
    Ok(Some(Array { shape, values }))
}

pub(super) fn too_large() -> Error {
    Error::new(format!("it is too large: the limit is {MOST_VALUES} values"))
}

/// Refuses what the crate would allocate for, or spend long on, before it found the fault.
fn check_header(start: &[u8]) -> Result<()> {
    let (length, text) = match start.strip_prefix(MAGIC) {
        Some(&[1, _, low, high, ref text @ ..]) => (u16::from_le_bytes([low, high]).into(), text),
        Some(&[_, _, a, b, c, d, ref text @ ..]) => (u32::from_le_bytes([a, b, c, d]), text),
        _ => return Err(damaged("it does not start as an .npy file does")),
    };
    let header = text.get(..length as usize).ok_or_else(|| damaged("its header is too long"))?;
    let occurrences = |bytes: &[u8]| header.iter().filter(|byte| bytes.contains(byte)).count();
    if occurrences(b"{[(") > 2 {
        return Err(not_plain());
    }
    let shape = header.split(|byte| b"()".contains(byte)).nth(1).unwrap_or_default();
    let sides =
        Vec::from_iter(shape.split(|byte| !byte.is_ascii_digit()).filter(|side| !side.is_empty()));
    let count = sides
        .iter()
        .map(|side| String::from_utf8_lossy(side).parse().unwrap_or(f64::INFINITY).max(1.0));
    if sides.len() > MOST_AXES || count.product::<f64>() > MOST_VALUES as f64 {
        Err(too_large())
    } else {
        Ok(())
    }
}

fn all<T: Deserialize, U>(file: NpyFile<impl Read>, convert: impl Fn(T) -> U) -> Result<Vec<U>> {
    file.data::<T>()
        .map_err(damaged)?
        .map(|value| value.map(&convert))
        .collect::<io::Result<_>>()
        .map_err(damaged)
}
