use super::*;
use crate::base::Rect;
use crate::base::random::Random;

const GLIDER: &str = "x = 3, y = 3, rule = b3/s23\nbo$2bo$3o!";

#[test]
fn a_line_has_no_gaps() {
    let mut random = Random::new(3);
    for _ in 0..200 {
        let [from, to] = [(); 2].map(|()| [(); 2].map(|()| (1 << 60) + random.below(40) as i64));
        let cells: Vec<_> = view::editor::line(from, to).collect();
        assert_eq!([cells[0], cells[cells.len() - 1]], [from, to]);
        let apart = |pair: &[[i64; 2]]| {
            pair[0][0].abs_diff(pair[1][0]).max(pair[0][1].abs_diff(pair[1][1]))
        };
        assert!(cells.windows(2).all(|pair| apart(pair) == 1));
    }
}

#[test]
fn a_drag_is_one_edit_and_stops_at_the_edge() {
    let (mut view, mut editor) = (View::new(EMPTY), Editor::default());
    let setup = view.viewer.frame.setup.clone();
    let pressed = editor.press([2, 0], Gesture::Plain, 8.0, &setup).unwrap();
    let drag = [
        pressed,
        editor.move_to([0, 0], &setup),
        editor.move_to([0, -9], &setup),
        editor.release(&setup),
    ];
    let drawn = alive(&[(0, 0), (1, 0), (2, 0)]);
    assert_eq!(view.run(drag.into_iter().flatten()).board(), drawn);
    let erased =
        [editor.press([1, 0], Gesture::Erase, 8.0, &setup).unwrap(), editor.release(&setup)];
    assert_eq!(view.run(erased.into_iter().flatten()).board().len(), 2);
    assert_eq!(view.run([Command::Undo]).board(), drawn);
    assert_eq!(view.run([Command::Undo]).board(), alive(&[]));
    assert_eq!(view.run([Command::Redo]).board(), drawn);
    assert!(editor.press([0, 0], Gesture::Plain, 1e-6, &setup).is_err());
}

#[test]
fn a_pattern_is_turned_flipped_placed_cut_and_identified() {
    let (mut view, mut editor) = (View::new(EMPTY), Editor::default());
    let setup = view.viewer.frame.setup.clone();
    editor.hold_clipboard(GLIDER, &setup).unwrap();
    assert_eq!(editor.foreign_rule(&setup), None);
    editor.transform(Transform::Turn, &setup).unwrap();
    editor.transform(Transform::Flip, &setup).unwrap();
    view.run(editor.press([-5, -5], Gesture::Plain, 8.0, &setup).unwrap());
    assert_eq!(view.board(), alive(&[(0, 0), (1, 0), (0, 1), (2, 1), (0, 2)]));
    assert!(editor.clip().is_none());

    editor.press([9, 9], Gesture::Shifted, 8.0, &setup).unwrap();
    editor.move_to([-3, -3], &setup);
    assert_eq!(editor.selection, Some(Rect::new(0, 0, 10, 10)));
    view.run([Command::Identify(editor.selection), Command::Cut(editor.selection.unwrap())]);
    assert_eq!(view.board(), alive(&[]));
    view.wait_until(|view| format!("{:?}", view.events).contains("xq4_153"));
    let copied = |event: &Event| matches!(event, Event::Copied(rle) if rle.contains("2o$obo$o!"));
    assert!(view.events.iter().any(copied), "{:?}", view.events);
}

#[test]
fn bad_input_gets_a_message_and_changes_nothing() {
    let (mut view, mut editor) = (View::new(SOUP), Editor::default());
    let setup = view.viewer.frame.setup.clone();
    for (text, complaint) in [
        ("", "holds no pattern"),
        ("Dear Sir", "holds no pattern"),
        ("40o!", "40x1, and does not fit"),
    ] {
        assert!(editor.hold_clipboard(text, &setup).unwrap_err().message().contains(complaint));
    }
    editor.hold_clipboard("x = 1, y = 1, rule = /2/3\nB!", &setup).unwrap();
    let commands = [
        (editor.place(&setup, false).unwrap().unwrap(), "state 2"),
        (Command::Change(Change::Rule("B9/S".into())), "9 neighbours"),
        (Command::Compare(Some("Lfie".into())), "Life"),
        (Command::Change(Change::Open("nowhere.toml".into())), "nowhere.toml"),
        (Command::Save { path: view.path("no/folder.rle"), replace: false }, "folder.rle"),
    ];
    for (command, complaint) in commands {
        let told = view.run([command]).told();
        assert!(told.contains(complaint), "{told}");
        assert_eq!((view.board(), view.rule()), (soup_after(0), "B3/S23".to_owned()));
        assert_eq!(view.viewer.frame.undoable, [false; 2]);
    }
}

#[test]
fn a_drawing_outlasts_a_run_a_restart_and_any_number_of_rule_changes() {
    let mut view = View::new(EMPTY);
    let drawing = view.run(stroke([3, 9], [12, 9])).board();
    let evolved = view.step(5).board();
    view.run([Command::Restart]);
    view.run((0..100).map(|at| Command::Change(Change::Rule(format!("B3/S{}", at % 9)))));
    while view.board().is_empty() {
        assert!(view.viewer.frame.undoable[0]);
        view.run([Command::Undo]);
    }
    assert_eq!((view.board(), view.generation(), view.rule()), (evolved, 5, "B3/S23".to_owned()));
    assert_eq!((view.run([Command::Undo]).board(), view.generation()), (drawing, 0));
}

#[test]
fn a_saved_experiment_continues_exactly_and_no_file_is_replaced_unasked() {
    let mut view = View::new(SOUP);
    let path = view.path("saved.toml");
    let save = |replace| [Command::Save { path: path.clone(), replace }];
    std::fs::write(&path, "mine").unwrap();
    view.step(3)
        .run(stroke([0, 0], [20, 20]))
        .run([Command::Change(Change::Rule("HighLife".into()))]);
    assert!(matches!(view.run(save(false)).events.last(), Some(Event::Exists(_))));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "mine");
    view.run(save(true));
    assert_eq!(view.step(20).board(), expected(&Config::open(&path).unwrap(), 20));
}

#[test]
fn a_recording_has_a_frame_for_each_step() {
    let mut view = View::new(SOUP);
    let path = view.path("film.gif");
    view.run([Command::Save { path: path.clone(), replace: false }]).step(4);
    assert!(!path.exists());
    view.run([Command::StopRecording]);
    let film = gif::Decoder::new(std::fs::File::open(path).unwrap()).unwrap();
    assert_eq!((film.width(), film.into_iter().count()), (256, 5));
}
