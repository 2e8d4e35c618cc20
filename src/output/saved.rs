//! An experiment as a config from which `rulelab run` continues exactly.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::formats::Writer;
use super::header::{pattern_named, usual_name};
use crate::base::{Error, Grid, Result};
use crate::config::{SAVED_FORMAT, ToToml};
use crate::experiment::{Experiment, Script};
use crate::files::{Location, Source, write_whole};
use crate::pattern::Format;
use crate::script::ParamValue;

struct Saved;

pub(super) fn open(_: &Path, _: &Experiment) -> Result<Box<dyn Writer>> {
    Ok(Box::new(Saved))
}

pub(super) fn check_replaceable(path: &Path) -> Result<()> {
    if is_written_by_hand(path) {
        let error = Error::io("write", path, "it exists, and is not a saved experiment");
        return Err(error.help("choose another name, or remove the file first"));
    }
    Ok(())
}

fn is_written_by_hand(path: &Path) -> bool {
    let is_saved = |file| {
        let mut lines = BufReader::new(file).split(b'\n').map_while(io::Result::ok);
        lines.any(|line| line.trim_ascii() == b"[saved]")
    };
    path.metadata().is_ok_and(|about| about.is_file() && about.len() > 0)
        && !File::open(path).is_ok_and(is_saved)
}

impl Writer for Saved {
    fn finish(self: Box<Self>, path: &Path, experiment: &Experiment) -> Result<Vec<String>> {
        let (pattern, mut board) = (pattern_named(experiment, usual_name(experiment))?, Vec::new());
        pattern
            .write(if pattern.is_tree() { Format::Macrocell } else { Format::Rle }, &mut board)?;
        // Only comments can hold what a literal TOML string cannot.
        let board = String::from_utf8_lossy(&board).replace("'''", "\"").replace(
            |character: char| character.is_control() && !character.is_ascii_whitespace(),
            " ",
        );
        let keys = keys(experiment, path);
        write_whole(path, |file| {
            writeln!(
                file,
                "# An experiment saved by rulelab. Open or run this file to continue it.\n"
            )?;
            write!(file, "{keys}\n[saved]\nformat = {SAVED_FORMAT}\nboard = '''\n{board}'''\n")
        })?;
        Ok(Vec::new())
    }
}

fn keys(experiment: &Experiment, path: &Path) -> Table {
    let (config, grid) = (experiment.config(), experiment.universe().grid());
    let script = |script: &Script| Value::from(reference(&script.source, path));
    let mut rule = experiment
        .spec()
        .rule_source
        .as_ref()
        .map_or(experiment.spec().rule_text.clone(), |source| reference(source, path));
    if Grid::new(grid.topology(), experiment.area().width, experiment.area().height) != Ok(grid) {
        rule += &grid.suffix();
    }
    let plugins: Vec<Value> = experiment.plugins().further().map(script).collect();
    let params = experiment.params().into_iter().map(|param| match param.value {
        ParamValue::Number(number) => (param.name, number.into()),
        ParamValue::Flag(flag) => (param.name, flag.into()),
        ParamValue::Text(text) => (param.name, text.into()),
    });
    let params = Some(params.collect::<Table>()).filter(|params| !params.is_empty());
    let mut keys = table([
        ("DIMS", Some((experiment.area().width, experiment.area().height).to_toml())),
        ("rule", Some(rule.into())),
        ("topology", Some(grid.topology().name().into())),
        ("seed", Some(experiment.seed().to_toml())),
        ("plugins", (!plugins.is_empty()).then(|| plugins.into())),
        (
            "seeding",
            experiment.plugins().seeding().map(|own| table([("script", Some(script(own)))]).into()),
        ),
        ("params", params.map(Value::from)),
        ("colors", colors(experiment).map(Value::from)),
    ]);
    config.carry_keys_into(&mut keys);
    keys
}

/// The colours in use, if the user chose any.
fn colors(experiment: &Experiment) -> Option<Table> {
    let hex = |[red, green, blue]: [u8; 3]| Value::from(format!("#{red:02x}{green:02x}{blue:02x}"));
    let states = (0..=u8::MAX).take(experiment.universe().rule().states().into());
    let states: Vec<Value> = states.map(|state| hex(experiment.palette().get(state))).collect();
    let colors = table([
        ("states", experiment.config().get(|keys| &keys.colors).map(|_| states.into())),
        (
            "background",
            experiment
                .config()
                .get(|keys| &keys.background)
                .map(|_| hex(experiment.palette().background)),
        ),
    ]);
    (!colors.is_empty()).then_some(colors)
}

fn table<const N: usize>(entries: [(&str, Option<Value>); N]) -> Table {
    entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

/// How the config at `saved` names `source`: by a relative path, so that both can move together.
fn reference(source: &Source, saved: &Path) -> String {
    let folder_of = |file: &Path| {
        let file = std::path::absolute(file).ok()?;
        file.parent()?.canonicalize().ok()
    };
    let path = match (&source.location, folder_of(source.path()), folder_of(saved)) {
        (Location::Disk(file), Some(to), Some(from)) => {
            let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
            let up = from.components().skip(shared).map(|_| Path::new(".."));
            let down = to.iter().skip(shared).map(Path::new);
            // With only the root in common, the two will not move together.
            let folder: PathBuf = if shared > 1 { up.chain(down).collect() } else { to.clone() };
            folder.join(file.file_name().unwrap_or_default())
        }
        _ => source.path().to_owned(),
    };
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
