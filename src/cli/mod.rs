//! The command line: one file for each command, and what they share.

mod bench;
mod census;
mod completions;
mod console;
mod diff;
mod identify;
mod init;
mod list;
mod options;
mod report;
mod rule;
mod run;
mod sweep;
mod view;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::base::{Error, Result, nearest};
use crate::files::{FileKind, Location};
use crate::rule::Rule;
use options::Options;

/// A scriptable laboratory for cellular automata.
///
/// Without a command it shows FILE live, and reloads it whenever it is saved.
#[derive(Parser)]
#[command(
    name = "rulelab",
    version,
    args_conflicts_with_subcommands = true,
    args_override_self = true
)]
#[command(
    max_term_width = 100,
    after_help = "\
Examples:
  rulelab                          Life, from configs/conway.toml
  rulelab gosper-gun               a bundled pattern, on the unbounded plane
  rulelab --rule HighLife --dims 200x120 --set CELLSIZE=4"
)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    view: view::Args,
    #[command(flatten)]
    run: run::RunArgs,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Run an experiment without a window
    #[command(
        after_help = "Example:\n  rulelab run --dims 256x256 --seed 42 --gens 1000 --out end.png --out curve.csv"
    )]
    Run(run::RunArgs),
    /// Time a rule natively, as compiled Lua and as interpreted Lua
    #[command(after_help = "Example:\n  rulelab bench rules/highlife.lua")]
    Bench(bench::Args),
    /// Describe a rule: its canonical name, states, symmetry, and how it will run
    #[command(after_help = "Example:\n  rulelab rule rules/highlife.lua")]
    Rule(rule::Args),
    /// Prove two rules equal, or draw a neighbourhood where they differ
    #[command(after_help = "Example:\n  rulelab diff B36/S23 rules/highlife.lua")]
    Diff(diff::Args),
    /// Find a pattern's period, speed, apgcode and rule range
    #[command(after_help = "Example:\n  rulelab identify glider")]
    Identify(identify::Args),
    /// Run soups until they settle, and count the objects that they leave
    #[command(after_help = "Example:\n  rulelab census --soups 1000 --rule HighLife")]
    Census(census::Args),
    /// Run a space of experiments, and write a gallery of the results
    #[command(after_help = "Example:\n  rulelab sweep --rules B3/S2..B367/S2348 --out gallery")]
    Sweep(sweep::Args),
    /// Merge the shards of a sweep or a haul into one gallery
    #[command(after_help = "Example:\n  rulelab report shard1 shard2 --out gallery")]
    Report(report::Args),
    /// List the configs, rules, scripts and patterns: the built-in ones, and your own
    #[command(after_help = "Example:\n  rulelab list | grep -i fire")]
    List(list::Args),
    /// Write the built-in files to a folder, with what editors need to complete them
    #[command(after_help = "Example:\n  rulelab init my-lab")]
    Init(init::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(rulelab completions bash)")]
    Completions(completions::Args),
}

/// Does what the `rulelab` command does with the arguments of this process, and returns its exit
/// status: 0 done, 1 `diff` found a difference, 2 an error, 130 interrupted.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     rulelab::run_command_line()
/// }
/// ```
pub fn run_command_line() -> ExitCode {
    let line = CommandLine::parse();
    check_for_misplaced_word(&line).and_then(|()| dispatch(line)).unwrap_or_else(|error| {
        console::report(&error);
        ExitCode::from(console::FAILED)
    })
}

/// To the parser, the word in `rulelab swep` or `rulelab B36/S23` is a FILE.
fn check_for_misplaced_word(line: &CommandLine) -> Result<()> {
    let args = if let Some(Command::Run(args)) = &line.command { args } else { &line.run };
    let Some(file) = args.file.as_deref().filter(|file| *file != "-" && !file.exists()) else {
        return Ok(());
    };
    let config = args.options.config_without_file()?;
    if config.finder().try_find(file, FileKind::Any, &Location::Unnamed)?.is_some() {
        return Ok(());
    }
    let (word, commands) = (file.to_string_lossy(), CommandLine::command());
    let near = nearest(&word, commands.get_subcommands().map(clap::Command::get_name));
    let message = match near.first().filter(|_| line.command.is_none()) {
        Some(command) if *command == word => {
            format!("the command comes before its options: `rulelab {command} ...`")
        }
        Some(command) => format!("`{word}` is no command or file; did you mean `{command}`?"),
        None if Rule::parse(&word).is_ok() => {
            format!("`{word}` is a rule, not a file: put `--rule` before it")
        }
        None => return Ok(()),
    };
    Err(Error::new(message))
}

fn dispatch(line: CommandLine) -> Result<ExitCode> {
    match line.command {
        None => view::run(line.view, line.run),
        Some(Command::Run(args)) => run::run(args),
        Some(Command::Bench(args)) => bench::run(args),
        Some(Command::Rule(args)) => rule::run(args),
        Some(Command::Diff(args)) => diff::run(args),
        Some(Command::Identify(args)) => identify::run(args),
        Some(Command::Census(args)) => census::run(args),
        Some(Command::Sweep(args)) => sweep::run(args),
        Some(Command::Report(args)) => report::run(args),
        Some(Command::List(args)) => list::run(args),
        Some(Command::Init(args)) => init::run(args),
        Some(Command::Completions(args)) => completions::run(args),
    }
}
