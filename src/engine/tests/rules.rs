//! Random rules of each form.

use super::pick;
use crate::base::random::{Probability, Random};
use crate::rule::{
    DiagramBuilder, Neighborhood, Offset, Question, Rule, Step, Table, Threshold, Transition,
};

pub(crate) fn life_like(random: &mut Random) -> Rule {
    Rule::new(
        2,
        Transition::Table(Table::life_like(random.below(512) as u16, random.below(512) as u16)),
    )
}

/// Any table on some of the nine cells, with or without Generations' decay.
pub(crate) fn table(random: &mut Random) -> Rule {
    let cells =
        pick(random, &[511, 511, 0b110_111_011, 0b010_111_010, 0b111_010_000, 0b001_000_000, 0]);
    let lives: Vec<bool> = (0..512).map(|_| random.below(3) == 0).collect();
    let table = if random.below(3) == 0 {
        *life_like(random).as_table().unwrap()
    } else {
        Table::from_fn(|index| lives[index & cells])
    };
    Rule::new(pick(random, &[2, 2, 2, 3, 4, 5, 21, 256]), Transition::Table(table))
}

fn neighborhood(random: &mut Random, range: u32) -> Neighborhood {
    match random.below(6) {
        0 => Neighborhood::von_neumann(range),
        1 => Neighborhood::hex(range),
        2 => Neighborhood::from_fn(range, |dx, dy| {
            (dx, dy) == (range as i32, 0) || random.below(2) == 0
        }),
        _ => Neighborhood::moore(range),
    }
}

pub(crate) fn threshold(random: &mut Random, range: u32) -> Rule {
    let neighborhood = neighborhood(random, range);
    let (size, flips) = (neighborhood.size() as u64, pick(random, &[6, 12, 80]));
    let mut counts = || {
        let mut lives = false;
        let flipped = |count| {
            lives ^= count > 0 && random.below(size) < flips;
            lives
        };
        (0..=size).map(flipped).collect()
    };
    let (birth, survival) = (counts(), counts());
    Rule::new(
        pick(random, &[2, 2, 3, 256]),
        Transition::Threshold(Threshold { neighborhood, birth, survival }),
    )
}

/// Questions of every kind in any order. Cells with nothing around them stay empty.
pub(crate) fn diagram(random: &mut Random, range: u32, with_chance: bool) -> Rule {
    let (states, neighborhood) =
        (pick(random, &[2u16, 3, 4, 7, 40, 256]), neighborhood(random, range));
    let offsets: Vec<Offset> = neighborhood.offsets().chain([Offset::CENTER; 3]).collect();
    let mut builder = DiagramBuilder::default();
    let mut steps: Vec<Step> = (0..4)
        .map(|_| Step::Become(random.below(states.into()) as u8))
        .chain([Step::Become(0)])
        .collect();
    for _ in 0..pick(random, &[0, 1, 4, 12, 30]) {
        let (question, answers) = match random.below(if with_chance { 8 } else { 6 }) {
            0..3 => (Question::State(pick(random, &offsets)), u64::from(states)),
            3 | 4 => (
                Question::Count(random.below(3.min(states.into())) as u8),
                neighborhood.size() as u64 + 1,
            ),
            5 => (Question::Sum, neighborhood.size() as u64 * u64::from(states - 1) + 1),
            _ => (
                Question::Chance {
                    draw: random.below(2) as u32,
                    probability: Probability::new(pick(random, &[0.0, 0.3, 0.8, 1.0])),
                },
                2,
            ),
        };
        let recent = &steps[steps.len() - 5..];
        let next: Vec<Step> = (0..answers).map(|_| pick(random, recent)).collect();
        steps.push(builder.ask(question, &next));
    }
    let root = steps[steps.len() - 1];
    let alone = builder.ask(
        Question::Count(0),
        &[vec![root; neighborhood.size()], vec![Step::Become(0)]].concat(),
    );
    Rule::new(states, Transition::Diagram(builder.finish(neighborhood, alone)))
}
