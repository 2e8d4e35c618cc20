//! Going to a generation, mutating, browsing and searching.

use super::*;

#[test]
fn it_goes_to_a_generation_forwards_backwards_and_by_a_distance() {
    let mut view = View::new(SOUP);
    for (text, generation) in [("1e2", 100), ("+30", 130), ("7", 7)] {
        view.viewer.go_to(text).unwrap();
        view.wait_until(|view| {
            view.generation() == generation && view.viewer.frame.journey.is_none()
        });
        assert_eq!(
            (view.run([]).board(), view.viewer.frame.paused),
            (soup_after(generation), true)
        );
    }
    assert!(view.viewer.go_to("soon").is_err());
    view.viewer.go_to("1e18").unwrap();
    view.wait_until(|view| view.viewer.frame.journey.is_some());
    assert!(view.run([Command::Halt]).viewer.frame.journey.is_none() && view.viewer.frame.paused);
}

#[test]
fn a_typed_step_is_kept() {
    let mut view = View::new(SOUP);
    view.run([Command::SetSpeed(Speed { fps: 1.0, step: 30.into() }), Command::Step]);
    view.wait_until(|view| view.generation() > 0);
    assert_eq!(view.board(), soup_after(30));
}

#[test]
fn mutations_leave_a_trail_back_to_life() {
    let mut view = View::new(SOUP);
    let mut rules = vec![view.rule()];
    for _ in 0..3 {
        view.viewer.press('M');
        rules.push(view.run([]).rule());
    }
    assert!(rules[1].contains(char::is_lowercase), "{rules:?}");
    for rule in rules.iter().rev().skip(1) {
        view.viewer.press('u');
        assert_eq!(view.run([]).rule(), *rule);
    }
}

#[test]
fn the_browser_finds_an_object_by_its_name() {
    let (mut view, mut browser) = (View::new(EMPTY), Browser::open());
    view.wait_until(|_| !browser.is_waiting());
    browser.search = "eater".into();
    browser.choose(0);
    view.wait_until(|_| !browser.is_waiting());
    let preview = browser.preview().unwrap().as_ref().unwrap();
    assert_eq!(preview.pattern.as_ref().unwrap().population(), 7);
}

#[test]
fn a_search_finds_gliders_in_life() {
    let mut view = View::new(EMPTY);
    let hunt = Hunt::start(&view.viewer.frame.setup.rule, None);
    let glider = || hunt.progress().finds.iter().find(|find| find.title == "glider").cloned();
    view.wait_until(|_| glider().is_some());
    assert_eq!(
        glider().map(|find| (find.motion, find.cells.population())),
        Some(("c/4 diagonal, p4".into(), 5))
    );
}

#[test]
fn a_selected_spaceship_is_followed_by_its_speed() {
    let mut view = View::new(EMPTY);
    let cells = [(5, 4, 1), (6, 5, 1), (4, 6, 1), (5, 6, 1), (6, 6, 1)].into_iter().collect();
    view.run([Command::Edit(Edit::Paste { cells, mode: PasteMode::Or, id: 1 })]);
    view.viewer.chase(crate::base::Rect::new(3, 3, 5, 5));
    view.wait_until(
        |view| matches!(view.viewer.look.aim, Aim::Along(flight) if flight.velocity == [0.25; 2]),
    );
}
