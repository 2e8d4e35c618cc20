//! `rulelab rule`: what a rule is, and how it will run.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::ValueHint;
use serde_json::json;

use super::{Options, console};
use crate::base::{Cancel, Error, Grid, Result, Topology};
use crate::config::Config;
use crate::engine::Universe;
use crate::experiment::{ResolvedRule, resolve_rule};
use crate::output::write_rule_file;
use crate::rule::{Model, Rule, Update};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A rule string, a rule's name, a .lua plugin or a .rule file
    rule: String,
    /// Write it as a .rule file that Golly runs
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    out: Option<PathBuf>,
    /// Print the description as one JSON object
    #[arg(long)]
    json: bool,
    /// The vector instructions to describe the kernel for
    #[arg(long)]
    simd: Option<String>,
    #[command(flatten)]
    lookup: Lookup,
}

/// The options that bear on what a RULE means.
#[derive(clap::Args)]
pub(super) struct Lookup {
    /// Another place to look for NAME.rule and NAME.lua (repeatable)
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    rule_path: Vec<PathBuf>,
    /// Override a parameter or a limit, such as params.growth=0.02 (repeatable)
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl Lookup {
    pub fn options(self) -> Options {
        Options { rule_path: self.rule_path, set: self.set, ..Options::default() }
    }
}

pub(super) fn resolve(text: &str, config: &Config) -> Result<ResolvedRule> {
    let mut resolved = resolve_rule(text, config, console::printer(), &Cancel::new())?;
    resolved.notices.drain(..).for_each(console::notice);
    Ok(resolved)
}

pub(super) fn run(Args { rule, out, json, simd, lookup }: Args) -> Result<ExitCode> {
    let config = Options { simd, ..lookup.options() }.config_without_file()?;
    let ResolvedRule { rule, grid, plugin, .. } = resolve(&rule, &config)?;
    let why_not_compiled = plugin.as_ref().and_then(|plugin| plugin.why_not_compiled());
    if let Some(grid) = grid {
        grid.check_range(rule.range())?;
    }
    let dims = plugin.as_ref().and_then(|plugin| plugin.grid().1).unwrap_or(config.dims());
    let kernel = rule.is_compiled().then(|| kernel(&rule, dims, &config)).transpose()?;
    if let Some(path) = &out {
        let notice = write_rule_file(&rule, path, &config)
            .map_err(|error| why_not_compiled.into_iter().fold(error, Error::help))?;
        notice.into_iter().for_each(console::notice);
    }

    let rule = rule.explored().map_or(rule.clone(), |proven| proven.clone().looking_like(&rule));
    let suffix = grid.map(|grid| grid.suffix()).unwrap_or_default();
    let (canonical, symmetry) = (rule.canonical().map(|text| text + &suffix), rule.symmetry());
    if json {
        console::print(json!({
            "rule": canonical,
            "name": rule.name().or_else(|| rule.common_name()),
            "family": rule.family(),
            "states": rule.has_states().then(|| rule.states()),
            "fields": Vec::from_iter(rule.fields().iter().map(|field| &field.name)),
            "range": rule.range(),
            "symmetry": symmetry,
            "deterministic": rule.is_deterministic(),
            "compiled": rule.is_compiled(),
            "why_not_compiled": why_not_compiled,
            "kernel": kernel,
            "dimensions": if rule.is_a_line() { 1 } else { 2 },
            "update": updates(&rule),
            "reversible": blocks(&rule).and_then(Model::is_reversible),
            "conserved": blocks(&rule).map(Model::conserved_states),
        }))?;
        return Ok(ExitCode::SUCCESS);
    }

    let title = match (canonical, rule.common_name()) {
        (Some(text), Some(name)) if text != name => format!("this is {text}, known as {name}"),
        (Some(text), _) => format!("this is {text}"),
        (None, _) => format!("this is {}, which no rule string expresses", rule.label()),
    };
    let unbounded = match Universe::new(rule.clone(), Grid::UNBOUNDED, config.settings(0)) {
        Ok(_) => "yes".into(),
        Err(error) => format!("no: {}", error.message()),
    };
    let random = match (rule.is_compiled(), rule.is_random()) {
        (true, true) => "yes",
        (true, false) => "no",
        (false, _) => "unknown",
    };
    let runs = match kernel {
        Some(kernel) => format!("natively: {kernel}"),
        None => format!("in the Lua interpreter: {}", why_not_compiled.unwrap_or("not compiled")),
    };
    let facts = [
        ("family", rule.family()),
        ("states", if rule.has_states() { rule.states().to_string() } else { "none".into() }),
        ("range", rule.range().to_string()),
        ("symmetry", symmetry.unwrap_or_else(|| "unknown".into())),
        ("random", random.into()),
        ("runs", runs),
        ("unbounded", unbounded),
    ];
    let facts: String = facts
        .iter()
        .chain(&parts_of(&rule))
        .map(|(name, value)| format!("\n  {name:<11}{value}"))
        .collect();
    console::print(title + &facts)?;
    Ok(ExitCode::SUCCESS)
}

/// What only a model has.
fn parts_of(rule: &Rule) -> Vec<(&'static str, String)> {
    let Some(model) = rule.model() else { return Vec::new() };
    let fields = model
        .fields
        .iter()
        .map(|field| format!("{} ({})", field.name, if field.is_whole { "int" } else { "float" }));
    let kernels =
        model.kernels.iter().map(|kernel| format!("{} (range {})", kernel.name, kernel.range));
    let parts = [
        ("fields", Vec::from_iter(fields).join(", ")),
        ("kernels", Vec::from_iter(kernels).join(", ")),
        ("update", updates(rule).join(", then ")),
    ];
    let of_blocks = blocks(rule).into_iter().flat_map(|model| {
        let reversible =
            model.is_reversible().map_or("unknown", |is| if is { "yes" } else { "no" });
        [
            ("reversible", reversible.to_owned()),
            ("conserves", conservation(&model.conserved_states())),
        ]
    });
    parts.into_iter().chain(of_blocks).filter(|(_, text)| !text.is_empty()).collect()
}

/// The scheme of each pass.
fn updates(rule: &Rule) -> Vec<&'static str> {
    rule.model().map_or(vec![Update::Synchronous.name()], |model| {
        model.passes.iter().map(|pass| pass.update.name()).collect()
    })
}

fn blocks(rule: &Rule) -> Option<&Model> {
    rule.model()
        .map(|model| &**model)
        .filter(|model| model.uses(Update::Blocks) && model.has_states())
}

fn conservation(states: &[Option<bool>]) -> String {
    let group = |(verdict, all, some): (Option<bool>, &str, &str)| {
        let own = Vec::from_iter(
            (0..states.len())
                .filter(|&state| states[state] == verdict)
                .map(|state| state.to_string()),
        );
        let plural = if own.len() > 1 { "s" } else { "" };
        (!own.is_empty()).then(|| {
            if own.len() == states.len() {
                all.to_owned()
            } else {
                format!("{some}state{plural} {}", own.join(", "))
            }
        })
    };
    let groups = [
        (Some(true), "every state", ""),
        (Some(false), "no state", "not "),
        (None, "unknown", "perhaps "),
    ];
    Vec::from_iter(groups.into_iter().filter_map(group)).join("; ")
}

/// The kernel that runs it on a torus.
fn kernel(rule: &Rule, (width, height): (u64, u64), config: &Config) -> Result<String> {
    let [width, height] = [width, height]
        .map(|side| side.next_multiple_of(if blocks(rule).is_some() { 2 } else { 1 }));
    let grid = Grid::new(Topology::Torus, width, height)?;
    Ok(Universe::new(rule.clone(), grid, config.settings(0))?.kernel())
}
