//! WireWorld, whose name is its only spelling.

use std::sync::LazyLock;

use super::{Notation, Spelling};
use crate::rule::Rule;

const NAME: &str = "WireWorld";

static RULE: LazyLock<Rule> = LazyLock::new(|| {
    Rule::from_rule_file(include_str!("../../../rules/WireWorld.rule"))
        .expect("the bundled table is valid")
});

pub(super) const NOTATION: Notation = Notation {
    claims: |text| text.rest() == NAME,
    parse: |_| Ok(RULE.clone().into()),
    resembles: |_| false,
    spell: |rule| {
        let is_it = rule.states() == 4 && rule.range() == 1 && rule.is_same_as(&RULE);
        is_it.then(|| Spelling::of_its_own_kind(NAME))
    },
};
