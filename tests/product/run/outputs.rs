//! The files that `--out` writes.

use std::fs::File;
use std::io::BufReader;

use serde_json::json;

use crate::support::Folder;

/// A PNG's size, and the colour of its top-left pixel.
fn look(folder: &Folder, name: &str) -> ([u32; 2], [u8; 3]) {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(folder.path(name)).unwrap()));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    ([frame.width, frame.height], [pixels[0], pixels[1], pixels[2]])
}

#[test]
fn a_run_goes_on_from_its_own_output() {
    let folder = Folder::new();
    for experiment in
        ["--dims 31x20", "--rule B36/S23:K20*+1,31", "--topology unbounded", "--rule 345/2/4"]
    {
        folder.ok(&format!("run {experiment} --seed 5 --gens 30 --out straight.rle"));
        for name in ["a.rle", "a.RLE.gz", "a.mc", "a.mc.gz"] {
            folder.ok(&format!("run {experiment} --seed 5 --gens 20 --out {name}"));
            folder.ok(&format!("run {name} --gens 10 --out continued.rle"));
            assert_eq!(
                folder.read("continued.rle"),
                folder.read("straight.rle"),
                "{experiment} {name}"
            );
        }
    }
}

#[test]
fn a_board_names_its_plugin_so_that_it_opens_again() {
    let folder = Folder::new();
    folder.write("spin.lua", "return { name = 'A spin', states = 3, rule = function(cell) return (cell.state * 2) % 3 end }");
    folder.ok("run spin.lua --density 1 --dims 4x4 --gens 1 --out a.rle");
    assert_eq!(folder.json("run a.rle")["rule"], "A spin");
}

#[test]
fn rows_and_frames_are_the_first_every_nth_and_the_last() {
    let folder = Folder::new();
    folder.ok("run glider --dims 10x6 --gens 25 --every 10 --out a.csv --out a.gif");
    assert_eq!(folder.read("a.csv"), "generation,population\n0,5\n10,5\n20,5\n25,5\n");
    let animation = gif::Decoder::new(File::open(folder.path("a.gif")).unwrap()).unwrap();
    assert_eq!((animation.width(), animation.height()), (80, 48));
    assert_eq!(
        animation.into_iter().map(|frame| frame.unwrap().delay).collect::<Vec<_>>(),
        [10; 4]
    );
    folder.ok("run glider --gens 0 --out a.csv");
    assert_eq!(folder.read("a.csv"), "generation,population\n0,5\n");
}

#[test]
fn a_picture_has_the_cell_size_and_the_strongest_colours() {
    let folder = Folder::new();
    folder.write("red.lua", "return { rule = 'Life', colors = { 'black', 'red' } }");
    folder
        .write("plain.toml", "rule = 'red.lua'")
        .write("lime.toml", "rule = 'red.lua'\ncolors.states = ['black', 'lime']");
    for (arguments, color) in [
        ("", [255, 255, 255]),
        ("plain.toml", [255, 0, 0]),
        ("lime.toml", [0, 255, 0]),
        ("lime.toml --rule red.lua", [255, 0, 0]),
        ("lime.toml --rule red.lua --set colors.states=black,blue", [0, 0, 255]),
    ] {
        folder.ok(&format!(
            "run {arguments} --dims 5x4 --set CELLSIZE=3 --density 1 --gens 0 --out a.png"
        ));
        assert_eq!(look(&folder, "a.png"), ([15, 12], color), "{arguments}");
    }
    folder.ok("run glider --gens 4000 --out a.png");
    assert_eq!(look(&folder, "a.png").0, [24, 24]);
}

#[test]
fn the_summary_is_exact_past_64_bits() {
    let summary = Folder::new().json("run glider --gens 2^80 --engine hashlife");
    assert_eq!(summary["generation"].to_string(), (1u128 << 80).to_string());
    assert_eq!(summary["bbox"].to_string(), format!("[{0},{0},3,3]", 1u128 << 78));
    assert_eq!(Folder::new().json("run --density 0")["bbox"], json!(null));
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_run() {
    let folder = Folder::new();
    folder.write("folder.rle/a", "").write("locked.rle", "old");
    let mut permissions = folder.path("locked.rle").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("locked.rle"), permissions).unwrap();
    for (arguments, cause) in [
        ("--out nowhere/a.rle", "no folder `nowhere`"),
        ("--out folder.rle", "is a folder"),
        ("--out locked.rle", "read-only"),
        ("--out a.jpg", ".png"),
        ("--out a.cells --rule /2/3", "two states"),
        ("--out a.gif", "--every"),
    ] {
        folder.refuses(
            &format!("run --dims 999x999 --gens 1e15 --out fine.rle {arguments}"),
            &[cause],
        );
    }
    assert_eq!(folder.path("").read_dir().unwrap().count(), 2);
}

#[test]
fn a_file_that_the_user_wrote_is_not_replaced() {
    let folder = Folder::new();
    let rule =
        "@RULE My\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,1\n";
    folder.write("My.rule", rule).write("my.toml", "FPS = 1");
    for command in ["rule Life --out My.rule", "rule My.rule --out My.rule", "run --out my.toml"] {
        folder.refuses(command, &["it exists", "choose another name"]);
    }
    assert_eq!([folder.read("My.rule"), folder.read("my.toml")], [rule, "FPS = 1"]);
    folder.ok("rule Life --out Made.rule");
    assert_eq!(folder.ok("rule HighLife --out Made.rule").stderr, "");
    folder.ok("diff Made.rule HighLife");
}

#[test]
fn an_output_that_replaces_an_input_gets_a_notice() {
    let folder = Folder::new();
    folder.write("a.rle", super::GLIDER).write("place.lua", "grid:place('a.rle', 0, 0)");
    folder.ok("rule Life --out Made.rule");
    folder.ok("run --out saved.toml");
    for (command, is_input) in [
        ("run a.rle --out a.rle", true),
        ("run --pattern a --topology unbounded --gens 0 --out ./a.rle", true),
        ("run place.lua --out a.rle", true),
        ("run saved.toml --out saved.toml", true),
        ("rule Made --out Made.rule", true),
        ("run glider --out a.rle --out glider.rle --out saved.toml", false),
    ] {
        assert_eq!(folder.ok(command).stderr.contains("one of the inputs"), is_input, "{command}");
    }
}
