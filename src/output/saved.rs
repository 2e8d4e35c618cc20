//! An experiment as a config from which `rulelab run` continues exactly.

use std::io::Write;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::base::{Count, Grid, Result};
use crate::config::SAVED_FORMAT;
use crate::experiment::Experiment;
use crate::files::{Location, Source, write_whole};
use crate::pattern::Format;
use crate::script::ParamValue;

impl Experiment {
    pub(crate) fn save(&self, path: &Path) -> Result<()> {
        let (pattern, mut board) = (self.pattern_named(self.usual_name())?, Vec::new());
        pattern
            .write(if pattern.is_tree() { Format::Macrocell } else { Format::Rle }, &mut board)?;
        // Only comments can hold what a literal TOML string cannot.
        let board = String::from_utf8_lossy(&board).replace("'''", "\"").replace(
            |character: char| character.is_control() && !character.is_ascii_whitespace(),
            " ",
        );
        let keys = self.keys(path);
        write_whole(path, |file| {
            writeln!(
                file,
                "# An experiment saved by rulelab. Open or run this file to continue it.\n"
            )?;
            write!(file, "{keys}\n[saved]\nformat = {SAVED_FORMAT}\nboard = '''\n{board}'''\n")
        })
    }

    fn keys(&self, path: &Path) -> Table {
        let (config, grid) = (&self.config, self.universe.grid());
        let script = |index: usize| Value::from(reference(&self.scripts[index].source, path));
        let mut rule = self
            .rule_source
            .as_ref()
            .map_or(self.rule_text.clone(), |source| reference(source, path));
        if Grid::new(grid.topology(), self.area.width, self.area.height) != Ok(grid) {
            rule += &grid.suffix();
        }
        let is_further =
            |&index: &usize| ![self.rule_script, self.seeding_script].contains(&Some(index));
        let plugins: Vec<Value> =
            self.order.iter().copied().filter(is_further).map(script).collect();
        let params = self.params().into_iter().map(|param| match param.value {
            ParamValue::Number(number) => (param.name, number.into()),
            ParamValue::Flag(flag) => (param.name, flag.into()),
            ParamValue::Text(text) => (param.name, text.into()),
        });
        let params = Some(params.collect::<Table>()).filter(|params| !params.is_empty());
        let whole = |number: u64| count(&number.into());
        table([
            ("DIMS", Some(vec![whole(self.area.width), whole(self.area.height)].into())),
            ("CELLSIZE", Some(config.cell_size().into())),
            ("FPS", Some(config.fps().into())),
            ("step", Some(count(&config.step()))),
            ("rule", Some(rule.into())),
            ("topology", Some(grid.topology().name().into())),
            ("gens", Some(count(&config.gens()))),
            ("seed", Some(whole(self.seed))),
            ("plugins", (!plugins.is_empty()).then(|| plugins.into())),
            ("max_memory", config.get(|keys| &keys.max_memory).copied().map(whole)),
            ("script_seconds", config.get(|keys| &keys.script_seconds).copied().map(Value::from)),
            ("script_memory", config.get(|keys| &keys.script_memory).copied().map(whole)),
            (
                "seeding",
                self.seeding_script.map(|index| table([("script", Some(script(index)))]).into()),
            ),
            ("params", params.map(Value::from)),
            ("colors", self.colors().map(Value::from)),
        ])
    }

    /// The colours in use, if the user chose any.
    fn colors(&self) -> Option<Table> {
        let hex =
            |[red, green, blue]: [u8; 3]| Value::from(format!("#{red:02x}{green:02x}{blue:02x}"));
        let states = (0..=u8::MAX).take(self.universe.rule().states().into());
        let states: Vec<Value> = states.map(|state| hex(self.palette.get(state))).collect();
        let colors = table([
            ("states", self.config.get(|keys| &keys.colors).map(|_| states.into())),
            (
                "background",
                self.config.get(|keys| &keys.background).map(|_| hex(self.palette.background)),
            ),
        ]);
        (!colors.is_empty()).then_some(colors)
    }
}

fn table<const N: usize>(entries: [(&str, Option<Value>); N]) -> Table {
    entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

/// TOML's integers end at 2^63.
fn count(count: &Count) -> Value {
    let integer = count.to_u64().and_then(|number| i64::try_from(number).ok());
    integer.map_or_else(|| count.to_string().into(), Value::from)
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
