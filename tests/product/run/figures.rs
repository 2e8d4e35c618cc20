//! Pictures for a lesson, numbered frames, plots and video.

use std::fs::File;
use std::io::BufReader;

use crate::support::{Folder, finish};

fn size(folder: &Folder, name: &str) -> (u32, u32) {
    png::Decoder::new(BufReader::new(File::open(folder.path(name)).unwrap()))
        .read_info()
        .unwrap()
        .info()
        .size()
}

#[test]
fn each_key_of_a_picture_changes_every_kind_of_picture() {
    let folder = Folder::new();
    let pictures = |key: &str| {
        folder.ok(&format!(
            "run r-pentomino --dims 40x40 --gens 12 --out a.png --out a.svg --out a.gif {key}"
        ));
        ["a.png", "a.svg", "a.gif"].map(|name| std::fs::read(folder.path(name)).unwrap())
    };
    let plain = pictures("");
    for key in
        ["style=lesson", "margin=3", "grid_lines=true", "caption=true", "coloring=age", "view=fit"]
    {
        let changed = pictures(&format!("--set picture.{key}"));
        assert!(plain.iter().zip(changed).all(|(plain, changed)| *plain != changed), "{key}");
    }
    pictures("--set picture.style=lesson");
    assert!(size(&folder, "a.png").0 > 400 && folder.read("a.svg").contains("generation 12"));
}

#[test]
fn numbered_frames_are_the_boards_of_their_generations() {
    let folder = Folder::new();
    folder.ok("run --seed 1 --gens 6 --every 3 --out f%04d.png --out f%02d.npy");
    for generation in [0, 3, 6] {
        folder.ok(&format!("run --seed 1 --gens {generation} --out one.npy"));
        let read = |name: &str| std::fs::read(folder.path(name)).unwrap();
        assert!(read(&format!("f{generation:02}.npy")) == read("one.npy"));
        assert_eq!(size(&folder, &format!("f{generation:04}.png")), (640, 640));
    }
}

#[test]
fn a_plot_keeps_the_names_of_series_as_text() {
    let folder = Folder::new();
    folder.write(
        "a.lua",
        "return { on_generation = function(grid) grid:record('<b>&', grid.generation) end }",
    );
    folder.ok("run a.lua --gens 9 --plot a.svg --plot a.png");
    assert!(folder.read("a.svg").contains("&lt;b&gt;&amp;") && size(&folder, "a.png").0 > 300);
}

#[test]
fn a_record_is_neither_nan_nor_dropped_in_silence() {
    let folder = Folder::new();
    let hook = |body: &str| {
        folder.write("a.lua", format!("return {{ on_generation = function(grid) {body} end }}"))
    };
    hook("grid:record('m', 0/0)").refuses("run a.lua", &["a.lua:1", "NaN"]);
    let told = hook("grid:record('often', 1)").ok("run a.lua --gens 20 --every 10 --out a.csv");
    assert!(told.stderr.contains("values of `often`"), "{}", told.stderr);
}

#[test]
fn without_ffmpeg_a_video_is_refused_before_the_run() {
    let folder = Folder::new();
    let mut command = folder.command("run --gens 5 --out a.mp4 --out a.rle");
    command.env("PATH", "");
    let outcome = finish(command, "");
    assert!(outcome.status == Some(2) && outcome.stderr.contains("ffmpeg"), "{outcome:?}");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 0);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_of_any_size_has_its_frames_in_a_form_that_browsers_play() {
    let folder = Folder::new();
    for dims in ["33x7", "5001x3"] {
        folder.ok(&format!(
            "run --dims {dims} --set CELLSIZE=1 --gens 8 --every 2 --out a.mp4 --out a.webm"
        ));
        for (file, codec) in [("a.mp4", "h264"), ("a.webm", "vp9")] {
            let mut probe = folder.program("ffprobe");
            probe.args("-v error -count_frames -of csv=p=0 -show_entries stream=codec_name,pix_fmt,nb_read_frames".split(' ')).arg(file);
            assert_eq!(finish(probe, "").stdout.trim(), format!("{codec},yuv420p,5"));
        }
    }
}
