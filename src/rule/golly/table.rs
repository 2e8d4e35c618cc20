//! The text of a `@TABLE` section: its settings, variables, symmetries and transitions.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::cases::{Cases, SetId, TOO_LARGE};
use super::{Line, Section};
use crate::base::{Result, nearest};
use crate::rule::Offset;

/// The most cases that one table may stand for, with its variables and symmetries written out.
const MAX_CASES: usize = 2_000_000;

/// A neighbourhood's name, its columns after the centre, and its symmetries. Each of those has the
/// number of turns of the columns that it allows, and reflects them if its name says so.
type Shape = (&'static str, &'static [(i32, i32)], &'static [(&'static str, usize)]);

#[rustfmt::skip]
const SHAPES: [Shape; 4] = [
    (
        "Moore",
        &[(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)],
        &[("rotate4", 4), ("rotate4reflect", 4), ("rotate8", 8), ("rotate8reflect", 8), ("reflect_horizontal", 1)],
    ),
    (
        "vonNeumann",
        &[(0, -1), (1, 0), (0, 1), (-1, 0)],
        &[("rotate4", 4), ("rotate4reflect", 4), ("reflect_horizontal", 1)],
    ),
    (
        "hexagonal",
        &[(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)],
        &[("rotate2", 2), ("rotate3", 3), ("rotate6", 6), ("rotate6reflect", 6)],
    ),
    ("oneDimensional", &[(-1, 0), (1, 0)], &[("reflect", 2)]),
];

pub(super) const SETTINGS: [&str; 5] =
    ["n_states", "num_states", "neighborhood", "neighbourhood", "symmetries"];

/// The cells of a Moore table's columns.
pub(super) fn moore_columns() -> impl Iterator<Item = Offset> {
    [(0, 0)].iter().chain(SHAPES[0].1).map(|&(dx, dy)| Offset::new(dx, dy))
}

struct Variable {
    /// In the order written, which decides between cases that clash.
    values: Vec<u8>,
    set: SetId,
}

struct Reader<'a> {
    cases: Cases,
    /// For each image of a transition under the symmetry, the column that each cell reads.
    images: Vec<Vec<usize>>,
    variables: BTreeMap<&'a str, Rc<Variable>>,
    written_out: usize,
}

pub(super) fn read(section: &Section, slips: &mut Vec<String>) -> Result<Cases> {
    let is_setting = |line: &Line| SETTINGS.iter().any(|key| line.setting(key).is_some());
    let (settings, lines): (Vec<&Line>, Vec<&Line>) =
        section.lines.iter().partition(|line| is_setting(line));
    let mut setting = |keys: &[&str]| {
        let given = |line: &&Line| keys.iter().any(|key| line.setting(key).is_some());
        settings
            .iter()
            .copied()
            .filter(given)
            .rev()
            .skip(1)
            .for_each(|line| line.slip(slips, "a later line overrides this one"));
        let find = |key| settings.iter().rev().find_map(|&line| Some((line, line.setting(key)?)));
        keys.iter().copied().find_map(find).ok_or_else(|| {
            let key = keys[0];
            section.heading.error(format!("a table needs a line `{key}:` before its transitions"))
        })
    };
    let (line, value) = setting(&["n_states", "num_states"])?;
    let states = line.number(value, "a number of states", 2, 256)? as u16;
    let (line, value) = setting(&["neighborhood", "neighbourhood"])?;
    let (_, ring, symmetries) = choose(line, value, "neighborhood", &SHAPES, |shape| shape.0)?;
    let (line, value) = setting(&["symmetries"])?;
    let symmetries = [&[("none", 1), ("permute", 1)], symmetries].concat();
    let (symmetry, turns) = choose(line, value, "symmetry", &symmetries, |one| one.0)?;

    // The cases ask for the centre, then for the neighbours in row order.
    let size = ring.len();
    let mut cells: Vec<(Offset, usize)> =
        ring.iter().map(|&(dx, dy)| Offset::new(dx, dy)).zip(0..).collect();
    cells.sort_unstable();
    let mut images = Vec::new();
    for turn in (0..size).step_by(size / turns) {
        for direction in
            [1, size - 1].into_iter().take(1 + usize::from(symmetry.contains("reflect")))
        {
            let columns = cells.iter().map(|&(_, column)| 1 + (turn + direction * column) % size);
            images.push(std::iter::once(0).chain(columns).collect());
        }
    }
    let cells = std::iter::once(Offset::CENTER).chain(cells.iter().map(|cell| cell.0)).collect();
    let cases = Cases::new(states, cells, symmetry == "permute");
    let mut reader = Reader { cases, images, variables: BTreeMap::new(), written_out: 0 };
    for line in lines {
        match line.words("").next() {
            Some(word) if word.eq_ignore_ascii_case("var") => reader.variable(line, slips)?,
            _ => reader.transition(line, slips)?,
        }
    }
    Ok(reader.cases)
}

fn choose<T: Copy>(
    line: &Line,
    word: &str,
    what: &str,
    among: &[T],
    name: impl Fn(&T) -> &'static str,
) -> Result<T> {
    among.iter().copied().find(|one| name(one).eq_ignore_ascii_case(word)).ok_or_else(|| {
        let names: Vec<&str> = among.iter().map(name).collect();
        line.error_at(word, format!("unsupported {what} `{word}`"))
            .help(format!("use one of {}", names.join(", ")))
    })
}

impl<'a> Reader<'a> {
    fn variable(&mut self, line: &Line<'a>, slips: &mut Vec<String>) -> Result<()> {
        let mut words: Vec<&str> = line.words("={},").collect();
        if let [_, _, .., last] = &mut words[..]
            && let Some(value) =
                last.strip_suffix([']', ')']).filter(|_| !self.variables.contains_key(last))
        {
            line.slip(slips, format_args!("read `{}` as `}}`", &last[value.len()..]));
            *last = value;
            words.pop_if(|last| last.is_empty());
        }
        let [_, name, _, ..] = words[..] else {
            return Err(line.error("a variable is written like `var a={0,1,2}`"));
        };
        let mut values = Vec::new();
        for word in &words[2..] {
            for &value in &self.lookup(line, word)?.values {
                if !values.contains(&value) {
                    values.push(value);
                }
            }
        }
        let set = self.cases.set(&values);
        self.variables.insert(name, Rc::new(Variable { values, set }));
        Ok(())
    }

    /// A variable, or a state as a variable with one value.
    fn lookup(&self, line: &Line, word: &str) -> Result<Rc<Variable>> {
        if let Some(variable) = self.variables.get(word) {
            return Ok(Rc::clone(variable));
        }
        if !word.bytes().all(|byte| byte.is_ascii_digit()) {
            let error = line.error_at(word, format!("unknown variable `{word}`"));
            return Err(match nearest(word, self.variables.keys()).first() {
                Some(near) if word.len() > 2 => error.help(format!("did you mean `{near}`?")),
                _ => error.help(format!("define it above this line, like `var {word}={{0,1}}`")),
            });
        }
        let state = line.state(word, self.cases.states())?;
        Ok(Rc::new(Variable { values: vec![state], set: state.into() }))
    }

    fn transition(&mut self, line: &Line, slips: &mut Vec<String>) -> Result<()> {
        let inputs = self.images[0].len();
        let mut words: Vec<&str> = line.words(",").collect();
        if let [digits, ..] = words[..]
            && self.cases.states() <= 10
            && (words.len() == 1 || !line.text.contains(',') && digits.len() > inputs)
            && digits.bytes().all(|byte| byte.is_ascii_digit())
        {
            words.splice(..1, (0..digits.len()).map(|at| &digits[at..=at]));
        }
        if let Some(extra) =
            words.get(inputs + 1).filter(|_| self.lookup(line, words[inputs]).is_ok())
        {
            line.slip(slips, format_args!("ignored what follows the new state, from `{extra}` on"));
            words.truncate(inputs + 1);
        }
        if words.len() != inputs + 1 {
            let (neighbors, found) = (inputs - 1, words.len());
            return Err(line.error(format!(
                "a transition has {} entries (the cell, {neighbors} neighbours, the new state), not {found}",
                inputs + 1
            )));
        }
        let entries =
            words.iter().map(|word| self.lookup(line, word)).collect::<Result<Vec<_>>>()?;
        let output = words[inputs];
        if entries[inputs].values.len() > 1 && !words[..inputs].contains(&output) {
            return Err(line.error_at(
                output,
                format!("`{output}` has no value: it is not among the line's inputs"),
            ));
        }

        // A variable that is used twice has one value. Golly turns the first by name the fastest.
        let uses = |word: &str| words.iter().filter(|&&other| other == word).count();
        let bound: BTreeMap<&str, &[u8]> = words
            .iter()
            .zip(&entries)
            .filter(|(word, _)| uses(word) > 1)
            .map(|(&word, entry)| (word, &entry.values[..]))
            .collect();
        let choices =
            bound.values().fold(1usize, |product, values| product.saturating_mul(values.len()));
        self.written_out =
            self.written_out.saturating_add(choices.saturating_mul(self.images.len()));
        if self.written_out > MAX_CASES {
            return Err(line.error(TOO_LARGE).help(format!(
                "with its repeated variables and symmetries written out, a table has at most {MAX_CASES} cases"
            )));
        }
        self.cases.start_line(line.number, line.text);
        for mut choice in 0..choices {
            let mut sets: Vec<SetId> = entries.iter().map(|entry| entry.set).collect();
            for (name, values) in &bound {
                for column in (0..=inputs).filter(|&column| words[column] == *name) {
                    sets[column] = values[choice % values.len()].into();
                }
                choice /= values.len();
            }
            for image in &self.images {
                let inputs = image.iter().map(|&column| sets[column]).collect();
                self.cases
                    .push(inputs, sets[image.len()] as u8)
                    .ok_or_else(|| line.error(TOO_LARGE))?;
            }
        }
        Ok(())
    }
}
