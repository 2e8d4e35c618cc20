//! `grid:place`.

use mlua::Value;

use super::access::{GridAccess, coordinate};
use super::patterns::Placeable;
use crate::base::{Error, Rect, Result};
use crate::pattern::Reading;
use crate::script::sandbox::{as_whole, key_name, unknown, wrong};

#[derive(Default)]
struct Placement {
    quarter_turns: u32,
    flip: bool,
    field: Option<String>,
}

impl GridAccess<'_> {
    pub(super) fn place(&mut self, arguments: &[Value]) -> Result<()> {
        let Value::String(name) = &arguments[0] else {
            return Err(wrong("the pattern", "RLE text or a name", &arguments[0]));
        };
        let (x, y) = (coordinate("x", &arguments[1])?, coordinate("y", &arguments[2])?);
        let found = self.api.patterns.get(
            &name.to_string_lossy(),
            self.universe.rule(),
            self.sandbox.meter().budget.memory,
        )?;
        let Placement { quarter_turns, flip, field } = self.placement(&arguments[3])?;
        let rule = self.universe.rule();
        let (cells, mut fields, own) = match &*found {
            Placeable::Cells(_) if field.is_some() => {
                return Err(Error::new("only an array or a picture can be placed in a `field`"));
            }
            Placeable::Cells(cells) => {
                let cells = if flip {
                    cells.flipped().rotated(quarter_turns)
                } else {
                    cells.rotated(quarter_turns)
                };
                let Some(bbox) = cells.bbox() else { return Ok(()) };
                (cells, None, bbox)
            }
            Placeable::Raster(raster, file) => {
                let colors =
                    &self.api.colors[..if rule.has_states() { rule.states().into() } else { 0 }];
                let reading = Reading {
                    colors,
                    fields: rule.fields(),
                    field: field.as_deref().or(rule.field_for_states()),
                };
                let board = raster.board(&reading).map_err(|error| error.in_file(file))?;
                let (cells, fields) = board.oriented(flip, quarter_turns).at(0, 0);
                let whole = fields.rect;
                (cells, Some(fields), whole)
            }
        };
        for (part, there) in self.pieces(Rect { x, y, ..own })? {
            let own = Rect { x: part.x - x + own.x, y: part.y - y + own.y, ..part };
            let (dx, dy) = (there.x - own.x, there.y - own.y);
            self.universe.overlay(&cells.cropped(own).translated(dx, dy))?;
            if let Some(fields) = &mut fields {
                (fields.rect.x, fields.rect.y) = (dx, dy);
                self.universe.write_fields(fields);
            }
        }
        Ok(())
    }

    fn placement(&self, options: &Value) -> Result<Placement> {
        let mut placement = Placement::default();
        let entries: Vec<(Value, Value)> = match options {
            Value::Nil => Vec::new(),
            Value::Table(options) => self.sandbox.own(options.pairs().collect())?,
            _ => return Err(wrong("the options", "a table such as `{ rotate = 90 }`", options)),
        };
        for (key, value) in &entries {
            match (key_name(key).as_str(), value, as_whole(value)) {
                ("rotate", _, Some(degrees)) if degrees % 90 == 0 => {
                    placement.quarter_turns = (degrees / 90).rem_euclid(4) as u32
                }
                ("rotate", ..) => return Err(wrong("`rotate`", "a multiple of 90", value)),
                ("flip", Value::Boolean(chosen), _) => placement.flip = *chosen,
                ("flip", ..) => return Err(wrong("`flip`", "true or false", value)),
                ("field", Value::String(name), _) => {
                    self.universe.layer_named(placement.field.insert(name.to_string_lossy()))?;
                }
                ("field", ..) => return Err(wrong("`field`", "the name of a field", value)),
                (other, ..) => return Err(unknown("option", other, &["rotate", "flip", "field"])),
            }
        }
        Ok(placement)
    }
}
