//! Rules on the Margolus neighbourhood: 2x2 blocks, whose cut moves by (1, 1) every generation.

mod conservation;

use super::ir::{Binary, Builder, Formula, Id, Source, Span};
use super::{
    DiagramBuilder, Model, Neighborhood, Offset, Place, Question, Rule, Step, Surroundings,
    Transition, Update,
};

/// A rule with more states has too many blocks to list.
const MOST_STATES: u16 = 16;

/// What each block becomes. A block's number has a digit for each corner, the first lowest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BlockTable {
    states: usize,
    pub(super) next: Vec<usize>,
}

fn corners(states: usize, block: usize) -> [u8; 4] {
    [0, 1, 2, 3].map(|corner| (block / states.pow(corner) % states) as u8)
}

fn number(states: usize, corners: impl DoubleEndedIterator<Item = usize>) -> usize {
    corners.rev().fold(0, |number, state| number * states + state)
}

fn corner_at(offset: Offset) -> usize {
    (offset.dx + 2 * offset.dy) as usize
}

/// The number of a block of two states.
fn number_of(builder: &mut Builder, corners: [Id; 4]) -> Id {
    corners.into_iter().rev().fold(builder.int(0), |number, state| {
        let doubled = builder.by_int(Binary::Mul, number, 2);
        builder.binary(Binary::Add, doubled, state)
    })
}

impl Model {
    /// If it is a rule on blocks that depends on nothing else, and never fails.
    pub fn block_table(&self) -> Option<BlockTable> {
        let formula = self.plain_formula(Update::Blocks).filter(|_| self.states <= MOST_STATES)?;
        let states = usize::from(self.states);
        let next = |block| {
            let state_at = |offset| corners(states, block)[corner_at(offset)];
            let after = formula.outputs(&Surroundings {
                state_at: &state_at,
                draw: &|_| 0,
                place: Place::default(),
            })?;
            Some(number(states, after.into_iter().map(|state| state as usize)))
        };
        Some(BlockTable { states, next: (0..states.pow(4)).map(next).collect::<Option<_>>()? })
    }

    /// The same, if a Margolus rule string spells it.
    pub fn margolus_table(&self) -> Option<BlockTable> {
        (self.states == 2 && self.has_no_edge())
            .then(|| self.block_table())?
            .filter(BlockTable::has_a_background)
    }

    /// Whether each board comes of exactly one other. `None` if that is not known.
    pub fn is_reversible(&self) -> Option<bool> {
        match self.block_table() {
            Some(table) => Some(table.inverse().is_some()),
            None => self.only_formula(Update::Blocks)?.is_random().then_some(false),
        }
    }
}

impl BlockTable {
    pub(super) fn of_two_states(next: [usize; 16]) -> BlockTable {
        BlockTable { states: 2, next: next.into() }
    }

    /// Whether, with two states, empty space stays empty or blinks.
    pub(super) fn has_a_background(&self) -> bool {
        matches!(self.next[..], [0, ..] | [15, .., 0])
    }

    pub fn apply(&self, block: [u8; 4]) -> [u8; 4] {
        corners(self.states, self.next[number(self.states, block.into_iter().map(usize::from))])
    }

    pub fn inverse(&self) -> Option<BlockTable> {
        let mut before = vec![None; self.next.len()];
        self.next.iter().enumerate().for_each(|(block, &next)| before[next] = Some(block));
        Some(BlockTable { states: self.states, next: before.into_iter().collect::<Option<_>>()? })
    }

    /// For two states, as are the next two.
    pub(super) fn to_rule(&self) -> Rule {
        Rule::from_model(Model::of_states(2, Neighborhood::moore(1)).with_pass(
            Update::Blocks,
            |builder| {
                let corners =
                    Offset::CORNERS.map(|corner| builder.read(Source::State(corner), Span::ALL));
                let block = number_of(builder, corners);
                let entries =
                    |corner| self.next.iter().map(move |next| (next >> corner & 1) as i64);
                (0..4).map(|corner: usize| builder.look_up(block, entries(corner))).collect()
            },
        ))
    }

    /// A rule in which each cell finds its own block, for an infinite grid. If the background
    /// blinks, the cells are those that differ from it.
    pub fn cell_by_cell(&self) -> Rule {
        let formula = Formula::built(2, Neighborhood::moore(1), |builder| {
            let generation = builder.read(Source::Generation, Span::ALL);
            let [is_east, is_south, is_odd] =
                [Some(Source::X), Some(Source::Y), None].map(|along| {
                    let position = along.map(|along| builder.read(along, Span::ALL));
                    let sum = position.map_or(generation, |position| {
                        builder.binary(Binary::Xor, position, generation)
                    });
                    let parity = builder.by_int(Binary::And, sum, 1);
                    builder.by_int(Binary::Equal, parity, 1)
                });
            let [nw, ne, sw, se] = Offset::CORNERS.map(|own| {
                let from_here = |corner: Offset| {
                    Source::State(Offset::new(corner.dx - own.dx, corner.dy - own.dy))
                };
                let corners =
                    Offset::CORNERS.map(|corner| builder.read(from_here(corner), Span::ALL));
                let block = number_of(builder, corners);
                let [even, odd] = [[0, self.next[0]], [self.next[0], 0]].map(|[before, after]| {
                    let entry = |block: usize| {
                        ((self.next[block ^ before] ^ after) >> corner_at(own) & 1) as i64
                    };
                    builder.look_up(block, (0..16).map(entry))
                });
                builder.select(is_odd, odd, even)
            });
            let (north, south) = (builder.select(is_east, ne, nw), builder.select(is_east, se, sw));
            vec![builder.select(is_south, south, north)]
        });
        Rule::new(2, Transition::Formula(formula))
    }

    /// A rule of 16 states whose cells are whole blocks. Each takes the block that the next cut
    /// makes around its own south-east corner, so the board drifts by (1, 1) a generation.
    pub fn block_by_block(&self) -> Rule {
        fn ask(
            table: &BlockTable,
            builder: &mut DiagramBuilder,
            corner: usize,
            block: usize,
        ) -> Step {
            let Some(&neighbor) = Offset::CORNERS.get(corner) else {
                return Step::Become(table.next[block] as u8);
            };
            let next = [0, 1].map(|bit| ask(table, builder, corner + 1, block | bit << corner));
            builder.ask(
                Question::State(neighbor),
                &Vec::from_iter((0..16).map(|state| next[state >> (3 - corner) & 1])),
            )
        }
        let mut builder = DiagramBuilder::default();
        let root = ask(self, &mut builder, 0, 0);
        Rule::new(16, Transition::Diagram(builder.finish(Neighborhood::moore(1), root)))
    }
}
