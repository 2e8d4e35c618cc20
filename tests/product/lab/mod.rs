//! `identify`, `census`, `sweep` and `report`.

mod census;
mod gallery;
mod growth;
mod hauls;
mod identify;
mod measurements;
mod shards;
mod sweep;

use serde_json::Value;

use crate::support::Folder;

/// The lines of a `.jsonl` file.
fn records(folder: &Folder, file: &str) -> Vec<Value> {
    folder.read(file).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
