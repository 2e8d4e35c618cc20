//! The last board as NumPy arrays.

use std::io::{self, Write};
use std::path::Path;

use npyz::{AutoSerialize, WriteOptions, WriterBuilder};
use zip::write::{SimpleFileOptions, ZipWriter};

use super::formats::Writer;
use crate::base::{Rect, Result, memory};
use crate::engine::Universe;
use crate::experiment::Experiment;
use crate::files::{has_extension, write_whole};

/// The rows of states that are read at a time.
const BAND: u64 = 64;

struct Arrays {
    area: fn(&Experiment) -> Rect,
}

pub(super) fn matches(path: &Path) -> bool {
    has_extension(path, "npy") || has_extension(path, "npz")
}

pub(super) fn open(_: &Path, _: &Experiment) -> Result<Box<dyn Writer>> {
    Ok(Box::new(Arrays { area: Experiment::extent }))
}

/// For one of many frames, which all have one shape.
pub(super) fn of_the_first_view() -> Box<dyn Writer> {
    Box::new(Arrays { area: Experiment::first_view })
}

impl Writer for Arrays {
    fn finish(self: Box<Self>, path: &Path, experiment: &Experiment) -> Result<Vec<String>> {
        experiment.universe().check_reach().map_err(|error| error.in_file(path))?;
        let area = (self.area)(experiment);
        experiment.universe().shown(|shown| write_arrays(path, shown, area))?;
        let lack = (!area.encloses(experiment.extent())
            && !experiment.universe().population().is_zero())
        .then(|| {
            format!(
                "{} is the first that lacks cells which have left the view; DIMS widens that",
                path.display()
            )
        });
        Ok(lack.into_iter().collect())
    }
}

fn write_arrays(path: &Path, universe: &Universe, area: Rect) -> Result<()> {
    let rule = universe.rule();
    if universe.grid().dims().is_none() {
        let what = || format!("an array of {}x{}", area.width, area.height);
        memory::check(area.area(), universe.settings().memory_limit(), what)
            .map_err(|error| error.in_file(path))?;
    }
    write_whole(path, |file| {
        if has_extension(path, "npy") {
            let shown =
                rule.model().filter(|model| !model.has_states()).map_or(0, |model| model.shown);
            return write_layer(universe, shown, area, file);
        }
        let (mut archive, names) =
            (ZipWriter::new_stream(file), rule.fields().iter().map(|field| &*field.name));
        for (layer, name) in
            ["state"].into_iter().chain(names).enumerate().skip(usize::from(!rule.has_states()))
        {
            let options =
                SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
            archive
                .start_file(format!("{name}.npy"), options.large_file(area.area() >= 1 << 28))?;
            let mut buffered = io::BufWriter::new(&mut archive);
            write_layer(universe, layer, area, &mut buffered).and_then(|()| buffered.flush())?;
        }
        Ok(archive.finish().map(drop)?)
    })
}

fn write_layer(universe: &Universe, layer: usize, area: Rect, out: impl Write) -> io::Result<()> {
    let rows = || (0..area.bottom()).flat_map(|y| universe.field_row(layer, y, <[u64]>::to_vec));
    match universe.rule().model().and_then(|model| model.field(layer)) {
        Some(field) if field.is_whole => write_array(area, rows().map(|bits| bits as i64), out),
        Some(_) => write_array(area, rows().map(f64::from_bits), out),
        None => {
            let states = |top| {
                let band = area.intersect(Rect::new(area.x, top, area.width, BAND));
                let mut states = vec![0u8; band.area() as usize];
                universe.read(band).copy_to_bytes(band, &mut states);
                states
            };
            write_array(area, (area.y..area.bottom()).step_by(BAND as usize).flat_map(states), out)
        }
    }
}

fn write_array<T: AutoSerialize>(
    area: Rect,
    values: impl Iterator<Item = T>,
    out: impl Write,
) -> io::Result<()> {
    let mut array = WriteOptions::new()
        .default_dtype()
        .shape(&[area.height, area.width])
        .writer(out)
        .begin_nd()?;
    array.extend(values)?;
    array.finish()
}
