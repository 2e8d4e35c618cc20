//! A walk over Lua's grammar that resolves names and collects edits. Lua has already accepted the
//! source, so nothing is checked here, and nesting is within Lua's own limit.

mod expressions;

use std::collections::BTreeSet;
use std::ops::Range;

use super::Outline;
use super::lexer::{Kind, Token, tokens};

struct Variable<'a> {
    name: &'a str,
    /// How many functions surround its declaration.
    depth: usize,
}

#[derive(Default)]
struct Function<'a> {
    /// Whether an inner function assigns to one of its variables.
    shares_variables: bool,
    outer_variables: BTreeSet<&'a str>,
}

/// The last operation of an expression.
#[derive(Clone, Copy)]
enum Shape<'a> {
    Name(&'a str),
    /// `table[key]` or `table.key`, with the indices of the table's first and last token.
    Index(usize, usize),
    /// A call or `...`.
    ManyValues,
    Other,
}

struct Rewriter<'a> {
    source: &'a str,
    prefix: &'a str,
    tokens: Vec<Token<'a>>,
    next: usize,
    /// What to replace, a rank among the edits at one place, and the replacement.
    edits: Vec<(Range<usize>, u8, String)>,
    variables: Vec<Variable<'a>>,
    /// Indices of the variables in scope.
    scope: Vec<usize>,
    open_functions: Vec<Function<'a>>,
    open_tables: usize,
    outline: Outline,
}

pub(super) fn rewrite(source: &str, prefix: &str) -> (String, Outline) {
    let mut rewriter = Rewriter {
        source,
        prefix,
        tokens: tokens(source),
        next: 0,
        edits: Vec::new(),
        variables: Vec::new(),
        scope: Vec::new(),
        open_functions: Vec::new(),
        open_tables: 0,
        outline: Outline::default(),
    };
    rewriter.statements();
    rewriter.finish()
}

impl<'a> Rewriter<'a> {
    fn finish(mut self) -> (String, Outline) {
        self.edits.sort_by_key(|(span, rank, _)| (span.start, *rank));
        let (mut text, mut copied) = (String::new(), 0);
        for (span, _, replacement) in &self.edits {
            text.extend([&self.source[copied..span.start], " ", replacement, " "]);
            copied = span.end;
        }
        (text + &self.source[copied..], self.outline)
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[self.next]
    }

    fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += usize::from(token.kind != Kind::End);
        token
    }

    fn accept(&mut self, symbol: &str) -> bool {
        let found = self.peek().text == symbol;
        self.next += usize::from(found);
        found
    }

    /// In `code`, `$` stands for the prefix of the names that the script cannot spell.
    fn edit(&mut self, span: Range<usize>, rank: u8, code: &str) {
        self.edits.push((span, rank, code.replace('$', self.prefix)));
    }

    fn after(&mut self, token: Token<'_>, code: &str) {
        self.edit(token.end()..token.end(), 0, code);
    }

    fn append(&mut self, code: &str) {
        self.after(self.tokens[self.next - 1], code);
    }

    fn statement_before(&mut self, token: Token<'_>, code: &str) {
        self.edit(token.start..token.start, 1, code);
    }

    fn expression_before(&mut self, token: Token<'_>, code: &str) {
        self.edit(token.start..token.start, 2, code);
    }

    fn declare(&mut self, name: &'a str) {
        self.scope.push(self.variables.len());
        self.variables.push(Variable { name, depth: self.open_functions.len() });
    }

    fn local(&self, name: &str) -> Option<usize> {
        self.scope.iter().rev().copied().find(|&index| self.variables[index].name == name)
    }

    fn mention(&mut self, name: &'a str) {
        let (name, depth) = match self.local(name).or_else(|| self.local("_ENV")) {
            Some(index) => (self.variables[index].name, self.variables[index].depth),
            None => {
                self.outline.globals.insert(name.to_owned());
                ("_ENV", 0)
            }
        };
        for function in &mut self.open_functions[depth..] {
            function.outer_variables.insert(name);
        }
    }

    /// What Lua's messages call the value of the tokens `from` to `to`, as a string in Lua.
    fn origin(&self, from: usize, to: usize) -> String {
        let is_own = |index: usize| self.variables[index].depth == self.open_functions.len();
        let (kind, name) = match self.tokens[from..=to] {
            [only] if only.kind == Kind::Name => match self.local(only.text) {
                Some(index) => (if is_own(index) { "local" } else { "upvalue" }, only.text),
                None => ("global", only.text),
            },
            [.., dot, field] if dot.text == "." => ("field", field.text),
            [.., open, key, _] if open.text == "[" && key.kind == Kind::String => {
                let name = key.text.trim_matches(['"', '\'']);
                let is_plain = name.chars().all(|c| c.is_alphanumeric() || " _-".contains(c));
                ("field", if is_plain { name } else { "?" })
            }
            [.., open, key, _] if open.text == "[" && key.text.parse::<u8>().is_ok() => {
                ("field", "integer index")
            }
            [.., close] if close.text == "]" => ("field", "?"),
            _ => return "''".into(),
        };
        format!("\" ({kind} '{name}')\"")
    }

    fn note_key(&mut self, key: Token<'_>) {
        if self.open_functions.is_empty() {
            let place = (self.open_tables.max(1), key.start..key.end());
            let known = self.outline.keys.entry(key.text.to_owned()).or_insert(place.clone());
            if place.0 < known.0 {
                *known = place;
            }
        }
    }

    fn at_block_end(&self) -> bool {
        matches!(self.peek().text, "" | "end" | "else" | "elseif" | "until")
    }

    fn statements(&mut self) {
        while !self.at_block_end() {
            self.statement();
        }
    }

    fn block(&mut self) {
        let scope = self.scope.len();
        self.statements();
        self.scope.truncate(scope);
    }

    fn statement(&mut self) {
        let first = self.take();
        let scope = self.scope.len();
        match first.text {
            ";" | "break" => {}
            "::" => self.next += 2,
            "goto" => {
                self.statement_before(first, &burn_fuel(first.line, ""));
                self.take();
            }
            "do" => {
                self.block();
                self.take();
            }
            "while" | "for" => {
                let mut names = Vec::new();
                if first.text == "for" {
                    names = self.names();
                    self.take();
                }
                self.expressions();
                names.into_iter().for_each(|name| self.declare(name));
                self.take();
                self.append(&burn_fuel(first.line, ""));
                self.statements();
                self.take();
            }
            "repeat" => {
                self.append(&burn_fuel(first.line, ""));
                self.statements();
                self.take();
                self.expression();
            }
            "if" => self.branches(),
            "function" => self.function_statement(first),
            "local" => return self.local_statement(),
            "return" => self.return_statement(first),
            _ => {
                self.next -= 1;
                self.assignment_or_call();
            }
        }
        self.scope.truncate(scope);
    }

    fn branches(&mut self) {
        loop {
            self.expression();
            self.take();
            self.block();
            if !self.accept("elseif") {
                break;
            }
        }
        if self.accept("else") {
            self.block();
        }
        self.take();
    }

    /// Names between commas, each with an optional `<attribute>`.
    fn names(&mut self) -> Vec<&'a str> {
        let mut names = Vec::new();
        loop {
            names.push(self.take().text);
            if self.accept("<") {
                self.next += 2;
            }
            if !self.accept(",") {
                return names;
            }
        }
    }

    fn local_statement(&mut self) {
        if self.accept("function") {
            let name = self.take();
            self.declare(name.text);
            return self.function_body(self.peek().line, false);
        }
        let names = self.names();
        if self.accept("=") {
            self.expressions();
        }
        names.into_iter().for_each(|name| self.declare(name));
    }

    fn function_statement(&mut self, keyword: Token<'a>) {
        let first = self.next;
        let name = self.take().text;
        self.mention(name);
        while self.accept(".") || self.accept(":") {
            self.take();
        }
        if self.next == first + 1 {
            self.announce_assignment(keyword, name);
        } else {
            self.note_key(self.tokens[self.next - 1]);
            let table: String = self.tokens[first..self.next - 2].iter().map(|t| t.text).collect();
            let origin = self.origin(first, self.next - 3);
            self.statement_before(keyword, &format!("$write({table}, '{name}', {origin}, true);"));
        }
        self.function_body(keyword.line, self.tokens[self.next - 2].text == ":");
    }

    fn function_body(&mut self, line: usize, is_method: bool) {
        let scope = self.scope.len();
        self.open_functions.push(Function::default());
        let depth = self.open_functions.len();
        if is_method {
            self.declare("self");
        }
        self.take();
        if self.peek().text != ")" {
            self.names().into_iter().for_each(|name| self.declare(name));
        }
        let parenthesis = self.take();
        self.after(parenthesis, "");
        let opening = self.edits.len() - 1;
        self.statements();
        self.scope.truncate(scope);
        let end = self.take();
        // The body gets a block of its own, because nothing may follow a `return` or a last label.
        self.statement_before(end, &format!("end $line = {}", end.line));
        let function = self.open_functions.pop().unwrap_or_default();
        let values = function.outer_variables.iter().map(|name| format!("{name} = {name}, "));
        let peek = format!("if $peeking then return {{ {}}} end", values.collect::<String>());
        let mut code = burn_fuel(line, &peek);
        if function.shares_variables {
            code += &format!(" local $born{depth} = $epoch");
        }
        self.edits[opening].2 = (code + " do").replace('$', self.prefix);
    }

    fn return_statement(&mut self, keyword: Token<'a>) {
        let is_bare = self.at_block_end() || self.peek().text == ";";
        let values = if is_bare { Vec::new() } else { self.expressions() };
        let line = keyword.line;
        if self.open_functions.is_empty() && !is_bare {
            self.outline.return_line = Some(line);
        }
        if matches!(values[..], [shape] if !matches!(shape, Shape::ManyValues)) {
            // The value comes first, because the functions that it calls note their own lines.
            self.edit(keyword.start..keyword.end(), 2, "do local $value =");
            self.append(&format!("$line = {line} return $value end"));
        } else {
            self.statement_before(keyword, &format!("$line = {line}"));
        }
    }

    fn assignment_or_call(&mut self) {
        let first = self.peek();
        if first.text == "(" {
            // What stands before it may have become a call.
            self.statement_before(first, ";");
        }
        let mut target = self.suffixed();
        if !matches!(self.peek().text, "," | "=") {
            return;
        }
        loop {
            match target {
                Shape::Index(from, to) => {
                    let tokens = &self.tokens[from..=to];
                    let name = tokens.iter().find(|token| token.kind == Kind::Name);
                    let name = name.map_or("a table", |name| name.text);
                    let closing = format!(", '{name}', {})", self.origin(from, to));
                    self.note_key(self.tokens[self.next - 1]);
                    self.expression_before(self.tokens[from], "$write(");
                    self.after(self.tokens[to], &closing);
                }
                Shape::Name(name) => self.announce_assignment(first, name),
                _ => {}
            }
            if self.take().text != "," {
                break;
            }
            target = self.suffixed();
        }
        self.expressions();
    }

    fn announce_assignment(&mut self, statement: Token<'_>, name: &str) {
        let code = match self.local(name) {
            Some(index) => {
                let depth = self.variables[index].depth;
                if depth == self.open_functions.len() {
                    return;
                }
                if depth > 0 {
                    self.open_functions[depth - 1].shares_variables = true;
                }
                format!("if $born{depth} ~= $epoch then $assign('{name}') end")
            }
            None => format!("$assign_global(_ENV, '{name}');"),
        };
        self.statement_before(statement, &code);
    }
}

/// `first` runs before the refuelling, where it costs nothing.
fn burn_fuel(line: usize, first: &str) -> String {
    format!("$fuel = $fuel - 1 if $fuel < 0 then {first} $fuel = $refuel({line}) end")
}
