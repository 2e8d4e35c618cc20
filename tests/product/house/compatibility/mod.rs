//! What users have stored or written against a release must keep working in every later one.
//!
//! Each release has a folder here, which the script `record` filled. Add folders; never change one.
//! The sample of a sweep's folder is with the sweep's tests.

mod api;
mod commands;
mod files;

use std::fs;

use super::files_under;
use crate::support::{Folder, project};

const RELEASES: [&str; 1] = ["0.1.0"];

/// A copy of a release's folder, in which its `results` are `expected`.
fn recorded(release: &str) -> Folder {
    let (folder, source) =
        (Folder::new(), project("tests/product/house/compatibility").join(release));
    for file in files_under(&source) {
        let name = file.strip_prefix(&source).unwrap().to_str().unwrap();
        folder.write(&name.replacen("results", "expected", 1), fs::read(&file).unwrap());
    }
    fs::create_dir(folder.path("results")).unwrap();
    folder
}
