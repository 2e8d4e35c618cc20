//! Writes a rule as a file that Golly runs.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::tree;
use crate::base::{Error, Result};
use crate::rule::diagram::cellwise::Cellwise;
use crate::rule::{Diagram, Offset, Rule, Step};

/// The work spent on a tree before a table is tried, and at most.
const QUICK_BUDGET: usize = 5_000_000;
const FULL_BUDGET: usize = 100_000_000;
const MAX_LINES: usize = 200_000;

impl Rule {
    /// The text of `NAME.rule`, or the reason why Golly cannot run this rule from a file.
    pub(crate) fn to_rule_file(&self, name: &str) -> Result<String> {
        let refuse = |reason: &str| Error::new(format!("cannot write a .rule file: {reason}"));
        let rule = self.explored().unwrap_or(self);
        let range = rule.range();
        if let Some(model) = rule.model() {
            return Err(refuse(&format!("the rule has {}", model.trait_name())));
        } else if !rule.is_compiled() {
            return Err(refuse("the rule is not compiled"));
        } else if range > 1 {
            return Err(refuse(&format!(
                "the rule has range {range}, and such a file only range 1"
            )));
        } else if rule.is_triangular() || rule.phases().len() > 1 {
            return Err(refuse("such a file has the same rule for every cell and generation"));
        } else if rule.is_random() {
            return Err(refuse("the rule is random"));
        } else if rule.knows_its_place() {
            return Err(refuse("the rule reads its position, the generation or the grid's size"));
        }
        let diagram =
            rule.to_diagram().ok_or_else(|| refuse("the rule has too many cases to list"))?;
        if let Some(fault) = diagram.faults().first() {
            return Err(refuse("the rule fails for some neighbourhoods").help(fault.message()));
        } else if !rule.leaves_empty_space_empty() {
            return Err(refuse("cells are born in empty space, which Golly's tables do not allow"));
        } else if name.is_empty() || name.contains(|c: char| c.is_whitespace() || ":#,".contains(c))
        {
            return Err(refuse(&format!("Golly cannot load a rule named `{name}`"))
                .help("name the file with letters, digits, - and _"));
        }

        // A tree asks for the centre last, which is costly if each state counts different cells.
        let section = as_tree(self.states(), &diagram, QUICK_BUDGET)
            .or_else(|| as_table(self.states(), &diagram))
            .or_else(|| as_tree(self.states(), &diagram, FULL_BUDGET))
            .ok_or_else(|| refuse("it would be too large, as a tree and as a table"))?;
        let colors = self.colors().into_iter().enumerate();
        let colors: String =
            colors.map(|(state, [r, g, b])| format!("{state} {r} {g} {b}\n")).collect();
        let origin = self.label().replace(['\n', '\r'], " ");
        Ok(format!(
            "@RULE {name}\n\nWritten by rulelab from {origin}.\n\n{section}\n@COLORS\n{colors}"
        ))
    }
}

fn as_tree(states: u16, diagram: &Diagram, budget: usize) -> Option<String> {
    let neighbors = if diagram.cells_read().all(|cell| cell.dx * cell.dy == 0) { 4 } else { 8 };
    let mut form = Cellwise::new(states, tree::order(neighbors), budget);
    let root = form.add(diagram)?;
    let levels = form.levels(&[root], &form.cells);
    let mut lines = Vec::new();
    let mut below: FxHashMap<Step, usize> = form.all_states().map(Step::Become).zip(0..).collect();
    for (depth, (&cell, steps)) in (1..).zip(form.cells.iter().zip(&levels).rev()) {
        let first = lines.len();
        lines.extend(steps.iter().map(|&step| {
            let next = form
                .all_states()
                .map(|state| format!(" {}", below[&form.follow(step, cell, state)]));
            format!("{depth}{}\n", next.collect::<String>())
        }));
        below = steps.iter().copied().zip(first..).collect();
    }
    let (count, lines) = (lines.len(), lines.concat());
    Some(format!(
        "@TREE\nnum_states={states}\nnum_neighbors={neighbors}\nnum_nodes={count}\n{lines}"
    ))
}

/// A line for each path through the diagram that changes the cell.
fn as_table(states: u16, diagram: &Diagram) -> Option<String> {
    let cells = super::table::moore_columns().collect();
    let mut form = Cellwise::new(states, cells, FULL_BUDGET);
    let root = form.add(diagram)?;
    let mut variables: BTreeMap<(usize, Vec<u8>), String> = BTreeMap::new();
    let mut lines = Vec::new();
    for center in form.all_states() {
        let mut paths = vec![(center.to_string(), form.follow(root, Offset::CENTER, center))];
        for (column, &cell) in form.cells.iter().enumerate().skip(1) {
            for (line, step) in std::mem::take(&mut paths) {
                let mut ways: BTreeMap<Step, Vec<u8>> = BTreeMap::new();
                for state in form.all_states() {
                    ways.entry(form.follow(step, cell, state)).or_default().push(state);
                }
                ways.remove(&Step::Become(center));
                for (next, set) in ways {
                    let fresh = format!("v{}", variables.len());
                    let entry = match set[..] {
                        [state] => state.to_string(),
                        _ => variables.entry((column, set)).or_insert(fresh).clone(),
                    };
                    paths.push((format!("{line},{entry}"), next));
                }
                if lines.len() + paths.len() > MAX_LINES {
                    return None;
                }
            }
        }
        for (line, end) in paths {
            let Step::Become(state) = end else { return None };
            lines.push(format!("{line},{state}\n"));
        }
    }
    let variables = variables.iter().map(|((_, set), name)| {
        format!("var {name}={{{}}}\n", set.iter().map(u8::to_string).collect::<Vec<_>>().join(","))
    });
    let body: String = variables.chain(lines).collect();
    Some(format!("@TABLE\nn_states:{states}\nneighborhood:Moore\nsymmetries:none\n{body}"))
}
