//! Rule strings, read and written.

use super::{block, canonical, garbled, pick, rule};
use crate::base::random::Random;
use crate::base::{Grid, Lattice};
use crate::rule::{
    BlockNeighbors, Marking, Marks, Neighborhood, Offset, Rule, Table, Threshold, Transition,
    well_known,
};

const LIFE_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

/// Canonical spellings, each with others of the same rule.
const SPELLINGS: &[(&str, &[&str])] = &[
    (
        "B3/S23",
        &["b3s23", "S23/B3", "B3/23", "S23/3", "B3_S23", "23/3", " B3 / S32 ", "23/3/2", LIFE_MAP],
    ),
    ("B3/S23", &["R1,C0,M0,S2..3,B3..3,NM", "1,3,3,3,4", "R1,C2,S2-3,B3", "conway’s life", "LIFE"]),
    ("B3/S", &["B3", "/3"]),
    ("B/S2", &["S2", "2/"]),
    ("B/S", &["/", "R9,C0,S,B"]),
    ("B3678/S34678", &["day and night", "Day&Night"]),
    ("B13/S012V", &["012/13v", "R1,C0,S0-2,B1,3,NN", "R1,C0,S0-2,B1,3,N@5a"]),
    ("B2/S34H", &["b2s34h", "R1,C0,S3-4,B2,NH"]),
    ("B2-a/S12", &["B2nkiec/S12", "B2-A/S1ce2", "B2c2eikn_S12"]),
    ("B4aceikny/S", &["B4-qjrtwz/S"]),
    ("B3-nqry/S", &["B3aceijk/S"]),
    ("B23/S", &["B2-3/S"]),
    ("B3/S", &["B2-aceikn3/S"]),
    ("W30", &["w30"]),
    ("MAPAAD//w", &["MAPAAD//w==", "mapAAD//w/2"]),
    // Each cell copies its north-western neighbour.
    ("MAPMzMzMzMzMzMzMzMzMzMzMw", &["MAPAAAAAAAAAAD//////////w/2"]),
    ("MAPAAD//w/3", &["MAPAAD//w==/3"]),
    ("345/2/4", &["B2/S345/4", "B2/S345/C4", "B2/S345/G4", "g4b2s345", "b2s345g4", "star wars"]),
    ("34/2/256H", &["B2/S34H/256", "g256b2s34h", "B2/S34/C256H"]),
    ("2-a/2c/3", &["B2c/S2-a/C3"]),
    (
        "R5,C0,M1,S34..58,B34..45,NM",
        &["5,34,45,34,58", "r5b34t45s34t58", "R5,C2,S33-57,B34-45", "bosco"],
    ),
    (
        "R5,C0,M1,S34..58,B34..45,NM",
        &["r5,c1,m0,s33..57,b34..45,nm", "R5, C0, S33-40,38-57, B34-45"],
    ),
    (
        "R2,C3,M1,S4..5,B3..3,NM",
        &["g3r2b3t3s4t5", "R2,C3,S3,4,B3,N@ffffff", "R3,C3,S3-4,B3,N@00f9f3cf9f00"],
    ),
    ("R2,C2,S2-3,5,B3,NM", &["R2,C0,S5,2,3,B3"]),
    ("R2,C0,M1,S0..0,B2..2,NN", &["R2,C2,S,B2,N2"]),
    ("R2,C0,M1,S2..2,B9..9,N+", &["R2,C2,S1,B,N+"]),
    ("LifeHistory", &["B3/S23History", "lifehistory", "23/3HISTORY"]),
    ("B36/S23History", &["HighLifeHistory"]),
    ("B2/S34HHistory", &["34/2hhistory"]),
    ("WireWorld", &["wireworld"]),
    ("B2-ac/S1", &["B2-a2-c/S1"]),
    ("B3/S2-a", &["B3/S2-a2"]),
    ("B2o/S2m34H", &["b2-mps2m34h"]),
    ("B4/S345L", &["345/4l", "R1,C2,S3-5,B4,NL"]),
    ("B1/S12LE", &["R2,C2,S1-2,B1,N@011800L"]),
    ("B3/S23|B36/S23", &["Life | HighLife"]),
    ("R2,C2,S20-35,B22-30,NG", &["R2,C0,M0,S20..35,B22..30,NG"]),
    ("R2,C0,M1,S3..5,B3..4,N#", &["R2,C2,S2-4,B3-4,N#"]),
    ("R1,C3,S4-9,B5-8,NW123401323,012", &["R1,C3,S4-9,B5-8,NW010203040001030203,012"]),
    ("LifeSuper", &["B3/S23super"]),
    ("B2/S34HInvestigator", &["34/2hinvestigator"]),
    ("Nobili32", &["nobili32", "JvN-32"]),
    ("2/2/25", &["Faders"]),
    ("B2n3/S23-q", &["LeapLife"]),
];

#[test]
fn every_spelling_has_one_canonical_form() {
    for (expected, others) in SPELLINGS {
        for text in others.iter().chain([expected]) {
            assert_eq!(canonical(text), *expected, "{text}");
        }
    }
}

#[test]
fn well_known_names_are_spelled_canonically() {
    assert!(well_known().count() >= 40);
    for (name, spelling) in well_known() {
        assert_eq!(canonical(&name.to_uppercase()), spelling);
        assert_eq!(rule(name).name(), Some(name));
        assert!(Rule::may_name_a_file(name), "{name}");
    }
}

#[test]
fn every_alias_is_a_rule() {
    for line in include_str!("../notation/aliases.tsv").lines().skip(1) {
        let (name, spelling) = line.split_once('\t').unwrap();
        assert_eq!(canonical(name), canonical(spelling), "{name}");
    }
}

#[test]
fn only_what_is_no_rule_string_may_name_a_file() {
    for text in ["B3/S23", "b3s23", "W30", "B9/S23", "r5b34t45s34t58", ""] {
        assert!(!Rule::may_name_a_file(text), "{text}");
    }
    for text in ["Banks-I", "B3-special", "W30x", "MAPle", "JvN29", "HighLifeHistory"] {
        assert!(Rule::may_name_a_file(text), "{text}");
    }
}

#[test]
fn neighbourhoods_have_their_sizes() {
    for (shape, size) in
        [("M", 48), ("N", 24), ("C", 36), ("2", 28), ("+", 12), ("X", 12), ("*", 24), ("H", 36)]
    {
        let rule = rule(&format!("R3,C2,S1,3,B2,N{shape}"));
        let Transition::Threshold(threshold) = rule.transition() else { panic!("{shape}") };
        assert_eq!(
            (threshold.neighborhood.size(), rule.lattice() == Lattice::Hex),
            (size, shape == "H")
        );
    }
    let rule = rule("R2,C2,S,B1,N@400001");
    let Transition::Threshold(threshold) = rule.transition() else { panic!() };
    assert!(threshold.neighborhood.offsets().eq([Offset::new(-1, -2), Offset::new(2, 2)]));
}

#[test]
fn history_keeps_marks_and_walls() {
    let history = rule("B36/S23History");
    for (picture, next) in [
        ("135 020 000", 1),
        ("135 040 111", 3),
        ("100 010 000", 2),
        ("130 050 000", 5),
        ("136 050 000", 4),
        ("111 006 000", 1),
        ("111 060 000", 6),
    ] {
        assert_eq!(history.next_state(block(picture), |_| 0), Ok(next), "{picture}");
    }
    assert_eq!(history.colors()[2], [0, 0, 128]);
}

#[test]
fn a_mistake_gets_a_caret_and_a_reason() {
    for (text, column, reason) in [
        ("B39/S23", 2, "9 neighbours: this neighbourhood has 8"),
        ("B5/S23V", 1, "5 neighbours: this neighbourhood has 4"),
        ("B3/S27HHistory", 5, "7 neighbours: this neighbourhood has 6"),
        ("B1a/S", 2, "1 has no letter `a`: its letters are ce"),
        ("B2a/S2H", 2, "2 has no letter `a`: its letters are omp"),
        ("B3/B23", 3, "`B` is given twice"),
        ("B3/S23x", 6, "unexpected `x`"),
        ("23", 2, "expected `/`"),
        ("345/2/257", 6, "257 states"),
        ("345/2/1", 6, "1 states"),
        ("W256", 1, "end at 255"),
        ("MAPAAAA", 3, "not 4"),
        ("MAPAA!AAA", 5, "Base64"),
        ("R501,C0,S1,B1", 1, "range 501"),
        ("R2,C0,M0,S2..25,B3..3,NM", 13, "25 neighbours: this neighbourhood has 24"),
        ("R2,C0,S5-3,B3", 9, "runs backwards"),
        ("R2,C0,S5,B3,N@ff", 14, "6 hex digits"),
        ("R2,C0,S5,B3,NQ", 13, "expected a neighbourhood"),
        ("/2/3History", 0, "two states"),
        ("HighLfie", 0, "did you mean `HighLife`"),
        ("W31", 1, "fill the whole plane"),
        ("R2,C2,S1,B2,NMSuper", 0, "range 1"),
        ("B4/S345LE", 1, "4 neighbours: this neighbourhood has 3"),
        ("R1,C0,S2,B3,NW11110111", 14, "9 or 18 hex digits"),
        ("R1,C3,S2,B3,NW111101111,01", 24, "3 states take a hex digit each"),
        ("R51,C0,S2,B3,NG", 14, "at most 50"),
        ("B3/S23|B03/S23", 7, "B0"),
        ("B3/S23|/2/3", 7, "3 states"),
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,16", 36, "0 to 15"),
    ] {
        let error = Rule::parse(text).unwrap_err();
        assert!(error.message().contains(reason), "{error}");
        let report = error.to_string();
        let find = |needle| report.lines().skip(1).find_map(|line| line.find(needle)).unwrap();
        assert_eq!(find("^") - find(text), column, "{report}");
    }
}

fn random_rule(random: &mut Random) -> Rule {
    let states = pick(random, &[2, 2, 3, 256]);
    let neighbors = pick(random, &BlockNeighbors::ALL);
    let share = random.unit();
    let bits: Vec<bool> = (0..512).map(|_| random.unit() < share).collect();
    let set = (0..102).map(|bit| u128::from(bits[bit]) << bit).sum();
    let table = match random.below(4) {
        0 => neighbors.totalistic([set as u16 & 511, (set >> 9) as u16 & 511]),
        1 => Table::from_classes(set),
        2 => Table::from_fn(|index| bits[neighbors.trim(index)]),
        _ => {
            let range = 1 + random.below(4) as u32;
            let neighborhood = match neighbors {
                BlockNeighbors::Moore => Neighborhood::from_fn(range, |_, _| random.unit() < share),
                BlockNeighbors::VonNeumann => Neighborhood::circular(range),
                BlockNeighbors::Hex => Neighborhood::hex(range),
            };
            let counts = neighborhood.size() as u64 + 1;
            let [birth, survival] = [(); 2].map(|()| {
                let ends: Vec<u64> = (0..random.below(4)).map(|_| random.below(counts)).collect();
                (0..counts)
                    .map(|count| ends.iter().filter(|&&end| end <= count).count() % 2 == 1)
                    .collect()
            });
            return Rule::from_threshold(states, Threshold { neighborhood, birth, survival });
        }
    };
    match random.below(20) {
        0 => Marking::of_table(Marks::History, table, BlockNeighbors::of(&table)).to_rule(),
        _ => Rule::from_table(states, table),
    }
}

#[test]
fn the_canonical_spelling_parses_back_to_the_same_rule() {
    let mut random = Random::new(1);
    for _ in 0..1500 {
        let original = random_rule(&mut random);
        let text = original.canonical().unwrap();
        assert!(original.difference(&rule(&text)).unwrap().is_none(), "{text}");
        assert_eq!(canonical(&text), text);
    }
}

#[test]
fn garbled_strings_are_refused_or_read_consistently() {
    let mut random = Random::new(2);
    let texts: Vec<&str> = SPELLINGS.iter().flat_map(|entry| entry.1).copied().collect();
    for _ in 0..10_000 {
        let suffix = pick(&mut random, &["", "", ":T30+5,20", ":K4*+1,3"]);
        let text = garbled(&format!("{}{suffix}", pick(&mut random, &texts)), &mut random);
        match Grid::split_suffix(&text).and_then(|(text, grid)| Ok((Rule::parse(text)?, grid))) {
            Ok((read, grid)) => {
                let grid = grid.unwrap_or(Grid::UNBOUNDED);
                let spelled = read.canonical().unwrap() + &grid.suffix();
                let (again, grid_again) = Grid::split_suffix(&spelled).unwrap();
                assert_eq!(canonical(again), again, "{text}");
                assert_eq!(grid_again.unwrap_or(Grid::UNBOUNDED), grid, "{text}");
            }
            Err(error) => assert!(error.to_string().starts_with("error"), "{text}"),
        }
    }
}
