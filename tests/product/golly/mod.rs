//! rulelab against bgolly, cell for cell.

pub mod bgolly;
mod families;
mod recorded;
mod rule_files;

use std::path::Path;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::support::Folder;

/// Seeded choices.
struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn new(seed: u64) -> Dice {
        Dice(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    fn pick<T: Copy>(&mut self, among: &[T]) -> T {
        among[self.below(among.len())]
    }

    /// Rows in which a third of the cells are in state 1, and a third in any state.
    fn soup(&mut self, width: usize, height: usize, states: usize) -> Vec<Vec<u8>> {
        let mut cell = |_| {
            let any = self.below(states) as u8;
            self.pick(&[0, 1, any])
        };
        (0..height).map(|_| (0..width).map(&mut cell).collect()).collect()
    }

    /// A grid of each topology, as its suffix and the size of the soup that fills it.
    fn grids(&mut self) -> Vec<(String, usize, usize)> {
        let (w, h) = (self.pick(&[3, 9, 30, 63, 64, 65, 130]), 3 + self.below(30));
        let (shift, even_w, even_h) = (1 + self.below(w.min(h) - 1), w + w % 2, h + h % 2);
        let sign = self.pick(&['+', '-']);
        vec![
            (String::new(), w, h),
            (format!(":T{w},{h}"), w, h),
            (format!(":T{w}{sign}{shift},{h}"), w, h),
            (format!(":T{w},{h}{sign}{shift}"), w, h),
            (format!(":T0,{h}"), w, h),
            (format!(":T{w},0"), w, h),
            (format!(":P{w},{h}"), w, h),
            (format!(":P{w},0"), w, h),
            (format!(":K{w}*,{h}"), w, h),
            (format!(":K{w},{h}*"), w, h),
            (format!(":K{even_w}*{sign}{shift},{h}"), even_w, h),
            (format!(":K{w},{even_h}*{sign}{shift}"), w, even_h),
            (format!(":C{w},{h}"), w, h),
            (format!(":S{h}"), h, h),
        ]
    }
}

/// The cells of `rulelab run` with these arguments.
fn run(folder: &Folder, arguments: &str) -> bgolly::Cells {
    folder.ok(&format!("run {arguments} --out out.rle"));
    bgolly::cells(&folder.read("out.rle"))
}

/// Runs a soup in both programs, with the rule files of `rule_dir`, and returns its population.
#[track_caller]
fn assert_agree(rule: &str, soup: &[Vec<u8>], generations: u64, rule_dir: &Path) -> usize {
    let folder = Folder::new();
    let input = folder.write("in.rle", bgolly::rle(rule, soup)).path("in.rle");
    let theirs = bgolly::run(&input, bgolly::algorithm_for(rule), generations, Some(rule_dir));
    let ours =
        run(&folder, &format!("in.rle --gens {generations} --rule-path '{}'", rule_dir.display()));
    assert!(ours == bgolly::cells(&theirs), "after {generations}:\n{}", folder.read("in.rle"));
    ours.len()
}
