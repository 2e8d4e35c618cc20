//! How far an analysis goes before it gives up.

use crate::rule::Rule;

/// The growth that is allowed by default under a rule of range 1, in cells.
const GROWTH: u64 = 10_000;

/// The limits within which a pattern has to settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Budget {
    pub generations: u64,
    /// `None` chooses a limit that suits the rule and the starting population.
    pub population: Option<u64>,
}

impl Default for Budget {
    fn default() -> Self {
        Budget { generations: 100_000, population: None }
    }
}

impl Budget {
    /// Fewer generations, because a census pays for every soup that never settles.
    pub const CENSUS: Budget = Budget { generations: 30_000, population: None };

    /// With the limits that the user has given.
    pub fn within(self, generations: Option<u64>, population: Option<u64>) -> Budget {
        Budget { generations: generations.unwrap_or(self.generations), population }
    }

    pub(super) fn population_limit(&self, rule: &Rule, starting: u64) -> u64 {
        // The objects of a wider rule are larger.
        let growth = GROWTH * u64::from(rule.range().min(10)).pow(2);
        self.population.unwrap_or(growth + 8 * starting)
    }
}

/// Why an analysis stopped without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GaveUp {
    Generations,
    Population { limit: u64, generation: u64 },
    Cancelled,
}

impl GaveUp {
    pub fn reason(self, budget: &Budget) -> String {
        match self {
            GaveUp::Generations => {
                format!("it neither repeats nor settles in {} generations", budget.generations)
            }
            GaveUp::Population { limit, generation } => {
                format!("its population passed {limit} by generation {generation}")
            }
            GaveUp::Cancelled => "the analysis was stopped".into(),
        }
    }
}

/// What ends an analysis early: a real error, or giving up.
#[derive(Debug)]
pub(super) enum Halt {
    Failed(crate::base::Error),
    GaveUp(GaveUp),
}

impl From<crate::base::Error> for Halt {
    fn from(error: crate::base::Error) -> Self {
        Halt::Failed(error)
    }
}

impl From<GaveUp> for Halt {
    fn from(reason: GaveUp) -> Self {
        Halt::GaveUp(reason)
    }
}
