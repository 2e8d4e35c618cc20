//! The part of the walk that is about expressions.

use super::{Kind, Rewriter, Shape, Token};

const UNARY: [&str; 4] = ["not", "-", "#", "~"];
const BINARY: [&str; 20] = [
    "+", "-", "*", "/", "//", "%", "..", "&", "|", "~", "<<", ">>", "==", "~=", "<", "<=", ">",
    ">=", "and", "or",
];

impl<'a> Rewriter<'a> {
    pub(super) fn expressions(&mut self) -> Vec<Shape<'a>> {
        let mut shapes = vec![self.expression()];
        while self.accept(",") {
            shapes.push(self.expression());
        }
        shapes
    }

    pub(super) fn expression(&mut self) -> Shape<'a> {
        let mut shape = self.power();
        while BINARY.iter().any(|operator| self.accept(operator)) {
            self.power();
            shape = Shape::Other;
        }
        shape
    }

    /// An operand with its signs and its exponent.
    fn power(&mut self) -> Shape<'a> {
        let start = self.next;
        while UNARY.iter().any(|operator| self.accept(operator)) {}
        let base = self.next;
        let shape = self.operand();
        let caret = self.next;
        if !self.accept("^") {
            return if start == base { shape } else { Shape::Other };
        }
        self.power();
        // Lua squares by multiplying, which is the same on every machine.
        if self.next != caret + 2 || self.tokens[caret + 1].text != "2" {
            let origins = [self.origin(base, caret - 1), self.origin(caret + 1, self.next - 1)];
            self.statement_before(self.tokens[base], "$power(");
            self.edit(self.tokens[caret].start..self.tokens[caret].end(), 2, ",");
            self.append(&format!(", {})", origins.join(", ")));
        }
        Shape::Other
    }

    fn operand(&mut self) -> Shape<'a> {
        let token = self.peek();
        if token.kind == Kind::Name || token.text == "(" {
            return self.suffixed();
        }
        self.take();
        match token.text {
            "{" => self.table(token),
            "function" => self.function_body(self.peek().line, false),
            "..." => return Shape::ManyValues,
            _ => {}
        }
        Shape::Other
    }

    fn table(&mut self, brace: Token<'_>) {
        self.expression_before(brace, "$new");
        self.open_tables += 1;
        while !matches!(self.peek().text, "}" | "") {
            if self.accept("[") {
                self.expression();
                self.next += 2;
            } else if self.tokens[self.next + 1].text == "=" {
                self.note_key(self.peek());
                self.next += 2;
            }
            self.expression();
            let _ = self.accept(",") || self.accept(";");
        }
        self.take();
        self.open_tables -= 1;
    }

    pub(super) fn suffixed(&mut self) -> Shape<'a> {
        let first = self.next;
        let mut shape = Shape::Other;
        if self.accept("(") {
            self.expression();
            self.take();
        } else {
            let name = self.take().text;
            self.mention(name);
            shape = Shape::Name(name);
        }
        loop {
            let (token, indexed) = (self.peek(), Shape::Index(first, self.next - 1));
            if self.accept(".") || self.accept(":") {
                let field = self.take().text.to_owned();
                self.outline.fields.insert(field);
                shape = indexed;
            } else if self.accept("[") {
                self.expression();
                self.take();
                shape = indexed;
            } else if token.kind == Kind::String || matches!(token.text, "(" | "{") {
                self.arguments();
                shape = Shape::ManyValues;
            } else {
                return shape;
            }
        }
    }

    fn arguments(&mut self) {
        let first = self.take();
        if first.text == "{" {
            self.statement_before(first, "(");
            self.table(first);
            self.append(")");
        } else if first.text == "(" && !self.accept(")") {
            self.expressions();
            self.take();
        }
    }
}
