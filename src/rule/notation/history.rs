//! History rules: a two-state rule with five more states that record and annotate its past.
//!
//! The odd states are alive. 2 was once alive; 3 and 4 are marked cells, alive and dead; 5 is a
//! marked cell that has never died; 6 is a wall, which kills the live cells that touch it.

use super::{Cursor, Notation, Parsed, Spelling, birth_survival, map, names, read, wolfram};
use crate::base::Result;
use crate::rule::appearance::Rgb;
use crate::rule::{BlockNeighbors, DiagramBuilder, Offset, Question, Rule, Step, Table};

pub(super) const NOTATION: Notation = Notation {
    claims: |text| text.before_suffix(SUFFIX).is_some(),
    parse,
    resembles: is_of_a_name,
    spell,
};

const SUFFIX: &str = "History";
const STATES: u16 = 7;
const WALL: u8 = 6;

const COLORS: [Rgb; STATES as usize] = [
    [0, 0, 0],
    [0, 255, 0],
    [0, 0, 128],
    [216, 255, 216],
    [255, 0, 0],
    [255, 255, 0],
    [96, 96, 96],
];

/// Whether a well-known name stands before the suffix.
pub(super) fn is_of_a_name(text: Cursor) -> bool {
    text.before_suffix(SUFFIX).is_some_and(|base| names::find(base.rest()).is_some())
}

fn parse(text: Cursor) -> Result<Parsed> {
    let base = text.before_suffix(SUFFIX).unwrap_or(text);
    let unfit =
        || base.error(base.rest().len(), "History needs a rule with two states and range 1");
    let Parsed { rule, neighbors } = match names::find(base.rest()) {
        Some((name, _)) => Rule::parse(name)?.into(),
        None if base.before_suffix(SUFFIX).is_some() => return Err(unfit()),
        None => read(base)?,
    };
    let table = rule.as_table().filter(|_| rule.states() == 2).ok_or_else(unfit)?;
    let neighbors = neighbors.unwrap_or_else(|| BlockNeighbors::of(table));
    Ok(of(table, neighbors).with_lattice(rule.lattice()).into())
}

fn spell(rule: &Rule) -> Option<Spelling> {
    let (table, neighbors) = base(rule)?;
    let base = if table == Table::conway() {
        "Life".into()
    } else {
        let simple = birth_survival::spell(2, &table, neighbors).or_else(|| wolfram::spell(&table));
        simple.unwrap_or_else(|| map::spell(2, &table, neighbors)).text
    };
    Some(Spelling { text: base + SUFFIX, family: Some("History") })
}

fn next_state(state: u8, lives: bool) -> u8 {
    match (state, lives) {
        (0..=2, true) => 1,
        (1, false) => 2,
        (4, true) => 3,
        (3 | 5, false) => 4,
        _ => state,
    }
}

/// The History rule of `table`, in which walls reach as far as `neighbors` do.
pub(in crate::rule) fn of(table: &Table, neighbors: BlockNeighbors) -> Rule {
    let neighborhood = neighbors.neighborhood();
    let offsets: Vec<Offset> = neighborhood.offsets().collect();
    let mut builder = DiagramBuilder::default();
    let by_state: Vec<Step> = (0..=WALL)
        .map(|state| {
            let index = usize::from(state % 2) * Table::CENTER;
            ask(&mut builder, table, state, &offsets, index)
        })
        .collect();
    let root = builder.ask(Question::State(Offset::CENTER), &by_state);
    Rule::from_diagram(STATES, builder.finish(neighborhood, root)).with_colors(&COLORS)
}

/// Asks about the `unseen` neighbours of a cell in `state`; `index` has the live cells so far.
fn ask(
    builder: &mut DiagramBuilder,
    table: &Table,
    state: u8,
    unseen: &[Offset],
    index: usize,
) -> Step {
    let Some((&offset, unseen)) = unseen.split_first() else {
        return Step::Become(next_state(state, table.get(index)));
    };
    let dead = ask(builder, table, state, unseen, index);
    let alive = ask(builder, table, state, unseen, index | Table::bit(offset));
    let wall = if state % 2 == 1 { Step::Become(next_state(state, false)) } else { dead };
    builder.ask(Question::State(offset), &[dead, alive, dead, alive, dead, alive, wall])
}

/// The arguments of [`of`] that give `rule`, if any do.
pub(in crate::rule) fn base(rule: &Rule) -> Option<(Table, BlockNeighbors)> {
    *rule.proven.history_base.get_or_init(|| find_base(rule))
}

fn find_base(rule: &Rule) -> Option<(Table, BlockNeighbors)> {
    if rule.states() != STATES || rule.range() > 1 || !rule.is_deterministic() {
        return None;
    }
    let table = Table::from_fn(|index| {
        rule.next_state(|offset| u8::from(index & Table::bit(offset) != 0), |_| 0) == Ok(1)
    });
    let mut candidates =
        BlockNeighbors::ALL.into_iter().filter(|neighbors| neighbors.covers(&table));
    candidates
        .find(|&neighbors| rule.is_same_as(&of(&table, neighbors)))
        .map(|neighbors| (table, neighbors))
}
