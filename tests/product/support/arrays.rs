//! Boards as the arrays that `--out` writes.

use std::collections::BTreeMap;
use std::fs::File;

use super::Folder;

/// Each array of an `.npz` file, in row order.
pub type Arrays = BTreeMap<String, Vec<f64>>;

pub fn numbers(array: impl std::io::Read) -> Vec<f64> {
    let array = npyz::NpyFile::new(array).unwrap();
    match array.dtype().descr().as_str() {
        "'|u1'" => array.into_vec::<u8>().unwrap().into_iter().map(f64::from).collect(),
        "'<i8'" => array.into_vec::<i64>().unwrap().into_iter().map(|int| int as f64).collect(),
        _ => array.into_vec().unwrap(),
    }
}

pub fn arrays(folder: &Folder, name: &str) -> Arrays {
    let mut archive = zip::ZipArchive::new(File::open(folder.path(name)).unwrap()).unwrap();
    let entries = 0..archive.len();
    let read = |index| {
        let entry = archive.by_index(index).unwrap();
        let name = entry.enclosed_name().unwrap().with_extension("");
        (name.display().to_string(), numbers(entry))
    };
    entries.map(read).collect()
}

/// The board that `rulelab run` ends with.
#[track_caller]
pub fn board(folder: &Folder, arguments: &str) -> Arrays {
    folder.ok(&format!("run {arguments} --script-seconds 600 --out board.npz"));
    arrays(folder, "board.npz")
}
