//! `rulelab list`: what is built in, and the user's own files.

use std::process::ExitCode;

use serde_json::{Map, Value, json};

use super::console;
use crate::base::Result;
use crate::files::library::Shelf;
use crate::files::objects;
use crate::rule::well_known;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print the lists as one JSON object
    #[arg(long)]
    json: bool,
}

struct Section {
    /// Its field in the JSON.
    key: &'static str,
    heading: &'static str,
    /// Each name, with what it is.
    entries: Vec<(String, String)>,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let files = |key, heading, shelf: Shelf| Section {
        key,
        heading,
        entries: shelf.entries().into_iter().map(|entry| (entry.name, entry.summary)).collect(),
    };
    let objects = objects::NAMES.iter().map(|&(code, name)| (name.to_owned(), code.to_owned()));
    let names = well_known().map(|(name, rule)| (name.to_owned(), rule.to_owned()));
    let sections = [
        files("configs", "Configs (rulelab NAME)", Shelf::Configs),
        files("rules", "Rule files (--rule NAME)", Shelf::Rules),
        files("seeds", "Seeding scripts (--script NAME)", Shelf::Seeds),
        files("hooks", "Hooks (--set plugins=NAME)", Shelf::Hooks),
        files("patterns", "Patterns (rulelab NAME, or --pattern NAME)", Shelf::Patterns),
        Section {
            key: "objects",
            heading: "Objects of Life (as a pattern)",
            entries: objects.collect(),
        },
        Section { key: "names", heading: "Rule names (--rule NAME)", entries: names.collect() },
    ];
    if args.json {
        let entry = |(name, about): &(String, String)| json!({"name": name, "about": about});
        let lists = sections
            .iter()
            .map(|section| (section.key.to_owned(), section.entries.iter().map(entry).collect()));
        console::print(Value::Object(lists.collect::<Map<_, _>>()))?;
    } else {
        console::print(sections.map(|section| section.text()).join("\n\n"))?;
    }
    Ok(ExitCode::SUCCESS)
}

impl Section {
    fn text(&self) -> String {
        let width = self.entries.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        let lines = self
            .entries
            .iter()
            .map(|(name, about)| format!("\n  {name:width$}  {about}").trim_end().to_owned());
        self.heading.to_owned() + &lines.collect::<String>()
    }
}
