//! What Golly 5.1 does with the families that Debian's Golly lacks, and its other ways.

use super::{bgolly, run};
use crate::support::Folder;

/// A soup that is simple to make in any language.
fn soup(states: u64) -> Vec<Vec<u8>> {
    let mut bits = 1u64;
    let mut cell = |_| {
        bits = bits * 48271 % 0x7fff_ffff;
        [0, 1, bits / 3 % states][bits as usize % 3] as u8
    };
    (0..24).map(|_| (0..30).map(&mut cell).collect()).collect()
}

/// Each line has a rule, its states, and the population and checksum after three generations.
#[test]
fn soups_end_as_in_golly() {
    let folder = Folder::new();
    for line in include_str!("recorded.tsv").lines() {
        let (rule, numbers) = line.split_once('\t').unwrap();
        let numbers = Vec::from_iter(numbers.split('\t').map(|one| one.parse::<u64>().unwrap()));
        let position = if rule.contains(':') { "" } else { "#CXRLE Pos=0,1\n" };
        folder.write("in.rle", position.to_owned() + &bgolly::rle(rule, &soup(numbers[0])));
        let cells = run(&folder, "in.rle --gens 3 --set golly_b0=true");
        let checksum = cells.iter().fold(0, |sum, &(x, y, state)| {
            (sum * 31 + x as u64 * 65_536 + y as u64 * 256 + u64::from(state)) % 1_000_000_007
        });
        assert_eq!([cells.len() as u64, checksum], numbers[1..], "{rule}");
    }
}

#[test]
fn a_background_is_shown_on_a_torus_unless_the_key_hides_it() {
    let folder = Folder::new();
    folder.write("p.rle", "x = 3, y = 3, rule = B0123478/S01234678:T20,20\nbo$2bo$3o!");
    assert!(folder.ok("run p.rle --gens 4").stderr.contains("golly_b0"));
    assert_eq!(folder.json("run p.rle --gens 4")["population"], 400);
    folder.ok("run p.rle --gens 1 --set golly_b0=true --out half.toml");
    assert_eq!(folder.json("run half.toml --gens 3")["population"], 5);
}

#[test]
fn a_file_that_golly_cannot_continue_gets_a_notice() {
    let folder = Folder::new();
    for (arguments, is_foreign) in [
        ("--rule Bosco --out a.mc", true),
        ("--rule Bosco --topology klein --out a.rle", true),
        ("--rule 'Life|HighLife' --out a.rle", true),
        ("--rule cyclic.lua --set params.threshold=2 --out a.rle.gz", true),
        ("--rule Bosco --out a.rle", false),
        ("--rule R2,C2,S,B3 --out a.rle", false),
    ] {
        let notices = folder.ok(&format!("run --gens 1 {arguments}")).stderr;
        assert_eq!(notices.contains("Golly cannot"), is_foreign, "{arguments}: {notices}");
    }
    assert!(folder.read("a.rle").contains("R2,C2,S,B3"));
}

#[test]
fn a_plugin_with_any_name_gives_a_file_that_opens() {
    let folder = Folder::new();
    let plugin = "return { states = 3, rule = function(cell) return cell.n end }";
    for name in ["my rule!", "a$b", "x, y", "(one)"] {
        folder.write(&format!("{name}.lua"), plugin);
        let whole = run(&folder, &format!("'{name}.lua' --seed 1 --gens 5"));
        folder.ok(&format!("run '{name}.lua' --seed 1 --gens 2 --out half.rle"));
        assert_eq!(run(&folder, "half.rle --gens 3"), whole, "{name}");
    }
}

#[test]
fn the_rules_of_an_installed_golly_are_found() {
    let folder = Folder::new();
    let table =
        "@RULE Ripen\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";
    folder.write("golly/Rules/Ripen.rule", table).write("p.rle", "x = 1, y = 1, rule = Ripen\nA!");
    let mut command = folder.command("run p.rle --gens 1 --out out.rle");
    assert!(command.env("GOLLY_DIR", folder.path("golly")).output().unwrap().status.success());
    assert_eq!(bgolly::cells(&folder.read("out.rle")), [(0, 0, 2)].into());
    folder.refuses("run p.rle", &["Ripen"]);
}

#[test]
fn a_plugin_on_triangles_equals_the_rule_string() {
    let folder = Folder::new();
    folder.write(
        "t.lua",
        "return { states = 2, neighborhood = 'triangular', rule = function(cell)
           local n = cell:count(1)
           return n == 4 or cell.state == 1 and n >= 3 and n <= 5
         end }",
    );
    assert_eq!(folder.ok("diff t.lua B4/S345L").stdout, "equal\n");
    let after = |rule| run(&folder, &format!("--rule {rule} --seed 1 --gens 9"));
    let expected = after("B4/S345L");
    assert!(!expected.is_empty());
    assert!(after("t.lua") == expected && after("t.lua --engine script") == expected);
}
