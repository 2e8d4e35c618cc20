//! Rules that differ from cell to cell or from turn to turn, and those with weights or marks.

use super::stepping::{any_finite_grid, check};
use super::{pick, scatter};
use crate::base::random::Random;
use crate::base::{Grid, Rect, Topology};
use crate::rule::Rule;

/// HROT's lists for sums of up to `most`.
fn lists(random: &mut Random, most: u64) -> String {
    let [survival, birth] = [(); 2].map(|()| {
        let intervals = (0..pick(random, &[1, 2, 6])).map(|_| {
            let low = 1 + random.below(most.div_ceil(2));
            format!("{low}-{}", most.min(low + random.below(1 + most / 8)))
        });
        Vec::from_iter(intervals).join(",")
    });
    format!("S{survival},B{birth}")
}

fn wide_rule(random: &mut Random, states: u16) -> String {
    let range = pick(random, &[1u64, 2, 3, 5]);
    let (shape, most) = match random.below(5) {
        0 => (pick(random, &["B", "D", "#", "A", "3"]).to_owned(), 3 * range),
        1 => ("G".to_owned(), (range + 1).pow(4)),
        2 => ("L".to_owned(), 6 * range * (range + 1)),
        _ => {
            let weights = Vec::from_iter((0..(2 * range + 1).pow(2)).map(|_| random.below(11)));
            let most = 1 + weights[1..].iter().filter(|&&weight| weight < 8).sum::<u64>();
            let digits = String::from_iter(weights[1..].iter().map(|one| format!("{one:x}")));
            let by_state = String::from_iter((1..states).map(|state| (1 + state % 3).to_string()));
            let by_state =
                if random.below(2) == 0 { format!(",0{by_state}") } else { String::new() };
            (format!("W1{digits}{by_state}{}", pick(random, &["", "H", "L"])), most)
        }
    };
    format!("R{range},C{states},{},N{shape}", lists(random, most))
}

fn check_everywhere(text: &str, random: &mut Random) {
    let rule: Rule = text.parse().unwrap_or_else(|error| panic!("{error}"));
    let grid = any_finite_grid(random, rule.range());
    check(&rule, grid, &scatter(random, grid.rect(), rule.states()), &[1, 2], 1);
    let cells = scatter(random, Rect::new(-11, -6, 23, 14), rule.states());
    check(&rule, Grid::UNBOUNDED, &cells, &[1, 2], 1);
}

#[test]
fn shapes_weights_and_triangles() {
    for seed in 0..36 {
        let random = &mut Random::new(seed);
        let text = match seed % 6 {
            0 => wide_rule(random, 2) + "History",
            1 => wide_rule(random, 5),
            _ => wide_rule(random, 2),
        };
        check_everywhere(&text, random);
    }
}

#[test]
fn turns_marks_machines_and_hidden_backgrounds() {
    let texts = [
        "B3/S23|B36/S125",
        "345/2/4|12/34/4",
        "R2,C2,S5-9,B7-8,NM|R2,C2,S3-6,B4-5,NC",
        "B4/S345L|B45/S34L",
        "B1/S12LE",
        "23/2/4LV",
        "B2o/S2m34H",
        "LifeSuper",
        "B2/S34HInvestigator",
        "JvN29",
        "Nobili32",
        "Hutton32",
        "R2,C2,S0-2,5,B0-3,NN",
        "R2,C2,S3-12,B0-3,NN",
        "R1,C2,S2-5,B0-3,NW121202121",
        "B0123/S3L",
        "B03/S23History",
    ];
    for (seed, text) in (0..).zip(texts) {
        check_everywhere(text, &mut Random::new(seed));
    }
}

/// Each width of count, and rows that end before, at and after a block of running sums.
#[test]
fn running_sums_of_every_width() {
    let shapes = [
        (5, "M", 128),
        (7, "M", 131),
        (8, "M", 40),
        (5, "N", 257),
        (12, "C", 129),
        (9, "H", 127),
        (9, "+", 60),
        (30, "M", 70),
        (64, "M", 130),
    ];
    for (seed, (range, shape, width)) in (0..).zip(shapes) {
        let random = &mut Random::new(seed);
        let grid =
            Grid::new(Topology::Plane, width, if range > 20 { 3 } else { 2 * range + 3 }).unwrap();
        let grid = grid
            .check_range(range as u32)
            .map_or_else(|_| grid.resized(width, range + 1).unwrap(), |()| grid);
        let most = if shape == "+" { 2 * range } else { grid.rect().height.min(range) * range * 2 };
        let text = format!(
            "R{range},C{},S{}-{most},B{}-{},N{shape}",
            2 + seed % 2,
            most / 2,
            most / 4,
            most / 3
        );
        let rule: Rule = text.parse().unwrap();
        check(&rule, grid, &scatter(random, grid.rect(), rule.states()), &[1], 1);
    }
}

/// So irregular that the dense engine looks them up, rather than run their circuits.
#[test]
fn large_tables_of_five_cells() {
    for (seed, states) in (0..).zip([5, 9]) {
        let random = &mut Random::new(seed);
        let mut text = format!(
            "@RULE a\n@TABLE\nn_states:{states}\nneighborhood:vonNeumann\nsymmetries:none\n"
        );
        for _ in 0..150 {
            let [center, north, east, south, west, next] = [(); 6].map(|()| random.below(states));
            text += &format!("{},{north},{east},{south},{west},{next}\n", center.max(1));
        }
        let rule = Rule::from_rule_file(&text).unwrap();
        assert!(crate::kernel::prefers_tables(&rule, 2));
        let grid = Grid::new(Topology::Torus, 131, 65).unwrap();
        let cells =
            (0..131 * 65).map(|at| (at % 131, at / 131, random.below(states) as u8)).collect();
        check(&rule, grid, &cells, &[2], 1);
    }
}
