use super::*;
use crate::script::ParamValue;

#[test]
fn running_flat_out_gives_the_cells_of_run() {
    let mut view = View::new(&format!("FPS = 0\n{SOUP}"));
    view.run([Command::TogglePause]).wait_until(|view| view.generation() > 300);
    view.run([Command::TogglePause]);
    assert_eq!(view.board(), soup_after(view.generation()));
    // Most generations have no checkpoint of their own at this speed.
    for generation in [299, 7, 0, 150] {
        view.run([Command::Seek(generation.into())])
            .wait_until(|view| view.generation() == generation);
        assert_eq!(view.board(), soup_after(generation));
    }
}

#[test]
fn stepping_back_retraces_edits_and_rule_changes() {
    let mut view = View::new(SOUP);
    let mut boards = vec![view.board(), view.step(1).board()];
    boards.push(view.step(1).run(stroke([0, 0], [31, 9])).board());
    boards.push(view.step(1).board());
    view.run([Command::Change(Change::Rule("Seeds".into()))]).step(1);
    assert_eq!(view.run([Command::StepBack]).board(), boards[3]);
    for _ in 0..4 {
        view.run([Command::StepBack]);
        assert_eq!(view.board(), boards[view.generation() as usize]);
    }
    assert_eq!(view.generation(), 0);
}

#[test]
fn random_rules_and_hooks_are_rewound_exactly() {
    let plugin = "return { rule = function(cell) return cell:chance(0.3) end, every = 3,
        on_generation = function(grid) grid:set(math.random(0, 31), 0) grid:record('n', 7) end }";
    let mut view =
        View::with_files(&[("a.toml", &format!("rule = 'p.lua'\n{SOUP}")), ("p.lua", plugin)]);
    let config = Config::open(view.path("a.toml")).unwrap();
    view.step(10).run([Command::Seek(4.into())]);
    assert_eq!(view.board(), expected(&config, 4));
    assert_eq!(view.step(5).board(), expected(&config, 9));

    view.viewer.look.plots = false;
    let plots = &view.run([]).viewer.frame.plots.0;
    let recorded = plots.iter().find(|series| series.measure == Measure::Recorded("n".into()));
    assert_eq!(recorded.unwrap().points, [0.0, 3.0, 6.0, 9.0].map(|generation| [generation, 7.0]));
}

#[test]
fn a_script_can_pause_the_view_and_print() {
    let plugin = "return { on_generation = function(grid)
        if grid.generation == 5 then print('five') grid:stop() end end }";
    let mut view =
        View::with_files(&[("a.toml", "FPS = 0\nplugins = ['p.lua']"), ("p.lua", plugin)]);
    view.run([Command::TogglePause]).wait_until(|view| view.viewer.frame.paused);
    assert_eq!((view.generation(), view.viewer.log[0].as_str()), (5, "five"));
}

#[test]
fn a_comparison_names_the_first_generation_that_differs() {
    let mut compared = Config::parse(SOUP).unwrap();
    compared.set("rule", "B3/S237").unwrap();
    let first = (0..100).find(|&at| soup_after(at) != expected(&compared, at)).unwrap();
    assert!(first > 1);

    let mut view = View::new(&format!("step = 100\n{SOUP}"));
    let parted_at = |view: &View| view.viewer.frame.comparison.as_ref().unwrap().parted_at.clone();
    assert_eq!(parted_at(view.run([Command::Compare(Some("B3/S237".into()))])), None);
    view.run([Command::Step]).wait_until(|view| view.generation() == 100);
    assert_eq!(parted_at(&view), Some(first.into()));
    let population = view.viewer.frame.comparison.as_ref().unwrap().population.clone();
    assert_eq!(population, expected(&compared, 100).len() as u64);

    view.run([Command::Seek((first - 1).into())]).wait_until(|view| view.generation() < first);
    let layers = &view.viewer.frame.layers;
    assert_eq!((parted_at(&view), &layers[0].samples), (None, &layers[1].samples));
}

#[test]
fn a_slider_takes_effect_without_a_restart_and_outlasts_an_undone_reload() {
    let plugin = "return { params = { on = { 0, min = 0, max = 1 } },
        rule = function(cell, params) return params.on == 1 end }";
    let mut view =
        View::with_files(&[("a.toml", &format!("rule = 'p.lua'\n{SOUP}")), ("p.lua", plugin)]);
    assert_eq!(view.step(1).board().len(), 0);
    view.run([Command::SetParam("on".into(), ParamValue::Number(1.0))]);
    assert_eq!((view.step(1).board().len(), view.generation()), (32 * 32, 2));
    view.save("a.toml", EMPTY).run([Command::Undo]);
    assert_eq!((view.step(1).board().len(), view.generation()), (32 * 32, 3));
}

#[test]
fn following_keeps_a_glider_in_view_however_far_it_goes() {
    let mut view = View::new("topology = 'unbounded'\nstep = 4000\n[seeding]\npattern = 'glider'");
    view.viewer.press('g');
    view.run([]).run([Command::Step]).wait_until(|view| view.generation() == 4000);
    view.viewer.send(Command::Step);
    view.wait_until(|view| view.generation() == 8000);
    let in_view = view.viewer.look.camera.viewport().rect();
    assert_eq!(view.board().len(), 5);
    assert!(view.board().iter().all(|&(x, y, _)| x.abs() > 1900 && in_view.contains(x, y)));
}

#[test]
fn a_cell_is_explained_by_its_rule_or_its_script() {
    let plugin = "return { rule = function(cell) return cell.x == 5 and cell:count(1) == 3 end }";
    let mut view = View::with_files(&[("a.toml", EMPTY), ("p.lua", plugin)]);
    view.viewer.look.probe = Some([5, 0]);
    view.run(stroke([4, 31], [6, 31]));
    let inspection = view.viewer.frame.inspection.as_ref().unwrap();
    assert_eq!((inspection.next, &inspection.around[0]), (Some(1), &vec![1; 3]));
    assert_eq!(inspection.reason, "born: 3 live neighbours (B3)");

    view.save("a.toml", &format!("rule = 'p.lua'\n{EMPTY}"));
    let inspection = view.viewer.frame.inspection.as_ref().unwrap();
    assert_eq!(inspection.steps, ["cell.x is 5", "cell:count(1) is 3"]);
    assert!(matches!(view.viewer.frame.setup.compiled, Some(Ok(_))));
}

#[test]
fn undoing_a_restart_brings_the_timeline_back() {
    let mut view = View::new(SOUP);
    view.run([Command::Edit(Edit::Clear)]).run(stroke([3, 3], [9, 3]));
    let second = view.step(2).board();
    view.step(1).run([Command::Restart, Command::Undo, Command::Redo, Command::Undo]);
    assert_eq!(view.generation(), 3);
    view.run([Command::StepBack]).wait_until(|view| view.generation() == 2);
    assert_eq!(view.board(), second);
}

#[test]
fn the_text_in_the_rule_box_names_the_running_rule() {
    let mut view = View::new("rule = 'Forest fire'");
    let text = view.viewer.frame.setup.rule_text.clone();
    view.run([Command::Change(Change::Rule(text))]);
    assert!(!view.events.iter().any(|event| matches!(event, Event::Failed(_))));
    assert_eq!(view.rule(), "Forest fire");
}

#[test]
fn critters_run_backwards_return_to_their_start() {
    let mut view = View::new(&format!("FPS = 0\nrule = 'critters'\n{SOUP}"));
    let start = view.board();
    let later = view.step(41).board();
    view.run([Command::Reverse])
        .wait_until(|view| view.viewer.frame.paused && view.generation() == 0);
    assert!(view.board() == start && later != start);

    // The inverse takes an edit along, where the timeline would drop it.
    view.step(40).run(stroke([0, 0], [9, 0])).run([Command::Reverse]);
    view.wait_until(|view| view.viewer.frame.paused && view.generation() == 0);
    assert!(view.board() != start);
}

#[test]
fn a_line_is_drawn_on_in_its_newest_row_and_rewinds_with_its_history() {
    let mut view = View::new("DIMS = [32, 32]\nrule = 'Rule 90'");
    let before = view.step(2).board();
    assert_eq!(before, Board::from([(16, 0, 1), (15, 1, 1), (17, 1, 1), (14, 2, 1), (18, 2, 1)]));
    let drawn = view.run(stroke([3, 20], [3, 25])).board();
    assert_eq!(Vec::from_iter(drawn.difference(&before)), [&(3, 2, 1)]);
    view.step(40).run([Command::Seek(2.into())]).wait_until(|view| view.generation() == 2);
    assert_eq!(view.board(), drawn);
}
