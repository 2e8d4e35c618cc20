//! Explanations, toggles and mutation.

use super::{block, rule};
use crate::rule::Toggle::{Mixed, Off, On};

#[test]
fn a_cell_s_fate_is_explained() {
    for (text, picture, reason) in [
        ("Life", "111 000 000", "born: 3 live neighbours (B3)"),
        ("Life", "100 010 000", "dies: 1 live neighbour (no S1)"),
        ("B2-a/S12", "110 000 000", "stays dead: 2 live neighbours (no B2a)"),
        ("B2/S3H", "111 010 110", "survives: 3 live neighbours (S3)"),
        ("W30", "100 000 000", "born: 1 live neighbour (100 in W30)"),
        ("/2/3", "110 020 000", "decays: a dying cell becomes 0, whatever is around it"),
        ("WireWorld", "000 030 000", "stays 3: no line of the table matches"),
        (
            "WireWorld",
            "000 020 000",
            "becomes 3: line 28 matches: 2, any1,any2,any3,any4,any5,any6,any7,any8, 3",
        ),
    ] {
        assert_eq!(rule(text).explain(block(picture), |_| 0).reason, reason);
    }
    let wide = rule("Bosco").explain(|cell| u8::from(cell.dy < -1), |_| 0);
    assert_eq!((wide.next, &*wide.reason), (Some(1), "born: 44 live neighbours (B34-45)"));
    let steps = rule("LifeHistory").explain(block("111 000 000"), |_| 0).steps;
    assert_eq!(steps, ["states that it touches: 1"]);
}

#[test]
fn toggles_show_and_switch_counts() {
    assert_eq!(rule("B2-a3/S").toggles().unwrap().birth[..4], [Off, Off, Mixed, On]);
    assert_eq!(rule("B1/S04V").toggles().unwrap().survival, [On, Off, Off, Off, On]);
    for (text, survival, count, expected) in [
        ("Life", false, 6, "B36/S23"),
        ("B2-a/S12", false, 2, "B2/S12"),
        ("34/2/4H", true, 3, "4/2/4H"),
        ("LifeHistory", true, 2, "B3/S3History"),
        ("Bosco", false, 40, "R5,C2,S33-57,B34-39,41-45,NM"),
    ] {
        assert_eq!(rule(text).toggled(survival, count).unwrap().label(), expected);
    }
    assert!(rule("Life").toggled(true, 9).is_none() && rule("WireWorld").toggles().is_none());
}

#[test]
fn a_mutation_is_a_different_rule_without_b0() {
    for text in
        ["Life", "B2/S34H", "B2-a/S12", "W30", "MAPAAD/+w", "Star Wars", "Bosco", "LifeHistory"]
    {
        let original = rule(text);
        for seed in 0..40 {
            let mutant = original.mutated(seed, false).unwrap();
            assert_ne!(mutant.canonical().unwrap(), original.label());
            assert!(mutant.leaves_empty_space_empty() && mutant.states() == original.states());
        }
    }
}
