//! What each instruction does.

use std::rc::Rc;

use super::flow::{Arrivals, Frame, Locals, RETURNED, State};
use super::guard::Guard;
use super::value::{Atom, Closure, NIL, Upvalue, Value, nth};
use super::{Evaluator, Step, Stop};
use crate::script::compile::bytecode::{Comparison, Constant, Instruction, Operand, Operator};
use crate::script::compile::refusal::Reason;

impl Evaluator<'_> {
    /// Returns where the present cells go next. Any that go elsewhere are added to `parted`.
    pub(super) fn execute(
        &mut self,
        frame: &Frame<'_>,
        at: usize,
        locals: &mut Locals,
        parted: &mut Arrivals,
    ) -> Step<usize> {
        let prototype = &frame.closure.prototype;
        if !frame.closure.is_model {
            self.line = prototype.lines[at];
        }
        let get = |this: &mut Self, operand| this.operand(frame, locals, operand);
        let (register, result) = match &prototype.code[at] {
            Instruction::Move(to, from) => (*to, get(self, from)?),
            Instruction::Get(to, object, key) => match (get(self, object)?, get(self, key)?) {
                // A model reaches `math.floor` by its name, whatever the script has made of it.
                (Value::One(Atom::BuiltIn(library)), Value::One(Atom::Text(name)))
                    if frame.closure.is_model =>
                {
                    let path = format!("{library}.{}", String::from_utf8_lossy(&name));
                    (*to, Atom::BuiltIn(path.trim_start_matches('.').into()).into())
                }
                (object, key) => (*to, self.index(&object, &key)?),
            },
            Instruction::Set(object, key, value) => {
                let (object, key, value) = (get(self, object)?, get(self, key)?, get(self, value)?);
                return self.assign(&object, &key, &value).map(|()| at + 1);
            }
            Instruction::SetUpvalue(upvalue, value) => {
                let value = get(self, value)?;
                match frame.closure.upvalues[*upvalue] {
                    Upvalue::Variable(number) => self.set_variable(number, value),
                    Upvalue::Outer(_) => {
                        return self.refuse(Reason::ChangesVariable(
                            prototype.captures[*upvalue].name.to_string(),
                        ));
                    }
                    Upvalue::Fixed(_) => {}
                }
                return Ok(at + 1);
            }
            Instruction::NewTable(to) => (*to, self.new_table(Vec::new())),
            Instruction::Method(to, object, key) => {
                let (object, key) = (get(self, object)?, get(self, key)?);
                let method = self.index(&object, &key)?;
                self.write(locals, to + 1, object);
                (*to, method)
            }
            Instruction::Binary(to, operator, a, b) => {
                let (a, b) = (get(self, a)?, get(self, b)?);
                (*to, self.arithmetic(*operator, &a, &b)?)
            }
            Instruction::Unary(to, prefix, a) => {
                let a = get(self, a)?;
                (*to, self.prefixed(*prefix, &a)?)
            }
            &Instruction::Concat { first, count } => {
                let mut parts = self.read_all(locals, first, Some(count));
                let last = parts.pop().unwrap_or(NIL);
                (first, parts.iter().try_rfold(last, |rest, part| self.concatenated(part, &rest))?)
            }
            &Instruction::Closure(to, child) => (to, self.closure(frame, child, locals)),
            Instruction::Compare { comparison, operands: [a, b], expected } => {
                let (a, b) = (get(self, a)?, get(self, b)?);
                let test = self.compare(*comparison, &a, &b)?;
                self.part(test, !expected, (at + 2, locals), parted)?;
                return Ok(at + 1);
            }
            _ => return self.steer(frame, at, locals, parted),
        };
        self.write(locals, register, result);
        Ok(at + 1)
    }

    /// The instructions that work on runs of registers, or jump.
    fn steer(
        &mut self,
        frame: &Frame<'_>,
        at: usize,
        locals: &mut Locals,
        parted: &mut Arrivals,
    ) -> Step<usize> {
        match frame.closure.prototype.code[at] {
            Instruction::Jump(to) => return Ok(to),
            Instruction::FalseAndSkip(to) => {
                self.write(locals, to, Atom::Bool(false).into());
                return Ok(at + 2);
            }
            Instruction::Nils { first, count } => {
                (first..first + count).for_each(|to| self.write(locals, to, NIL))
            }
            Instruction::Close(first) => drop(locals.captured.split_off(&first)),
            Instruction::ToBeClosed(register) => self.check_nothing_to_close(locals, register)?,
            Instruction::Test { value, expected, copy_to } => {
                let value = self.read(locals, value);
                let test = self.whose(&value, Atom::is_true);
                self.part(test, !expected, (at + 2, locals), parted)?;
                copy_to.into_iter().for_each(|to| self.write(locals, to, value.clone()));
            }
            Instruction::SetList { table, count, before } => {
                let (items, table) =
                    (self.read_all(locals, table + 1, count), self.read(locals, table));
                for (item, key) in items.into_iter().zip(before as i64 + 1..) {
                    let key = self.int(key);
                    let is_there = self.whose(&item, |atom| *atom != Atom::Absent);
                    self.fork(is_there, |this, is_there| {
                        if is_there { this.raw_assign(&table, &key, &item) } else { Ok(()) }
                    })?;
                }
                locals.registers.resize(frame.closure.prototype.registers, NIL);
            }
            Instruction::Call { function, arguments, results } => {
                let (arguments, callee) =
                    (self.read_all(locals, function + 1, arguments), self.read(locals, function));
                let values = self.call(&callee, arguments)?;
                if !frame.closure.is_model && nth(&values, 0).may_be(|atom| *atom == Atom::Skip) {
                    return self
                        .refuse(Reason::Unknown("calls the iterator of `pairs` itself".into()));
                }
                self.write_all(frame, locals, function, &values, results);
            }
            Instruction::Varargs { first, count } => {
                self.write_all(frame, locals, first, &frame.varargs, count)
            }
            Instruction::Return { first, count } => {
                *locals =
                    Locals { registers: self.read_all(locals, first, count), ..Locals::default() };
                return Ok(RETURNED);
            }
            Instruction::ForStart { first, exit } => {
                let [start, limit, step] = [0, 1, 2].map(|place| self.read(locals, first + place));
                let (start, runs) = self.first_trip(&start, &limit, &step)?;
                self.part(runs, false, (exit, locals), parted)?;
                (locals.registers[first], locals.registers[first + 3]) = (start.clone(), start);
            }
            Instruction::ForStep { first, body } => {
                let [counter, limit, step] =
                    [0, 1, 2].map(|place| self.read(locals, first + place));
                let next = self.arithmetic(Operator::Add, &counter, &step)?;
                let runs = self.has_another_trip([&counter, &next], &limit, &step)?;
                self.part(runs, false, (at + 1, locals), parted)?;
                (locals.registers[first], locals.registers[first + 3]) = (next.clone(), next);
                return Ok(body);
            }
            Instruction::Iterate { first, variables, end } => {
                self.check_nothing_to_close(locals, first + 3)?;
                let (iterator, arguments) =
                    (self.read(locals, first), self.read_all(locals, first + 1, Some(2)));
                let values = self.call(&iterator, arguments)?;
                self.write_all(frame, locals, first + 4, &values, Some(variables));
                let control = self.read(locals, first + 4);
                let (ends, skips) = (
                    self.whose(&control, Atom::is_nil),
                    self.whose(&control, |atom| *atom == Atom::Skip),
                );
                self.part(ends, true, (end + 2, locals), parted)?;
                locals.registers[first + 2] = self.trimmed(&control);
                self.part(skips, true, (end, locals), parted)?;
                locals.registers[first + 4] = self.trimmed(&control);
            }
            _ => {}
        }
        Ok(at + 1)
    }

    /// Sends the cells for which `test` has this outcome to `to`, and goes on with the others.
    fn part(
        &mut self,
        test: Guard,
        outcome: bool,
        (to, locals): (usize, &Locals),
        parted: &mut Arrivals,
    ) -> Step<()> {
        let decided = self.decided(test);
        if decided == Some(!outcome) {
            return Ok(());
        }
        let all = self.world.clone();
        if decided.is_some() || self.narrow(test, outcome).is_ok() {
            parted.push((to, State { world: self.world.clone(), locals: locals.clone() }));
        }
        self.world = all;
        if decided.is_some() { Err(Stop::NoCells) } else { self.narrow(test, !outcome) }
    }

    /// The first value of a numeric `for`, and the cells for which it runs at all.
    fn first_trip(&mut self, start: &Value, limit: &Value, step: &Value) -> Step<(Value, Guard)> {
        let (limit, zero) = (self.numeric(limit)?, self.int(0));
        let (start, step) = (self.numeric(start)?, self.numeric(step)?);
        let start = self.each_pair(&start, &step, |this, start, step| match step {
            Atom::Float(_) => this.float(start).map(|start| Atom::Float(start).into()),
            _ => Ok(Value::from(start.clone())),
        })?;
        let stands = self.compare(Comparison::Equal, &step, &zero)?;
        self.fork(stands, |this, stands| if stands { this.fail() } else { Ok(()) })?;
        let rises = self.compare(Comparison::Less, &zero, &step)?;
        let is_whole = self.whose(&start, |atom| matches!(atom, Atom::Int(_)));
        // The two ways of asking differ if the limit is NaN.
        let runs = self.fork(rises, |this, rises| {
            let (low, high) = if rises { (&start, &limit) } else { (&limit, &start) };
            this.fork(if rises { is_whole } else { Guard::NEVER }, |this, must_be_below| {
                match must_be_below {
                    true => this.compare(Comparison::AtMost, low, high),
                    false => this
                        .compare(Comparison::Less, high, low)
                        .map(|is_past| this.guards.not(is_past)),
                }
            })
        })?;
        Ok((start, runs))
    }

    fn has_another_trip(
        &mut self,
        [counter, next]: [&Value; 2],
        limit: &Value,
        step: &Value,
    ) -> Step<Guard> {
        let zero = self.int(0);
        let rises = self.compare(Comparison::Less, &zero, step)?;
        self.fork(rises, |this, rises| {
            let in_order = |this: &mut Self, comparison, a, b| {
                if rises { this.compare(comparison, a, b) } else { this.compare(comparison, b, a) }
            };
            let is_within = in_order(this, Comparison::AtMost, next, limit)?;
            // An integer that wraps ends the loop.
            let has_wrapped = match next.may_be(|atom| matches!(atom, Atom::Int(_))) {
                true => in_order(this, Comparison::Less, next, counter)?,
                false => Guard::NEVER,
            };
            Ok(this.guards.choose(has_wrapped, Guard::NEVER, is_within))
        })
    }

    fn check_nothing_to_close(&mut self, locals: &Locals, register: usize) -> Step<()> {
        match self.read(locals, register).may_be(Atom::is_true) {
            true => self.refuse(Reason::Unknown("has a variable to be closed".into())),
            false => Ok(()),
        }
    }

    fn closure(&mut self, frame: &Frame<'_>, child: usize, locals: &mut Locals) -> Value {
        let prototype = frame.closure.prototype.children[child].clone();
        let mut upvalues = Vec::new();
        for capture in &prototype.captures {
            upvalues.push(match capture.is_register {
                false => frame.closure.upvalues[capture.index].clone(),
                true => {
                    Upvalue::Variable(*locals.captured.entry(capture.index).or_insert_with(|| {
                        let number = self.fresh_number();
                        self.set_variable(
                            number,
                            std::mem::replace(&mut locals.registers[capture.index], NIL),
                        );
                        number
                    }))
                }
            });
        }
        let (number, is_model) = (self.fresh_number(), frame.closure.is_model);
        Atom::Closure(Rc::new(Closure { number, prototype, upvalues, is_model })).into()
    }

    fn operand(&mut self, frame: &Frame<'_>, locals: &Locals, operand: &Operand) -> Step<Value> {
        Ok(match *operand {
            Operand::Register(register) => self.read(locals, register),
            Operand::Upvalue(upvalue) => match &frame.closure.upvalues[upvalue] {
                Upvalue::Variable(number) => self.world.variables[number].clone(),
                Upvalue::Outer(function) => {
                    self.outer_variable(*function, &frame.closure.prototype.captures[upvalue].name)?
                }
                Upvalue::Fixed(atom) => atom.clone().into(),
            },
            Operand::Constant(Constant::Nil) => NIL,
            Operand::Constant(Constant::Bool(flag)) => Atom::Bool(flag).into(),
            Operand::Constant(Constant::Int(number)) => self.int(number),
            Operand::Constant(Constant::Float(number)) => {
                Atom::Float(self.builder.float(number)).into()
            }
            Operand::Constant(Constant::Text(ref text)) => Atom::Text(text.clone()).into(),
        })
    }

    fn read(&self, locals: &Locals, register: usize) -> Value {
        locals
            .captured
            .get(&register)
            .map_or(&locals.registers[register], |number| &self.world.variables[number])
            .clone()
    }

    fn read_all(&self, locals: &Locals, first: usize, count: Option<usize>) -> Vec<Value> {
        let end = count.map_or(locals.registers.len(), |count| first + count);
        (first..end).map(|register| self.read(locals, register)).collect()
    }

    fn write(&mut self, locals: &mut Locals, register: usize, value: Value) {
        match locals.captured.get(&register) {
            Some(&number) => self.set_variable(number, value),
            None => locals.registers[register] = value,
        }
    }

    /// Without a count, the registers end where the values do, until the next instruction takes them.
    fn write_all(
        &mut self,
        frame: &Frame<'_>,
        locals: &mut Locals,
        first: usize,
        values: &[Value],
        count: Option<usize>,
    ) {
        locals.registers.truncate(first);
        let Some(count) = count else { return locals.registers.extend_from_slice(values) };
        locals.registers.extend((0..count).map(|place| self.or_nil(nth(values, place))));
        locals.registers.resize(frame.closure.prototype.registers, NIL);
    }

    pub(super) fn set_variable(&mut self, number: u32, value: Value) {
        self.steps += self.world.variables.len() / 16;
        Rc::make_mut(&mut self.world.variables).insert(number, value);
    }
}
