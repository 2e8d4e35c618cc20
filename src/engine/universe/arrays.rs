//! Reading and writing a whole board at once.

use super::Universe;
use crate::base::{Error, Rect, Result, Values, memory, nearest};
use crate::cells::{Cells, FieldValues, TILE};

impl Universe {
    /// The states of `rect`, in row order; 0 outside the grid.
    ///
    /// ```
    /// use rulelab::{Grid, Rect, Rule, Settings, Universe};
    ///
    /// let mut universe = Universe::new(Rule::conway(), Grid::UNBOUNDED, Settings::default())?;
    /// universe.set_states(Rect::new(0, 1, 3, 1), &[1, 1, 1])?;
    /// universe.advance(1)?;
    /// assert_eq!(universe.states(Rect::new(0, 0, 2, 3))?, [0, 1, 0, 1, 0, 1]);
    /// # Ok::<(), rulelab::Error>(())
    /// ```
    pub fn states(&self, rect: Rect) -> Result<Vec<u8>> {
        memory::check(rect.area(), self.settings().memory_limit(), || {
            format!("an array of {}x{}", rect.width, rect.height)
        })?;
        let mut states = vec![0; rect.area() as usize];
        for (top, band) in
            (rect.y..).step_by(TILE).zip(states.chunks_mut((TILE * rect.width as usize).max(1)))
        {
            let part = rect.intersect(Rect { y: top, height: TILE as u64, ..rect });
            self.read(part).copy_to_bytes(part, band);
        }
        Ok(states)
    }

    /// Replaces the states of `rect` with these, in row order; all of them or none.
    pub fn set_states(&mut self, rect: Rect, states: &[u8]) -> Result<()> {
        check_length(rect, states.len())?;
        self.check(Some(rect), states.iter().copied().fold(0, u8::max))?;
        let cells = Cells::from_bytes(rect, states);
        self.engine.check_room(&cells)?;
        self.put_back(rect, &cells);
        Ok(())
    }

    /// The names of the rule's fields.
    pub fn field_names(&self) -> Vec<&str> {
        self.rule().fields().iter().map(|field| &*field.name).collect()
    }

    /// The field that stands for the board, if the rule has only fields.
    pub fn shown_field(&self) -> Option<&str> {
        self.rule().field_for_states()
    }

    /// A field's value in every cell of the grid, in row order.
    pub fn field(&self, name: &str) -> Result<Values> {
        let (layer, rect) = (self.layer_named(name)?, self.grid().rect());
        let mut bits = Vec::with_capacity(rect.area() as usize);
        (0..rect.bottom())
            .for_each(|y| self.field_row(layer, y, |row| bits.extend_from_slice(row)));
        Ok(self.rule().fields()[layer - 1].values_of(bits))
    }

    /// Replaces a field in every cell of the grid. Floats must be finite, and whole for a field of
    /// integers.
    pub fn set_field(&mut self, name: &str, values: Values) -> Result<()> {
        let (field, rect) =
            (self.rule().fields()[self.layer_named(name)? - 1].clone(), self.grid().rect());
        check_length(rect, values.len())?;
        let values = vec![field.bits_of(values, rect.width as usize)?];
        self.write_fields(&FieldValues { rect, fields: [field].into(), values });
        Ok(())
    }

    pub(crate) fn layer_named(&self, name: &str) -> Result<usize> {
        let names = self.field_names();
        names.iter().position(|own| *own == name).map(|index| index + 1).ok_or_else(|| {
            let error = Error::new(format!("the rule has no field `{}`", name.escape_debug()));
            match nearest(name, &names).first() {
                Some(near) => error.help(format!("did you mean `{near}`?")),
                None if names.is_empty() => error,
                None => error.help(format!("its fields are {}", names.join(", "))),
            }
        })
    }
}

fn check_length(rect: Rect, length: usize) -> Result<()> {
    match rect.area() == length as u128 {
        true => Ok(()),
        false => Err(Error::new(format!(
            "{}x{} cells need {} values, not {length}",
            rect.width,
            rect.height,
            rect.area()
        ))),
    }
}
