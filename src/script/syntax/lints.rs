//! Slips that Lua accepts, and that would be slow or impossible to catch while a rule runs.

use std::ops::Range;

use super::lexer::{Kind, Token};

fn starts_with(tokens: &[Token], texts: &[&str]) -> bool {
    tokens.iter().map(|token| token.text).take(texts.len()).eq(texts.iter().copied())
}

pub(super) fn counts_plainly(tokens: &[Token]) -> bool {
    let is_method =
        |at: &usize| matches!(tokens[at - 1].text, ":" | ".") && tokens[*at].text == "count";
    (1..tokens.len()).filter(is_method).all(|at| match &tokens[at + 1..] {
        [open, number, close, ..] if number.kind == Kind::Number => {
            (open.text, close.text) == ("(", ")")
        }
        rest => starts_with(rest, &["(", ")"]),
    })
}

/// The first `cell.count` or the like that `rule = function(cell)` compares, tests or looks up.
pub(super) fn uncalled_method(tokens: &[Token]) -> Option<Range<usize>> {
    let head = ["rule", "=", "function", "("];
    let start = (0..tokens.len()).find(|&at| starts_with(&tokens[at..], &head))? + head.len();
    let (cell, mut depth) = (tokens.get(start)?.text, 1);
    for window in tokens[start..].windows(5) {
        let [before, name, dot, method, after] = window else { break };
        match name.text {
            "function" | "do" | "if" => depth += 1,
            "end" if depth == 1 => break,
            "end" => depth -= 1,
            _ => {}
        }
        if name.text != cell || matches!(before.text, "." | ":") {
            continue;
        }
        // From here on the name may mean something else.
        if matches!(before.text, "local" | "for") || matches!(dot.text, "in" | "=") {
            break;
        }
        let is_method = matches!(
            method.text,
            "count" | "sum" | "at" | "chance" | "random" | "neighbors" | "convolve"
        );
        let is_value = matches!(after.text, "==" | "~=" | "]" | "then" | "and" | "or")
            || (matches!(before.text, "==" | "~=") && after.text != "(");
        if dot.text == "." && is_method && is_value {
            return Some(name.start..method.end());
        }
    }
    None
}
