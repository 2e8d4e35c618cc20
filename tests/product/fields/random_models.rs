//! Random models give the same bits on every path. `PROPTEST_CASES` tries more of them.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::support::arrays::{Arrays, arrays, board};
use crate::support::{Folder, vector_widths};

/// One for each method of convolving, and for integers.
const KERNELS: &str = "{
    small = { { 0.1, 0.2, 0 }, { -0.3, 0.25, 0.1 }, { 0, 0.05, 0.1 } },
    bell = { range = 4, weight = function(x, y) return math.exp(-x * x / 9 - (y - 1) ^ 2 / 5) end, normalize = true },
    disc = { range = 6, weight = function(x, y) return x * x + y * y <= 36 and x > -5 end, normalize = true },
    rough = { range = 3, weight = function(x, y) return math.sin(x * 7 + y * y * x) / 20 end },
    wide = { range = 8, weight = function(x, y) return 1.1 + math.sin(x * 7 + y * y * x) end, normalize = true },
    whole = { { 1, -2, 3 } },
    broad = { range = 11, weight = function(x, y) return (x * 5 + y * y * x) % 7 - 2 end },
}";

struct Writer {
    random: Xoshiro256PlusPlus,
    convolves: bool,
}

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.next_u32() as usize % choices.len()]
    }

    fn offset(&mut self) -> &'static str {
        self.pick(&["0, 0", "1, 0", "-1, 0", "0, 1", "0, -1"])
    }

    /// Continuous in the floats that it reads, so that rounding stays rounding.
    fn float(&mut self, depth: u32) -> String {
        let field = self.pick(&["'u'", "'v'"]);
        match self.random.next_u32() % if depth == 0 { 6 } else { 12 } {
            0 => format!("cell[{field}]"),
            1 => format!("cell:at({}, {field})", self.offset()),
            2 => format!("cell:sum({field}) / 8"),
            3 | 4 if self.convolves => {
                let kernel = self.pick(&["small", "bell", "disc", "rough", "wide", "whole"]);
                format!("cell:convolve('{kernel}', {})", self.pick(&[field, field, "'state'"]))
            }
            3 => format!("{} % 5 / 4", self.int(0)),
            4 | 5 => {
                self.pick(&["cell:random()", "params.rate", "0.25", "cell.y / cell.height"]).into()
            }
            6 | 7 => format!(
                "({} {} {})",
                self.float(depth - 1),
                self.pick(&["+", "-", "*"]),
                self.float(depth - 1)
            ),
            8 => format!(
                "math.{}({}, {})",
                self.pick(&["min", "max"]),
                self.float(depth - 1),
                self.float(depth - 1)
            ),
            9 => format!("math.{}({})", self.pick(&["sin", "abs", "cos"]), self.float(depth - 1)),
            _ => format!(
                "({} % 3 == 0 and {} or {})",
                self.int(depth - 1),
                self.float(depth - 1),
                self.float(depth - 1)
            ),
        }
    }

    fn int(&mut self, depth: u32) -> String {
        match self.random.next_u32() % if depth == 0 { 5 } else { 8 } {
            0 => format!("cell:at({}, 'k')", self.offset()),
            1 => format!("cell:at({})", self.offset()),
            2 => self.pick(&["cell:sum('k')", "cell:sum()", "cell:count(2)"]).into(),
            3 if self.convolves => {
                format!(
                    "cell:convolve('{}', '{}')",
                    self.pick(&["whole", "broad"]),
                    self.pick(&["k", "state"])
                )
            }
            3 | 4 => self
                .pick(&["cell.x", "cell.generation", "(cell:chance(0.3) and 1 or 0)", "70001"])
                .into(),
            _ => format!(
                "({} {} {})",
                self.int(depth - 1),
                self.pick(&["+", "-", "*", "~"]),
                self.int(depth - 1)
            ),
        }
    }

    fn pass(&mut self) -> String {
        let results = [
            format!("u = math.sin({})", self.float(2)),
            format!("v = {} / 4", self.float(1)),
            format!("k = {}{}", self.int(2), self.pick(&["", " % 100"])),
            format!("state = {} % 3", self.int(1)),
        ];
        let kept = Vec::from_iter(results.into_iter().filter(|_| self.pick(&[true, true, false])));
        format!("function(cell, params) return {{ {} }} end", kept.join(", "))
    }

    /// A plugin, and the options for its grid.
    fn model(&mut self, dims: &[&'static str]) -> (String, String) {
        let passes =
            Vec::from_iter((0..self.pick(&[1, 1, 2, 3])).map(|_| self.pass())).join(",\n    ");
        let topology = self.pick(&["torus", "torus", "plane", "plane", "klein", "cross"]);
        let is_flat = matches!(topology, "torus" | "plane");
        let edges = ["nil", "2", "'mirror'", "{ u = 0.5, k = -7, state = 1 }"];
        let edge = if topology == "plane" { self.pick(&edges) } else { "nil" };
        let neighborhood = match is_flat {
            true => self.pick(&["'moore'", "'von_neumann'", "'circular', range = 2"]),
            false => "'moore'",
        };
        let kernels = if passes.contains("convolve") { KERNELS } else { "nil" };
        let topology = if passes.contains("convolve") && !is_flat { "torus" } else { topology };
        let source = format!(
            "return {{
  states = 3, neighborhood = {neighborhood}, edge = {edge}, params = {{ rate = 0.3 }},
  fields = {{ u = 0.125, v = -1, k = {{ 4, type = 'int' }} }},
  rule = {{ {passes} }},
  seed = function(grid)
    grid:map(function(c) return {{ u = c:random(), v = -c:random(), k = c:random() * 9 // 1, state = c:random() * 3 // 1 }} end)
  end,
  every = {}, on_generation = function(grid, params) params.rate = grid.generation / 16 end,
  kernels = {kernels},
}}",
            self.pick(&[2, 1000])
        );
        (source, format!("--dims {} --topology {topology} --seed 1", self.pick(dims)))
    }
}

fn models(cases: u64, dims: &'static [&str]) -> impl Iterator<Item = (Folder, String, String)> {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    (0..cases).map(|seed| {
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (source, grid) = Writer { random, convolves: seed % 2 == 0 }.model(dims);
        let folder = Folder::new();
        folder.write("a.lua", &source);
        (folder, format!("a.lua {grid}"), source)
    })
}

fn largest_difference(ours: &Arrays, theirs: &Arrays) -> f64 {
    assert!(ours.keys().eq(theirs.keys()));
    let pairs = ours.values().flatten().zip(theirs.values().flatten());
    pairs.map(|(ours, theirs)| (ours - theirs).abs()).fold(0.0, f64::max)
}

#[test]
fn kernels_give_the_interpreters_bits_and_the_definitions_sums() {
    for (folder, run, source) in models(40, &["1x1", "9x7", "24x20", "67x5"]) {
        let bytes = |options: &str| {
            folder.ok(&format!("run {run} --gens 3 {options} --out a.npz"));
            std::fs::read(folder.path("a.npz")).unwrap()
        };
        assert_eq!(folder.json(&format!("run {run} --gens 1"))["engine"], "dense", "{source}");
        let reference = board(&folder, &format!("{run} --gens 3 --engine reference"));
        for simd in vector_widths() {
            let expected = bytes(&format!("--simd {simd} --engine script"));
            assert!(bytes(&format!("--simd {simd}")) == expected, "{run} {simd}\n{source}");
            let difference = largest_difference(&arrays(&folder, "a.npz"), &reference);
            let allowed = if source.contains("convolve") { 1e-9 } else { 0.0 };
            assert!(difference <= allowed, "{difference} in {run} {simd}\n{source}");
        }
    }
}

/// These grids are large enough for threads, and for several generations in one sweep.
#[test]
fn threads_and_long_sweeps_change_no_bit() {
    for (folder, run, source) in models(12, &["130x300", "70x513"]) {
        let one_by_one =
            board(&folder, &format!("{run} --gens 11 --threads 1 --every 1 --out a.csv"));
        for threads in [1, 3] {
            let together = board(&folder, &format!("{run} --gens 11 --threads {threads}"));
            assert!(together == one_by_one, "{run}, {threads} threads\n{source}");
        }
    }
}

#[test]
fn each_kernel_gets_the_method_that_suits_it() {
    let folder = Folder::new();
    for (kernel, method) in
        [("bell", "separable"), ("disc", "running sums"), ("rough", "direct"), ("wide", "FFT")]
    {
        let rule = format!("function(cell) return {{ u = cell:convolve('{kernel}', 'u') }} end");
        folder.write(
            "a.lua",
            format!("return {{ fields = {{ u = 1 }}, kernels = {KERNELS}, rule = {rule} }}"),
        );
        let described = folder.json("run a.lua --dims 128x128 --gens 1")["kernel"].to_string();
        assert!(described.contains(method), "{kernel}: {described}");
    }
}
