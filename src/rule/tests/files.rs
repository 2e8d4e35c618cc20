//! `.rule` files, read and written.

use super::{block, garbled, pick, rule};
use crate::base::random::Random;
use crate::rule::{DiagramBuilder, Neighborhood, Offset, Question, Rule, Step};

const WIREWORLD: &str = include_str!("../../../rules/WireWorld.rule");

fn table(states: u16, symmetry: &str, lines: &str) -> String {
    format!(
        "@RULE T\n@TABLE\nn_states:{states}\nneighborhood:vonNeumann\nsymmetries:{symmetry}\n{lines}"
    )
}

#[test]
fn the_first_match_wins_and_a_variable_has_one_value() {
    let text = table(4, "rotate4", "var a={2,3}\n030001\n0,a,0,a,0,a\n0,a,0,0,0,3");
    let rule = Rule::from_rule_file(&text).unwrap();
    for (picture, next) in [
        ("000 003 000", 1),
        ("000 202 000", 2),
        ("000 203 000", 0),
        ("000 000 020", 3),
        ("030 010 000", 1),
    ] {
        assert_eq!(rule.next_state(block(picture), |_| 0), Ok(next), "{picture}");
    }
}

#[test]
fn a_file_gives_the_same_rule_however_it_was_saved() {
    for text in [
        WIREWORLD.replace('\n', "\r\n"),
        WIREWORLD.replace('\n', "\r"),
        WIREWORLD.replace('\n', "\n  \t").replace(',', " , "),
        WIREWORLD.replace("n_states:", "N_States : ").replace("Moore", "moore"),
        format!("\u{feff}\n{WIREWORLD}\n@ICONS\nXPM\n@TREE\nignored"),
    ] {
        let rule = Rule::from_rule_file(&text).unwrap();
        assert_eq!(
            (rule.canonical().as_deref(), rule.colors()[1]),
            (Some("WireWorld"), [0, 128, 255])
        );
    }
}

#[test]
fn colours_come_singly_or_as_a_gradient() {
    let text = "@RULE g4b2s345\n@COLORS\n0 0 200  200 0 0 blue to red\n0 1 2 3\n9 9 9 9";
    let colors = Rule::from_rule_file(text).unwrap().colors();
    assert_eq!(colors, [[1, 2, 3], [0, 0, 200], [100, 0, 100], [200, 0, 0]]);
}

#[test]
fn a_bad_file_names_its_line() {
    let tree = |nodes: &str| {
        format!("@RULE T\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n{nodes}")
    };
    for (text, line, reason) in [
        ("<html>".into(), 1, "starts with `@RULE`"),
        ("@RULE Nothing\n".into(), 1, "neither"),
        ("@RULE T\n@TABLE\nn_states:2\n".into(), 2, "`neighborhood:`"),
        (table(257, "none", ""), 3, "from 2 to 256"),
        (table(2, "none", "").replace("vonNeumann", "Margolus"), 4, "unsupported neighborhood"),
        (table(2, "rotate8", ""), 5, "unsupported symmetry"),
        (table(2, "none", "\n0,1,0,0,1"), 7, "6 entries"),
        (table(2, "none", "0,1,0,0,2,1"), 6, "a state from 0 to 1"),
        (table(2, "none", "0,1,0,x,0,1"), 6, "unknown variable `x`"),
        (table(2, "none", "var a={0,1}\n0,1,0,0,0,a"), 7, "has no value"),
        (tree("1 0 1"), 5, "has 1 nodes"),
        (tree("1 0 1\n2 0 1"), 7, "earlier node"),
        (tree("1 0 1\n2 0 0"), 7, "the root"),
    ] {
        let error = Rule::from_rule_file(&text).unwrap_err();
        assert!(error.message().contains(reason) && error.line() == Some(line), "{error}");
    }
}

/// A cell moves on to the next state when three neighbours are in it.
fn cyclic(states: u16) -> Rule {
    let mut builder = DiagramBuilder::default();
    let by_state: Vec<Step> = (0..states)
        .map(|state| {
            let next = ((state + 1) % states) as u8;
            let [stay, go] = [state as u8, next].map(Step::Become);
            builder.ask(Question::Count(next), &[stay, stay, stay, go])
        })
        .collect();
    let root = builder.ask(Question::State(Offset::CENTER), &by_state);
    Rule::from_diagram(states, builder.finish(Neighborhood::moore(1), root))
}

#[test]
fn an_exported_rule_reads_back_equal() {
    let spelled =
        ["Life", "B2/S013V", "B2-a/S12History", "34/2/256H", "W30", "WireWorld", "B/S"].map(rule);
    for original in spelled.into_iter().chain([cyclic(4), cyclic(40)]) {
        let again = Rule::from_rule_file(&original.to_rule_file("X").unwrap()).unwrap();
        assert!(original.difference(&again).unwrap().is_none(), "{}", original.label());
        assert_eq!((again.canonical(), again.colors()), (original.canonical(), original.colors()));
    }
}

#[test]
fn export_says_why_not() {
    for (text, name, reason) in
        [("Bosco", "X", "range 5"), ("B03/S23", "X", "empty space"), ("Life", "a b", "named")]
    {
        assert!(rule(text).to_rule_file(name).unwrap_err().message().contains(reason), "{text}");
    }
}

#[test]
fn garbled_files_are_read_or_refused_with_a_line() {
    let mut random = Random::new(5);
    let tree = rule("12/2/3V").to_rule_file("X").unwrap();
    for _ in 0..4000 {
        let text = garbled(pick(&mut random, &[WIREWORLD, &tree]), &mut random);
        match Rule::from_rule_file(&text) {
            Ok(rule) => assert!(
                u16::from(rule.next_state(block("010 011 000"), |_| 0).unwrap()) < rule.states()
            ),
            Err(error) => assert!(error.line().is_some() && !error.to_string().is_empty()),
        }
    }
}
