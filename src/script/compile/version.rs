//! A rule function as a rule holds it.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::{Arc, OnceLock};

use super::explore::{Effort, explore};
use crate::base::{Cancel, Result};
use crate::rule::{CellFunction, Generation, Neighborhood, Rule, Site, Tour};
use crate::script::interpret::RuleFunction;

/// The function as it was when the rule was compiled.
pub(super) struct Version {
    function: Arc<RuleFunction>,
    changes: u64,
    has_few_paths: bool,
    explored: OnceLock<Option<Rule>>,
}

/// Every call starts the meter afresh, so a panic in one leaves nothing that the next reads.
impl RefUnwindSafe for Version {}

impl Version {
    pub fn of(function: &Arc<RuleFunction>, has_few_paths: bool) -> Arc<dyn CellFunction> {
        Arc::new(Version {
            function: Arc::clone(function),
            changes: function.changes(),
            has_few_paths,
            explored: OnceLock::new(),
        })
    }
}

impl fmt::Debug for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the rule of {}", self.function.sandbox.file)
    }
}

impl CellFunction for Version {
    fn neighborhood(&self) -> &Neighborhood {
        &self.function.scope.neighborhood
    }

    fn outputs(&self, cell: &dyn Site, cancel: &Cancel) -> Result<Vec<u64>> {
        self.function.outputs_for(cell, cancel)
    }

    fn visit(&self, tour: &dyn Tour, cancel: &Cancel) -> Result<()> {
        self.function.visit(tour, cancel)
    }

    fn step(&self, generation: Generation, cancel: &Cancel) -> Result<()> {
        self.function.step(generation, cancel)
    }

    fn has_few_paths(&self) -> bool {
        self.has_few_paths
    }

    fn explored(&self) -> Option<&Rule> {
        let explored = || {
            let (function, _turn) = (&self.function, self.function.sandbox.take_turn());
            (function.changes() == self.changes).then_some(())?;
            let diagram = explore(function, Effort::Thorough, &Cancel::new()).ok()??;
            Some(Rule::from_diagram(function.scope.states, diagram))
        };
        self.explored.get_or_init(explored).as_ref()
    }
}
