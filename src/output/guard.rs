//! Keeps an output from costing the user a file unawares.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use crate::base::{Error, Result};
use crate::config::Config;

/// Fails if there is a file at `path` that is not `what` rulelab writes: one with a line that
/// `is_mark`.
pub(super) fn refuse_users_file(path: &Path, what: &str, is_mark: fn(&[u8]) -> bool) -> Result<()> {
    let is_marked = |file| {
        let mut lines = BufReader::new(file).split(b'\n').map_while(io::Result::ok);
        lines.any(|line| is_mark(line.trim_ascii()))
    };
    let has_contents = path.metadata().is_ok_and(|about| about.is_file() && about.len() > 0);
    if has_contents && !File::open(path).is_ok_and(is_marked) {
        let error = Error::io("write", path, format!("it exists, and is not {what}"));
        return Err(error.help("choose another name, or remove the file first"));
    }
    Ok(())
}

/// What to say once `path` is written, if that replaces a file that was read for `config`.
pub(super) fn notice_of_replaced_input(path: &Path, config: &Config) -> Option<String> {
    let target = path.canonicalize().ok().filter(|target| target.is_file())?;
    let is_target = |input: &Path| input.canonicalize().is_ok_and(|input| input == target);
    config.files().iter().any(|input| is_target(input)).then(|| {
        format!("{} was one of the inputs, and the output has replaced it", path.display())
    })
}
