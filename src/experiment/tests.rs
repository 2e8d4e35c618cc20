//! What a reload keeps. The rest is tested through `rulelab run`.

use std::fs;

use tempfile::TempDir;

use super::*;
use crate::output::Outputs;
use crate::script::ParamValue;

const PLUGIN: &str = "return { params = { size = 5, born = 3 },
    rule = function(cell, params) return cell:count() == params.born or cell.state == 1 end,
    seed = function(grid, params) grid:randomize(0.5, 0, 0, params.size, 5) end }";

struct Session {
    folder: TempDir,
    experiment: Experiment,
}

impl Session {
    /// An experiment at generation 5.
    fn new(toml: &str) -> Session {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [("c.toml", toml), ("p.lua", PLUGIN), ("p.rle", "3o!")] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let mut experiment =
            Experiment::new(&Config::open(folder.path().join("c.toml")).unwrap()).unwrap();
        experiment.advance(5).unwrap();
        Session { folder, experiment }
    }

    /// Saves a file, reloads, and says whether the board was kept.
    fn keeps_board_after(&mut self, name: &str, text: &str) -> bool {
        fs::write(self.folder.path().join(name), text).unwrap();
        let mut config = self.experiment.config().clone();
        config.reread().unwrap();
        let (next, reason) = self.experiment.reloaded(&config, &Cancel::new()).unwrap();
        assert!(config.files().contains(&self.folder.path().join(name)));
        let board = |experiment: &Experiment| {
            (experiment.universe.generation().clone(), experiment.universe.read(Rect::EVERYTHING))
        };
        match reason {
            None => assert_eq!(board(&next), board(&self.experiment)),
            Some(_) => assert!(next.universe.generation().is_zero()),
        }
        self.experiment = next;
        reason.is_none()
    }

    fn param(&self, name: &str) -> ParamValue {
        self.experiment.params().into_iter().find(|param| param.name == name).unwrap().value
    }
}

#[test]
fn a_reload_restarts_only_if_the_start_differs_or_the_board_cannot_stay() {
    for (before, after, keeps) in [
        ("", "FPS = 60\nCELLSIZE = 2\nstep = 9\ncolors.states = ['red']", true),
        ("", "rule = 'HighLife'\ntopology = 'klein'", true),
        ("", "topology = 'unbounded'\nseeding.density = 0.2", true),
        ("seed = 1", "# the seed is kept", true),
        ("", "DIMS = [80, 81]", false),
        ("seed = 1", "seed = 2", false),
        ("", "seeding.density = 0.3", false),
        ("", "rule = 'p.lua'", false),
        ("rule = 'p.lua'", "rule = 'p.lua'\nparams.born = 2", true),
        ("rule = 'p.lua'", "rule = 'p.lua'\nparams.size = 50", false),
        ("rule = '345/2/4'", "rule = 'Life'", false),
        ("rule = 'B1/S'\ntopology = 'unbounded'", "rule = 'B1/S'", false),
    ] {
        assert_eq!(Session::new(before).keeps_board_after("c.toml", after), keeps, "{after}");
    }
}

#[test]
fn an_edit_to_a_used_file_restarts_only_if_it_changes_the_starting_cells() {
    let mut session = Session::new("rule = 'p.lua'");
    assert!(session.keeps_board_after("p.lua", &PLUGIN.replace("== 1", "== 0")));
    assert!(!session.keeps_board_after("p.lua", &PLUGIN.replace("0.5", "1")));
    let mut session = Session::new("seeding.pattern = 'p.rle'");
    assert!(session.keeps_board_after("p.rle", "#C A blinker\nx = 3, y = 1, rule = B36/S23\n3o!"));
    assert_eq!(session.experiment.rule_label(), "B36/S23");
    assert!(!session.keeps_board_after("p.rle", "4o!"));
}

#[test]
fn a_slider_never_restarts_and_lasts_until_the_files_say_otherwise() {
    let mut session = Session::new("rule = 'p.lua'");
    for (name, value) in [("size", 50.0), ("born", 2.0)] {
        session.experiment.set_param(name, ParamValue::Number(value), &Cancel::new()).unwrap();
    }
    assert_eq!(session.experiment.rule_label(), "B2/S012345678");
    assert_eq!(*session.experiment.universe.generation(), 5);
    assert!(session.keeps_board_after("c.toml", "rule = 'p.lua'\nparams.born = 4"));
    assert_eq!([session.param("size"), session.param("born")], [50.0, 4.0].map(ParamValue::Number));
}

#[test]
fn a_restart_uses_the_files_as_they_were_and_a_new_seed_outlasts_reloads() {
    let mut session = Session::new("rule = 'p.lua'\nseed = 1");
    fs::write(session.folder.path().join("p.lua"), "broken").unwrap();
    session.experiment = session.experiment.restarted(2, &Cancel::new()).unwrap();
    assert!(session.keeps_board_after("p.lua", PLUGIN));
    assert_eq!(session.experiment.seed(), 2);
}

#[test]
fn a_rule_string_reads_no_files() {
    let mut config = Config::default();
    config.set("rule", "B36/S23:T8,8").unwrap();
    Experiment::new(&config).unwrap();
    assert!(config.files().is_empty());
}

#[test]
fn a_run_that_is_cut_off_right_after_a_sample_gets_no_second_row() {
    let Session { folder, mut experiment } = Session::new("seeding.pattern = 'p.rle'");
    let path = folder.path().join("a.csv");
    let mut outputs = Outputs::new(&[&path], &experiment).unwrap();
    outputs.sample(&experiment).unwrap();
    experiment.progress.records.add(&5.into(), "late".into(), 1.5);
    outputs.finish(&experiment).unwrap();
    assert_eq!(fs::read_to_string(path).unwrap(), "generation,population,late\n5,3,1.5\n");
}

#[test]
fn a_hook_that_failed_runs_once_it_is_mended_and_reloaded() {
    let mut session = Session::new("plugins = ['p.lua']\nseeding.pattern = 'p.rle'");
    let hook = |slip| {
        format!(
            "return {{ seed = function(grid) grid:randomize(0.5, 0, 0, 5, 5) end,
                on_generation = function(grid) if grid.generation == 6 then
                    grid:set(20, 20, 1 - grid:get(20, 20)) {slip} end end }}"
        )
    };
    assert!(session.keeps_board_after("p.lua", &hook("error()")));
    assert!(session.experiment.advance(1).is_err());
    assert_eq!(session.experiment.universe.get(20, 20), 0);
    assert!(session.keeps_board_after("p.lua", &hook("")));
    session.experiment.advance(0).unwrap();
    assert_eq!(session.experiment.universe.get(20, 20), 1);
}
