//! The engines step as the reference does.

use super::{assert_same_cells, fast_paths, pick, reference, rules, scatter, universe};
use crate::base::random::Random;
use crate::base::{
    Cancel, Count, EngineKind, Error, ErrorKind, Grid, Rect, Sample, Settings, Topology, Viewport,
};
use crate::cells::Cells;
use crate::engine::Universe;
use crate::engine::factory::Factory;
use crate::rule::{DiagramBuilder, Neighborhood, Question, Rule, Step, Transition};
use crate::simd::Backend;

/// Around the ends of words, vectors' lanes, tiles and their halos.
const SIDES: [u64; 20] =
    [1, 2, 3, 4, 5, 7, 8, 9, 11, 13, 17, 39, 41, 63, 64, 65, 81, 127, 128, 129];

fn grid(suffix: &str) -> Grid {
    Grid::split_suffix(&format!("B3/S23:{suffix}")).unwrap().1.unwrap()
}

pub(super) fn any_finite_grid(random: &mut Random, range: u32) -> Grid {
    let (width, height) = (pick(random, &SIDES), pick(random, &SIDES));
    let even = 2 * width.div_ceil(2);
    let skewed = [
        format!("K{width}*,{height}"),
        format!("K{width},{height}*"),
        format!("K{even}*+1,{height}"),
        format!("C{width},{height}"),
        format!("S{width}"),
        format!("T{width}+3,{height}"),
        format!("T{width},{height}-2"),
    ];
    let skewed = grid(&skewed[random.below(7) as usize]);
    match random.below(3) {
        0 if skewed.check_range(range).is_ok() => skewed,
        1 => Grid::new(Topology::Plane, width, height).unwrap(),
        _ => Grid::new(Topology::Torus, width, height).unwrap(),
    }
}

pub(super) fn check(rule: &Rule, grid: Grid, cells: &Cells, jumps: &[u64], threads: usize) {
    let (mut expected, mut paths) = (reference(rule, grid), fast_paths(rule, grid, threads));
    assert!(!paths.is_empty());
    expected.overlay(cells).unwrap();
    paths.iter_mut().for_each(|(_, path)| path.overlay(cells).unwrap());
    for &jump in jumps {
        expected.advance(jump).unwrap();
        for (name, path) in &mut paths {
            path.advance(jump).unwrap();
            assert_same_cells(path, &expected, name);
        }
    }
}

fn check_on_finite_grids(cases: u64, jumps: &[u64], rule: impl Fn(&mut Random) -> Rule) {
    for seed in 0..cases {
        let random = &mut Random::new(seed);
        let rule = rule(random);
        let grid = any_finite_grid(random, rule.range());
        check(&rule, grid, &scatter(random, grid.rect(), rule.states()), jumps, 1);
    }
}

#[test]
fn conway_on_finite_grids() {
    check_on_finite_grids(150, &[1, 2, 14], |_| Rule::conway());
}

#[test]
fn conway_around_every_word_boundary_of_long_rows() {
    for (seed, words) in [3, 12, 63, 64, 65, 129].into_iter().enumerate() {
        for width in 64 * words - 1..=64 * words + 1 {
            let random = &mut Random::new(seed as u64);
            let grid =
                Grid::new(pick(random, &[Topology::Torus, Topology::Plane]), width, 5 + width % 7)
                    .unwrap();
            check(&Rule::conway(), grid, &scatter(random, grid.rect(), 2), &[3], 1);
        }
    }
}

#[test]
fn life_like_rules_on_finite_grids() {
    check_on_finite_grids(80, &[1, 5], rules::life_like);
}

#[test]
fn tables_and_generations_on_finite_grids() {
    check_on_finite_grids(80, &[1, 5], rules::table);
}

#[test]
fn diagrams_on_finite_grids() {
    check_on_finite_grids(80, &[1, 3], |random| rules::diagram(random, 1, false));
}

#[test]
fn wide_and_random_diagrams_on_finite_grids() {
    check_on_finite_grids(60, &[1, 2], |random| {
        let range = pick(random, &[1, 1, 2, 3, 4]);
        rules::diagram(random, range, true)
    });
}

#[test]
fn larger_than_life_on_finite_grids() {
    check_on_finite_grids(50, &[2], |random| {
        let range = pick(random, &[2, 3, 5, 8, 11]);
        rules::threshold(random, range)
    });
}

#[test]
fn counts_past_sixteen_bits() {
    let rule: Rule = "R130,C0,M1,S22000..68000,B17000..22700,NM".parse().unwrap();
    let grid = grid("T9,7");
    for seed in 0..3 {
        check(&rule, grid, &scatter(&mut Random::new(seed), grid.rect(), 2), &[1, 1], 1);
    }
}

#[test]
fn every_form_on_the_plane_and_on_strips() {
    for seed in 0..90 {
        let random = &mut Random::new(seed);
        let (rule, jumps): (Rule, &[u64]) = match seed % 6 {
            0 => (Rule::conway(), &[1, 12, 50, 1, 1]),
            1 => (rules::life_like(random), &[1, 25, 3]),
            2 => (rules::table(random), &[13, 2]),
            3 => (rules::diagram(random, 1, false), &[13]),
            4 => (rules::diagram(random, 2, true), &[3]),
            _ => (rules::threshold(random, 3), &[3]),
        };
        let side = pick(random, &SIDES[..17]);
        let shape = [
            format!("T0,{side}"),
            format!("T{side},0"),
            format!("P0,{side}"),
            format!("P{side},0"),
        ];
        let grid =
            shape.get(random.below(8) as usize).map_or(Grid::UNBOUNDED, |suffix| grid(suffix));
        if rule.states() == 2 || rule.leaves_empty_space_empty() {
            check(
                &rule,
                grid,
                &scatter(random, Rect::new(-20, -9, 50, 30).intersect(grid.rect()), rule.states()),
                jumps,
                1,
            );
        }
    }
}

/// Large enough for passes of several generations, for threads, and for generated code.
#[test]
fn deep_passes_threads_and_generated_code() {
    let cases = [
        ("B3/S23", "T1400,3111", 23, 3),
        ("B36/S23", "P2050,2055", 11, 2),
        ("B2-a3/S12", "T4100,1031", 9, 1),
        ("345/2/4", "P1030,2049", 7, 2),
    ];
    for (rule, suffix, generations, threads) in cases {
        let (rule, grid) = (rule.parse::<Rule>().unwrap(), grid(suffix));
        // The reference is too slow for all of it. Across a torus's edges, and in a plane's corners,
        // a small grid that holds the corners of the large one must agree with it for a while.
        let (Rect { width, height, .. }, reach) = (grid.rect(), 40);
        let corners = |cells: &Cells, size: (u64, u64), reach: u64| {
            let mut joined = Cells::default();
            for (right, bottom) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                let (x, y) = (right * (size.0 - reach) as i64, bottom * (size.1 - reach) as i64);
                let corner = cells.cropped(Rect::new(x, y, reach, reach));
                joined.overlay(
                    &corner.translated(right * reach as i64 - x, bottom * reach as i64 - y),
                );
            }
            joined
        };
        let mut paths = fast_paths(&rule, grid, threads);
        paths.iter_mut().for_each(|(_, path)| path.randomize(grid.rect(), 0.4, 5).unwrap());
        let mut small = reference(&rule, grid.resized(2 * reach, 2 * reach).unwrap());
        small.overlay(&corners(&paths[0].1.read(grid.rect()), (width, height), reach)).unwrap();
        small.advance(generations).unwrap();
        // Single generations on the portable path, checked above on small grids, stand in elsewhere.
        let mut single = universe(&rule, grid, EngineKind::Dense, Backend::Portable, 1);
        single.randomize(grid.rect(), 0.4, 5).unwrap();
        (0..generations).for_each(|_| single.advance(1).unwrap());
        let exact = reach - generations;
        assert_eq!(
            corners(&single.read(grid.rect()), (width, height), exact),
            corners(&small.read(Rect::EVERYTHING), (2 * reach, 2 * reach), exact)
        );
        for (name, path) in &mut paths {
            path.advance(generations).unwrap();
            assert_same_cells(path, &single, name);
        }
    }
}

#[test]
fn settled_tiles_wake_when_a_glider_arrives_or_a_cell_is_edited() {
    let mut cells = Cells::default();
    for (rle, x, y) in
        [("bo$2bo$3o!", 3, 3), ("3o!", 79, 80), ("2o$2o!", 39, 119), ("3o!", 118, 20)]
    {
        cells.overlay(
            &rle.parse::<crate::Pattern>().unwrap().flatten(u64::MAX).unwrap().translated(x, y),
        );
    }
    for grid in [Grid::UNBOUNDED, grid("T130,125"), grid("P130,125")] {
        let mut expected = reference(&Rule::conway(), grid);
        let mut sparse = universe(&Rule::conway(), grid, EngineKind::Sparse, Backend::Portable, 1);
        for path in [&mut expected, &mut sparse] {
            path.overlay(&cells).unwrap();
            path.advance(384).unwrap();
            path.set(41, 119, 1).unwrap();
            path.advance(61).unwrap();
        }
        assert_same_cells(&sparse, &expected, "sparse");
    }
}

#[test]
fn auto_finishes_runs_that_only_skipping_can() {
    let gun: crate::Pattern = include_str!("../../../patterns/gosper-gun.rle").parse().unwrap();
    let mut plane = Universe::new(Rule::conway(), Grid::UNBOUNDED, Settings::default()).unwrap();
    plane.load(&gun).unwrap();
    plane.advance(30 * 10u64.pow(12)).unwrap();
    assert_eq!(plane.population(), 36 + 5 * 10u64.pow(12));

    let mut torus = Universe::new(Rule::conway(), grid("T1000,1000"), Settings::default()).unwrap();
    torus.fill(Rect::new(5, 5, 3, 1), 1).unwrap();
    torus.advance(10u64.pow(15) + 1).unwrap();
    assert_eq!(torus.bbox(), Some(Rect::new(6, 4, 1, 3)));
}

#[test]
fn a_fault_stops_the_run_at_a_whole_generation() {
    let mut builder = DiagramBuilder::default();
    let fail = builder.fail(Error::new("too crowded"));
    let root = builder.ask(
        Question::Count(1),
        &[
            Step::Become(0),
            Step::Become(1),
            Step::Become(1),
            Step::Become(1),
            Step::Become(1),
            fail,
        ],
    );
    let rule = Rule::new(2, Transition::Diagram(builder.finish(Neighborhood::moore(1), root)));
    let mut expected = reference(&rule, grid("T20,20"));
    expected.set(5, 5, 1).unwrap();
    let error = expected.advance(9).unwrap_err();
    assert!(error.to_string().contains("(5, 5) in generation 1"), "{error}");
    for (name, mut path) in fast_paths(&rule, grid("T20,20"), 1) {
        path.set(5, 5, 1).unwrap();
        assert_eq!(path.advance(9), Err(error.clone()), "{name}");
        assert_same_cells(&path, &expected, &name);
    }
}

#[test]
fn the_memory_limit_and_a_raised_flag_stop_the_run_at_a_whole_generation() {
    let rule: Rule = "B1/S012345678".parse().unwrap();
    let settings =
        Settings { engine: EngineKind::Sparse, max_memory: Some(100_000), ..Settings::default() };
    let mut universe = Universe::new(rule.clone(), Grid::UNBOUNDED, settings).unwrap();
    universe.set(0, 0, 1).unwrap();
    let cancel = Cancel::new();
    cancel.cancel();
    universe.advance_to(&Count::from(5), &cancel).unwrap();
    assert_eq!(*universe.generation(), 0);

    assert_eq!(universe.advance(100_000).unwrap_err().kind(), ErrorKind::MemoryLimit);
    let mut expected =
        super::universe(&rule, Grid::UNBOUNDED, EngineKind::HashLife, Backend::Portable, 1);
    expected.set(0, 0, 1).unwrap();
    expected.advance(universe.generation()).unwrap();
    assert_same_cells(&universe, &expected, "sparse");
}

#[test]
fn a_crowded_plane_gives_the_same_cells_in_and_out_of_its_frame() {
    // Seeds outgrows frame after frame at the speed of light; Life outlasts its first one.
    for (rule, jumps) in
        [("B2/S", [130, 100, 1]), ("B3/S23", [200, 1700, 120]), ("345/2/4", [150, 1, 130])]
    {
        let rule: Rule = rule.parse().unwrap();
        let factory = Factory::new(rule.clone(), Grid::UNBOUNDED, Settings::default()).unwrap();
        let (mut framed, mut generation) =
            (factory.build(EngineKind::Sparse).unwrap(), Count::default());
        let mut tiles = universe(&rule, Grid::UNBOUNDED, EngineKind::Sparse, factory.backend, 1);
        tiles.randomize(Rect::new(-301, -77, 600, 500), 0.3, 4).unwrap();
        framed.overlay(&tiles.read(Rect::EVERYTHING));
        let mut was_framed = false;
        for jump in jumps {
            tiles.advance(jump).unwrap();
            framed.advance(&mut generation, tiles.generation(), &Cancel::new()).unwrap();
            was_framed |= framed.kernel().contains("frame");
            let part = Rect::new(-900, -20, 1000, 70);
            assert!(
                framed.read(Rect::EVERYTHING) == tiles.read(Rect::EVERYTHING)
                    && framed.read(part) == tiles.read(part)
            );
            assert_eq!((framed.bbox(), framed.population()), (tiles.bbox(), tiles.population()));
            assert!((-2000..2000).all(|x| framed.get(x, 9) == tiles.get(x, 9)));

            let view = Viewport { x: -100, y: -60, columns: 150, rows: 90, shift: 2 };
            let (mut actual, mut wanted) = (vec![Sample::default(); 150 * 90], Vec::new());
            framed.sample(view, &mut actual);
            tiles.sample(view, &mut wanted);
            assert!(
                actual.iter().zip(&wanted).all(|(actual, wanted)| actual.density == wanted.density)
            );
            if jump == 100 || jump == 1 {
                framed.set(5, 5, 1);
                tiles.set(5, 5, 1).unwrap();
            }
        }
        assert!(was_framed, "{}", rule.label());
    }
}
