//! `rulelab census`: what a rule's soups leave.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};

use clap::ValueHint;

use super::identify::{Limits, whole_number};
use super::{Options, console};
use crate::base::{Error, Result};
use crate::search::{Haul, Published, Report, Request, Search};
use crate::sweep::{Shard, option_words};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A config, plugin or pattern, of which only the rule is used [default: Life]
    #[arg(value_hint = ValueHint::FilePath)]
    file: Option<PathBuf>,
    /// How many soups to run
    #[arg(long, value_name = "N", default_value = "1000", value_parser = whole_number)]
    soups: u64,
    /// Run Catagolue's soups of this symmetry, such as C1, D2_+1, D8_4 or 8x32
    #[arg(long, value_name = "S")]
    symmetry: Option<String>,
    /// Run apgsearch's own soups, for TEXT followed by 0, 1, 2 and so on
    #[arg(long, value_name = "TEXT")]
    root: Option<String>,
    /// Add to the haul in this folder, and write its gallery
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: Option<PathBuf>,
    /// Run only part I of N of the soups; `rulelab report` merges the parts
    #[arg(long, value_name = "I/N", requires = "out")]
    shard: Option<String>,
    #[command(flatten)]
    limits: Limits,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    if args.soups == 0 {
        return Err(Error::new("a census needs at least one soup, and `--soups` is 0"));
    }
    let shard = args.shard.as_deref().map_or(Ok(Shard::WHOLE), str::parse)?;
    let mut search =
        Search::new(request(&args, shard)?, console::printer(), &console::interrupt())?;
    search.take_notices().into_iter().for_each(console::notice);
    let Some(folder) = &args.out else {
        let census = with_progress(args.soups, |tick| search.census(shard, 0..args.soups, tick))?;
        return print(&search.report(census), args.json).map(|()| console::exit_status());
    };
    let mut haul = Haul::open(search, folder, shard, args.soups)?;
    let left = haul.soups_left();
    if left + 1 < shard.len(args.soups) {
        console::notice(format_args!("resuming: {left} soups of the last run are left"));
    }
    with_progress(left, |tick| haul.run(tick))?;
    if haul.soups_left() > 0 {
        console::notice("stopped; the same command goes on from here");
    }
    print_haul(&haul.publish()?, args.json).map(|()| console::exit_status())
}

fn request(args: &Args, shard: Shard) -> Result<Request> {
    let (mut config, mut root) = (args.options.config(args.file.as_deref())?, args.root.clone());
    if let Some(folder) =
        args.out.as_ref().filter(|_| root.is_none() && config.options().seed.is_none())
    {
        let (seed, usual_root) = Haul::usual_series(folder, shard)?;
        seed.into_iter().for_each(|seed| config.set_seed(seed));
        root = usual_root.filter(|_| args.symmetry.is_some());
    }
    let kept = args
        .options
        .given()
        .into_iter()
        .filter(|(name, _)| ["rule", "rule-path", "set"].contains(name));
    let file = args.file.iter().map(|file| file.display().to_string());
    Ok(Request {
        words: file.chain(kept.flat_map(|(name, value)| option_words(name, &value))).collect(),
        symmetry: args.symmetry.as_deref().map(str::parse).transpose()?,
        max_population: args.limits.max_population,
        config,
        root,
    })
}

fn with_progress<T>(soups: u64, work: impl FnOnce(&(dyn Fn() + Sync)) -> T) -> T {
    let (progress, done) = (console::Progress::new(soups, "soups"), AtomicU64::new(0));
    work(&|| progress.set(done.fetch_add(1, Ordering::Relaxed) + 1))
}

fn print(report: &Report, as_json: bool) -> Result<()> {
    console::print(if as_json { report.to_json().to_string() } else { report.to_text() })
}

pub(super) fn print_haul(
    Published { report, gallery, .. }: &Published,
    as_json: bool,
) -> Result<()> {
    if !as_json {
        return console::print(format_args!("{}\n{}", report.to_text(), gallery.display()));
    }
    let mut object = report.to_json();
    object["gallery"] = gallery.display().to_string().into();
    console::print(object)
}
