//! Arrays and pictures as boards.

use crate::support::Folder;
use crate::support::arrays::board;

/// An `.npy` file, written by hand so that it can be wrong.
fn npy(kind: &str, is_by_columns: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if is_by_columns { "True" } else { "False" };
    let header = format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

#[test]
fn a_board_goes_out_and_comes_back() {
    let folder = Folder::new();
    for (rule, files) in
        [("--rule /2/3", &["a.npy", "a.npz", "a.png"][..]), ("--rule gray-scott.lua", &["a.npz"])]
    {
        let outs = files.iter().map(|file| format!(" --out {file}")).collect::<String>();
        let before = board(
            &folder,
            &format!("{rule} --dims 37x20 --seed 1 --gens 3 --set CELLSIZE=1{outs}"),
        );
        for file in files {
            assert!(board(&folder, &format!("{file} {rule} --gens 0")) == before, "{file} {rule}");
            assert_eq!(
                folder.json(&format!("run {file} {rule} --gens 0"))["dims"].to_string(),
                "[37,20]"
            );
        }
    }
}

#[test]
fn any_whole_type_and_either_order_is_read() {
    let folder = Folder::new();
    for array in [
        npy("|b1", false, "(2, 3)", &[1, 1, 0, 0, 0, 1]),
        npy("|u1", true, "(2, 3)", &[1, 0, 1, 0, 0, 1]),
        npy(">i2", false, "(2, 3)", &[0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1]),
    ] {
        assert_eq!(
            board(folder.write("a.npy", array), "a.npy --gens 0")["state"],
            [1.0, 1.0, 0.0, 0.0, 0.0, 1.0]
        );
    }
}

#[test]
fn bad_arrays_are_refused() {
    let folder = Folder::new();
    for (array, cause) in [
        (npy("|O", false, "(1, 1)", b"pickle"), "pickled"),
        (npy("|u1", false, "(9, 9)", &[0; 5]), "cut short"),
        (npy("|u1", false, "(1000000, 1000000)", &[]), "a.npy"),
        (npy("|u1", false, "(1, 2)", &[0, 7]), "is 7, but the rule has states 0 to 1"),
        (npy("|i1", false, "(1, 2)", &[0, 255]), "-1"),
        (npy("|u1", false, "(1, 1, 2, 2)", &[0; 4]), "a.npy"),
    ] {
        folder.write("a.npy", array).refuses("run a.npy", &[cause]);
    }
}

#[test]
fn a_script_places_an_array_in_a_field_and_requires_another() {
    let folder = Folder::new();
    folder.write("a.npy", npy("|u1", false, "(2, 2)", &[1, 2, 3, 4])).write(
        "a.lua",
        "local array = require 'a.npy'
         return { fields = { u = 0.0 }, rule = function(cell) return { u = cell.u + array[2][1] } end,
           seed = function(grid) grid:place('a.npy', 1, 0, { field = 'u' }) end }",
    );
    assert_eq!(board(&folder, "a.lua --dims 3x2 --gens 1")["u"], [3.0, 4.0, 5.0, 3.0, 6.0, 7.0]);
}

#[test]
fn cells_without_coordinates_are_not_dropped_in_silence() {
    let folder = Folder::new();
    folder.refuses("run glider --gens 1e30 --out far.npy", &["2^61"]);
    assert!(folder.ok("run glider --gens 1e30 --out far.png").stderr.contains("lacks some cells"));
}

#[test]
fn an_unused_array_of_text_gets_only_a_notice() {
    let (folder, mut archive) =
        (Folder::new(), zip::ZipWriter::new(std::io::Cursor::new(Vec::new())));
    for (name, array) in [
        ("state.npy", npy("|u1", false, "(1, 2)", &[1, 1])),
        ("title.npy", npy("<U1", false, "()", b"a\0\0\0")),
    ] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, &array).unwrap();
    }
    folder.write("a.npz", archive.finish().unwrap().into_inner());
    assert!(folder.ok("run a.npz --gens 0").stderr.contains("title"));
}

#[test]
fn only_a_place_for_a_number_makes_numbered_files() {
    let folder = Folder::new();
    folder.ok("run --dims 8x8 --gens 1 --out 50%density.npy --out n%d.npy");
    assert!(folder.path("50%density.npy").exists());
    assert!(folder.ok("run n0.npy --gens 1 --out n%d.npy").stderr.contains("one of the inputs"));
}
