//! `rulelab report`: the shards of a sweep or a haul, merged into one gallery.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::ValueHint;
use serde_json::json;

use super::console;
use crate::base::{Error, Result};
use crate::search::{is_a_haul, merge_hauls};
use crate::sweep::{Shard, Summary, report};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The folders that the shards were written to
    #[arg(value_name = "DIR", required = true, value_hint = ValueHint::DirPath)]
    folders: Vec<PathBuf>,
    /// The folder for the gallery, which may be one of them
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let gaps = if args.folders.iter().any(|folder| is_a_haul(folder)) {
        let haul = merge_hauls(&args.folders, &args.out)?;
        super::census::print_haul(&haul, args.json).map(|()| haul.gaps)?
    } else {
        let summary = report(&args.folders, &args.out)?;
        print(&summary, args.json).map(|()| summary.gaps())?
    };
    match gaps {
        Some(gaps) => Err(Error::new(gaps)
            .help("the gallery has the other runs; run what is lacking, then report again")),
        None => Ok(ExitCode::SUCCESS),
    }
}

pub(super) fn print(summary: &Summary, as_json: bool) -> Result<()> {
    let Summary { runs, found, outcomes, gallery, .. } = summary;
    if let Some(error) = &summary.first_error {
        console::notice(format_args!(
            "{} of the runs failed; the first is {error}",
            outcomes["failed"]
        ));
    }
    if summary.exploding > 0 {
        console::notice(format_args!(
            "the census was dropped in {} of the runs, because their soups explode",
            summary.exploding
        ));
    }
    if as_json {
        let unfinished = summary.unfinished.iter().map(|(shard, ..)| shard.to_string());
        return console::print(json!({
            "runs": runs,
            "found": found,
            "classes": outcomes,
            "missing_shards": summary.missing.iter().map(Shard::to_string).collect::<Vec<_>>(),
            "unfinished_shards": unfinished.collect::<Vec<_>>(),
            "gallery": gallery.display().to_string(),
            "unusual": summary.most_unusual.iter().map(|(_, row)| row).collect::<Vec<_>>(),
        }));
    }
    for (_, row) in &summary.most_unusual {
        let [rule, speeds, periods] =
            ["rule", "speeds", "periods"].map(|name| row[name].as_str().unwrap_or("none"));
        console::print(format_args!("{rule:<22} spaceships: {speeds}; oscillators: {periods}"))?;
    }
    let part = if found < runs { format!("{found} of ") } else { String::new() };
    let outcomes: Vec<_> = outcomes.iter().map(|(name, count)| format!("{count} {name}")).collect();
    console::print(format_args!(
        "{part}{runs} {}: {}\n{}",
        if *runs == 1 { "run" } else { "runs" },
        outcomes.join(", "),
        gallery.display()
    ))
}
