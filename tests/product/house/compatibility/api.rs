//! The library's public API. This file stops compiling if any of it changes.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io::Write;
use std::ops::{Add, AddAssign};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::process::ExitCode;
use std::str::FromStr;

use rulelab::{
    Cancel, Config, Count, Curves, Ended, EngineKind, Error, ErrorKind, Experiment, Findings,
    Format, Grid, Parameter, Pattern, Rect, Result, Rule, Settings, Simd, Topology, Universe,
    Values,
};

/// Each function coerces to its signature.
macro_rules! signatures {
    ($($function:path: $signature:ty;)+) => {
        $(const _: $signature = $function;)+
    };
}

/// Each type has the traits.
macro_rules! implement {
    ($($type:ty),+: $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+ + 'static>() {}
            $(check::<$type>();)+
        };
    };
}

type Parameters = Vec<(String, Parameter)>;
type Census =
    fn(&Config, u64, Option<&str>, Option<&str>, Option<u64>, &Cancel) -> Result<Findings>;

signatures! {
    rulelab::run_command_line: fn() -> ExitCode;

    Cancel::new: fn() -> Cancel;
    Cancel::cancel: fn(&Cancel);
    Cancel::is_cancelled: fn(&Cancel) -> bool;
    Cancel::until: fn(&Cancel, std::time::Instant) -> Cancel;

    Config::parse: fn(&str) -> Result<Config>;
    Config::set: fn(&mut Config, &str, &str) -> Result<()>;
    Config::named: fn(&str) -> Result<Config>;
    Config::from_bytes: fn(Vec<u8>) -> Config;
    Config::set_plugin: fn(&mut Config, &str) -> Result<()>;
    Config::set_option: fn(&mut Config, &str, &str) -> Result<()>;

    Curves::generations: fn(&Curves) -> &[u64];

    Experiment::extent: fn(&Experiment) -> Rect;
    Experiment::calls_scripts: fn(&Experiment) -> bool;
    Experiment::parameters: fn(&Experiment) -> Result<Parameters>;
    Experiment::set_parameter: fn(&mut Experiment, &str, Parameter, &Cancel) -> Result<()>;
    Experiment::keep_curves: fn(&mut Experiment);
    Experiment::curves: fn(&Experiment) -> Option<&Curves>;

    Findings::identify: fn(&Config, Option<u64>, &Cancel) -> Result<Findings>;
    Findings::census: Census;
    Findings::json: fn(&Findings) -> &str;

    Count::to_u64: fn(&Count) -> Option<u64>;
    Count::to_f64: fn(&Count) -> f64;
    Count::is_zero: fn(&Count) -> bool;

    EngineKind::name: fn(EngineKind) -> &'static str;
    Simd::name: fn(Simd) -> &'static str;
    Topology::name: fn(Topology) -> &'static str;

    Error::kind: fn(&Error) -> ErrorKind;
    Error::message: fn(&Error) -> &str;
    Error::file: fn(&Error) -> Option<&str>;
    Error::line: fn(&Error) -> Option<usize>;

    Experiment::new: fn(&Config) -> Result<Experiment>;
    Experiment::universe: fn(&Experiment) -> &Universe;
    Experiment::universe_mut: fn(&mut Experiment) -> &mut Universe;
    Experiment::seed: fn(&Experiment) -> u64;
    Experiment::recorded: fn(&Experiment, &str) -> Option<f64>;
    Experiment::take_notices: fn(&mut Experiment) -> Vec<String>;
    Experiment::advance_to: fn(&mut Experiment, &Count, &Cancel) -> Result<Ended>;
    Experiment::finish: fn(&mut Experiment, &Cancel) -> Result<()>;

    Grid::new: fn(Topology, u64, u64) -> Result<Grid>;
    Grid::topology: fn(&Grid) -> Topology;
    Grid::width: fn(&Grid) -> Option<u64>;
    Grid::height: fn(&Grid) -> Option<u64>;

    Pattern::from_bytes: fn(&[u8]) -> Result<Pattern>;
    Pattern::name: fn(&Pattern) -> Option<&str>;
    Pattern::comments: fn(&Pattern) -> &[String];
    Pattern::rule: fn(&Pattern) -> Option<&str>;
    Pattern::generation: fn(&Pattern) -> &Count;
    Pattern::notices: fn(&Pattern) -> &[String];
    Pattern::with_generation: fn(Pattern, Count) -> Pattern;
    Pattern::translated: fn(&Pattern, i64, i64) -> Result<Pattern>;
    Pattern::population: fn(&Pattern) -> Count;
    Pattern::bbox: fn(&Pattern) -> Option<Rect>;

    Rect::new: fn(i64, i64, u64, u64) -> Rect;
    Rect::contains: fn(&Rect, i64, i64) -> bool;

    Rule::conway: fn() -> Rule;
    Rule::parse: fn(&str) -> Result<Rule>;
    Rule::from_rule_file: fn(&str) -> Result<Rule>;
    Rule::states: fn(&Rule) -> u16;
    Rule::range: fn(&Rule) -> u32;
    Rule::canonical: fn(&Rule) -> Option<String>;

    Universe::new: fn(Rule, Grid, Settings) -> Result<Universe>;
    Universe::rule: fn(&Universe) -> &Rule;
    Universe::grid: fn(&Universe) -> Grid;
    Universe::engine: fn(&Universe) -> EngineKind;
    Universe::generation: fn(&Universe) -> &Count;
    Universe::advance_to: fn(&mut Universe, &Count, &Cancel) -> Result<()>;
    Universe::get: fn(&Universe, i64, i64) -> u8;
    Universe::set: fn(&mut Universe, i64, i64, u8) -> Result<()>;
    Universe::clear: fn(&mut Universe);
    Universe::fill: fn(&mut Universe, Rect, u8) -> Result<()>;
    Universe::randomize: fn(&mut Universe, Rect, f64, u64) -> Result<()>;
    Universe::load: fn(&mut Universe, &Pattern) -> Result<()>;
    Universe::to_pattern: fn(&Universe) -> Pattern;
    Universe::population: fn(&Universe) -> Count;
    Universe::count: fn(&Universe, u8) -> Option<Count>;
    Universe::bbox: fn(&Universe) -> Option<Rect>;
    Universe::check_reach: fn(&Universe) -> Result<()>;
    Universe::states: fn(&Universe, Rect) -> Result<Vec<u8>>;
    Universe::set_states: fn(&mut Universe, Rect, &[u8]) -> Result<()>;
    Universe::field_names: fn(&Universe) -> Vec<&str>;
    Universe::shown_field: fn(&Universe) -> Option<&str>;
    Universe::field: fn(&Universe, &str) -> Result<Values>;
    Universe::set_field: fn(&mut Universe, &str, Values) -> Result<()>;
}

/// The generic functions, for every type that they take.
fn _generic<P: AsRef<Path>, C: Into<Count>, S: Into<String>, W: Write>() {
    let _: fn(P) -> Result<Config> = Config::open;
    let _: fn(&mut Experiment, C) -> Result<Ended> = Experiment::advance;
    let _: fn(&Experiment, P) -> Result<()> = Experiment::write;
    let _: fn(P) -> Result<Pattern> = Pattern::open;
    let _: fn(&Pattern, Format, W) -> Result<()> = Pattern::write;
    let _: fn(&Pattern, Format, W) -> Result<()> = Pattern::write_gzipped;
    let _: fn(Pattern, S) -> Pattern = Pattern::with_name;
    let _: fn(Pattern, S, u16) -> Pattern = Pattern::with_rule;
    let _: fn(&mut Universe, C) -> Result<()> = Universe::advance;
}

fn _results(
    result: Result<u8>,
    other: Result<u8, u8>,
) -> (std::result::Result<u8, Error>, std::result::Result<u8, u8>) {
    (result, other)
}

const _: Grid = Grid::UNBOUNDED;
const _: [Rect; 2] = [Rect::new(0, 0, 1, 1), Rect { x: 0i64, y: 0i64, width: 1u64, height: 1u64 }];
type SettingsFields = (EngineKind, Simd, usize, Option<u64>, u64);
const _: fn(Settings) -> SettingsFields =
    |Settings { engine, simd, threads, max_memory, seed, .. }| {
        (engine, simd, threads, max_memory, seed)
    };

implement!(Cancel, Config, Count, Error, Pattern, Rule: Clone + Debug + Send + Sync + Unpin);
implement!(Cancel, Config, Count, Error, Pattern, Rule: UnwindSafe + RefUnwindSafe);
implement!(Ended, EngineKind, ErrorKind, Format, Grid, Rect, Settings, Simd, Topology:
    Copy + Debug + Eq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);
implement!(Universe: Send + Unpin);
implement!(Experiment: Unpin);
implement!(Cancel, Config, Count, EngineKind, Pattern, Rect, Settings, Simd: Default);
implement!(Count, Grid, Rect, Topology: Hash);
implement!(Count, Pattern, Rule: FromStr<Err = Error>);
implement!(Error: std::error::Error + Eq);
implement!(Count: Ord + Display + PartialEq<u64> + From<u64> + AddAssign<u64>);
implement!(Count: for<'a> From<&'a Count> + for<'a> AddAssign<&'a Count>);
implement!(&'static Count: for<'a> Add<&'a Count, Output = Count>);

/// A cast to an integer shows a variant's place, so new ones go last.
#[test]
fn variants_keep_their_numbers_names_and_defaults() {
    use EngineKind::{Dense, HashLife, Reference, Script, Sparse};
    use Topology::{Cross, Klein, Plane, Sphere, Torus, Unbounded};
    let numbered = |names: &'static str| (0..).zip(names.split(' ')).collect::<Vec<(u8, _)>>();

    let engines = [EngineKind::Auto, Dense, Sparse, HashLife, Script, Reference];
    assert_eq!(
        numbered("auto dense sparse hashlife script reference"),
        engines.map(|one| (one as u8, one.name()))
    );
    let widths = [Simd::Auto, Simd::Avx512, Simd::Avx2, Simd::Portable];
    assert_eq!(numbered("auto avx512 avx2 portable"), widths.map(|one| (one as u8, one.name())));
    assert_eq!(
        numbered("torus plane klein cross sphere unbounded"),
        [Torus, Plane, Klein, Cross, Sphere, Unbounded].map(|one| (one as u8, one.name()))
    );
    assert_eq!([Format::Rle, Format::Plaintext, Format::Macrocell].map(|one| one as u8), [0, 1, 2]);
    assert_eq!([Ended::Reached, Ended::Stopped, Ended::Cancelled].map(|one| one as u8), [0, 1, 2]);
    assert_eq!([ErrorKind::Other, ErrorKind::MemoryLimit].map(|one| one as u8), [0, 1]);

    let Settings { engine, simd, threads, max_memory, seed, .. } = Settings::default();
    assert_eq!(
        (engine, simd, threads, max_memory, seed),
        (EngineKind::Auto, Simd::Auto, 0, None, 0)
    );
}
