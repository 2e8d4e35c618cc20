//! Arrays and pictures: files with a value for every cell, whose meaning depends on the rule.

mod npy;
mod picture;

use crate::base::{Error, Field, Rect, Result, Values, nearest};
use crate::cells::{Cells, FieldValues};
use npy::not_plain;
pub(crate) use npy::{Array, read_archive, read_array};
use picture::Picture;

pub(crate) enum Raster {
    Array(Array),
    /// At least one.
    Arrays(Vec<(String, Option<Array>)>),
    Picture(Picture),
}

/// What a rule makes of a raster.
pub(crate) struct Reading<'a> {
    /// One for each state; none if there are only fields.
    pub colors: &'a [[u8; 3]],
    pub fields: &'a [Field],
    /// The field that takes a lone array or a picture; by default the states do.
    pub field: Option<&'a str>,
}

/// A raster under a rule.
pub(crate) struct Board {
    pub size: [usize; 2],
    states: Option<Vec<u8>>,
    fields: Vec<(Field, Vec<u64>)>,
    /// The names of the arrays that the rule has no use for.
    pub ignored: Vec<String>,
}

impl Raster {
    /// `None` if it is another kind of file.
    pub fn read(bytes: &[u8]) -> Result<Option<Raster>> {
        let raster = match bytes {
            _ if bytes.starts_with(npy::MAGIC) => Raster::Array(read_array(bytes)?),
            _ if bytes.starts_with(picture::MAGIC) => Raster::Picture(Picture::read(bytes)?),
            _ if npy::is_an_archive(bytes) => Raster::Arrays(read_archive(bytes)?),
            _ => return Ok(None),
        };
        Ok(Some(raster))
    }

    /// The board, or why it is none under that rule.
    pub fn board(&self, reading: &Reading) -> Result<Board> {
        let mut board =
            Board { size: [0; 2], states: None, fields: Vec::new(), ignored: Vec::new() };
        let field = |name: &str| reading.fields.iter().find(|field| field.name == name);
        let is_used =
            |name: &str| field(name).is_some() || name == "state" && !reading.colors.is_empty();
        let chosen = reading.field.and_then(field);
        match self {
            Raster::Array(array) => board.add(array.clone(), chosen, reading)?,
            Raster::Picture(picture) => {
                let values = match chosen {
                    None => Values::Bytes(picture.states(reading.colors)),
                    Some(field) if field.is_whole => Values::Bytes(
                        picture.brightness().map(|share| (share * 255.0).round() as u8).collect(),
                    ),
                    Some(_) => Values::Floats(picture.brightness().collect()),
                };
                board.add(
                    Array { shape: vec![picture.size[1], picture.size[0]], values },
                    chosen,
                    reading,
                )?
            }
            // What `numpy.savez` calls an array that was given no name.
            Raster::Arrays(arrays) if arrays.len() == 1 && arrays[0].0 == "arr_0" => {
                board.add(arrays[0].1.clone().ok_or_else(not_plain)?, chosen, reading)?
            }
            Raster::Arrays(arrays) => {
                for (name, array) in arrays {
                    if is_used(name) {
                        let place = format!("this is in its array `{name}`");
                        let array = array.clone().ok_or_else(not_plain);
                        array
                            .and_then(|array| board.add(array, field(name), reading))
                            .map_err(|error| error.help(place))?;
                    } else {
                        board.ignored.push(name.escape_debug().to_string());
                    }
                }
            }
        }
        if board.size != [0; 2] {
            return Ok(board);
        }
        let names = ["state"].into_iter().chain(reading.fields.iter().map(|field| &*field.name));
        let names = Vec::from_iter(names.filter(|name| is_used(name)));
        let error =
            Error::new(format!("the rule has no use for its arrays: {}", board.ignored.join(", ")));
        Err(error.help(match board.ignored.iter().find_map(|name| nearest(name, &names).pop()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("it takes {}; `--rule` chooses another rule", names.join(", ")),
        }))
    }
}

impl Board {
    fn add(
        &mut self,
        Array { shape, values }: Array,
        field: Option<&Field>,
        reading: &Reading,
    ) -> Result<()> {
        let size = match shape[..] {
            [width] if width > 0 => [width, 1],
            [height, width] if width * height > 0 => [width, height],
            _ => {
                return Err(Error::new(format!(
                    "a board is an array of the shape (height, width), not {shape:?}"
                )));
            }
        };
        if self.size != [0; 2] && self.size != size {
            return Err(Error::new(format!(
                "its arrays differ in size: {}x{} and {}x{}",
                self.size[0], self.size[1], size[0], size[1]
            )));
        }
        self.size = size;
        match field {
            Some(field) => self.fields.push((field.clone(), field.bits_of(values, size[0])?)),
            None => self.states = Some(values.into_states(reading.colors.len() as u16, size[0])?),
        }
        Ok(())
    }

    /// Mirrored left to right if it is to `flip`, and then turned clockwise.
    pub fn oriented(self, flip: bool, quarter_turns: u32) -> Board {
        let [width, height] = self.size;
        let size = if quarter_turns.is_multiple_of(2) { self.size } else { [height, width] };
        let source = |at: usize| {
            let (x, y) = (at % size[0], at / size[0]);
            let [x, y] = match quarter_turns % 4 {
                0 => [x, y],
                1 => [y, height - 1 - x],
                2 => [width - 1 - x, height - 1 - y],
                _ => [width - 1 - y, x],
            };
            y * width + if flip { width - 1 - x } else { x }
        };
        let places = || (0..width * height).map(source);
        Board {
            size,
            states: self.states.map(|states| places().map(|at| states[at]).collect()),
            fields: self
                .fields
                .into_iter()
                .map(|(field, all)| (field, places().map(|at| all[at]).collect()))
                .collect(),
            ..self
        }
    }

    /// Its states and fields, with the top-left cell at (`x`, `y`).
    pub fn at(self, x: i64, y: i64) -> (Cells, FieldValues) {
        let rect = Rect::new(x, y, self.size[0] as u64, self.size[1] as u64);
        let (fields, values): (Vec<_>, _) = self.fields.into_iter().unzip();
        (
            Cells::from_bytes(rect, &self.states.unwrap_or_default()),
            FieldValues { rect, fields: fields.into(), values },
        )
    }
}
