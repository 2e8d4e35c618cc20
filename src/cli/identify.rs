//! `rulelab identify`: what a pattern is.

use std::path::PathBuf;
use std::process::ExitCode;

use super::{Options, console};
use crate::analysis::{Budget, identify_on};
use crate::base::{Count, Result};
use crate::config::Config;
use crate::experiment::Experiment;

/// The most memory that the cells of a macrocell file may take once they are laid out flat.
const MOST_BYTES: u64 = 256 << 20;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A pattern file, a bundled pattern, an apgcode, a config, or - for standard input
    #[arg(value_hint = clap::ValueHint::FilePath, required_unless_present_any = ["pattern", "density", "script"])]
    file: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

/// With `--gens`, how far a pattern is followed.
#[derive(clap::Args)]
pub(super) struct Limits {
    /// Give up on a pattern with more cells than this [default: 10,000 above 8 times its own]
    #[arg(long, value_name = "N", value_parser = whole_number)]
    max_population: Option<u64>,
}

impl Limits {
    /// A config's own `gens` is how long to run it, which is no limit for an analysis.
    pub fn budget(&self, config: &Config, default: Budget) -> Budget {
        let generations = config.options().gens.as_ref().map(Count::saturating_u64);
        Budget {
            generations: generations.unwrap_or(default.generations),
            population: self.max_population,
        }
    }
}

/// Reads `1000`, `1e6` or `2^20`.
pub(super) fn whole_number(text: &str) -> Result<u64, String> {
    let number = text.parse::<Count>().ok().and_then(|count| count.to_u64());
    number.ok_or_else(|| "expected a whole number below 2^64, such as 1000 or 1e6".into())
}

pub(super) fn run(mut args: Args) -> Result<ExitCode> {
    let config = match args.file.or_else(|| args.options.pattern.take().map(PathBuf::from)) {
        Some(file) => args.options.config(Some(&file))?,
        None => args.options.config_without_file()?,
    };
    let cancel = console::interrupt();
    let mut experiment = Experiment::load(&config, console::printer(), &cancel)?;
    experiment.take_notices().into_iter().for_each(console::notice);
    let universe = experiment.universe_mut();
    // An analysis counts from generation 0, when it is the first rule's turn.
    let is_odd = universe.generation().wrapping_u64() % 2 == 1;
    if is_odd && universe.running_rule().phases().len() > 1 {
        universe.advance(1)?;
    }
    let pattern = universe.to_pattern();
    let cells = pattern.flatten(MOST_BYTES)?;
    let budget = args.limits.budget(&config, Budget::default());
    let identity = identify_on(
        universe.grid(),
        universe.settings(),
        universe.rule(),
        &cells,
        &budget,
        &cancel,
    )?;
    if args.json {
        console::print(identity.to_json())?;
    } else {
        console::print(&identity)?;
        if identity.is_unknown() && !cancel.is_cancelled() {
            console::notice("`--gens` and `--max-population` set how far it is followed");
        }
    }
    Ok(console::exit_status())
}
