use std::time::{Duration, Instant};

use super::*;
use crate::base::random::Random;
use crate::base::{ErrorKind, Grid, Simd};
use crate::engine::reference::Reference;
use crate::pattern::Format;
use crate::rule::{DiagramBuilder, Neighborhood, Offset, Question, Step, Table, Transition};

const GLIDER: &str = "bo$2bo$3o!";
const GUN: &str = include_str!("../../../patterns/gosper-gun.rle");
const ACORN: &str = include_str!("../../../patterns/acorn.rle");

fn life(text: &str, max_memory: Option<u64>) -> HashLife {
    let settings = Settings { max_memory, ..Settings::default() };
    HashLife::new(Rule::conway(), settings, &text.parse().unwrap()).unwrap()
}

fn run(engine: &mut dyn Engine, generations: impl Into<Count>) {
    let (mut generation, target) = (Count::default(), generations.into());
    engine.advance(&mut generation, &target, &Cancel::new()).unwrap();
    assert_eq!(generation, target);
}

fn soup(random: &mut Random, side: i64, states: u16) -> Cells {
    let [x, y] = [(); 2].map(|()| random.below(160) as i64 - 90);
    let mut state = || (random.below(2) * (1 + random.below(u64::from(states) - 1))) as u8;
    (0..side * side).map(|at| (x + at % side, y + at / side, state())).collect()
}

/// A rule that asks three cells of the 3x3 block for their states.
fn random_diagram(random: &mut Random, states: u16) -> Rule {
    let mut builder = DiagramBuilder::default();
    let mut steps: Vec<_> = (0..states).map(|state| Step::Become(state as u8)).collect();
    for _ in 0..3 {
        let question = Question::State(Offset::BLOCK[random.below(9) as usize]);
        let mut node = |quiet: bool| {
            let pick =
                |answer| if quiet && answer == 0 { 0 } else { random.below(steps.len() as u64) };
            let next: Vec<_> = (0..states).map(pick).map(|at| steps[at as usize]).collect();
            builder.ask(question, &next)
        };
        steps = [true, false, false].map(&mut node).into();
    }
    Rule::new(states, Transition::Diagram(builder.finish(Neighborhood::moore(1), steps[0])))
}

#[test]
fn agrees_with_the_reference_through_steps_and_edits() {
    for seed in 0..12 {
        let mut random = Random::new(seed);
        let table = match seed % 3 {
            0 => Table::conway(),
            1 => Table::life_like(random.below(256) as u16 * 2, random.below(512) as u16),
            _ => Table::from_fn(|index| index > 0 && random.below(3) == 0),
        };
        let rule = match seed % 4 {
            0 | 1 => Rule::new(2, Transition::Table(table)),
            2 => Rule::new([3, 5, 256][seed as usize / 4 % 3], Transition::Table(table)),
            _ => random_diagram(&mut random, [2, 4, 200][seed as usize / 4 % 3]),
        };
        let simd = if seed < 6 { Simd::Auto } else { Simd::Portable };
        let settings = Settings { simd, ..Settings::default() };
        let mut fast = HashLife::new(rule.clone(), settings, &Pattern::default()).unwrap();
        let mut plain = Reference::new(rule.clone(), Grid::UNBOUNDED, 0);
        for generations in [1 + random.below(7), 32, random.below(12)] {
            let cells = soup(&mut random, 20, rule.states());
            for engine in [&mut fast as &mut dyn Engine, &mut plain] {
                engine.overlay(&cells);
                engine.erase(Rect::new(-5, -70, 9, 100));
                engine.set(-3, 2, 1);
                run(engine, generations);
            }
            assert_eq!(fast.read(Rect::EVERYTHING), plain.read(Rect::EVERYTHING), "seed {seed}");
            assert_eq!((fast.population(), fast.count(1)), (plain.population(), plain.count(1)));
            assert_eq!(fast.bbox(), plain.bbox());
        }
    }
}

#[test]
fn growth_at_the_speed_of_light_stays_inside_the_root() {
    let flood = Rule::new(2, Transition::Table(Table::from_fn(|index| index > 0)));
    let corner = Pattern::from_cells([(63, -64, 1)].into_iter().collect());
    let mut engine = HashLife::new(flood, Settings::default(), &corner).unwrap();
    run(&mut engine, 1 << 20);
    assert_eq!(engine.population(), ((2u64 << 20) + 1).pow(2));
}

#[test]
fn a_glider_is_followed_beyond_all_coordinates() {
    for exponent in [70, 4095] {
        let mut engine = life(GLIDER, None);
        run(&mut engine, Count(BigUint::from(1u8) << exponent));
        assert_eq!((engine.population(), engine.bbox()), (5.into(), None));
        let mut file = Vec::new();
        engine.export().write(Format::Macrocell, &mut file).unwrap();
        let far = num_bigint::BigInt::from(1) << (exponent - 2u32);
        let again = Pattern::from_bytes(&file).unwrap();
        assert_eq!(again.exact_bbox(), Some([far.clone(), far, 3.into(), 3.into()]));
        assert!(again.to_rle().unwrap_err().to_string().contains(".mc"));
    }
}

#[test]
fn populations_are_exact_past_64_bits() {
    let mut engine = life(GUN, None);
    let gliders = BigUint::from(10u8).pow(30);
    run(&mut engine, Count(&gliders * 30u8));
    assert_eq!(engine.population(), Count(gliders * 5u8 + 36u8));
}

#[test]
fn garbage_collection_changes_no_cell() {
    let (mut tight, mut roomy) = (life(ACORN, Some(700_000)), life(ACORN, None));
    run(&mut tight, 5206);
    run(&mut roomy, 5206);
    assert!(tight.tree.forest.squares() < roomy.tree.forest.squares() / 2);
    assert!(tight.tree.forest.peak_bytes(0) <= 700_000);
    assert_eq!(tight.population(), 633);
    assert_eq!(tight.read(Rect::EVERYTHING), roomy.read(Rect::EVERYTHING));
}

#[test]
fn the_memory_limit_leaves_a_whole_generation() {
    let seeds = Rule::new(2, Transition::Table(Table::life_like(1 << 2, 0)));
    let start = Pattern::from_cells(soup(&mut Random::new(1), 400, 2));
    let engine = |max_memory| {
        HashLife::new(seeds.clone(), Settings { max_memory, ..Settings::default() }, &start)
            .unwrap()
    };
    let (mut tight, mut roomy) = (engine(Some(1 << 20)), engine(None));
    let mut generation = Count::default();
    let error = tight.advance(&mut generation, &10_000.into(), &Cancel::new()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::MemoryLimit);
    assert!(!generation.is_zero());
    run(&mut roomy, generation);
    assert_eq!(tight.read(Rect::EVERYTHING), roomy.read(Rect::EVERYTHING));
}

#[test]
fn short_deadlines_add_up_to_the_same_cells() {
    let (mut sliced, mut whole) = (life(ACORN, Some(700_000)), life(ACORN, None));
    let (mut generation, target, mut calls) = (Count::default(), Count::from(1_000_003), 0);
    while generation < target {
        let cancel = Cancel::new().until(Instant::now() + Duration::from_micros(100));
        sliced.advance(&mut generation, &target, &cancel).unwrap();
        calls += 1;
    }
    run(&mut whole, target);
    assert!(calls > 1);
    assert_eq!(sliced.read(Rect::EVERYTHING), whole.read(Rect::EVERYTHING));
}
