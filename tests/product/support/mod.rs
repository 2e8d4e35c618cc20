//! Runs the `rulelab` binary in a folder of its own.

pub mod arrays;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use rulelab::{Grid, Rule, Settings, Simd, Universe};
use serde_json::Value;
use tempfile::TempDir;

/// The binary under test.
pub const RULELAB: &str = env!("CARGO_BIN_EXE_rulelab");

/// A path in the project, such as `rules/highlife.lua`.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// An empty folder to run commands in. Arguments are one string, split as a shell would.
pub struct Folder(TempDir);

/// How a command ended.
#[derive(Debug)]
pub struct Outcome {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders that lead to it.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Folder {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    /// Any program, in this folder and with no display.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// `rulelab` with these arguments, not yet started.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(RULELAB);
        command.args(shlex::split(arguments).expect("balanced quotes"));
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        finish(self.command(arguments), "")
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Outcome {
        let outcome = self.run(arguments);
        assert_eq!(outcome.status, Some(0), "rulelab {arguments}\n{}", outcome.stderr);
        outcome
    }

    /// Adds `--json` to a command that must succeed, and returns the object.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json")).stdout).unwrap()
    }

    /// Runs a command that must exit with 2, and whose message must hold each of `words`.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, words: &[&str]) {
        let Outcome { status, stderr, .. } = self.run(arguments);
        assert_eq!(status, Some(2), "rulelab {arguments}\n{stderr}");
        for word in words {
            assert!(stderr.contains(word), "rulelab {arguments}: no `{word}` in\n{stderr}");
        }
    }
}

/// Runs a command to its end, with `input` on its standard input. One that hangs is killed.
pub fn finish(command: Command, input: impl Into<Vec<u8>>) -> Outcome {
    let mut command = assert_cmd::Command::from_std(command);
    let output = command.write_stdin(input).timeout(Duration::from_secs(300)).output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Outcome {
        status: output.status.code(),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

/// The values of `--simd` that this CPU has.
pub fn vector_widths() -> impl Iterator<Item = &'static str> {
    let is_here = |simd| {
        let mut settings = Settings::default();
        settings.simd = simd;
        Universe::new(Rule::conway(), Grid::UNBOUNDED, settings).is_ok()
    };
    let all = [(Simd::Portable, "portable"), (Simd::Avx2, "avx2"), (Simd::Avx512, "avx512")];
    all.into_iter().filter(move |&(simd, _)| is_here(simd)).map(|(_, name)| name)
}
