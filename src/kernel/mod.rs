//! One step of a row or a tile. Kernels own no cells: engines hand them theirs.

pub(crate) mod bits;
pub(crate) mod bytes;
pub(crate) mod circuit;
pub(crate) mod in_place;
pub(crate) mod rows;

use crate::rule::Rule;
use circuit::{Effort, Orientation};

/// The number of bits in the highest of `states` states.
pub(crate) fn planes_for(states: u16) -> usize {
    (states - 1).ilog2() as usize + 1
}

/// Whether the rule's formula takes fewer instructions on bytes than its circuit does on bits.
pub(crate) fn prefers_bytes(rule: &Rule) -> bool {
    let gates = || {
        circuit::from_rule(rule, Orientation::Rows, Effort::Quick).map(|circuit| circuit.gates())
    };
    // A vector has 8 bits for each byte, and tuning saves about a third of the gates.
    rule.formula().is_some_and(|formula| {
        gates().is_none_or(|gates| gates / 12 > rows::cost(formula) as usize)
    })
}

/// Whether looking each cell up in a table beats the rule's circuit, in vectors of so many words.
pub(crate) fn prefers_tables(rule: &Rule, lanes: usize) -> bool {
    let circuit = bytes::Lookup::fits(rule)
        .then(|| circuit::from_rule(rule, Orientation::Rows, Effort::Quick))
        .flatten();
    circuit.is_some_and(|circuit| circuit.gates() > 100 * lanes)
}
