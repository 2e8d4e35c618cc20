//! A rule, as the `.rule` file that `rulelab rule --out` writes.

use std::io::Write;
use std::path::Path;

use super::guard::{notice_of_replaced_input, refuse_users_file};
use crate::base::{Error, Result};
use crate::config::Config;
use crate::files::{has_extension, write_whole};
use crate::rule::Rule;

/// Writes `rule`, which was read for `config`, and returns what the user should know.
pub(crate) fn write_rule_file(rule: &Rule, path: &Path, config: &Config) -> Result<Option<String>> {
    if !has_extension(path, "rule") {
        return Err(Error::io("write", path, "a rule file's name ends in .rule"));
    }
    refuse_users_file(path, "a rule file that rulelab wrote", |line| {
        line.starts_with(b"Written by rulelab from ")
    })?;
    // Golly finds a rule only if its name is the file's.
    let text = rule.to_rule_file(&path.file_stem().unwrap_or_default().to_string_lossy())?;
    let notice = notice_of_replaced_input(path, config);
    write_whole(path, |file| file.write_all(text.as_bytes())).map(|()| notice)
}
