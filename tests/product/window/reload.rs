//! The plain window, and hot reload.

use std::fs;

use super::desktop::Window;
use super::eventually;
use super::pixels::{Picture, WHITE, theme};
use crate::support::Folder;

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_default_window_has_the_cells_of_run() {
    let folder = Folder::new();
    let mut window = Window::open(&folder.path(""), "--seed 42 --paused --json");
    let shows_generation = |generation: u32| {
        let expected = Picture::of_run(&folder, &format!("--seed 42 --gens {generation}"));
        eventually(expected.cells(WHITE, 8, 74), || Picture::of(&window).cells(WHITE, 8, 74));
    };
    shows_generation(0);
    assert_eq!(Picture::of(&window).size(), (640, 640));
    window.xdotool("key n Right n");
    shows_generation(3);
    window.xdotool("key r");
    shows_generation(0);

    for key in ["shift+r", "space"] {
        let board = || Picture::of(&window).cells(WHITE, 8, 50);
        let before = board();
        window.xdotool(&format!("key {key}"));
        eventually(true, || board() != before);
    }
    let result: serde_json::Value = serde_json::from_str(&window.quit()).unwrap();
    assert!(result["seed"] != 42 && result["generation"] != 0, "{result}");
    let again =
        folder.json(&format!("run --seed {} --gens {}", result["seed"], result["generation"]));
    assert_eq!(result["population"], again["population"]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn saving_the_config_changes_size_and_pixels() {
    let folder = Folder::new();
    let save = |text: &str| folder.write("a.toml", format!("seed = 1\n{text}"));
    save("DIMS = [80, 80]");
    let window = Window::open(&folder.path(""), "a.toml --paused");
    window.xdotool("key n n");
    let board = Picture::of_run(&folder, "a.toml --gens 2").cells(WHITE, 8, 50);
    eventually(board.clone(), || Picture::of(&window).cells(WHITE, 8, 50));

    save("CELLSIZE = 6\n[colors]\nstates = ['navy', 'yellow']");
    eventually((480, 480), || Picture::of(&window).size());
    eventually(board, || Picture::of(&window).cells([255, 255, 0], 6, 50));

    save("CELLSIZE = six");
    window.says("a.toml");
    eventually(true, || Picture::of(&window).contains(theme("WRONG")));

    save("DIMS = [120, 70]");
    eventually((960, 560), || Picture::of(&window).size());
    let board = Picture::of_run(&folder, "a.toml --gens 0").cells(WHITE, 8, 50);
    eventually(board, || Picture::of(&window).cells(WHITE, 8, 50));

    save("DIMS = [400, 400]");
    eventually((1000, 1000), || Picture::of(&window).size());
}

/// Resident kilobytes, threads and inotify watches.
fn footprint(window: &Window) -> [usize; 3] {
    let process = format!("/proc/{}", window.process.0.id());
    let status = fs::read_to_string(format!("{process}/status")).unwrap();
    let field = |name: &str| {
        status.split_once(name).unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    };
    let descriptors = fs::read_dir(format!("{process}/fdinfo")).unwrap();
    let descriptors = descriptors.filter_map(|entry| fs::read_to_string(entry.ok()?.path()).ok());
    [
        field("VmRSS:"),
        field("Threads:"),
        descriptors.map(|info| info.matches("inotify wd").count()).sum(),
    ]
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_thousand_reloads_leave_nothing_behind() {
    let folder = Folder::new();
    let config = |seed: usize| {
        format!("DIMS = [64, 64]\nCELLSIZE = 1\nseed = {seed}\nrule = 'rules{}/p.lua'", seed % 3)
    };
    let plugin = |count: usize| {
        format!("return {{ rule = function(cell) return cell:count(1) == {count} end }}")
    };
    let save = |name: &str, text: String| {
        fs::rename(folder.write("draft", text).path("draft"), folder.path(name)).unwrap()
    };
    for index in 0..3 {
        folder.write(&format!("rules{index}/p.lua"), plugin(2));
    }
    save("a.toml", config(0));
    let mut window = Window::open(&folder.path(""), "a.toml --json");
    let mut early = [0; 3];
    // Each round is four reloads: a broken config, a good one, a broken plugin, a good one.
    for round in 1..=250 {
        save("a.toml", format!("wrong{round} = 1"));
        window.says(&format!("wrong{round}"));
        save("a.toml", config(round));
        window.says("Restarted");
        let file = format!("rules{}/p.lua", round % 3);
        save(&file, format!("error('wrong{round}')"));
        window.says(&format!("wrong{round}"));
        save(&file, format!("print('mended{round}') {}", plugin(round % 7 + 1)));
        window.says(&format!("mended{round}"));
        // Any one look may come while the watches are being renewed.
        if round <= 50 {
            let now = footprint(&window);
            early = std::array::from_fn(|at| now[at].max(early[at]));
        }
    }
    let [memory, threads, watches] = early;
    assert!(watches > 0);
    eventually(true, || {
        let [_, threads_now, watches_now] = footprint(&window);
        threads_now <= threads && (1..=watches).contains(&watches_now)
    });
    assert!(footprint(&window)[0] < memory + 4096, "{memory} kB grew to {:?}", footprint(&window));
    let result: serde_json::Value = serde_json::from_str(&window.quit()).unwrap();
    assert_eq!((&result["seed"], &result["rule"]), (&250.into(), &"B6/S6".into()));
}
