//! Holds the source to the table of modules in docs/architecture.md.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use super::files_under;
use crate::support::project;

/// The crates that one module keeps from all the others.
const CONFINED: [(&str, &str); 6] = [
    ("mlua", "script"),
    ("notify", "ui/live"),
    ("macroquad", "ui/window"),
    ("egui", "ui/window"),
    ("crossterm", "ui/terminal"),
    ("clap", "cli"),
];

/// Each module, with those that it may import.
fn table() -> BTreeMap<String, BTreeSet<String>> {
    let page = fs::read_to_string(project("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| module |")).skip(2);
    let mut table = BTreeMap::new();
    for row in rows.take_while(|line| line.starts_with('|')) {
        let cells: Vec<&str> = row.split('|').map(str::trim).collect();
        let quoted = |cell: &str| cell.split('`').skip(1).step_by(2).map(str::to_owned).collect();
        let mut allowed: BTreeSet<String> = match cells[3] {
            "all the above" => table.keys().cloned().collect(),
            listed => quoted(listed),
        };
        let module = cells[1].trim_matches('`').to_owned();
        allowed.extend([module.clone(), "base".to_owned()]);
        table.insert(module, allowed);
    }
    table
}

/// A file's code, without its comments and its unit tests.
fn code(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    before_tests
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect::<Vec<_>>()
        .join("\n")
}

/// What follows each path to the crate's root, for a file `depth` modules below it.
fn imported(code: &str, depth: usize) -> BTreeSet<&str> {
    let upwards = "super::".repeat(depth);
    let rests = code.split("crate::").skip(1).chain(code.split(&upwards).skip(1));
    rests
        .map(|rest| rest.split(|next: char| !next.is_alphanumeric() && next != '_').next().unwrap())
        .collect()
}

#[test]
fn every_module_imports_only_what_its_row_lists() {
    let (table, source) = (table(), project("src"));
    let folders = source
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap())
        .filter(|entry| entry.path().is_dir());
    let modules: BTreeSet<String> =
        folders.map(|entry| entry.file_name().into_string().unwrap()).collect();
    assert_eq!(modules, table.keys().cloned().collect());

    let mut faults = Vec::new();
    for (module, allowed) in &table {
        for file in files_under(&source.join(module)) {
            let name = file.strip_prefix(&source).unwrap();
            let is_test = name.iter().any(|part| part == "tests" || part == "tests.rs");
            if is_test || name.extension().is_none_or(|extension| extension != "rs") {
                continue;
            }
            let (code, depth) =
                (code(&file), name.iter().count() - usize::from(name.ends_with("mod.rs")));
            let modules =
                imported(&code, depth).into_iter().filter(|used| !allowed.contains(*used));
            let crates = CONFINED.iter().filter(|(used, owner)| {
                !name.starts_with(owner) && code.contains(&format!("{used}::"))
            });
            let used = modules.chain(crates.map(|(used, _)| *used));
            faults.extend(used.map(|used| format!("{} uses `{used}`", name.display())));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_dependency_is_used() {
    let manifest: toml::Table = fs::read_to_string(project("Cargo.toml")).unwrap().parse().unwrap();
    let text_under = |folders: &[&str]| -> String {
        let files = folders.iter().flat_map(|folder| files_under(&project(folder)));
        files
            .filter(|file| file.extension().is_some_and(|extension| extension == "rs"))
            .map(|file| fs::read_to_string(file).unwrap())
            .collect()
    };
    let mut unused = Vec::new();
    for (section, folders) in
        [("dependencies", &["src"][..]), ("dev-dependencies", &["src", "tests", "benches"])]
    {
        let text = text_under(folders);
        let targets = manifest
            .get("target")
            .into_iter()
            .flat_map(|targets| targets.as_table().unwrap().values());
        let tables = targets.filter_map(|target| target.get(section)).chain(manifest.get(section));
        let names = tables.flat_map(|table| table.as_table().unwrap().keys());
        // A dev-dependency cannot be optional, so those of the benchmarks are among the others.
        let for_benchmarks = manifest["features"]["probes"].as_array().unwrap();
        let benchmarks = text_under(&["benches"]);
        unused.extend(names.filter(|name| {
            let is_for_benchmarks = for_benchmarks.contains(&format!("dep:{name}").into());
            let text = if is_for_benchmarks { &benchmarks } else { &text };
            !text.contains(&format!("{}::", name.replace('-', "_")))
        }));
    }
    assert!(unused.is_empty(), "{unused:?}");
}
