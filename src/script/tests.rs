//! What the rest of rulelab relies on, beyond what the command line shows.

use std::collections::BTreeSet;

use super::{Hook, Host, ParamValue, Plugin, PluginRule, hooks, interpret, manifest, transcribe};
use crate::base::{Cancel, EngineKind, Grid, Settings, Topology};
use crate::engine::Universe;
use crate::rule::Rule;

fn load(source: &str) -> Plugin {
    Plugin::load(source, "test.lua", Host::default(), &Cancel::new()).unwrap()
}

fn rule_of(plugin: &mut Plugin) -> Rule {
    match plugin.rule(&Cancel::new()).unwrap() {
        Some(PluginRule::Function(rule)) => rule,
        other => panic!("not a function: {other:?}"),
    }
}

/// A row of three on a 5x5 torus.
fn blinker(plugin: &mut Plugin) -> Universe {
    let grid = Grid::new(Topology::Torus, 5, 5).unwrap();
    let settings = Settings { engine: EngineKind::Script, ..Settings::default() };
    let mut universe = Universe::new(rule_of(plugin), grid, settings).unwrap();
    (1..4).for_each(|x| universe.set(x, 2, 1).unwrap());
    universe
}

#[test]
fn the_stub_for_editors_lists_the_real_api() {
    let stub = include_str!("../../rules/types/rulelab.lua");
    let members = |class: &str, methods_only: bool| -> BTreeSet<&str> {
        let lines = stub.lines().skip_while(|line| *line != format!("---@class {class}")).skip(1);
        let fields = lines.map_while(|line| line.strip_prefix("---@field "));
        let fields = fields.filter(|field| !methods_only || field.contains(" fun(self"));
        let named = fields.filter(|field| !field.starts_with('['));
        named.filter_map(|field| field.split(['?', ' ']).next()).collect()
    };
    assert_eq!(members("Plugin", false), manifest::FIELDS.into());
    assert_eq!(
        members("Cell", false),
        interpret::FIELDS.into_iter().chain(interpret::METHODS).collect()
    );
    assert_eq!(members("Block", false), interpret::OF_A_BLOCK.into());
    assert_eq!(members("Grid", false), hooks::FIELDS.into_iter().chain(hooks::METHODS).collect());

    // Each member exists, and is a method or a number as the stub says.
    let checks = |class: &str, object: &str| -> String {
        let check = |name| {
            let kind = if members(class, true).contains(name) { "function" } else { "number" };
            format!("assert(type({object}.{name}) == '{kind}', '{name}') ")
        };
        members(class, false).into_iter().map(check).collect()
    };
    let (cell, grid) = (checks("Cell", "cell"), checks("Grid", "grid"));
    let mut plugin = load(&format!(
        "return {{ rule = function(cell) local _ = cell.x {cell} return 1 end, \
                   seed = function(grid) {grid} end }}"
    ));
    let mut universe = blinker(&mut plugin);
    plugin.call(Hook::Seed, &mut universe, (5, 5), &Cancel::new()).unwrap();
    universe.advance(1).unwrap();
    assert_eq!(plugin.explain(&universe, 0, 0).unwrap().next, Some(1));
}

#[test]
fn explains_a_cell_by_the_questions_asked() {
    let mut plugin = load(include_str!("../../rules/conway.lua"));
    let universe = blinker(&mut plugin);
    let explanation = plugin.explain(&universe, 2, 2).unwrap();
    let questions = [("cell:count(1)", "2"), ("cell.state", "1")];
    assert_eq!(explanation.questions, questions.map(|(asked, said)| (asked.into(), said.into())));
    assert_eq!(explanation.next, Some(1));
}

#[test]
fn neither_compiling_nor_explaining_changes_a_variable() {
    let mut plugin = load("local n = 0 return { rule = function() n = n + 1 return n == 1 end }");
    let mut universe = blinker(&mut plugin);
    assert!(plugin.explain(&universe, 2, 2).unwrap().note.unwrap().contains("`n`"));
    assert!(!plugin.keeps_variables());
    universe.advance(1).unwrap();
    assert_eq!((universe.get(0, 0), universe.population()), (1, 1.into()));
    assert!(plugin.keeps_variables());
}

#[test]
fn parameters_keep_their_order_and_recompile_the_rule() {
    let mut plugin = load(
        "return { params = { born = { 3, min = 1, max = 8 }, a_share = { 0, min = 0, max = 1 } },
           rule = function(cell, params) return cell.state == 0 and cell:count() == params.born end }",
    );
    let sliders: Vec<_> = plugin.params().iter().map(|p| (p.name.as_str(), p.whole)).collect();
    assert_eq!(sliders, [("born", true), ("a_share", false)]);
    assert_eq!(rule_of(&mut plugin).canonical().unwrap(), "B3/S");
    plugin.set_param("born", ParamValue::Number(2.0)).unwrap();
    assert_eq!(rule_of(&mut plugin).canonical().unwrap(), "B2/S");
    let mut restarted = plugin.restarted(1, &Cancel::new()).unwrap();
    assert_eq!(rule_of(&mut restarted).canonical().unwrap(), "B2/S");
    assert!(plugin.set_param("born", ParamValue::Flag(true)).is_err());
}

#[test]
fn a_cancelled_call_ends_and_a_cancelled_step_keeps_the_board() {
    let mut plugin = load(
        "local function hang() while true do pcall(hang) end end
         return { rule = function(cell) if cell.x == 3 then hang() end return 1 end, seed = hang }",
    );
    let (mut universe, cancel) = (blinker(&mut plugin), Cancel::new());
    cancel.cancel();
    universe.advance_to(&1.into(), &cancel).unwrap();
    assert_eq!((universe.generation(), universe.population()), (&0.into(), 3.into()));
    assert!(plugin.call(Hook::Seed, &mut universe, (5, 5), &cancel).unwrap().interrupted);
}

#[test]
fn a_compile_that_a_hook_sets_off_keeps_the_name_and_can_be_cancelled() {
    let mut plugin = load(
        "local laps = 1
         return { name = 'Laps', on_generation = function(grid) laps = 1 + grid.generation * 1e6 end,
           rule = function(cell) local t = {} for i = 1, laps do t[i] = i end return cell.n end }",
    );
    let (mut universe, cancel) = (blinker(&mut plugin), Cancel::new());
    assert!(!plugin.call(Hook::OnGeneration, &mut universe, (5, 5), &cancel).unwrap().interrupted);
    assert_eq!(universe.rule().name(), Some("Laps"));
    universe.advance(1).unwrap();
    cancel.cancel();
    assert!(plugin.call(Hook::OnGeneration, &mut universe, (5, 5), &cancel).unwrap().interrupted);
}

#[test]
fn a_transcribed_rule_compiles_back_to_itself() {
    for text in ["B36/S23", "B2-a/S12", "345/2/4", "B2/S34H", "R3,C3,M1,S4..9,B5..7,NN"] {
        let rule = Rule::parse(text).unwrap();
        assert_eq!(rule_of(&mut load(&transcribe(&rule).unwrap())).canonical(), rule.canonical());
    }
}
