//! Von Neumann's automaton and its two extensions, whose names are their only spellings.

use std::sync::OnceLock;

use super::{Notation, Parsed, Spelling};
use crate::rule::machines::Machine;
use crate::rule::{Rule, Transition};

pub(super) const NOTATION: Notation = Notation {
    claims: |text| named(text.rest()).is_some(),
    parse: |text| Ok(Parsed::from(named(text.rest()).map_or_else(Rule::conway, rule))),
    resembles: |_| false,
    // The rule is given its spelling, which spares a proof for every table of as many states.
    spell: |_| None,
};

fn named(text: &str) -> Option<Machine> {
    Machine::ALL.into_iter().find(|machine| machine.name() == text)
}

fn rule(machine: Machine) -> Rule {
    static RULES: [OnceLock<Rule>; 3] = [const { OnceLock::new() }; 3];
    let build = || {
        let rule = Rule::new(machine.states(), Transition::Diagram(machine.diagram()));
        rule.proven.spelling.get_or_init(|| {
            Some(Spelling {
                family: Some("von Neumann's machines"),
                ..Spelling::of_its_own_kind(machine.name())
            })
        });
        rule.with_colors(&machine.colors())
    };
    RULES[machine as usize].get_or_init(build).clone()
}
