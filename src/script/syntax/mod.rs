//! Rewrites a plugin's source so that it reports on itself.
//!
//! Lua's own hooks halve its speed and cannot see assignments. So each loop and function is made
//! to burn fuel, each assignment that may outlive its call to announce itself first, and each
//! `return` to note its line. A function also hands over its outer variables when asked, and `^`
//! becomes rulelab's own. Nothing moves to another line, so Lua's messages stay right.

mod lexer;
mod lints;
mod rewrite;

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::base::{Error, Result};

/// What reading a source tells about it.
#[derive(Debug, Default)]
pub(super) struct Outline {
    /// Where each name is first used as a key outside any function, and how deep in tables.
    keys: FxHashMap<String, (usize, Range<usize>)>,
    /// Every name that follows a dot.
    fields: FxHashSet<String>,
    /// Every global variable that is mentioned.
    pub globals: FxHashSet<String>,
    /// What the names of the variables that were added start with. The script cannot spell it.
    pub prefix: String,
    /// The line of the top level's last `return` of a value.
    pub return_line: Option<usize>,
    /// Whether every call of a `count` method has one written number, or no argument.
    pub counts_plainly: bool,
    /// Where the rule uses a method of its cell as a value, as in `cell.count == 3`.
    pub uncalled_method: Option<Range<usize>>,
}

impl Outline {
    /// Whether `name` follows a dot here, or may in another file.
    pub fn may_mention_field(&self, name: &str) -> bool {
        self.fields.contains(name) || self.globals.contains("require")
    }

    /// Where the key `name` is written in the plugin's table.
    pub fn key(&self, name: &str) -> Option<Range<usize>> {
        self.keys.get(name).map(|(_, span)| span.clone())
    }
}

/// A chunk that does what `source` does, and the outline of `source`, which must be valid Lua.
///
/// The chunk takes `refuel, new, write, assign, assign_global, power` (see sandbox/core.lua), and
/// returns the script as a function, `begin(epoch)`, `drain()`, `last_return_line()` and
/// `upvalues(function)`.
pub(super) fn instrument(source: &str) -> (String, Outline) {
    // The script cannot name, and so cannot change, a variable that is spelled with this.
    let mut prefix = String::from("_lab_");
    while source.contains(&prefix) {
        prefix = format!("_lab{:x}_", FxBuildHasher.hash_one((source, prefix)));
    }
    instrument_with(source, prefix)
}

/// The same for a file that is required by a plugin with this `prefix`.
pub(super) fn instrument_module(source: &str, prefix: &str) -> Result<String> {
    match source.contains(prefix) {
        true => Err(Error::new(format!("a required file cannot contain `{prefix}`"))),
        false => Ok(instrument_with(source, prefix.to_owned()).0),
    }
}

fn instrument_with(source: &str, prefix: String) -> (String, Outline) {
    let (body, mut outline) = rewrite::rewrite(source, &prefix);
    let tokens = lexer::tokens(source);
    outline.counts_plainly = lints::counts_plainly(&tokens) && !outline.globals.contains("require");
    outline.uncalled_method = lints::uncalled_method(&tokens);
    let head = "local $refuel, $new, $write, $assign, $assign_global, $power = ... \
                local $fuel, $line, $epoch, $born0, $peeking = 0, 0, 0, 0, false \
                return function(...) ";
    let tail = "\nend, function(epoch) $epoch, $line, $peeking = epoch, 0, false end, \
                function() local left = $fuel $fuel = 0 return left end, \
                function() return $line end, \
                function(f) local left = $fuel $fuel, $peeking = 0, true \
                local values = f() $fuel, $peeking = left, false return values end";
    let chunk = head.replace('$', &prefix) + &body + &tail.replace('$', &prefix);
    (chunk, Outline { prefix, ..outline })
}
