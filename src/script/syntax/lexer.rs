//! Splits valid Lua 5.4 into tokens.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    /// A keyword, an operator or punctuation.
    Symbol,
    Number,
    String,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    pub line: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

const KEYWORDS: [&str; 22] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in",
    "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
];
const LONG_SYMBOLS: [&str; 10] = ["...", "..", "::", "==", "~=", "<=", ">=", "<<", ">>", "//"];

/// The tokens of `source`, which Lua has accepted and whose lines end in `\n`. The last is
/// [`Kind::End`].
pub(super) fn tokens(source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut start, mut line) = (Vec::new(), 0, 1);
    while start < source.len() {
        let (kind, length) = measure(&source[start..]);
        let text = &source[start..source.ceil_char_boundary(start + length)];
        tokens.extend(kind.map(|kind| Token { kind, text, start, line }));
        line += text.matches('\n').count();
        start += text.len();
    }
    tokens.push(Token { kind: Kind::End, text: "", start, line });
    tokens
}

/// The kind and length of what `rest` starts with; no kind for a space or a comment.
fn measure(rest: &str) -> (Option<Kind>, usize) {
    let bytes = rest.as_bytes();
    let (kind, length) = match bytes {
        [b' ' | b'\t'..=b'\r', ..] => return (None, 1),
        [b'-', b'-', ..] => {
            let to_line_end = || rest.find('\n').unwrap_or(rest.len());
            return (None, long_bracket(&rest[2..]).map_or_else(to_line_end, |length| 2 + length));
        }
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number(bytes)),
        [b'"' | b'\'', ..] => (Kind::String, quoted(bytes)),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let length = bytes.iter().take_while(|&&b| b.is_ascii_alphanumeric() || b == b'_');
            let word = &rest[..length.count()];
            (if KEYWORDS.contains(&word) { Kind::Symbol } else { Kind::Name }, word.len())
        }
        _ => match long_bracket(rest) {
            Some(length) => (Kind::String, length),
            None => {
                let long = LONG_SYMBOLS.iter().find(|&&symbol| rest.starts_with(symbol));
                (Kind::Symbol, long.map_or(1, |symbol| symbol.len()))
            }
        },
    };
    (Some(kind), length)
}

/// The length of the `[==[ ... ]==]` that `rest` starts with.
fn long_bracket(rest: &str) -> Option<usize> {
    let inner = rest.strip_prefix('[')?;
    let level = inner.bytes().take_while(|&byte| byte == b'=').count();
    let body = inner[level..].strip_prefix('[')?;
    let close = body.find(&format!("]{}]", "=".repeat(level)))?;
    Some(close + 2 * (level + 2))
}

fn quoted(bytes: &[u8]) -> usize {
    let mut at = 1;
    while at < bytes.len() && bytes[at] != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}

fn number(bytes: &[u8]) -> usize {
    let exponent = if matches!(bytes, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
    let continues = |pair: &&[u8]| match pair[1] {
        b'+' | b'-' => pair[0].to_ascii_lowercase() == exponent,
        byte => byte.is_ascii_alphanumeric() || byte == b'.',
    };
    1 + bytes.windows(2).take_while(continues).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_comments_and_numbers_end_where_lua_ends_them() {
        let source = "a--[=[ ]] \n]=]..'\\'--'0xe+1 1e-3 --[ x\n[[\n]=]]~=.5";
        let found: Vec<_> = tokens(source).iter().map(|token| (token.text, token.line)).collect();
        let first = ["..", "'\\'--'", "0xe", "+", "1", "1e-3"].map(|text| (text, 2));
        let last = [("[[\n]=]]", 3), ("~=", 4), (".5", 4), ("", 4)];
        assert_eq!(found, [&[("a", 1)][..], &first, &last].concat());
    }
}
