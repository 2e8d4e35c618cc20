//! History, Super and Investigator: a rule of two states, with more that annotate or disturb it.

mod marks;

use super::ir::{Binary, Formula, Source, Span};
use super::{
    BlockNeighbors, Diagram, Neighborhood, Offset, Question, Rule, Step, Table, Transition,
    Weighted,
};
pub(crate) use marks::Marks;
use marks::{States, WALL};

#[derive(Clone, Debug)]
pub(crate) struct Marking {
    pub marks: Marks,
    /// A table, or else a rule that counts, unsimplified.
    pub base: Rule,
    /// Which cells a cell touches: those that the base rule's string names, even if it ignores them.
    pub reach: Neighborhood,
}

impl Marking {
    pub(super) fn of_table(marks: Marks, table: Table, neighbors: BlockNeighbors) -> Marking {
        Marking {
            marks,
            base: Rule::from_table(2, table).with_lattice(neighbors.lattice()),
            reach: neighbors.neighborhood(),
        }
    }

    /// The arguments of [`of_table`](Self::of_table), if there are any.
    pub(super) fn table(&self) -> Option<(Table, BlockNeighbors)> {
        self.base.as_table().copied().zip(BlockNeighbors::equal_to(&self.reach))
    }

    pub(super) fn over(&self, base: Rule) -> Marking {
        Marking { base, ..self.clone() }
    }

    /// Whether it goes beyond the 3x3 block, as only History may.
    pub(super) fn is_wide(&self) -> bool {
        self.reach.range() > 1 || self.base.is_triangular()
    }

    pub(super) fn to_rule(&self) -> Rule {
        let transition = match self.base.to_weighted().filter(|_| self.is_wide()) {
            Some(weighted) => Transition::Formula(self.formula(&weighted)),
            None => Transition::Diagram(self.diagram()),
        };
        let rule = match transition {
            Transition::Diagram(diagram) if self.marks == Marks::History => {
                Rule::from_diagram(7, diagram)
            }
            other => Rule::new(self.marks.states(), other),
        };
        rule.proven.marking.get_or_init(|| Some(self.clone()));
        rule.with_lattice(self.base.lattice).with_colors(&self.marks.colors())
    }

    /// The states that a cell touches.
    pub(super) fn touched(&self, state_at: impl Fn(Offset) -> u8) -> States {
        self.reach.offsets().fold(0, |touched, offset| touched | 1 << state_at(offset))
    }

    /// It follows the base rule's own diagram, and notes on the way what the cell touches.
    fn diagram(&self) -> Diagram {
        let marks = self.marks;
        let table = Rule::from_table(2, Table::of_rule(&self.base));
        let base = table.to_diagram().expect("a table has a diagram");
        let see = |&(own, step, touched): &(u8, Step, States), cell, state| {
            let own = if cell == Offset::CENTER { state } else { own };
            let node =
                if let Step::Ask(node) = step { Some(&base.nodes()[node as usize]) } else { None };
            let asked = node.filter(|node| node.question == Question::State(cell));
            let step = asked.map_or(step, |node| node.follow(marks.is_alive(own, state).into()));
            (own, step, marks.essence(own, touched | States::from(cell != Offset::CENTER) << state))
        };
        let cells = Vec::from_iter([Offset::CENTER].into_iter().chain(self.reach.offsets()));
        let end = |&(own, step, touched): &(u8, Step, States)| {
            marks.next(own, step == Step::Become(1), touched)
        };
        Diagram::folding(marks.states(), &cells, (0, base.root(), 0), see, end)
            .expect("the 3x3 block has few cases")
    }

    fn formula(&self, base: &Weighted) -> Formula {
        let (marks, states) = (self.marks, self.marks.states());
        let formula = Formula::built(states, self.reach.clone(), |builder| {
            let own = builder.read(Source::State(Offset::CENTER), Span::ALL);
            let state_weights =
                Vec::from_iter((0..usize::from(states)).map(|state| base.state_weights[state % 2]));
            let (sum, parity) =
                (base.build_sum(builder, &state_weights), builder.by_int(Binary::And, own, 1));
            let is_alive = builder.by_int(Binary::Equal, parity, 1);
            let (lives, walls) = (
                base.build_lives(builder, sum, is_alive),
                builder.read(Source::Count(WALL), Span::ALL),
            );
            let is_free = builder.by_int(Binary::Equal, walls, 0);
            let [free, walled, dead] =
                [(true, 0), (true, 1 << WALL), (false, 0)].map(|(lives, touched)| {
                    builder.look_up(
                        own,
                        (0..states).map(|own| marks.next(own as u8, lives, touched).into()),
                    )
                });
            let living = builder.select(is_free, free, walled);
            vec![builder.select(lives, living, dead)]
        });
        formula.on(self.base.lattice)
    }
}

impl Rule {
    /// How it is made of a rule of two states. A History rule is known however it was written.
    pub(crate) fn marking(&self) -> Option<&Marking> {
        let find = || {
            let is_plain =
                || self.range() == 1 && self.is_deterministic() && !self.is_of_birth_and_survival();
            (self.states == Marks::History.states() && is_plain()).then_some(())?;
            let table = Table::of_rule(self);
            let candidates =
                BlockNeighbors::ALL.into_iter().filter(|neighbors| neighbors.covers(&table));
            candidates
                .map(|neighbors| Marking::of_table(Marks::History, table, neighbors))
                .find(|marking| self.is_same_as(&marking.to_rule()))
        };
        self.proven.marking.get_or_init(find).as_ref()
    }
}

impl Table {
    /// Where a rule of range 1 gives state 1, among cells in states 0 and 1.
    pub(super) fn of_rule(rule: &Rule) -> Table {
        Table::from_fn(|index| {
            rule.next_state(|offset| u8::from(index & Table::bit(offset) != 0), |_| 0) == Ok(1)
        })
    }
}
