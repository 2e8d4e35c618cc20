//! A universe that is loaded again and again to watch one pattern at a time.

use super::budget::{GaveUp, Halt};
use crate::base::{Cancel, Count, EngineKind, Error, Grid, Rect, Result, Settings};
use crate::cells::Cells;
use crate::engine::Universe;
use crate::rule::Rule;

/// After `period` generations a pattern is itself again, moved by `displacement`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Motion {
    pub period: u64,
    pub displacement: [i64; 2],
}

impl Motion {
    pub fn moves(&self) -> bool {
        self.displacement != [0; 2]
    }

    /// Such as `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6 oblique`, in lowest terms; `None` at rest.
    pub fn speed(&self) -> Option<String> {
        let [dx, dy] = self.moves().then_some(self.displacement)?.map(i64::unsigned_abs);
        let common = gcd(gcd(dx, dy), self.period);
        let (far, near, period) = (dx.max(dy) / common, dx.min(dy) / common, self.period / common);
        let multiple = if far == 1 { String::new() } else { far.to_string() };
        let fraction = if period == 1 { "c".into() } else { format!("c/{period}") };
        Some(match near {
            0 => format!("{multiple}{fraction} orthogonal"),
            _ if near == far => format!("{multiple}{fraction} diagonal"),
            _ => format!("({far},{near}){fraction} oblique"),
        })
    }

    /// How much faster than `other` it moves, in cells per the product of the two periods.
    pub fn relative_to(&self, other: &Motion) -> [i128; 2] {
        [0, 1].map(|axis| {
            i128::from(self.displacement[axis]) * i128::from(other.period)
                - i128::from(other.displacement[axis]) * i128::from(self.period)
        })
    }
}

pub(super) struct Probe {
    universe: Universe,
    generation: u64,
    cancel: Cancel,
}

impl Probe {
    /// It is an error if a pattern's future under `rule` does not follow from its cells alone.
    pub fn new(rule: &Rule, grid: Grid, settings: Settings, cancel: &Cancel) -> Result<Probe> {
        if let Some(model) = rule.model() {
            let error = Error::new(format!(
                "a rule with {} has no objects to identify",
                model.trait_name()
            ));
            return Err(error.help(
                "`rulelab sweep` measures it, and so do `grid:sum` and `grid:clusters` in a hook",
            ));
        }
        if !rule.is_compiled() {
            return Err(Error::new(
                "an interpreted rule cannot be analysed: it may depend on position, time or chance, \
                 so a pattern that repeats once need not repeat again",
            )
            .help("`rulelab rule` says why the rule is not compiled"));
        }
        if rule.knows_its_place() {
            return Err(Error::new(
                "a rule that reads its position, the generation or the grid's size cannot be \
                 analysed: a pattern that repeats once need not repeat again",
            )
            .help("`rulelab sweep` measures how such a rule behaves"));
        }
        if rule.is_random() {
            return Err(Error::new(
                "a random rule cannot be analysed: a pattern that repeats once need not repeat again",
            )
            .help("`rulelab sweep` measures how a random rule behaves"));
        }
        // Short runs from many starts leave HashLife nothing to remember.
        let engine = match settings.engine {
            EngineKind::Auto if grid.dims().is_some() => EngineKind::Dense,
            EngineKind::Auto => EngineKind::Sparse,
            chosen => chosen,
        };
        let settings = Settings { engine, threads: 1, ..settings };
        let universe = Universe::new(rule.clone(), grid, settings)?;
        Ok(Probe { universe, generation: 0, cancel: cancel.clone() })
    }

    pub fn rule(&self) -> &Rule {
        self.universe.rule()
    }

    pub fn grid(&self) -> Grid {
        self.universe.grid()
    }

    /// Another probe of the same kind.
    pub fn twin(&self) -> Result<Probe> {
        Probe::new(self.rule(), self.grid(), self.universe.settings(), &self.cancel)
    }

    /// Starts again from generation 0, with an empty universe.
    pub fn reset(&mut self) -> &mut Universe {
        self.generation = 0;
        self.universe.clear();
        self.universe.set_generation(Count::default());
        &mut self.universe
    }

    pub fn load(&mut self, cells: &Cells) -> Result<()> {
        self.reset().overlay(cells)
    }

    pub fn advance(&mut self, generations: u64) -> Result<(), Halt> {
        self.generation += generations;
        self.universe.advance_to(&self.generation.into(), &self.cancel)?;
        if self.is_cancelled() { Err(GaveUp::Cancelled.into()) } else { Ok(()) }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn population(&self) -> u64 {
        self.universe.population().saturating_u64()
    }

    pub fn cells(&self) -> Cells {
        self.universe.read(Rect::EVERYTHING)
    }

    /// What `cells` become in this many generations.
    pub fn after(&mut self, cells: &Cells, generations: u64) -> Result<Cells, Halt> {
        self.load(cells)?;
        self.advance(generations).map(|()| self.cells())
    }

    pub fn bbox(&self) -> Option<Rect> {
        self.universe.bbox()
    }

    /// What every period is a multiple of: 2 if rules take turns or the background blinks.
    pub fn pulse(&self) -> u64 {
        self.universe.running_rule().phases().len() as u64
    }

    /// How `cells` come back, if they do within `generations` and without passing `population`.
    pub fn motion(
        &mut self,
        cells: &Cells,
        generations: u64,
        population: u64,
    ) -> Result<Option<Motion>, Halt> {
        let Some(start) = cells.bbox() else { return Ok(None) };
        let (starting, pulse) = (cells.population(), self.pulse());
        self.load(cells)?;
        while self.generation + pulse <= generations {
            self.advance(pulse)?;
            let now = self.population();
            if now == 0 || now > population {
                break;
            }
            let Some(bbox) = (now == starting).then(|| self.universe.bbox()).flatten() else {
                continue;
            };
            let [dx, dy] = [bbox.x - start.x, bbox.y - start.y];
            if (bbox.width, bbox.height) == (start.width, start.height)
                && !self.rule().lattice().is_upturned(dx, dy)
                && self.cells() == cells.translated(dx, dy)
            {
                return Ok(Some(Motion { period: self.generation, displacement: [dx, dy] }));
            }
        }
        Ok(None)
    }
}

pub(super) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

pub(super) fn lcm(a: u64, b: u64) -> Option<u64> {
    (a / gcd(a, b)).checked_mul(b)
}
