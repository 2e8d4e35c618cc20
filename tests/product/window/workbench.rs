//! Editing in the real window.

use std::io::Write;
use std::process::Stdio;

use super::desktop::{Running, Window};
use super::eventually;
use super::pixels::{Cells, Picture, WHITE, theme};
use crate::support::Folder;

fn empty_board(folder: &Folder) -> Window {
    Window::open(&folder.path(""), "--density 0 --paused --json")
}

/// The pointer to the middle of a cell.
fn at(x: usize, y: usize) -> String {
    format!("mousemove {} {}", 8 * x + 4, 8 * y + 4)
}

#[track_caller]
fn shows(window: &Window, cells: &[(usize, usize)]) {
    eventually(cells.iter().copied().collect::<Cells>(), || {
        Picture::of(window).cells(WHITE, 8, 60)
    });
}

/// Holds `text` on the clipboard for as long as the result lives.
fn offer(window: &Window, text: &str) -> Running {
    let mut xclip = window.program("xclip");
    xclip.args(["-selection", "clipboard", "-quiet"]).stdin(Stdio::piped()).stderr(Stdio::null());
    let mut xclip = Running(xclip.spawn().expect("xclip"));
    xclip.0.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    eventually(text.to_owned(), || clipboard(window));
    xclip
}

fn clipboard(window: &Window) -> String {
    let output = window.program("xclip").args(["-selection", "clipboard", "-o"]).output();
    String::from_utf8(output.expect("xclip").stdout).unwrap()
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn draw_step_rewind_undo_and_save() {
    let folder = Folder::new();
    let mut window = empty_board(&folder);
    let (row, column) = ([(10, 20), (11, 20), (12, 20)], [(11, 19), (11, 20), (11, 21)]);
    window.xdotool(&format!("{} mousedown 1 {} mouseup 1 click 3", at(10, 20), at(13, 20)));
    shows(&window, &row);
    for (keys, cells) in [
        ("Right", &column[..]),
        ("Left", &row),
        ("c", &[]),
        ("ctrl+z", &row),
        ("ctrl+z ctrl+z", &[]),
        ("ctrl+y ctrl+y", &row),
    ] {
        window.xdotool(&format!("key {keys}"));
        shows(&window, cells);
    }
    folder.write("board.rle", "mine");
    window.xdotool("key ctrl+s");
    window.says("Saved board-2.rle");
    assert_eq!(folder.read("board.rle"), "mine");
    assert_eq!(folder.json("run board-2.rle --gens 0")["bbox"].to_string(), "[10,20,3,1]");

    window.xdotool(&format!("{} click 1", at(40, 40)));
    window.quit();
    window.says("drawing.rle");
    assert_eq!(folder.json("run rulelab/drawing.rle --gens 0")["population"], 4);
}

#[test]
#[ignore = "needs Xvfb, xdotool, xclip and ImageMagick"]
fn paste_and_copy_go_through_the_clipboard() {
    let folder = Folder::new();
    let window = empty_board(&folder);
    for (text, complaint) in [("Dear Sir", "holds no pattern"), ("200o!", "does not fit")] {
        let _owner = offer(&window, text);
        window.xdotool("key ctrl+v");
        window.says(complaint);
    }
    let _owner = offer(&window, "x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!");
    window.xdotool("key ctrl+v");
    // miniquad drops the input that arrives while it fetches the clipboard.
    window.says("for B36/S23");
    window.xdotool(&format!("{} key x click 1 key Escape", at(30, 30)));
    shows(&window, &[(30, 29), (29, 30), (29, 31), (30, 31), (31, 31)]);

    window.xdotool(&format!(
        "keydown shift {} mousedown 1 {} mouseup 1 keyup shift key ctrl+x Escape",
        at(20, 30),
        at(40, 40)
    ));
    shows(&window, &[(30, 29)]);
    eventually(true, || clipboard(&window).contains("o$3o!"));
}

#[test]
#[ignore = "needs Xvfb, xdotool, xclip and ImageMagick"]
fn stepping_back_and_forth_keeps_what_was_pasted() {
    let folder = Folder::new();
    let window = empty_board(&folder);
    let paste = |cells: &str, place: usize| {
        // The notice about its rule says that the clipboard has been read.
        let _owner = offer(&window, &format!("x = 3, y = 3, rule = B36/S23\n{cells}"));
        window.xdotool("key ctrl+v");
        window.says("for B36/S23");
        window.xdotool(&format!("{} click 1 key Escape", at(place, place)));
    };
    paste("bo$2bo$3o!", 10);
    window.xdotool("key n n n n");
    shows(&window, &[(11, 10), (12, 11), (10, 12), (11, 12), (12, 12)]);
    paste("bo$obo$bo!", 30);
    window.xdotool("key n n");
    let glider = [(12, 11), (10, 12), (12, 12), (11, 13), (12, 13)];
    let both = [&glider[..], &[(30, 29), (29, 30), (31, 30), (30, 31)]].concat();
    shows(&window, &both);
    window.xdotool("key Left Left Left");
    shows(&window, &[(10, 10), (11, 11), (12, 11), (10, 12), (11, 12)]);
    window.xdotool("key Right Right Right");
    shows(&window, &both);
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_wheel_zooms_at_the_pointer_and_a_drag_pans() {
    let folder = Folder::new();
    let window = empty_board(&folder);
    window.xdotool(&format!("{} click 1", at(10, 10)));
    shows(&window, &[(10, 10)]);
    window.xdotool(&format!("keydown alt mousedown 1 {} mouseup 1 keyup alt", at(15, 12)));
    shows(&window, &[(15, 12)]);
    // At four times the size, less its grid lines, the cell still covers those around the pointer.
    window.xdotool("click --repeat 4 4");
    shows(&window, &(0..9).map(|at| (14 + at % 3, 11 + at / 3)).collect::<Vec<_>>());
    window.xdotool("key f");
    shows(&window, &[(10, 10)]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn what_is_typed_in_the_rule_box_is_a_rule_and_not_keys() {
    let folder = Folder::new();
    let mut window = Window::open(&folder.path(""), "--seed 3 --paused --json");
    window.xdotool("key Tab");
    // The panel makes the window wider, and a click where the box was would draw.
    eventually(true, || {
        let picture = Picture::of(&window);
        picture.size().0 > 640 && picture.text_box().is_some_and(|(x, _)| x > 640)
    });
    eventually(true, || {
        Picture::of(&window).text_box().is_some_and(|(x, y)| {
            window.xdotool(&format!("mousemove {x} {y} click 1 key ctrl+a"));
            Picture::of(&window).has_in_row(theme("CHOSEN"), y)
        })
    });
    // A line below the box judges what is typed, until that rule runs.
    let is_judged = || {
        let picture = Picture::of(&window);
        picture.has_text_in(theme("GOOD")) || picture.has_text_in(theme("WRONG"))
    };
    window.xdotool("type b3-cnq/s23");
    eventually(true, is_judged);
    window.xdotool("key Return");
    eventually(false, is_judged);
    let result: serde_json::Value = serde_json::from_str(&window.quit()).unwrap();
    assert_eq!(result["rule"], "B3-cnq/S23");
    assert_eq!(result["population"], folder.json("run --seed 3 --gens 0")["population"]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_selection_is_nudged_run_reset_and_sent_to_a_generation() {
    let folder = Folder::new();
    let mut window = empty_board(&folder);
    window.xdotool(&format!("key l {} mousedown 1 {} mouseup 1 key d", at(10, 20), at(12, 20)));
    shows(&window, &[(10, 20), (11, 20), (12, 20)]);
    window.xdotool(&format!(
        "keydown shift {} mousedown 1 {} mouseup 1 keyup shift key Right Down Escape",
        at(8, 18),
        at(14, 22)
    ));
    let (row, column) = ([(11, 21), (12, 21), (13, 21)], [(12, 20), (12, 21), (12, 22)]);
    for (keys, cells) in [("d", row), ("n", column), ("r", row)] {
        window.xdotool(&format!("key {keys}"));
        shows(&window, &cells);
    }
    window.xdotool("key j");
    shows(&window, &[]);
    window.xdotool("type --delay 100 1001");
    window.xdotool("key Return");
    shows(&window, &column);
    assert!(window.quit().contains("\"generation\":1001"));
}
