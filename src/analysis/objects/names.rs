//! Which rules share the names of Life's objects.

use crate::base::Lattice;
use crate::files::objects::NAMES;
use crate::rule::Rule;

/// The name of an object of Life, which it keeps in the other rules of Life's kind.
pub(crate) fn common_name(rule: &Rule, apgcode: &str) -> Option<&'static str> {
    let is_kin =
        rule.states() == 2 && rule.as_table().is_some() && rule.lattice() == Lattice::Square;
    NAMES.iter().find(|(code, _)| is_kin && *code == apgcode).map(|(_, name)| *name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::{Budget, identify};
    use crate::base::Cancel;
    use crate::pattern::Pattern;

    #[test]
    fn every_name_has_the_canonical_code_of_an_object_of_life() {
        for (code, _) in NAMES {
            let pattern: Pattern = code.parse().unwrap();
            let cells = pattern.flatten(u64::MAX).unwrap();
            let found = identify(&Rule::conway(), &cells, &Budget::default(), &Cancel::new());
            assert_eq!(found.unwrap().apgcode.as_deref(), Some(*code));
        }
    }
}
