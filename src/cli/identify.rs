//! `rulelab identify`: what a pattern is.

use std::path::PathBuf;
use std::process::ExitCode;

use super::{Options, console};
use crate::base::{Count, Result};
use crate::experiment::Experiment;

use crate::search::identity_of;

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
    pub max_population: Option<u64>,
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
    let identity = identity_of(&mut experiment, args.limits.max_population, &cancel)?;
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
