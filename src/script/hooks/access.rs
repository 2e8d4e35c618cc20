//! What each field and method of `grid` does to the universe.

use std::sync::Arc;
use std::time::Duration;

use mlua::{MultiValue, Value};
use rustc_hash::FxHashSet;

use super::{FIELDS, GridApi, METHODS, Outcome, Undo, scope_of};
use crate::base::{COORDINATE_LIMIT, Count, Error, Rect, Result, Topology};
use crate::cells::TILE;
use crate::engine::Universe;
use crate::script::interpret::{Scope, assignments};
use crate::script::sandbox::{Sandbox, as_number, state_argument, unknown, wrong};

/// A hook that works its way over the grid earns this much time for each cell that it sets. One
/// that sets more cells than the grid has twice over is going round in circles, and loses it.
const TIME_PER_CELL: Duration = Duration::from_micros(20);
/// What a tile of an infinite grid is taken to cost.
const TILE_BYTES: u64 = 2048;

/// A state, and layers of fields with their bits.
type Contents = (Option<u8>, Vec<(usize, u64)>);

pub(super) struct GridAccess<'a> {
    pub sandbox: &'a Arc<Sandbox>,
    pub universe: &'a mut Universe,
    pub api: &'a mut GridApi,
    scope: Option<Scope>,
    /// The whole of a finite grid, or the part of an infinite one that is seeded.
    pub area: Rect,
    cells_set: u64,
    /// On an infinite grid: the tiles outside `area` that this call has written to.
    far_tiles: FxHashSet<(i64, i64)>,
    pub undo: &'a mut Undo,
    pub lacked_a_field: bool,
    pub outcome: Outcome,
}

impl<'a> GridAccess<'a> {
    pub fn new(
        sandbox: &'a Arc<Sandbox>,
        universe: &'a mut Universe,
        undo: &'a mut Undo,
        dims: (u64, u64),
        api: &'a mut GridApi,
    ) -> Self {
        let grid = universe.grid();
        let area = Rect::new(0, 0, grid.width().unwrap_or(dims.0), grid.height().unwrap_or(dims.1));
        let (far_tiles, outcome) = Default::default();
        GridAccess {
            sandbox,
            universe,
            api,
            scope: None,
            area,
            cells_set: 0,
            far_tiles,
            undo,
            lacked_a_field: false,
            outcome,
        }
    }

    /// The fields that no call changes.
    pub fn fixed_fields(&self) -> [(&'static str, Value); 3] {
        let [width, height] =
            [self.area.width, self.area.height].map(|side| Value::Integer(side as i64));
        [("width", width), ("height", height), ("generation", number(self.universe.generation()))]
    }

    pub fn scope(&mut self) -> &Scope {
        self.scope.get_or_insert_with(|| scope_of(self.universe))
    }

    /// Reads another field, or calls a method other than `get` and `set`.
    pub fn member(&mut self, name: &str, arguments: MultiValue) -> Result<Value> {
        let mut arguments = arguments.into_vec();
        arguments.resize(5, Value::Nil);
        match name {
            "population" => return Ok(number(&self.universe.population())),
            "count" => {
                let count = self.universe.count(self.state(&arguments[0])?);
                return Ok(count.as_ref().map_or(Value::Number(f64::INFINITY), number));
            }
            "fill" => self.fill(&arguments)?,
            "clear" => {
                self.undo.keep_board(self.universe);
                self.universe.clear();
            }
            "randomize" => self.randomize(&arguments)?,
            "place" => self.place(&arguments)?,
            "map" => self.map(&arguments[0])?,
            "sum" | "mean" | "min" | "max" => return self.total(name, &arguments[0]),
            "clusters" => return self.clusters(self.state(&arguments[0])?),
            "record" => self.record_all(&arguments[0], &arguments[1])?,
            "stop" => self.outcome.stop = true,
            other => {
                self.lacked_a_field = true;
                return Err(unknown("field of `grid`", other, &[&FIELDS[..], &METHODS].concat()));
            }
        }
        Ok(Value::Nil)
    }

    pub fn get(&mut self, x: &Value, y: &Value, field: &Value) -> Result<Value> {
        let (x, y) = self.resolve(coordinate("x", x)?, coordinate("y", y)?)?;
        let layer =
            if self.universe.rule().fields().is_empty() { 0 } else { self.scope().layer(field)? };
        let bits = self.universe.value(layer, x, y);
        Ok(if layer == 0 || self.scope().is_whole(layer) {
            Value::Integer(bits as i64)
        } else {
            Value::Number(f64::from_bits(bits))
        })
    }

    pub fn set(&mut self, x: &Value, y: &Value, value: &Value) -> Result<()> {
        let (x, y) = self.resolve(coordinate("x", x)?, coordinate("y", y)?)?;
        let (state, fields) = self.contents(value)?;
        self.earn(1);
        if !self.area.contains(x, y) {
            self.charge(Rect::new(x, y, 1, 1))?;
        }
        self.undo.keep_cell(self.universe, x, y);
        fields
            .into_iter()
            .for_each(|(layer, bits)| self.universe.fill_field(layer, Rect::new(x, y, 1, 1), bits));
        state.map_or(Ok(()), |state| self.universe.set(x, y, state))
    }

    /// Grants the time for setting this many more cells.
    pub fn earn(&mut self, cells: u64) {
        self.cells_set += cells;
        if cells > 1 || self.cells_set.is_multiple_of(1024) {
            let is_sweeping = u128::from(self.cells_set) <= 2 * self.area.area();
            let cells = u32::try_from(self.cells_set).unwrap_or(u32::MAX);
            self.sandbox.meter().extend(TIME_PER_CELL * cells * u32::from(is_sweeping));
        }
    }

    fn state(&self, value: &Value) -> Result<u8> {
        state_argument(value, self.universe.rule().states()).map_err(|error| {
            match self.universe.rule().fields().first() {
                Some(field) => error.help(format!(
                    "a field is set with a table, as in `{{ {} = 0.5 }}`",
                    field.name
                )),
                None => error,
            }
        })
    }

    /// What a state, or a table of values, puts in a cell.
    fn contents(&mut self, value: &Value) -> Result<Contents> {
        let Value::Table(table) = value else { return Ok((Some(self.state(value)?), Vec::new())) };
        let mut fields = assignments(self.sandbox, self.scope(), table)?;
        let state = fields.extract_if(.., |(layer, _)| *layer == 0).last();
        Ok((state.map(|(_, state)| state as u8), fields))
    }

    fn resolve(&self, x: i64, y: i64) -> Result<(i64, i64)> {
        if self.area.contains(x, y) {
            return Ok((x, y));
        }
        let grid = self.universe.grid();
        let may_wrap = grid.topology() == Topology::Torus || grid.rect().contains(x, y);
        let resolved = if may_wrap { grid.resolve(x, y) } else { None };
        resolved.ok_or_else(|| self.outside(format!("the cell ({x}, {y}) is outside")))
    }

    fn outside(&self, what: String) -> Error {
        let (Rect { width, height, .. }, grid) = (self.area, self.universe.grid());
        Error::new(format!("{what} the {width}x{height} {}", grid.topology().name()))
            .help("x runs from 0 to `grid.width - 1`, and y to `grid.height - 1`; a torus wraps")
    }

    /// Counts what is written far out on an infinite grid against the script's memory.
    fn charge(&mut self, rect: Rect) -> Result<()> {
        if rect.is_empty() || self.area.encloses(rect) {
            return Ok(());
        }
        let meter = self.sandbox.meter();
        let tiles =
            |from: i64, to: i64| from.div_euclid(TILE as i64)..=(to - 1).div_euclid(TILE as i64);
        for y in tiles(rect.y, rect.bottom()) {
            for x in tiles(rect.x, rect.right()) {
                self.far_tiles.insert((x, y));
                if self.far_tiles.len() as u64 * TILE_BYTES > meter.budget.memory {
                    return Err(meter.out_of_memory());
                }
            }
        }
        Ok(())
    }

    /// For writing to `rect`: its parts that cross no edge, each with where it lies on the grid.
    pub fn pieces(&mut self, rect: Rect) -> Result<Vec<(Rect, Rect)>> {
        let grid = self.universe.grid();
        let bounds = grid.rect();
        let wraps = grid.topology() == Topology::Torus
            && rect.width <= bounds.width
            && rect.height <= bounds.height;
        if !wraps && !bounds.encloses(rect) {
            let Rect { x, y, width, height } = rect;
            return Err(self.outside(format!("{width}x{height} cells at ({x}, {y}) do not fit on")));
        }
        let (mut pieces, mut left) = (Vec::new(), vec![rect]);
        while let Some(rest) = left.pop() {
            if rest.is_empty() {
                continue;
            }
            let (x, y) = self.resolve(rest.x, rest.y)?;
            let there = Rect { x, y, ..rest }.intersect(bounds);
            if there.is_empty() {
                return Err(Error::new("that is too far from the origin"));
            }
            let part = Rect::new(rest.x, rest.y, there.width, there.height);
            left.push(Rect::between(part.right(), part.y, rest.right(), part.bottom()));
            left.push(Rect::between(rest.x, part.bottom(), rest.right(), rest.bottom()));
            self.charge(there)?;
            self.undo.keep_area(self.universe, there);
            pieces.push((part, there));
        }
        Ok(pieces)
    }

    /// x, y, width and height. On a torus, once round is as much as any more.
    fn rectangle(&self, arguments: &[Value]) -> Result<Rect> {
        let grid = self.universe.grid();
        let side = |name, value, whole: Option<u64>| {
            let side = u64::try_from(coordinate(name, value)?);
            let side = side.map_err(|_| wrong(&format!("`{name}`"), "at least 0", value))?;
            let most = whole.filter(|_| grid.topology() == Topology::Torus);
            Ok(side.min(most.unwrap_or(u64::MAX)))
        };
        let (x, y) = (coordinate("x", &arguments[0])?, coordinate("y", &arguments[1])?);
        let width = side("width", &arguments[2], grid.width())?;
        Ok(Rect::new(x, y, width, side("height", &arguments[3], grid.height())?))
    }

    fn fill(&mut self, arguments: &[Value]) -> Result<()> {
        let (rect, (state, fields)) = (self.rectangle(arguments)?, self.contents(&arguments[4])?);
        self.pieces(rect)?.into_iter().try_for_each(|(_, there)| {
            fields.iter().for_each(|&(layer, bits)| self.universe.fill_field(layer, there, bits));
            state.map_or(Ok(()), |state| self.universe.fill(there, state))
        })
    }

    fn randomize(&mut self, arguments: &[Value]) -> Result<()> {
        let density = as_number(&arguments[0]).filter(|density| (0.0..=1.0).contains(density));
        let density =
            density.ok_or_else(|| wrong("the density", "a number from 0 to 1", &arguments[0]))?;
        let is_whole = arguments[1..].iter().all(Value::is_nil);
        let rect = if is_whole { self.area } else { self.rectangle(&arguments[1..])? };
        for (_, there) in self.pieces(rect)? {
            let seed = self.sandbox.draw();
            self.universe.randomize(there, density, seed)?;
        }
        Ok(())
    }
}

/// A position or size. Fractions are rounded down, so that `grid.width / 2` is one.
pub(super) fn coordinate(name: &str, value: &Value) -> Result<i64> {
    let whole = match *value {
        Value::Integer(whole) => Some(whole),
        _ => as_number(value).map(|number| number.floor() as i64),
    };
    whole
        .filter(|whole| (-COORDINATE_LIMIT..COORDINATE_LIMIT).contains(whole))
        .ok_or_else(|| wrong(&format!("`{name}`"), "a number of cells", value))
}

fn number(count: &Count) -> Value {
    let whole = count.to_u64().and_then(|count| i64::try_from(count).ok());
    whole.map_or_else(|| Value::Number(count.to_f64()), Value::Integer)
}
