//! Which engines can run a rule on a grid, and building them.

use super::Engine;
use super::auto::Framed;
use super::dense::{BitGrid, ByteGrid};
use super::hashlife::HashLife;
use super::model::ModelGrid;
use super::reference::Reference;
use super::sparse::{BitTiles, ByteTiles, Sparse};
use crate::base::{EngineKind, Error, ErrorKind, Grid, Result, Settings, Topology, memory};
use crate::kernel::bytes::ByteKernel;
use crate::kernel::{prefers_bytes, prefers_tables};
use crate::pattern::Pattern;
use crate::rule::ir::Source;
use crate::rule::{Model, Rule, Transition, Update};
use crate::simd::Backend;

pub(super) struct Factory {
    pub rule: Rule,
    pub grid: Grid,
    /// The same, but for a line, which shows its history in the rows of this.
    pub frame: Grid,
    pub settings: Settings,
    pub backend: Backend,
    /// What the engines run: the rule itself, unless its background is hidden.
    pub running: Rule,
}

impl Factory {
    pub fn new(rule: Rule, frame: Grid, settings: Settings) -> Result<Factory> {
        frame.check_range(rule.range())?;
        rule.model().map_or(Ok(()), |model| check_scheme(model, frame))?;
        let grid = if rule.is_a_line() { frame.resized(frame.rect().width, 1)? } else { frame };
        let running = if grid.dims().is_some() {
            let hides = settings.hides_background && !rule.leaves_empty_space_empty();
            hides.then(|| rule.hiding_its_background()).flatten().unwrap_or_else(|| rule.clone())
        } else {
            check_sides_read(&rule, grid)?;
            // A formula's ranges may fail to show what trying every case does. That also opens
            // HashLife and the bit tiles to it, which pays unless its inputs keep changing.
            let is_steady = rule.formula().is_some_and(|formula| formula.inputs().is_empty());
            let explores = !rule.leaves_empty_space_empty()
                || (settings.engine == EngineKind::HashLife && rule.can_fault())
                || (is_steady && rule.is_deterministic() && rule.range() == 1);
            on_an_infinite_grid(explores.then(|| rule.explored()).flatten().unwrap_or(&rule))?
        };
        Ok(Factory { backend: Backend::new(settings.simd)?, rule, grid, frame, settings, running })
    }

    /// Follows an engine of a finite grid that has taken over `rule`.
    pub fn retune(&mut self, rule: Rule) {
        (self.running, self.rule) = (rule.clone(), rule);
    }

    /// The engine that a run starts on.
    pub fn first_engine(&self) -> Result<Box<dyn Engine>> {
        match self.settings.engine {
            kind if let Some(model) = self.running.model() => {
                self.allows(kind)?;
                Ok(Box::new(ModelGrid::new(model, self.frame, self.settings)?))
            }
            EngineKind::Auto | EngineKind::Reference if !self.rule.is_compiled() => {
                self.build(EngineKind::Script)
            }
            EngineKind::Auto if self.grid.dims().is_none() => self.build(EngineKind::Sparse),
            EngineKind::Auto => self.build(EngineKind::Dense).or_else(|error| {
                // A grid too large to store whole may still hold a small pattern.
                let tiles_may_do = error.kind() == ErrorKind::MemoryLimit
                    && self.allows(EngineKind::Sparse).is_ok();
                if tiles_may_do { self.build(EngineKind::Sparse) } else { Err(error) }
            }),
            kind => self.build(kind),
        }
    }

    /// An error that says why, if `kind` cannot run this rule on this grid.
    pub fn allows(&self, kind: EngineKind) -> Result<()> {
        use EngineKind::{Dense, HashLife, Script, Sparse};
        let (rule, grid) = (&self.running, self.grid);
        let need = match kind {
            Sparse | HashLife if let Some(model) = rule.model() => {
                &format!("a rule without {}", model.trait_name())
            }
            Dense | Sparse | HashLife if !rule.is_compiled() => {
                "a compiled rule, and this one is interpreted"
            }
            Dense | Script if grid.dims().is_none() => "a grid with two finite sides",
            Sparse if grid.is_skewed() => "a grid with no twisted or shifted edges",
            Sparse if !rule.leaves_empty_space_empty() => "a rule that leaves empty space empty",
            HashLife if grid != Grid::UNBOUNDED => "the unbounded plane",
            HashLife if self.rule.phases().len() > 1 => "one rule, not two that take turns",
            HashLife if rule.phases().len() > 1 => "a rule whose background does not blink",
            HashLife if rule.is_triangular() => "square or hexagonal cells",
            HashLife if rule.range() > 1 => "a rule of range 1",
            HashLife if rule.knows_its_place() => "a rule that is the same everywhere and always",
            HashLife if !rule.is_deterministic() => "a rule without chance",
            HashLife if rule.can_fault() => "a rule that gives a state for every neighbourhood",
            _ => return Ok(()),
        };
        Err(Error::new(format!("the {} engine needs {need}", kind.name()))
            .help("`--engine auto` picks an engine that fits"))
    }

    /// An empty engine.
    pub fn build(&self, kind: EngineKind) -> Result<Box<dyn Engine>> {
        self.allows(kind)?;
        let Factory { grid, settings, backend, .. } = *self;
        let rule = &self.running;
        let width = grid.rect().width as usize;
        let byte_kernel = |width| ByteKernel::new(rule, grid, width, backend, settings.seed);
        let on_bytes = |kernel| ByteGrid::new(rule, kernel, grid, settings).map(Box::new);
        Ok(match kind {
            EngineKind::Script => on_bytes(ByteKernel::interpreter(rule, width, settings.seed)?)?,
            EngineKind::Dense if prefers_bytes(rule) => on_bytes(byte_kernel(width)?)?,
            // Bit planes take less memory, so they may still fit where bytes do not.
            EngineKind::Dense
                if prefers_tables(rule, backend.lanes())
                    && let Ok(bytes) = on_bytes(byte_kernel(width)?) =>
            {
                bytes
            }
            EngineKind::Dense => match BitGrid::new(rule, grid, settings, backend)? {
                Some(bits) => Box::new(bits),
                None => on_bytes(byte_kernel(width)?)?,
            },
            EngineKind::Sparse => match BitTiles::new(rule, backend) {
                Some(bits)
                    if settings.engine == EngineKind::Auto
                        && self.allows(EngineKind::HashLife).is_ok() =>
                {
                    Box::new(Framed::new(rule.clone(), bits, settings, backend))
                }
                Some(bits) => Box::new(Sparse::new(bits, grid, settings)),
                None => {
                    let tiles = ByteTiles::new(rule, byte_kernel(ByteTiles::side_for(rule))?);
                    Box::new(Sparse::new(tiles, grid, settings))
                }
            },
            EngineKind::HashLife => self.hashlife(&Pattern::default())?,
            EngineKind::Auto | EngineKind::Reference => {
                if let Some((width, height)) = grid.dims() {
                    memory::check(grid.rect().area(), settings.memory_limit(), || {
                        format!("a grid of {width}x{height}")
                    })?;
                }
                Box::new(Reference::new(rule.clone(), grid, settings.seed))
            }
        })
    }

    pub fn hashlife(&self, pattern: &Pattern) -> Result<Box<dyn Engine>> {
        Ok(Box::new(HashLife::new(self.running.clone(), self.settings, pattern)?))
    }
}

fn check_scheme(model: &Model, grid: Grid) -> Result<()> {
    let is_odd = |side: Option<u64>| {
        grid.topology() == Topology::Torus && side.is_some_and(|side| side % 2 == 1)
    };
    if model.is_a_line && (grid.is_skewed() || grid.dims().is_none()) {
        Err(Error::new("a rule in one dimension needs a finite torus or plane")
            .help("use `--topology torus --dims 400x200`, for 400 cells and 200 generations"))
    } else if model.uses(Update::Blocks) && grid.is_skewed() {
        Err(Error::new("blocks do not fit across edges that are twisted or shifted")
            .help("use `--topology torus` or `--topology plane`"))
    } else if model.uses(Update::Blocks) && (is_odd(grid.width()) || is_odd(grid.height())) {
        let [width, height] = [grid.width(), grid.height()].map(Option::unwrap_or_default);
        let error =
            Error::new(format!("2x2 blocks need a torus with even sides, not {width}x{height}"));
        Err(error.help(format!(
            "use `--dims {}x{}`, or `--topology plane`",
            width.next_multiple_of(2),
            height.next_multiple_of(2)
        )))
    } else {
        Ok(())
    }
}

fn check_sides_read(rule: &Rule, grid: Grid) -> Result<()> {
    for (name, source, side) in
        [("width", Source::Width, grid.width()), ("height", Source::Height, grid.height())]
    {
        if side.is_none()
            && rule.knows_its_place()
            && rule.formula().is_some_and(|formula| formula.reads(source))
        {
            return Err(Error::new(format!(
                "the rule reads `cell.{name}`, and this grid's {name} is infinite"
            ))
            .help("give it a finite grid, such as `--topology torus --dims 200x200`"));
        }
    }
    Ok(())
}

/// With B0 the infinite background comes alive, so as in Golly the cells kept are those that
/// differ from it.
fn on_an_infinite_grid(rule: &Rule) -> Result<Rule> {
    let cannot = |why: &str| {
        Err(Error::new(why)
            .help("give it a finite grid, such as `--topology torus --dims 200x200`"))
    };
    match rule.transition() {
        _ if rule.leaves_empty_space_empty() => Ok(rule.clone()),
        _ if let Some(hiding) = rule.hiding_its_background() => Ok(hiding),
        Transition::Model(model) if let Some(table) = model.margolus_table() => {
            Ok(table.cell_by_cell())
        }
        Transition::Model(model) => {
            cannot(&format!("a rule with {} cannot run on an infinite grid", model.trait_name()))
        }
        Transition::Scripted(_) => cannot(
            "an interpreted rule is called for every cell, so it cannot run on an infinite grid",
        ),
        _ => cannot(
            "this rule does not leave empty space empty, so it cannot run on an infinite grid",
        ),
    }
}
