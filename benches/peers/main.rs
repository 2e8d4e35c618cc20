//! rulelab against its peers, on the same soups, in turns, in one run.
//!
//! `cargo bench --features probes --bench peers -- --help`

mod jobs;
mod programs;
mod rows;
mod soups;
mod table;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;

use jobs::{Entry, Program};
use programs::{Machine, Measured};
use rows::Heat;
use table::Line;

/// Each entry runs this often, and its best run counts.
const ROUNDS: usize = 5;
/// An entry that has taken this long sits out the later rounds.
const ENOUGH: Duration = Duration::from_secs(3);

type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

/// Prints a Markdown table. Fails if two programs disagree about a result.
#[derive(Parser)]
struct Options {
    /// Run only the heats whose names contain one of these words
    filter: Vec<String>,
    /// A native build of rokicki/lifealg
    #[arg(long, value_name = "BINARY")]
    lifealg: Option<PathBuf>,
    /// A Python that has python-lifelib
    #[arg(long, value_name = "BINARY", default_value = "python3")]
    python: PathBuf,
    /// Where Golly's `Patterns` and `Rules` are
    #[arg(long, value_name = "DIR", default_value = "/usr/share/golly")]
    golly: PathBuf,
    /// Name the heats, and run nothing
    #[arg(long)]
    list: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let mut heats = rows::all();
    heats.retain(|heat| {
        options.filter.is_empty() || options.filter.iter().any(|word| heat.name.contains(word))
    });
    if heats.is_empty() {
        return Err("no heat has such a name; --list names them".into());
    }
    if options.list {
        heats.iter().for_each(|heat| println!("{}", heat.name));
        return Ok(ExitCode::SUCCESS);
    }

    let machine = Machine::new(&options)?;
    println!("{}", table::HEADING);
    let mut lines = Vec::new();
    for heat in &heats {
        for line in run(&machine, heat).map_err(|error| format!("{}: {error}", heat.name))? {
            println!("{line}");
            lines.push(line);
        }
    }
    let agreed = lines.iter().all(|line| line.agreement != Some(false));
    Ok(if agreed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The best run of each entry that this machine has.
fn take_turns(machine: &Machine, heat: &Heat) -> Result<Vec<(Entry, Measured)>> {
    let timed = |entry: &Entry| -> Result<(Measured, Duration)> {
        machine.prepare(entry)?;
        let start = Instant::now();
        Ok((machine.measure(entry)?, start.elapsed()))
    };
    let mut entries: Vec<(Entry, (Measured, Duration))> = Vec::new();
    for entry in heat.rows.iter().flat_map(|row| [row.ours, row.other]) {
        if machine.lacks(&entry).is_none() && entries.iter().all(|known| known.0 != entry) {
            entries.push((entry, timed(&entry)?));
        }
    }
    for _ in 1..ROUNDS {
        for (entry, (best, spent)) in entries.iter_mut().filter(|(_, (_, spent))| *spent < ENOUGH) {
            let (measured, time) = timed(entry)?;
            *spent += time;
            if measured.figure.times_better_than(best.figure) > 1.0 {
                *best = measured;
            }
        }
    }
    Ok(entries.into_iter().map(|(entry, (best, _))| (entry, best)).collect())
}

fn run(machine: &Machine, heat: &Heat) -> Result<Vec<Line>> {
    let missing = |row: &rows::Row| machine.lacks(&row.ours).or_else(|| machine.lacks(&row.other));
    let best = take_turns(machine, heat)?;
    let mut lines = Vec::new();
    for row in &heat.rows {
        let [ours, other] = [row.ours, row.other]
            .map(|entry| best.iter().find(|one| one.0 == entry).map(|one| &one.1));
        // A peer with other edges than ours is held to rulelab on its own edges.
        let agreement = match (ours, other) {
            (_, Some(other)) if row.other.program.is_peer() => {
                Some(machine.confirms(&row.other.job, other)?)
            }
            (Some(ours), Some(other)) if row.ours.job == row.other.job => {
                ours.population.zip(other.population).map(|(a, b)| a == b)
            }
            _ => None,
        };
        let figures = [ours, other].map(|measured| measured.map(|measured| measured.figure));
        lines.push(Line::new(row, figures, agreement, missing(row)));
    }
    if let Some(target) = heat.mean_against_lifelib {
        let rows =
            heat.rows.iter().zip(&lines).filter(|pair| pair.0.other.program == Program::Lifelib);
        let mean = Line::geometric_mean(&rows.map(|pair| pair.1).collect::<Vec<_>>(), target);
        lines.push(mean);
    }
    Ok(lines)
}
