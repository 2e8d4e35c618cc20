//! Fields in saved experiments, arrays, pictures, benchmarks and sweeps.

use std::fs::File;
use std::io::BufReader;

use crate::support::Folder;
use crate::support::arrays::{board, numbers};

#[test]
fn a_saved_experiment_continues_bit_for_bit() {
    let folder = Folder::new();
    for model in ["gray-scott", "lenia", "dilemma", "double-slit"] {
        let start = format!("{model} --dims 70x64 --seed 1");
        folder.ok(&format!("run {start} --gens 7 --out {model}-7.toml"));
        let continued = board(&folder, &format!("{model}-7.toml --gens 5"));
        assert!(continued == board(&folder, &format!("{start} --gens 12")), "{model}");
    }
}

#[test]
fn one_array_holds_the_states_or_else_the_shown_field() {
    let folder = Folder::new();
    for (model, layer) in [("gray-scott", "v"), ("dilemma", "state"), ("cyclic", "state")] {
        let all = board(&folder, &format!("{model} --dims 20x12 --seed 1 --gens 3 --out a.npy"));
        let open = || File::open(folder.path("a.npy")).unwrap();
        assert_eq!(npyz::NpyFile::new(open()).unwrap().shape(), [12, 20]);
        assert_eq!(numbers(open()), all[layer]);
    }
}

#[test]
fn a_picture_has_the_colormap_or_what_color_gives() {
    let folder = Folder::new();
    for (look, pixels) in [
        ("colormap = { 'black', 'lime' }", [[0, 0, 0], [0, 128, 0], [0, 255, 0]]),
        (
            "color = function(cell) return cell.u / 4, 0, 2 end",
            [[0, 0, 255], [128, 0, 255], [255, 0, 255]],
        ),
    ] {
        let seed = "function(grid) grid:map(function(cell) return { u = 2 * cell.x } end) end";
        let plugin = "fields = { u = { 0, max = 4 } }, rule = function() return {} end";
        folder.write("a.lua", format!("return {{ {plugin}, {look}, seed = {seed} }}"));
        folder.ok("run a.lua --dims 3x1 --set CELLSIZE=1 --gens 2 --out a.png --out a.gif");
        let mut png = png::Decoder::new(BufReader::new(File::open(folder.path("a.png")).unwrap()));
        png.set_transformations(png::Transformations::EXPAND);
        let mut seen = [0; 9];
        png.read_info().unwrap().next_frame(&mut seen).unwrap();
        assert_eq!(seen, pixels.concat()[..]);
    }
}

#[test]
fn a_sweep_records_each_field() {
    let folder = Folder::new();
    folder.ok("sweep heat --dims 16x16 --gens 9 --vary params.diffusivity=0.1,0.2 --out sweep");
    let record: serde_json::Value =
        serde_json::from_str(folder.read("sweep/runs.jsonl").lines().last().unwrap()).unwrap();
    let alone = folder.json("run heat --dims 16x16 --gens 9 --seed 1");
    for measure in ["mean", "min", "max"] {
        let expected = alone["fields"]["heat"][measure].as_f64().unwrap();
        assert_eq!(record["series"][format!("heat.{measure}")].as_f64(), Some(expected));
    }
}

#[test]
fn bench_compares_compiled_with_interpreted() {
    let said = Folder::new().ok("bench gray-scott --dims 32x32 --gens 3").stdout;
    assert!(said.contains("lua-compiled") && said.contains("lua-interpreted"), "{said}");
}
