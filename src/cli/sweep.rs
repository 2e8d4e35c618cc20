//! `rulelab sweep`: a space of experiments, run and put on show.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::ValueHint;

use super::identify::whole_number;
use super::{Options, console, report};
use crate::base::{Error, Result};
use crate::sweep::{Hunt, Request, Rules, Runner, Sampling, Shard, Sweep};

const SPACE: &str = "Space";
const MEASURING: &str = "Measuring";

#[derive(clap::Args)]
pub(super) struct Args {
    /// The config, plugin or pattern that every run starts from [default: configs/conway.toml]
    #[arg(value_hint = ValueHint::FilePath)]
    file: Option<PathBuf>,
    /// The folder for the records and the gallery; a sweep that is there already is resumed
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Every rule between two, such as B3/S2..B367/S2348; or one rule (repeatable)
    #[arg(long, value_name = "MIN..MAX", help_heading = SPACE)]
    rules: Vec<String>,
    /// A file with one rule on each line
    #[arg(long, value_name = "FILE", conflicts_with = "rules", help_heading = SPACE)]
    rules_file: Option<PathBuf>,
    /// Step through the range by isotropic letters, even if its ends have none
    #[arg(long, requires = "rules", help_heading = SPACE)]
    isotropic: bool,
    /// Give a config key several values: KEY=a,b,c or KEY=low:high:count[:log] (repeatable)
    #[arg(long, value_name = "KEY=VALUES", help_heading = SPACE)]
    vary: Vec<String>,
    /// Run only this many combinations of a rule and values, chosen at random
    #[arg(long, value_name = "N", value_parser = whole_number, help_heading = SPACE)]
    sample: Option<u64>,
    /// Run each with this many seeds, counting up from --seed, or from 1. All combinations share
    /// them. Raising N later runs only the new ones
    #[arg(long, value_name = "N", default_value = "1", value_parser = whole_number, help_heading = SPACE)]
    seeds: u64,
    /// Give each combination seeds of its own
    #[arg(long, help_heading = SPACE)]
    independent_seeds: bool,
    /// Average every series over the samples after generation N, and write the curves
    #[arg(long, value_name = "N", value_parser = whole_number, help_heading = MEASURING)]
    burn_in: Option<u64>,
    /// Generations between those samples [default: as often as a hook runs, or else 1]
    #[arg(long, value_name = "K", value_parser = whole_number, help_heading = MEASURING)]
    every: Option<u64>,
    /// Take a census of N soups for each rule, and rank the rules by how unusual their finds are
    #[arg(long, value_name = "N", value_parser = whole_number, help_heading = MEASURING)]
    census: Option<u64>,
    /// The symmetry of those soups, such as D2_+1
    #[arg(long, value_name = "S", requires = "census", help_heading = MEASURING)]
    symmetry: Option<String>,
    /// Keep no picture of each run
    #[arg(long, help_heading = MEASURING)]
    no_thumbnails: bool,
    /// Run only part I of N, with I from 1; `rulelab report` merges the parts
    #[arg(long, value_name = "I/N", help_heading = SPACE)]
    shard: Option<String>,
    #[command(flatten)]
    options: Options,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    if args.census == Some(0) {
        return Err(Error::new("a census needs at least one soup, and `--census` is 0"));
    }
    let shard = args.shard.as_deref().map_or(Ok(Shard::WHOLE), str::parse)?;
    let rules = match &args.rules_file {
        Some(file) => Some(Rules::from_file(file)?),
        None if args.rules.is_empty() => None,
        None => Some(Rules::from_options(&args.rules, args.isotropic)?),
    };
    let request = Request {
        config: args.options.config(args.file.as_deref())?,
        file: args.file,
        options: args.options.given(),
        rules,
        varied: args.vary.iter().map(|text| text.parse()).collect::<Result<_>>()?,
        seeds: args.seeds,
        sample: args.sample,
        has_independent_seeds: args.independent_seeds,
        sampling: args
            .burn_in
            .or(args.every)
            .map(|_| Sampling { burn_in: args.burn_in.unwrap_or(0), every: args.every }),
        has_thumbnails: !args.no_thumbnails,
        hunt: args.census.map(|soups| Hunt { soups, symmetry: args.symmetry }),
    };
    let cancel = console::interrupt();
    let runner = Runner::open(Sweep::new(request, &cancel)?, shard, &args.out)?;
    if runner.resumed() > 0 {
        console::notice(format_args!(
            "resuming: {} of {} runs are done",
            runner.resumed(),
            runner.jobs()
        ));
    }
    let progress = console::Progress::new(runner.jobs(), "runs");
    runner.run(&cancel, |done| progress.set(done))?;
    drop(progress);

    let summary = runner.publish()?;
    report::print(&summary, args.json)?;
    if cancel.is_cancelled() {
        console::notice("stopped; the same command goes on from here");
    } else if summary.found < summary.runs {
        console::notice(format_args!(
            "this was shard {shard}; `rulelab report` merges it with the others"
        ));
    }
    Ok(console::exit_status())
}
