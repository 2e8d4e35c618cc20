//! Runs one program on one job, and reads its own account of the time, which leaves out loading.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rulelab::{Grid, Rect, Rule, Settings, Simd, Topology, Universe};
use serde_json::Value;
use tempfile::TempDir;

use crate::jobs::{Edges, Entry, Job, Program, Start};
use crate::table::Figure;
use crate::{Options, Result, soups};

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers");

pub struct Measured {
    pub figure: Figure,
    pub population: Option<u64>,
    cells: Option<String>,
}

/// The programs that are installed, and a folder to run them in.
pub struct Machine<'a> {
    options: &'a Options,
    folder: TempDir,
    has_bgolly: bool,
    has_lifelib: bool,
}

impl Job {
    fn measured(&self, seconds: f64, population: u64) -> Measured {
        Measured {
            figure: self.figure(self.generations, seconds),
            population: Some(population),
            cells: None,
        }
    }
}

/// The binary under test, in a folder where it finds no config and no rule by chance.
pub fn rulelab(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rulelab"));
    command.current_dir(folder);
    command
}

/// The standard output of a command that must succeed.
pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(|cause| format!("{command:?}: {cause}"))?;
    if !output.status.success() {
        return Err(format!(
            "{command:?}: {}\n{}",
            output.status,
            String::from_utf8_lossy(&output.stderr)
        )
        .into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

fn seconds_of<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    std::hint::black_box(work()?);
    Ok(start.elapsed().as_secs_f64())
}

/// The word after the last `label` in `text`, as a number.
fn after<T: std::str::FromStr>(text: &str, label: &str) -> Result<T> {
    let word = text.rsplit_once(label).and_then(|(_, rest)| rest.split_whitespace().next());
    word.and_then(|word| word.replace(',', "").parse().ok())
        .ok_or_else(|| format!("no `{label}` in {text}").into())
}

impl Machine<'_> {
    pub fn new(options: &Options) -> Result<Machine<'_>> {
        let has_bgolly = options.golly.is_dir() && Command::new("bgolly").output().is_ok();
        let has_lifelib =
            output_of(Command::new(&options.python).args(["-c", "import lifelib"])).is_ok();
        Ok(Machine { options, folder: tempfile::tempdir()?, has_bgolly, has_lifelib })
    }

    /// Why this machine cannot run the entry.
    pub fn lacks(&self, Entry { program, job }: &Entry) -> Option<&'static str> {
        let needs_golly = matches!(job.start, Start::Pattern(_))
            || matches!(job.rule, "Codd" | "Ed-rep")
            || matches!(
                program,
                Program::Bgolly(_) | Program::Rle { by_bgolly: true, .. } | Program::RuleFiles
            );
        match program {
            _ if needs_golly && !self.has_bgolly => Some("no Golly (Debian's `golly`)"),
            Program::Lifealg if self.options.lifealg.is_none() => Some("no lifealg (`--lifealg`)"),
            Program::Lifelib if !self.has_lifelib => Some("no lifelib (`--python`)"),
            Program::Run { simd: simd @ (Simd::Avx512 | Simd::Avx2), .. }
                if simd.ceiling().is_err() =>
            {
                Some("not on this CPU")
            }
            Program::PeakMemory if !cfg!(target_os = "linux") => Some("needs Linux"),
            _ => None,
        }
    }

    /// Writes the file that a peer will read, so that its rounds do not pay for that.
    pub fn prepare(&self, Entry { program, job }: &Entry) -> Result<()> {
        if program.is_peer() || matches!(program, Program::Rle { .. }) {
            self.input(job, *program == Program::Lifelib)?;
        }
        Ok(())
    }

    pub fn measure(&self, Entry { program, job }: &Entry) -> Result<Measured> {
        let figure = match *program {
            Program::Run { simd, threads, lua } => {
                let mut command = self.run(job, lua)?;
                command
                    .args(["--simd", simd.name()])
                    .args(threads.map(|count| format!("--threads={count}")));
                return summary(job, &mut command);
            }
            Program::Bgolly(algorithm) => return self.bgolly(job, algorithm),
            Program::Lifealg => return self.lifealg(job),
            Program::Lifelib => return self.lifelib(job),
            Program::Ceiling => Figure::CellsPerSecond(Simd::Auto.ceiling()?),
            Program::Rle { by_bgolly, writes } => job.figure(1, self.rle(job, by_bgolly, writes)?),
            Program::Population | Program::Seeding => {
                job.figure(1, around_stepping(job, *program)?)
            }
            Program::RuleFiles => Figure::Seconds(self.slowest_rule_file()?),
            Program::PeakMemory => {
                Figure::Bytes(peak_memory(self.run(job, None)?.arg("--threads=1"))?)
            }
            Program::Allowance(bytes) => Figure::Bytes(bytes as f64),
            Program::Second => Figure::Seconds(1.0),
        };
        Ok(Measured { figure, population: None, cells: None })
    }

    /// Whether rulelab gets a peer's result: its cells if it wrote them, else its population.
    pub fn confirms(&self, job: &Job, peer: &Measured) -> Result<bool> {
        let (mut command, out) = (self.run(job, None)?, self.folder.path().join("ours.rle"));
        let Some(cells) = &peer.cells else {
            return Ok(summary(job, &mut command)?.population == peer.population);
        };
        output_of(command.arg("--out").arg(&out))?;
        Ok(soups::cells(&out)? == *cells)
    }

    /// The job as a file. lifelib has its own spelling of rules.
    fn input(&self, job: &Job, for_lifelib: bool) -> Result<PathBuf> {
        match job.start {
            Start::Pattern(path) => Ok(self.options.golly.join("Patterns").join(path)),
            Start::Soup { width, height, states } => {
                let rule = match job.edges {
                    _ if for_lifelib => lifelib_rule(job.rule),
                    Edges::Torus => format!("{}:T{width},{height}", job.rule),
                    Edges::Plane => format!("{}:P{width},{height}", job.rule),
                    Edges::Unbounded => job.rule.into(),
                };
                soups::file(self.folder.path(), width, height, states, &rule)
            }
        }
    }

    fn run(&self, job: &Job, lua: Option<&str>) -> Result<Command> {
        let mut command = rulelab(self.folder.path());
        command.args(["run", "--json", "--gens", &job.generations.to_string()]);
        let rule = lua.map_or(job.rule.into(), |name| format!("{HERE}/lua/{name}.lua"));
        command.args(["--rule", &rule, "--topology", job.edges.name()]);
        if job.edges == Edges::Torus {
            // Skipping what has settled would flatter the kernel.
            command.args(["--engine", "dense"]);
        }
        if self.has_bgolly {
            command.arg("--rule-path").arg(self.options.golly.join("Rules"));
        }
        match job.start {
            Start::Soup { width, height, states: 2 } => command.args(soups::options(width, height)),
            _ => command.arg(self.input(job, false)?),
        };
        Ok(command)
    }

    fn bgolly(&self, job: &Job, algorithm: &str) -> Result<Measured> {
        let (generations, out) =
            (job.generations.to_string(), self.folder.path().join("bgolly.rle"));
        let rules = format!("{}/Rules/", self.options.golly.display());
        let mut command = Command::new("bgolly");
        command.args(["-b", "-M", "4000", "-a", algorithm, "-s", &rules]);
        command.args(["-m", &generations, "-i", &generations]);
        // Unless it is quiet, it counts the cells of a bounded grid at every generation.
        let is_soup = matches!(job.start, Start::Soup { .. });
        if is_soup {
            command.args(["-q", "-o"]).arg(&out);
        }
        // A line has a time, then the generation reached or `pop` and the population.
        let text = output_of(command.arg(self.input(job, false)?))?;
        let times: Vec<f64> =
            text.lines().filter_map(|line| line.split(' ').next()?.parse().ok()).collect();
        match (is_soup, &times[..]) {
            (true, [start, .., end]) => {
                let figure = job.figure(job.generations, end - start);
                Ok(Measured { figure, population: None, cells: Some(soups::cells(&out)?) })
            }
            (false, [_, start, .., end, _]) => {
                Ok(job.measured(end - start, after(&text, " pop ")?))
            }
            _ => Err(format!("no times in {text}").into()),
        }
    }

    fn lifealg(&self, job: &Job) -> Result<Measured> {
        let mut command = Command::new(self.options.lifealg.as_ref().ok_or("no lifealg")?);
        // It keeps its first and last rows empty. With one increment it counts cells only once.
        let (width, height) = job.size();
        for (flag, value) in
            [("-w", width), ("-h", height + 2), ("-m", job.generations), ("-i", job.generations)]
        {
            command.args([flag, &value.to_string()]);
        }
        let text = output_of(command.arg("-f").arg(self.input(job, false)?).arg("avx22"))?;
        Ok(job.measured(after(&text, " time ")?, after(&text, "Final pop is ")?))
    }

    fn lifelib(&self, job: &Job) -> Result<Measured> {
        let mut command = Command::new(&self.options.python);
        command.arg(format!("{HERE}/time_lifelib.py")).arg(lifelib_rule(job.rule));
        let text = output_of(command.arg(self.input(job, true)?).arg(job.generations.to_string()))?;
        Ok(job.measured(after(&text, "seconds ")?, after(&text, "population ")?))
    }

    fn rle(&self, job: &Job, by_bgolly: bool, writes: bool) -> Result<f64> {
        let (input, out) = (self.input(job, false)?, self.folder.path().join("copy.rle"));
        let time = |writes: bool| {
            let (mut command, arguments, out_flag) = match by_bgolly {
                true => (Command::new("bgolly"), ["-q", "-q", "-m", "0"], "-o"),
                false => {
                    (rulelab(self.folder.path()), ["run", "--threads=1", "--gens", "0"], "--out")
                }
            };
            command.args(arguments);
            if writes {
                command.arg(out_flag).arg(&out);
            }
            seconds_of(|| output_of(command.arg(&input)))
        };
        if !writes {
            return time(false);
        }
        // A slow reading would make the writing look fast, so the quickest of three is taken off.
        let reading =
            [time(false)?, time(false)?, time(false)?].into_iter().fold(f64::MAX, f64::min);
        Ok(time(true)? - reading)
    }

    fn slowest_rule_file(&self) -> Result<f64> {
        let mut slowest = 0.0;
        for entry in fs::read_dir(self.options.golly.join("Rules"))? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "rule") {
                let mut command = rulelab(self.folder.path());
                command.args(["run", "--gens", "1", "--rule"]).arg(path);
                slowest = seconds_of(|| output_of(&mut command))?.max(slowest);
            }
        }
        Ok(slowest)
    }
}

fn summary(job: &Job, command: &mut Command) -> Result<Measured> {
    let summary: Value = serde_json::from_str(&output_of(command)?)?;
    let found = summary["step_seconds"].as_f64().zip(summary["population"].as_u64());
    let (seconds, population) =
        found.ok_or_else(|| format!("no time or population in {summary}"))?;
    Ok(job.measured(seconds, population))
}

/// `B3/S23` as `b3s23`, and `345/2/4` as `g4b2s345`.
fn lifelib_rule(rule: &str) -> String {
    match rule.split('/').collect::<Vec<_>>()[..] {
        [survival, birth, states] => format!("g{states}b{birth}s{survival}"),
        _ => rule.replace('/', "").to_lowercase(),
    }
}

/// The seconds that seeding takes, or counting a new generation's cells.
fn around_stepping(job: &Job, program: Program) -> Result<f64> {
    let (width, height) = job.size();
    let mut settings = Settings::default();
    settings.threads = 1;
    let grid = Grid::new(Topology::Torus, width, height)?;
    let mut universe = Universe::new(Rule::parse(job.rule)?, grid, settings)?;
    // At the default density, which needs more random bits than one half does.
    let seeding = seconds_of(|| Ok(universe.randomize(Rect::new(0, 0, width, height), 0.2, 1)?))?;
    if program == Program::Seeding {
        return Ok(seeding);
    }
    universe.advance(1)?;
    seconds_of(|| Ok(universe.population()))
}

/// The most bytes that the command has had in memory, as Linux reports them while it runs.
fn peak_memory(command: &mut Command) -> Result<f64> {
    let mut child = command.stdout(Stdio::null()).spawn()?;
    let mut peak: f64 = 0.0;
    loop {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id()))?;
        peak = peak.max(after(&status, "VmHWM:").unwrap_or(0.0) * 1024.0);
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(peak),
            Some(status) => return Err(format!("{command:?}: {status}").into()),
            None => std::thread::sleep(Duration::from_millis(2)),
        }
    }
}
