//! Build, run, reset and adjust.

use super::*;
use crate::base::{Rect, Topology};

fn paste(view: &mut View, editor: &mut Editor, rle: &str, at: [i64; 2]) {
    let setup = view.viewer.frame.setup.clone();
    editor.hold_clipboard(rle, &setup).unwrap();
    view.run(editor.press(at, Gesture::Plain, 8.0, &setup).unwrap());
}

fn transform(view: &mut View, editor: &mut Editor, transform: Transform) -> Board {
    let command = editor.transform(transform, &view.viewer.frame.setup).unwrap();
    view.run(command).board()
}

#[test]
fn a_reset_goes_back_to_the_last_edit_whose_paste_can_still_be_adjusted() {
    let (mut view, mut editor) = (View::new(EMPTY), Editor::default());
    paste(&mut view, &mut editor, "2o$2o!", [20, 20]);
    paste(&mut view, &mut editor, "bo$2bo$3o!", [5, 5]);
    let built = view.board();
    assert_eq!((view.step(9).run([Command::Reset]).board(), view.generation()), (built.clone(), 0));

    // Four generations on its own, and one cell back, is where it was.
    for _ in 0..4 {
        assert_ne!(transform(&mut view, &mut editor, Transform::Advance), built);
    }
    assert_eq!(transform(&mut view, &mut editor, Transform::Move([-1, -1])), built);
    assert_eq!(view.generation(), 0);
    assert_eq!(View::new(SOUP).step(5).run([Command::Reset]).board(), soup_after(0));
}

#[test]
fn what_a_selection_passes_over_comes_back_and_every_move_is_undone() {
    let (mut view, mut editor) = (View::new(EMPTY), Editor::default());
    paste(&mut view, &mut editor, "2o$2o!", [10, 10]);
    let block = view.board();
    editor.mode = PasteMode::Copy;
    paste(&mut view, &mut editor, "o2$2bo!", [7, 10]);
    let start = view.board();
    let sizes = Vec::from_iter(
        (0..8).map(|_| transform(&mut view, &mut editor, Transform::Move([1, 0])).len()),
    );
    assert!(sizes.contains(&2) && view.board().is_superset(&block), "{sizes:?}");
    while view.board() != start {
        assert!(view.viewer.frame.undoable[0]);
        view.run([Command::Undo]);
    }
}

#[test]
fn paste_modes_lines_erasing_clicks_and_clearing_outside() {
    for (mode, expected) in
        [(PasteMode::Or, &[4, 5, 6][..]), (PasteMode::Copy, &[4, 6]), (PasteMode::Xor, &[5, 6])]
    {
        let mut view = View::new(EMPTY);
        let cells = [(4, 0, 1), (6, 0, 1)].into_iter().collect();
        view.run(
            [Edit::Line { from: [4, 0], to: [5, 0], state: 1 }, Edit::Paste { cells, mode, id: 1 }]
                .map(Command::Edit),
        );
        assert_eq!(view.board(), expected.iter().map(|&x| (x, 0, 1)).collect(), "{mode:?}");
    }
    let mut view = View::new(EMPTY);
    assert_eq!(
        view.run(stroke([1, 1], [3, 1])).run(stroke([2, 1], [2, 1])).board(),
        alive(&[(1, 1), (3, 1)])
    );
    let kept = Rect::new(4, 4, 9, 9);
    let inside = soup_after(0).into_iter().filter(|&(x, y, _)| kept.contains(x, y)).collect();
    assert_eq!(View::new(SOUP).run([Command::Edit(Edit::ClearOutside(kept))]).board(), inside);
}

#[test]
fn another_grid_is_blank_or_keeps_the_cells_and_is_undone() {
    let mut view = View::new(SOUP);
    for (keeps_cells, population) in [(false, 0), (true, soup_after(0).len() as u64)] {
        view.run([Command::Change(Change::Grid {
            dims: "50x40".into(),
            topology: Topology::Plane,
            keeps_cells,
        })]);
        assert_eq!(
            (view.viewer.frame.setup.grid.dims(), view.viewer.frame.population.saturating_u64()),
            (Some((50, 40)), population)
        );
        assert_eq!(view.run([Command::Undo]).viewer.frame.setup.grid.dims(), Some((32, 32)));
        assert_eq!(view.viewer.frame.population, soup_after(0).len() as u64);
    }
}
