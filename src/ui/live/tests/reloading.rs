use super::*;

#[test]
fn a_reload_keeps_the_board_unless_the_start_changes() {
    let mut view = View::new(SOUP);
    view.step(5).save("a.toml", &format!("FPS = 3\nCELLSIZE = 4\nrule = 'HighLife'\n{SOUP}"));
    assert_eq!(
        (view.board(), view.generation(), view.rule()),
        (soup_after(5), 5, "B36/S23".into())
    );
    assert_eq!((view.viewer.frame.speed.fps, view.viewer.frame.setup.window), (3.0, [128.0; 2]));

    assert!(view.save("a.toml", "DIMS = [8, 8]").told().contains("Restarted"));
    assert_eq!((view.generation(), view.viewer.frame.setup.seed), (0, 42));
    view.run([Command::Undo]).run([]);
    assert_eq!(
        (view.board(), view.generation(), view.rule()),
        (soup_after(5), 5, "B36/S23".into())
    );
}

#[test]
fn a_broken_file_leaves_the_run_going_until_it_is_mended() {
    let mut view = View::new(SOUP);
    for (step, (text, complaint)) in
        (1..).zip([("FSP = 3", "FPS"), ("", "empty"), ("rule = 'new.lua'", "new.lua")])
    {
        let error = view.save("a.toml", text).viewer.frame.error.clone().unwrap();
        assert!(error.to_string().contains(complaint), "{error}");
        assert_eq!(view.step(1).board(), soup_after(step));
    }
    // The file that was missing is watched too, whatever else happens meanwhile.
    view.run([Command::Restart]);
    view.save("new.lua", "return { rule = 'B2/S' }");
    assert_eq!((view.viewer.frame.error.clone(), view.rule()), (None, "B2/S".into()));
}

#[test]
fn choices_last_until_the_file_says_something_new() {
    let mut view = View::new(SOUP);
    view.run([Command::Change(Change::Rule("Seeds".into())), Command::Change(Change::NewSeed)]);
    let seed = view.viewer.frame.setup.seed;
    view.save("a.toml", &format!("FPS = 3\n{SOUP}"));
    assert_eq!((view.rule(), view.viewer.frame.setup.seed), ("B2/S".into(), seed));
    view.save("a.toml", "rule = 'HighLife'\nseed = 7");
    assert_eq!((view.rule(), view.viewer.frame.setup.seed), ("B36/S23".into(), 7));
}

#[test]
fn a_failing_hook_holds_the_run_and_a_save_cuts_an_endless_one_short() {
    let hook = |body: &str| {
        format!(
            "return {{ on_generation = function(grid) if grid.generation >= 3 then {body} end end }}"
        )
    };
    let config = format!("FPS = 0\nscript_seconds = 1000\nplugins = ['p.lua']\n{SOUP}");
    let mut view = View::with_files(&[("a.toml", &config), ("p.lua", &hook("error('oh')"))]);
    view.run([Command::TogglePause]).wait_until(|view| view.viewer.frame.error.is_some());
    assert_eq!(view.board(), soup_after(3));

    std::fs::write(view.path("p.lua"), hook("print('in') while true do end")).unwrap();
    view.wait_until(|view| !view.viewer.log.is_empty());
    std::fs::write(view.path("p.lua"), hook("if grid.generation == 9 then grid:stop() end"))
        .unwrap();
    view.wait_until(|view| view.generation() == 9);
    assert_eq!((view.board(), view.viewer.frame.error.clone()), (soup_after(9), None));
}

#[test]
fn a_stuck_thread_is_left_behind_with_the_board_kept() {
    let mut view = View::new(SOUP);
    let board = view.step(4).run(stroke([0, 0], [9, 9])).step(1).run([Command::StepBack]).board();
    // Nothing that a script can call is known to hang, so a farewell stands in for it.
    let (release, stuck) = std::sync::mpsc::channel::<()>();
    view.viewer.send(Command::Quit(Box::new(move |_| {
        let _ = stuck.recv();
        Ok(())
    })));
    view.wait_until(|view| view.viewer.status().contains("busy"));
    view.save("a.toml", &format!("rule = 'HighLife'\n{SOUP}"));
    assert_eq!((view.board(), view.generation(), view.rule()), (board, 4, "B36/S23".into()));
    assert!(view.told().contains("stuck"));
    drop(release);
}
