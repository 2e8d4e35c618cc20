//! Compiling never changes a result: random plugins give the same cells, or the same error, on
//! every path. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` try others.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rulelab::EngineKind;

use super::load;
use super::programs::program;
use crate::support::vector_widths;

/// The `neighborhood` and `range` fields.
const NEIGHBORHOODS: [&str; 7] = [
    "'moore'",
    "'von_neumann'",
    "'hex'",
    "'circular', range = 2",
    "'von_neumann', range = 3",
    "'triangular'",
    "{ {0, -1}, {1, 0}, {0, 1}, {-1, 0}, {2, -2} }",
];

/// The board that a run ends with, its generation, and the error that ended it.
type Outcome = (Vec<u8>, String, Option<(Option<usize>, String)>);

/// Also says whether the rule was compiled from start to end.
fn run(source: &str, settings: &str) -> Option<(Outcome, bool)> {
    // A rule that fails for every neighbourhood is refused at once.
    let mut experiment = load(source, settings).ok()?;
    let was_compiled = experiment.universe().engine() != EngineKind::Script;
    let error = experiment.advance(4).err().map(|error| (error.line(), error.message().to_owned()));
    let universe = experiment.universe();
    let (width, height) = (universe.grid().width()? as i64, universe.grid().height()? as i64);
    let cells = (0..width * height).map(|at| universe.get(at % width, at / width)).collect();
    let is_compiled = was_compiled && universe.engine() != EngineKind::Script;
    Some(((cells, universe.generation().to_string(), error), is_compiled))
}

proptest! {
    #![proptest_config(Config {
        cases: std::env::var("PROPTEST_CASES").map_or(100, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(std::env::var("PROPTEST_RNG_SEED").map_or(7, |seed| seed.parse().unwrap())),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn every_path_gives_the_interpreters_cells(
        seed: u64,
        neighborhood in 0..NEIGHBORHOODS.len(),
        topology in prop::sample::select(vec!["torus", "torus", "plane", "klein", "cross", "sphere"]),
        (width, height) in prop::sample::select(vec![(3, 3), (9, 7), (65, 5), (131, 4)]),
    ) {
        // Only range 1 has a meaning on every topology.
        let is_flat = matches!(topology, "torus" | "plane");
        let program = program(seed, NEIGHBORHOODS[if is_flat { neighborhood } else { neighborhood % 3 }]);
        let (width, height) = if topology == "sphere" { (height + 4, height + 4) } else { (width, height) };
        let (source, grid) = (&program.source, format!("DIMS={width}x{height} topology={topology}"));
        let shown = &source[source.find("\nreturn {").unwrap()..];
        let Some((expected, _)) = run(source, &format!("{grid} engine=script")) else {
            return Err(TestCaseError::reject("it fails everywhere"));
        };
        for path in vector_widths().map(|simd| format!("simd={simd}")).chain(["engine=reference".into()]) {
            let (outcome, is_compiled) = run(source, &format!("{grid} {path}")).unwrap();
            let notices = || load(source, &grid).unwrap().take_notices().concat();
            prop_assert!(is_compiled == program.must_compile, "{}{}", notices(), shown);
            prop_assert!(outcome == expected, "{} {}: {:?}, not {:?}{}", &source[..18], path, outcome, expected, shown);
        }
    }
}
