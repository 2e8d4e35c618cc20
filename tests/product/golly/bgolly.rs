//! Runs `bgolly` from Debian's `golly` package, and reads and writes RLE without rulelab's help.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use crate::support::{Folder, finish};

/// Where the package keeps `Patterns` and `Rules`.
pub const GOLLY: &str = "/usr/share/golly";

/// Cells that are not in state 0, as (x, y, state).
pub type Cells = BTreeSet<(i64, i64, u8)>;

/// The algorithm with which bgolly runs a rule that is spelled as Golly spells it.
pub fn algorithm_for(rule: &str) -> &'static str {
    let rule = rule.split(':').next().unwrap();
    let after =
        |letters: [char; 2]| rule.strip_prefix(letters).and_then(|rest| rest.chars().next());
    let is_numbered = |letters| after(letters).is_some_and(|next| next.is_ascii_digit());
    let slashes = rule.matches('/').count();
    match rule.strip_prefix("MAP").map(str::len) {
        Some(6 | 22 | 86) => "QuickLife",
        Some(_) => "Generations",
        None if ["JvN29", "Nobili32", "Hutton32"].contains(&rule) => "JvN",
        None if rule.contains(',') => "Larger than Life",
        None if slashes == 2 => "Generations",
        None if slashes == 1 || [['B', 'b'], ['W', 'w']].into_iter().any(is_numbered) => {
            "QuickLife"
        }
        None => "RuleLoader",
    }
}

/// The RLE that bgolly writes at the absolute `generation`. It looks for rule files in `rule_dir`,
/// or else in its own collection.
pub fn run(input: &Path, algorithm: &str, generation: u64, rule_dir: Option<&Path>) -> String {
    let folder = Folder::new();
    let rules = rule_dir.map_or(format!("{GOLLY}/Rules/"), |dir| format!("{}/", dir.display()));
    let mut command = folder.program("bgolly");
    command.args(["-q", "-q", "-a", algorithm, "-s", &rules, "-m", &generation.to_string()]);
    command.args(["-o", "out.rle"]).arg(input);
    let outcome = finish(command, "");
    assert!(folder.path("out.rle").exists(), "bgolly on {}: {outcome:?}", input.display());
    folder.read("out.rle")
}

/// The cells of a well-formed RLE file, moved so that their box starts at (0, 0).
pub fn cells(rle: &str) -> Cells {
    let data = rle.lines().filter(|line| !line.starts_with('#') && !line.starts_with("x ="));
    let (mut x, mut y, mut count, mut high) = (0, 0, 0, 0);
    let mut cells = Vec::new();
    for byte in data.flat_map(str::bytes).take_while(|&byte| byte != b'!') {
        let run = count.max(1);
        match byte {
            b'0'..=b'9' => count = 10 * count + i64::from(byte - b'0'),
            b'p'..=b'y' => high = 24 * (byte - b'o'),
            b'$' => (x, y, count) = (0, y + run, 0),
            b'b' | b'.' => (x, count) = (x + run, 0),
            b'o' | b'A'..=b'X' => {
                let state = if byte == b'o' { 1 } else { high + (byte - b'@') };
                cells.extend((x..x + run).map(|x| (x, y, state)));
                (x, count, high) = (x + run, 0, 0);
            }
            _ => assert!(byte.is_ascii_whitespace(), "`{}` in RLE", char::from(byte)),
        }
    }
    at_origin(cells)
}

/// The same cells, moved so that their box starts at (0, 0).
pub fn at_origin(cells: Vec<(i64, i64, u8)>) -> Cells {
    let left = cells.iter().map(|cell| cell.0).min().unwrap_or(0);
    let top = cells.iter().map(|cell| cell.1).min().unwrap_or(0);
    cells.into_iter().map(|(x, y, state)| (x - left, y - top, state)).collect()
}

/// An RLE file of these rows. On a bounded grid of their size, they fill it.
pub fn rle(rule: &str, rows: &[Vec<u8>]) -> String {
    let mut text = format!("x = {}, y = {}, rule = {rule}\n", rows[0].len(), rows.len());
    for row in rows {
        for &state in row {
            match state.checked_sub(1).map(|index| (index / 24, char::from(b'A' + index % 24))) {
                None => text.push('.'),
                Some((0, letter)) => text.push(letter),
                Some((high, letter)) => {
                    write!(text, "{}{letter}", char::from(b'o' + high)).unwrap()
                }
            }
        }
        text.push_str("$\n");
    }
    text + "!\n"
}
