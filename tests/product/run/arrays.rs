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
