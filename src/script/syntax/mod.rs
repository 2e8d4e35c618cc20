//! Rewrites a plugin's source so that it reports on itself.
//!
//! Lua's own hooks halve its speed and cannot see assignments. So each loop and function is made
//! to burn fuel, each assignment that may outlive its call to announce itself first, and each
//! `return` to note its line. Nothing moves to another line, so Lua's messages stay right.

mod lexer;
mod rewrite;
mod slips;

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// What reading a source tells about it.
#[derive(Debug, Default)]
pub(super) struct Outline {
    /// Where each name is first used as a key outside any function, and how deep in tables.
    keys: FxHashMap<String, (usize, Range<usize>)>,
    /// Every name that follows a dot.
    pub fields: FxHashSet<String>,
    /// Every global variable that is mentioned.
    pub globals: FxHashSet<String>,
    /// By first line: the globals of the functions there, or `None` if one uses a local variable
    /// from outside itself that is not a constant.
    pub function_globals: FxHashMap<usize, Option<FxHashSet<String>>>,
    /// The line of the top level's last `return` of a value.
    pub return_line: Option<usize>,
    /// Whether every call of a `count` method has one written number, or no argument.
    pub counts_plainly: bool,
    /// Where the rule uses a method of its cell as a value, as in `cell.count == 3`.
    pub uncalled_method: Option<Range<usize>>,
}

impl Outline {
    /// Where the key `name` is written in the plugin's table.
    pub fn key(&self, name: &str) -> Option<Range<usize>> {
        self.keys.get(name).map(|(_, span)| span.clone())
    }
}

/// A chunk that does what `source` does, and the outline of `source`, which must be valid Lua.
///
/// The chunk takes `refuel, new, write, assign, assign_global` (see sandbox/core.lua), and returns
/// the script as a function, `begin(epoch)`, `drain()` and `last_return_line()`.
pub(super) fn instrument(source: &str) -> (String, Outline) {
    // The script cannot name, and so cannot change, a variable that is spelled with this.
    let mut prefix = String::from("_lab_");
    while source.contains(&prefix) {
        prefix = format!("_lab{:x}_", FxBuildHasher.hash_one((source, prefix)));
    }
    let (body, mut outline) = rewrite::rewrite(source, &prefix);
    let tokens = lexer::tokens(source);
    outline.counts_plainly = slips::counts_plainly(&tokens);
    outline.uncalled_method = slips::uncalled_method(&tokens);
    let head = "local $refuel, $new, $write, $assign, $assign_global = ... \
                local $fuel, $line, $epoch, $born0 = 0, 0, 0, 0 return function(...) ";
    let tail = "\nend, function(epoch) $epoch, $line = epoch, 0 end, \
                function() $fuel = 0 end, function() return $line end";
    (head.replace('$', &prefix) + &body + &tail.replace('$', &prefix), outline)
}
