//! `rulelab [FILE]`: the live view, in a window if there can be one, or else in the terminal.

use std::process::ExitCode;

use super::console;
use super::run::{RunArgs, run_config};
use crate::base::{Cancel, Result};
use crate::experiment::Experiment;
use crate::output::{Outputs, check_output};
use crate::ui::live::{Event, Start, Viewer};
use crate::ui::terminal;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Start the live view paused
    #[arg(long)]
    paused: bool,
    /// Run a second rule from the same board, side by side
    #[arg(long, value_name = "RULE")]
    compare: Option<String>,
}

pub(super) fn run(args: Args, run: RunArgs) -> Result<ExitCode> {
    if !run.plot.is_empty() {
        return Err(crate::base::Error::new("`--plot` needs `rulelab run`")
            .help("in the window, the Plots tab has them"));
    }
    let config = run.config()?;
    let start = || {
        run.out.iter().try_for_each(|path| check_output(path))?;
        Viewer::start(Start {
            config: config.clone(),
            paused: args.paused,
            compare: args.compare.clone(),
        })
    };
    let why_no_window = match in_window(start)? {
        Ok((viewer, shown)) => return finish(viewer, shown, &run),
        Err(why) => why,
    };
    if !terminal::is_available() {
        console::notice(format!("{why_no_window} and no terminal, so this is `rulelab run`"));
        return run_config(&config, &run);
    }
    let mut viewer = start()?;
    viewer.tell(format!("Shown in the terminal, as {why_no_window}."));
    let shown = terminal::show(&mut viewer, &console::interrupt());
    finish(viewer, shown, &run)
}

/// The viewer and how its window ended, or why there was no window.
type Windowed = Result<(Viewer, Result<()>), String>;

#[cfg(feature = "window")]
fn in_window(start: impl Fn() -> Result<Viewer>) -> Result<Windowed> {
    match crate::ui::window::Desktop::find() {
        Ok(desktop) => Ok(crate::ui::window::show(start()?, desktop, console::interrupt())),
        Err(why) => Ok(Err(why)),
    }
}

#[cfg(not(feature = "window"))]
fn in_window(_: impl Fn() -> Result<Viewer>) -> Result<Windowed> {
    Ok(Err("this build has no window".to_owned()))
}

/// Ends the run, whatever became of the view.
fn finish(mut viewer: Viewer, shown: Result<()>, run: &RunArgs) -> Result<ExitCode> {
    let (outputs, json) = (run.out.clone(), run.json);
    let farewell = move |experiment: &mut Experiment| {
        let (outputs, opened) = Outputs::those_possible(&outputs, experiment);
        opened.and(outputs.end_run(experiment, &Cancel::new()))?;
        if json { console::print(experiment.summary()) } else { Ok(()) }
    };
    let mut status = console::exit_status();
    for event in viewer.finish(Box::new(farewell)) {
        match event {
            Event::Failed(error) => {
                console::report(&error);
                status = console::FAILED.into();
            }
            other => other.report().into_iter().for_each(console::log),
        }
    }
    shown.map(|()| status)
}
