//! An experiment as a config from which `rulelab run` continues exactly.

mod params;

use std::io::Write;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::formats::Writer;
use super::guard::refuse_users_file;
use super::header::{pattern_named, usual_name};
use crate::base::{Error, Grid, Result};
use crate::config::{SAVED_FORMAT, ToToml};
use crate::experiment::{Experiment, Script};
use crate::files::{LaterFile, Location, MAX_FILE_BYTES, Source, WholeFile};
use crate::pattern::{Format, write_fields};
use params::SavedParams;

struct Saved;

pub(super) fn open(path: &Path, experiment: &Experiment) -> Result<Box<dyn Writer>> {
    // Floats hardly compress, and base64 takes a third more.
    let universe = experiment.universe();
    if universe.frame().rect().area() * 11 * universe.rule().fields().len() as u128
        > u128::from(MAX_FILE_BYTES)
    {
        return Err(Error::io(
            "write",
            path,
            "the fields are too large for a saved experiment that opens again",
        )
        .help("write .npz"));
    }
    Ok(Box::new(Saved))
}

pub(super) fn check_replaceable(path: &Path) -> Result<()> {
    refuse_users_file(path, "a saved experiment", |line| line == b"[saved]")
}

impl Writer for Saved {
    fn precedes_on_finish(&self) -> bool {
        true
    }

    fn finish(self: Box<Self>, path: &Path, experiment: &Experiment) -> Result<Vec<String>> {
        let ((contents, notices), mut file) = (later(experiment, path)?, WholeFile::create(path)?);
        (contents.write)(&mut file)?;
        file.commit().map(|()| notices)
    }
}

/// The config for `path`, and what the user should know about it.
pub(super) fn later(experiment: &Experiment, path: &Path) -> Result<(LaterFile, Vec<String>)> {
    let (pattern, mut board) = (pattern_named(experiment, usual_name(experiment))?, Vec::new());
    pattern.write(if pattern.is_tree() { Format::Macrocell } else { Format::Rle }, &mut board)?;
    // Only comments can hold what a literal TOML string cannot.
    let board = String::from_utf8_lossy(&board)
        .replace("'''", "\"")
        .replace(|character: char| character.is_control() && !character.is_ascii_whitespace(), " ");
    let SavedParams { shared, exact, at_seeding, notices } = SavedParams::of(experiment, path)?;
    let (keys, state) =
        (keys(experiment, path, shared), state(experiment, path, exact, at_seeding));
    let write = move |file: &mut WholeFile| {
        writeln!(
            file,
            "# An experiment saved by rulelab. Open or run this file to continue it.\n"
        )?;
        write!(file, "{keys}\n[saved]\nformat = {SAVED_FORMAT}\n{state}board = '''\n{board}'''\n")?;
        let Some(fields) = pattern.fields() else { return Ok(()) };
        writeln!(file, "fields = '''").and_then(|()| write_fields(fields, file))?;
        writeln!(file, "'''")
    };
    Ok((
        LaterFile {
            extension: "toml",
            write: Box::new(move |file| write(file).map_err(|cause| file.error(cause))),
        },
        notices,
    ))
}

fn keys(experiment: &Experiment, path: &Path, params: Table) -> Table {
    let (config, grid) = (experiment.config(), experiment.universe().frame());
    let script = |script: &Script| Value::from(reference(&script.source, path));
    let mut rule = experiment
        .spec()
        .rule_source
        .as_ref()
        .map_or(experiment.spec().rule_text.clone(), |source| reference(source, path));
    if Grid::new(grid.topology(), experiment.dims().width, experiment.dims().height) != Ok(grid) {
        rule += &grid.suffix();
    }
    let plugins: Vec<Value> = experiment.plugins().further().map(script).collect();
    let mut keys = table([
        ("DIMS", Some((experiment.dims().width, experiment.dims().height).to_toml())),
        ("rule", Some(rule.into())),
        ("topology", Some(grid.topology().name().into())),
        ("seed", Some(experiment.seed().to_toml())),
        ("plugins", (!plugins.is_empty()).then(|| plugins.into())),
        (
            "seeding",
            experiment.plugins().seeding().map(|own| table([("script", Some(script(own)))]).into()),
        ),
        ("params", (!params.is_empty()).then(|| params.into())),
        ("colors", colors(experiment).map(Value::from)),
    ]);
    config.carry_keys_into(&mut keys);
    keys
}

/// The keys of `[saved]` that only some runs need.
fn state(
    experiment: &Experiment,
    path: &Path,
    params: Vec<Value>,
    at_seeding: Vec<Value>,
) -> Table {
    let names = |scripts: Vec<&Script>| {
        Value::Array(scripts.iter().map(|script| reference(&script.source, path).into()).collect())
    };
    let streams: Vec<u64> = experiment.plugins().further().map(|script| script.stream).collect();
    let inline =
        experiment.plugins().iter().find(|script| script.source.location == Location::Inline);
    let is_usual = streams.iter().copied().eq(1..=streams.len() as u64);
    table([
        ("plugin", inline.map(|script| script.source.text().as_ref().into())),
        ("hooks_done", experiment.hooks_done().map(names)),
        ("stopping", experiment.is_stopping().then(|| true.into())),
        ("streams", (!is_usual).then(|| streams.to_toml())),
        ("params", (!params.is_empty()).then(|| params.into())),
        ("seed_params", (!at_seeding.is_empty()).then(|| at_seeding.into())),
    ])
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
