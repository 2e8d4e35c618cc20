//! Random rules in every scheme give the interpreter's board, or its error. `PROPTEST_CASES` tries more.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::support::{Folder, vector_widths};

struct Writer {
    random: Xoshiro256PlusPlus,
    update: &'static str,
    is_a_line: bool,
}

impl Writer {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.next_u32() as usize % choices.len()].clone()
    }

    fn offset(&mut self) -> String {
        let computed = format!("{} % 7 - 3", self.pick(&["c.x * 3", "c:random() * 50 // 1", "a"]));
        let choices: &[&str] = match self.update {
            "blocks" => &["0", "1", "a % 2"],
            "synchronous" => &["0", "1", "-1", "a % 3 - 1"],
            _ => &["0", "0", "1", "-1", "2", "-40", "c.width", &computed],
        };
        let along =
            Vec::from_iter((0..if self.is_a_line { 1 } else { 2 }).map(|_| self.pick(choices)));
        along.join(", ")
    }

    fn int(&mut self, depth: u32) -> String {
        match self.random.next_u32() % if depth == 0 { 5 } else { 9 } {
            0 | 1 => format!("c:at({}{})", self.offset(), self.pick(&["", "", ", 'k'"])),
            2 if self.update == "blocks" => self.pick(&["c.nw", "c.ne", "c.sw", "c.se"]).into(),
            2 => self
                .pick(&["c:count(2)", "c:sum()", "c:count(c.state)", "c.k", "c:sum('k')"])
                .into(),
            3 => self.pick(&["c.x", "c.y", "c.generation", "a", "3", "params.turn"]).into(),
            4 => format!("math.floor({} * 9)", self.float()),
            5 => {
                format!("({} and {} or {})", self.test(), self.int(depth - 1), self.int(depth - 1))
            }
            6 => format!("({} {} 3)", self.int(depth - 1), self.pick(&["//", "%", "<<", ">>"])),
            7 => format!("steps({} % 40)", self.int(depth - 1)),
            _ => format!(
                "({} {} {})",
                self.int(depth - 1),
                self.pick(&["+", "-", "*", "~"]),
                self.int(depth - 1)
            ),
        }
    }

    fn float(&mut self) -> String {
        let u = format!("c:at({}, 'u')", self.offset());
        self.pick(&[
            "c:random()".into(),
            format!("math.sin({u} * 3)"),
            format!("math.exp(-math.abs({u})) / 2"),
            u,
        ])
    }

    fn test(&mut self) -> String {
        let (int, float) = (self.int(0), self.float());
        self.pick(&["c:chance(0.4)".into(), format!("{int} % 2 == 0"), format!("{float} < 0.5")])
    }

    fn values(&mut self) -> String {
        let (state, k, u) = (format!("{} % 3", self.int(1)), self.int(2), self.float());
        self.pick(&[format!("{{ state = {state}, k = {k} }}"), format!("{{ u = {u} }}"), state])
    }

    fn statement(&mut self) -> String {
        match self.random.next_u32() % if matches!(self.update, "rows" | "random") { 7 } else { 1 }
        {
            0 => format!("a = {}", self.int(2)),
            1 | 2 => format!("c:set({}, {})", self.offset(), self.values()),
            3 => format!("c:swap({})", self.offset()),
            4 => {
                format!("for _ = 1, a % 3 do c:swap({}) a = a + {} end", self.offset(), self.int(0))
            }
            5 => format!("if {} then {} else return end", self.test(), self.statement()),
            _ => format!("if c.state == 0 then return end {}", self.statement()),
        }
    }

    fn pass(&mut self) -> String {
        self.update =
            self.pick(&["rows", "random", if self.is_a_line { "synchronous" } else { "blocks" }]);
        let statements = [(); 3].map(|()| self.statement()).join("\n    ");
        let results =
            Vec::from_iter((0..if self.update == "blocks" { 4 } else { 1 }).map(|_| self.values()));
        let slip =
            self.pick(&["", "", "", "a = a // ((c.x + c.generation * 5 + c.y * 3) % 47 ~ 19)"]);
        let function = format!(
            "function(c, params) local a = c.x + c.y\n    {statements}\n    {slip} return {} end",
            results.join(", ")
        );
        format!("{{ {function}, update = '{}' }}", self.update)
    }

    /// A plugin, and the options for its grid.
    fn model(&mut self) -> (String, String) {
        let passes = Vec::from_iter((0..self.pick(&[1, 1, 2])).map(|_| self.pass())).join(",\n  ");
        let has_blocks = passes.contains("'blocks'");
        let topologies = ["torus", "plane", "plane", "klein", "cross", "sphere"];
        let topology = self.pick(&topologies[..if has_blocks || self.is_a_line { 3 } else { 6 }]);
        let dims = match topology {
            "sphere" => "7x7",
            "torus" if has_blocks => self.pick(&["2x2", "8x6", "134x4"]),
            _ => self.pick(&["1x1", "8x6", "7x5", "131x2"]),
        };
        let source = format!(
            "local function steps(n) local count = 0 while n > 1 do n, count = n % 2 == 0 and n // 2 or 3 * n + 1, count + 1 end return count end
return {{
  states = 3, dimensions = {}, edge = {}, params = {{ turn = 1 }},
  fields = {{ u = 0.125, k = {{ 4, type = 'int' }} }},
  rule = {{ {passes} }},
  seed = function(grid) grid:map(function(c) return {{ u = c:random(), k = c:random() * 9 // 1, state = c:random() * 3 // 1 }} end) end,
  on_generation = function(grid, params) params.turn = grid.generation * 7 end,
}}",
            if self.is_a_line { 1 } else { 2 },
            self.pick(&["nil", "'mirror'", "{ state = 2, u = 0.75, k = -7 }"]),
        );
        (source, format!("--dims {dims} --topology {topology}"))
    }
}

#[test]
fn every_path_gives_the_interpreters_board() {
    let cases = std::env::var("PROPTEST_CASES").map_or(60, |cases| cases.parse().unwrap());
    for seed in 0..cases {
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (source, grid) = Writer { random, update: "", is_a_line: seed % 5 == 0 }.model();
        let folder = Folder::new();
        folder.write("a.lua", &source);
        let run = |path: &str| {
            let outcome =
                folder.run(&format!("run a.lua {grid} --seed 1 --gens 4 {path} --out a.npz"));
            assert!(!outcome.stderr.contains("interpreted"), "{}\n{source}", outcome.stderr);
            let error = (outcome.status != Some(0)).then_some(outcome.stderr);
            assert!(
                error.as_ref().is_none_or(|error| error.contains("divide by zero")),
                "{error:?}\n{source}"
            );
            (std::fs::read(folder.path("a.npz")).unwrap(), error)
        };
        let expected = run("--engine script");
        for path in vector_widths()
            .map(|simd| format!("--simd {simd}"))
            .chain(["--engine reference".into()])
        {
            let outcome = run(&path);
            assert!(outcome == expected, "{seed}: {grid} {path} {:?}\n{source}", outcome.1);
        }
    }
}
