//! `rulelab run`: an experiment without a window.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::ValueHint;

use super::Options;
use super::console::{self, Progress};
use crate::base::{Cancel, Count, ErrorKind, Result};
use crate::config::{Config, positive_count};
use crate::experiment::{Ended, Experiment};
use crate::files::has_extension;
use crate::output::{Outputs, check_output, check_plot, extensions};

#[derive(clap::Args)]
pub(super) struct RunArgs {
    /// A config (.toml), a plugin (.lua), a pattern, or - for a pattern on standard input
    /// [default: configs/conway.toml]
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: Option<PathBuf>,
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help = out_help())]
    pub out: Vec<PathBuf>,
    /// Draw the recorded series, or else the population, as .svg or .png (repeatable)
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub plot: Vec<PathBuf>,
    /// Generations between frames, CSV rows and plotted points
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub every: Option<String>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub options: Options,
}

fn out_help() -> String {
    format!(
        "Write a file, by its extension: {}; a .toml can be continued, and f%04d.png is a file for each frame (repeatable)",
        extensions()
    )
}

impl RunArgs {
    pub fn config(&self) -> Result<Config> {
        self.options.config(self.file.as_deref())
    }
}

pub(super) fn run(args: RunArgs) -> Result<ExitCode> {
    console::catch_ctrl_c();
    run_config(&args.config()?, &args)
}

/// For a caller that has read FILE already: standard input can be read only once.
pub(super) fn run_config(config: &Config, args: &RunArgs) -> Result<ExitCode> {
    let every = args.every.as_deref().map(|every| positive_count("--every ", every)).transpose()?;
    let every = every.unwrap_or_else(|| config.step());
    args.out.iter().try_for_each(|path| check_output(path))?;
    args.plot.iter().try_for_each(|path| check_plot(path))?;
    let mut experiment = Experiment::seeded(config, console::printer(), &Cancel::new())?;
    experiment.take_notices().iter().for_each(console::notice);
    let mut outputs = Outputs::new(&args.out, &experiment)?.with_plots(&args.plot);
    outputs.check_length(&experiment, &config.gens(), &every)?;
    let cancel = console::interrupt();
    let advanced = advance(&mut experiment, &mut outputs, &every, &cancel);
    if experiment.keeps_variables() && args.out.iter().any(|path| has_extension(path, "toml")) {
        console::notice("a script has variables of its own, and those are not saved");
    }
    let (mut ended, memory_error) = match advanced {
        Ok(Ended::Reached) => ("reached", None),
        Ok(Ended::Stopped) => ("stopped", None),
        Ok(Ended::Cancelled) => ("interrupted", None),
        Err(error) if error.kind() == ErrorKind::MemoryLimit => ("memory_limit", Some(error)),
        Err(error) if args.out.is_empty() && args.plot.is_empty() => return Err(error),
        Err(error) => {
            let generation = experiment.universe().generation();
            return Err(error.help(match outputs.finish(&experiment) {
                Ok(()) => format!("the outputs were written as far as generation {generation}"),
                Err(also) => format!("not all outputs were written: {}", also.message()),
            }));
        }
    };
    if !outputs.end_run(&mut experiment, &cancel)? && memory_error.is_none() {
        ended = "interrupted";
    }

    if args.json {
        let mut summary = experiment.summary();
        summary["ended"] = ended.into();
        console::print(summary)?;
    } else {
        console::print(experiment.summary_text())?;
    }
    let generation = experiment.universe().generation();
    if let Some(error) = memory_error {
        return Err(error.help(format!("the results are those of generation {generation}")));
    }
    if ended != "reached" {
        console::notice(format_args!("{ended} at generation {generation}"));
    }
    Ok(console::exit_status())
}

/// Runs `gens` generations under a progress bar.
fn advance(
    experiment: &mut Experiment,
    outputs: &mut Outputs,
    every: &Count,
    cancel: &Cancel,
) -> Result<Ended> {
    let gens = experiment.config().gens();
    // The bar counts in 64 bits.
    let scale = gens.0.bits().saturating_sub(63);
    let scaled = |count: &Count| Count(&count.0 >> scale).saturating_u64();
    let progress = Progress::new(scaled(&gens), if scale == 0 { "generations" } else { "parts" });
    let show = |done: Count| progress.set(scaled(&done));
    outputs.follow(
        experiment,
        &gens,
        every,
        cancel,
        std::io::stderr().is_terminal().then_some(&show),
    )
}
