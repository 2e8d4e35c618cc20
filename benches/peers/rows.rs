//! What is compared with what, and the ratio that each row is meant to reach.

use rulelab::Simd;

use crate::jobs::{Edges, Entry, Job, Program, Start};

/// Rows whose entries run in turns.
pub struct Heat {
    pub name: String,
    pub rows: Vec<Row>,
    /// The target for the geometric mean of its rows against lifelib.
    pub mean_against_lifelib: Option<f64>,
}

pub struct Row {
    pub work: String,
    pub ours: Entry,
    pub against: String,
    pub other: Entry,
    /// How many times better `ours` should be.
    pub target: Option<f64>,
}

const LIFE: &str = "B3/S23";
const BOSCO: &str = "R5,C0,M1,S34..58,B34..45,NM";
const MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAQAA";

const RULELAB: Program = Program::Run { simd: Simd::Auto, threads: Some(1), lua: None };
const QUICKLIFE: Program = Program::Bgolly("QuickLife");
const GENERATIONS: Program = Program::Bgolly("Generations");
const LARGER: Program = Program::Bgolly("Larger than Life");
const RULE_LOADER: Program = Program::Bgolly("RuleLoader");

fn soup(rule: &'static str, side: u64, generations: u64) -> Job {
    let start = Start::Soup { width: side, height: side, states: 2 };
    Job { rule, start, edges: Edges::Torus, generations }
}

/// A soup with equal shares of all the states.
fn mixed_soup(rule: &'static str, states: u8, generations: u64) -> Job {
    Job { start: Start::Soup { width: 1024, height: 1024, states }, ..soup(rule, 0, generations) }
}

impl Job {
    fn by(self, program: Program) -> Entry {
        Entry { program, job: self }
    }

    fn on(self, edges: Edges) -> Job {
        Job { edges, ..self }
    }
}

impl Heat {
    fn new(name: impl Into<String>) -> Heat {
        Heat { name: name.into(), rows: Vec::new(), mean_against_lifelib: None }
    }

    fn row(
        mut self,
        work: &str,
        ours: Entry,
        against: &str,
        other: Entry,
        target: impl Into<Option<f64>>,
    ) -> Heat {
        self.rows.push(Row {
            work: work.into(),
            ours,
            against: against.into(),
            other,
            target: target.into(),
        });
        self
    }

    /// A row of rulelab as it usually runs `job`, against a peer on `edges`.
    fn peer(self, work: &str, job: Job, peer: Program, edges: Edges, target: f64) -> Heat {
        let name = match peer {
            Program::Bgolly(algorithm) => format!("bgolly {algorithm}"),
            Program::Lifelib => "lifelib".into(),
            _ => "lifealg avx22".into(),
        };
        let against = if edges == job.edges { name } else { format!("{name}, {}", edges.name()) };
        self.row(work, job.by(RULELAB), &against, job.on(edges).by(peer), target)
    }

    fn lua(self, work: &str, job: Job, plugin: &'static str) -> Heat {
        let lua = Program::Run { simd: Simd::Auto, threads: Some(1), lua: Some(plugin) };
        self.row(
            &format!("{work}, in Lua"),
            job.by(lua),
            "rulelab, built in",
            job.by(RULELAB),
            0.95,
        )
    }
}

pub fn all() -> Vec<Heat> {
    let groups = [conway(), families(), more_families(), machine(), scale(), unbounded(), files()];
    groups.into_iter().flatten().collect()
}

fn conway() -> Vec<Heat> {
    // The soups are still active at these ages, so no kernel is flattered by skipping.
    let heat = |side: u64, generations, share| {
        let (work, job) = (format!("Conway, {side}²"), soup(LIFE, side, generations));
        Heat::new(format!("conway-{side}"))
            .peer(&work, job, Program::Lifealg, Edges::Plane, 3.0)
            .row(&work, job.by(RULELAB), "the core's ceiling", job.by(Program::Ceiling), share)
    };
    let job = soup(LIFE, 4096, 1000);
    let with = |simd| job.by(Program::Run { simd, threads: Some(1), lua: None });
    let (quicklife, name) = (job.on(Edges::Unbounded).by(QUICKLIFE), "bgolly QuickLife, unbounded");
    let lifealg = job.on(Edges::Plane).by(Program::Lifealg);
    let day_and_night = soup("B3678/S34678", 4096, 1000);
    let middle = heat(4096, 1000, 0.7)
        .row("Conway, 4096², AVX2", with(Simd::Avx2), "lifealg avx22, plane", lifealg, 0.7)
        .row("Conway, 4096², AVX-512", with(Simd::Avx512), name, quicklife, 30.0)
        .row("Conway, 4096², AVX2", with(Simd::Avx2), name, quicklife, None)
        .row("Conway, 4096², portable", with(Simd::Portable), name, quicklife, None)
        .lua("Conway, 4096²", job, "conway");
    let life_like = Heat::new("life-like")
        .row(
            "B3678/S34678, 4096²",
            day_and_night.by(RULELAB),
            "rulelab, Conway",
            soup(LIFE, 4096, 1000).by(RULELAB),
            0.7,
        )
        .lua("B3678/S34678, 4096²", day_and_night, "day-and-night");
    vec![heat(1024, 1000, 0.7), middle, heat(16384, 200, 0.7), life_like]
}

fn families() -> Vec<Heat> {
    let isotropic = soup("B2-a3/S12", 2048, 200);
    let star_wars = soup("345/2/4", 1024, 30);
    let bosco = soup(BOSCO, 1024, 200);
    let wireworld = mixed_soup("WireWorld", 4, 20);
    // Under a majority vote the board stays half full at any range.
    let [near, far] = ["R5,C0,M1,S61..121,B61..121,NM", "R50,C0,M1,S5101..10201,B5101..10201,NM"]
        .map(|rule| soup(rule, 2048, 10).by(RULELAB));
    let [diamond, circle] = ["R5,C0,M1,S17..29,B17..22,NN", "R5,C0,M1,S27..46,B27..36,NC"]
        .map(|rule| soup(rule, 1024, 200).by(RULELAB));
    vec![
        Heat::new("isotropic")
            .peer("B2-a3/S12, 2048²", isotropic, QUICKLIFE, Edges::Unbounded, 8.0)
            .lua("B2-a3/S12, 2048²", isotropic, "isotropic"),
        Heat::new("map").peer(
            "A MAP rule, 2048²",
            soup(MAP, 2048, 200),
            QUICKLIFE,
            Edges::Unbounded,
            8.0,
        ),
        Heat::new("generations")
            .peer("345/2/4, 1024²", star_wars, GENERATIONS, Edges::Torus, 2000.0)
            .peer("345/2/4, 1024²", star_wars, Program::Lifelib, Edges::Unbounded, 250.0)
            .lua("345/2/4, 1024²", Job { generations: 1000, ..star_wars }, "star-wars"),
        Heat::new("larger-than-life")
            .peer("Bosco's rule, 1024²", bosco, LARGER, Edges::Torus, 15.0)
            .lua("Bosco's rule, 1024²", bosco, "bosco")
            .row("Majority at range 50, 2048²", far, "rulelab, range 5", near, 0.7)
            .row(
                "A diamond of range 5, 1024²",
                diamond,
                "rulelab, Bosco's rule",
                bosco.by(RULELAB),
                0.5,
            )
            .row(
                "A circle of range 5, 1024²",
                circle,
                "rulelab, Bosco's rule",
                bosco.by(RULELAB),
                0.4,
            ),
        Heat::new("wireworld")
            .peer("WireWorld.rule, 1024²", wireworld, RULE_LOADER, Edges::Torus, 100.0)
            .lua("WireWorld, 1024²", Job { generations: 1000, ..wireworld }, "wireworld"),
        Heat::new("settling").peer(
            "B2-a/S12, 2048², 500 generations",
            soup("B2-a/S12", 2048, 500),
            QUICKLIFE,
            Edges::Unbounded,
            2.0,
        ),
    ]
}

/// The other families, against bgolly's best algorithm on the same torus.
fn more_families() -> Vec<Heat> {
    let near = |rule| soup(rule, 1024, 100);
    let families = [
        ("life-like", "B36/S23", near("B36/S23"), QUICKLIFE),
        ("von-neumann", "B13/S012V", near("B13/S012V"), QUICKLIFE),
        ("hexagonal", "B245/S3H", near("B245/S3H"), QUICKLIFE),
        ("isotropic", "B3/S2-i34q", near("B3/S2-i34q"), QUICKLIFE),
        ("map", "A MAP rule", near(MAP), QUICKLIFE),
        ("wolfram", "W110", near("W110"), QUICKLIFE),
        ("b0", "B013568/S01", near("B013568/S01"), QUICKLIFE),
        ("isotropic-generations", "12/2-a3/20", soup("12/2-a3/20", 1024, 6), GENERATIONS),
        (
            "diamond",
            "Larger than Life, diamond",
            soup("R7,C0,M1,S30..60,B30..50,NN", 1024, 20),
            LARGER,
        ),
        (
            "circle",
            "Larger than Life, circle",
            soup("R7,C3,M1,S50..90,B50..80,NC", 1024, 20),
            LARGER,
        ),
        ("history", "LifeHistory", soup("LifeHistory", 1024, 6), RULE_LOADER),
        ("table", "Codd.rule, a table", mixed_soup("Codd", 8, 4), RULE_LOADER),
        ("tree", "Ed-rep.rule, a tree", mixed_soup("Ed-rep", 7, 4), RULE_LOADER),
    ];
    let heat = |(name, work, job, peer)| {
        Heat::new(format!("torus-{name}")).peer(
            &format!("{work}, 1024²"),
            job,
            peer,
            Edges::Torus,
            1.0,
        )
    };
    families.map(heat).into()
}

/// Threads, and sizes that fill no whole vector.
fn machine() -> Vec<Heat> {
    let with = |job: Job, threads| job.by(Program::Run { simd: Simd::Auto, threads, lua: None });
    let large = soup(LIFE, 16384, 200);
    let mut threads = Heat::new("threads").row(
        "Conway, 16384², two threads",
        with(large, Some(2)),
        "rulelab, one thread",
        large.by(RULELAB),
        1.8,
    );
    for side in [80, 256, 1024, 4096] {
        let (work, job) = (format!("Conway, {side}², all threads"), soup(LIFE, side, 1000));
        threads = threads.row(&work, with(job, None), "rulelab, one thread", job.by(RULELAB), 1.0);
    }
    let mut awkward = Heat::new("awkward");
    for (width, height, round) in [(1000, 1000, 1024), (4097, 4097, 4096), (100, 10_000, 1024)] {
        let even = soup(LIFE, round, 500);
        let odd = Job { start: Start::Soup { width, height, states: 2 }, ..even };
        let (work, against) = (format!("Conway, {width}x{height}"), format!("rulelab, {round}²"));
        awkward = awkward.row(&work, odd.by(RULELAB), &against, even.by(RULELAB), 0.7);
    }
    vec![threads, awkward]
}

fn scale() -> Vec<Heat> {
    let at = |side| soup(LIFE, side, 64);
    let mut scale = Heat::new("scale");
    for side in [4096, 16384, 65536] {
        let work = format!("Conway, {side}², 64 generations");
        scale =
            scale.row(&work, at(side).by(RULELAB), "rulelab, 1024²", at(1024).by(RULELAB), None);
    }
    let largest = Job { generations: 2, ..at(65536) };
    let allowance = largest.by(Program::Allowance(1_500_000_000));
    scale = scale.row(
        "Conway, 65536², peak memory",
        largest.by(Program::PeakMemory),
        "the allowance",
        allowance,
        1.0,
    );
    let mut around = Heat::new("population-and-seeding");
    for side in [1024, 16384] {
        let (job, against) = (at(side), "rulelab, one generation");
        around = around
            .row(
                &format!("Counting the population, {side}²"),
                job.by(Program::Population),
                against,
                job.by(RULELAB),
                1.0,
            )
            .row(
                &format!("Seeding a soup, {side}²"),
                job.by(Program::Seeding),
                against,
                job.by(RULELAB),
                1.0 / 200.0,
            );
    }
    vec![scale, around]
}

fn unbounded() -> Vec<Heat> {
    let mut patterns = Heat { mean_against_lifelib: Some(2.0), ..Heat::new("hashlife") };
    for (path, exponent) in [
        ("Life/Methuselahs/lidka-predecessor.rle", 15),
        ("HashLife/metapixel-galaxy.mc.gz", 20),
        ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 24),
        ("HashLife/jagged.mc", 22),
    ] {
        let job = Job {
            rule: LIFE,
            start: Start::Pattern(path),
            edges: Edges::Unbounded,
            generations: 1 << exponent,
        };
        let work = format!("{}, 2^{exponent} generations", path.rsplit('/').next().unwrap_or(path));
        patterns = patterns
            .peer(&work, job, Program::Bgolly("HashLife"), Edges::Unbounded, 1.0)
            .row(&work, job.by(RULELAB), "lifelib", job.by(Program::Lifelib), 1.0);
    }
    let job = soup(LIFE, 2048, 1000).on(Edges::Unbounded);
    let soup = Heat::new("unbounded-soup").peer(
        "Conway, an unbounded 2048² soup",
        job,
        QUICKLIFE,
        Edges::Unbounded,
        10.0,
    );
    vec![patterns, soup]
}

fn files() -> Vec<Heat> {
    let at = |side| soup(LIFE, side, 0).on(Edges::Unbounded);
    let mut heat = Heat::new("rle");
    for (verb, writes) in [("Reading", false), ("Writing", true)] {
        let [ours, bgolly] = [false, true].map(|by_bgolly| Program::Rle { by_bgolly, writes });
        heat = heat
            .row(
                &format!("{verb} RLE, 4096²"),
                at(4096).by(ours),
                "bgolly",
                at(4096).by(bgolly),
                2.0,
            )
            .row(
                &format!("{verb} RLE, 8192²"),
                at(8192).by(ours),
                "rulelab, 4096²",
                at(4096).by(ours),
                None,
            );
    }
    let job = Job { rule: "", ..at(0) };
    let loading = Heat::new("rule-files").row(
        "The slowest of Golly's rule files to load",
        job.by(Program::RuleFiles),
        "the allowance",
        job.by(Program::Second),
        1.0,
    );
    vec![heat, loading]
}
