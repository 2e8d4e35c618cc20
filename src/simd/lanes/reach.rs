//! The memory that a program touches, which is checked before each run.

use super::{CHUNK, Plane, Program, Step, Width};

/// Bytes of a row: the first from its first cell's lane, and the end from past its last cell's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    lane: usize,
    first: isize,
    end: isize,
}

impl Extent {
    fn new(width: Width) -> Extent {
        Extent { lane: width.into(), first: 0, end: 0 }
    }

    fn cover(&mut self, first: isize, end: isize) {
        (self.first, self.end) = (self.first.min(first), self.end.max(end));
    }

    #[cfg(target_arch = "x86_64")]
    pub fn encloses(&self, first: i64, end: i64) -> bool {
        self.first as i64 <= first && end <= self.end as i64
    }

    #[inline(always)]
    pub fn fits(&self, start: usize, cells: usize, bytes: usize) -> bool {
        start >= self.first.unsigned_abs() && start + self.lane * cells + self.end as usize <= bytes
    }
}

pub(super) struct Reach {
    pub sources: Vec<Extent>,
    pub targets: Vec<Extent>,
    /// The rows in the workspace with lanes of 1, 2, 4 and 8, and what is in it besides.
    pub rows: [Option<Extent>; 4],
    pub fixed: Extent,
}

impl Reach {
    pub fn of(program: &Program) -> Reach {
        let [sources, targets] = [&program.sources, &program.targets]
            .map(|widths| widths.iter().copied().map(Extent::new).collect());
        let mut reach = Reach { sources, targets, rows: [None; 4], fixed: Extent::new(0) };
        for stage in &program.stages {
            for &(ref step, width) in &stage.steps {
                let (lane, chunk) = (isize::from(width), CHUNK as isize);
                let overhang = lane * chunk * isize::from(stage.overhangs);
                // A piece of a vector is counted as a whole one.
                let spare = if matches!(step, Step::Load(_)) && width < 8 { chunk } else { 0 };
                let (extent, start) = match *step {
                    Step::Load(Plane::Source(line, dx)) => {
                        (&mut reach.sources[line], dx as isize * lane)
                    }
                    Step::Store(Plane::Target(line), _) => (&mut reach.targets[line], 0),
                    Step::Load(Plane::Workspace(at)) | Step::Store(Plane::Workspace(at), _) => (
                        reach.rows[width.ilog2() as usize].get_or_insert(Extent::new(width)),
                        at as isize,
                    ),
                    Step::Load(_) | Step::Store(..) => panic!("{step:?} uses a line the wrong way"),
                    Step::Uniform(at) => {
                        reach.fixed.cover(0, at as isize + 2 * chunk);
                        continue;
                    }
                    Step::Lookup { table, entries, .. } => {
                        reach.fixed.cover(0, table as isize + entries as isize * lane + chunk);
                        continue;
                    }
                    _ => continue,
                };
                assert_eq!(extent.lane, usize::from(width));
                extent.cover(start - overhang, start + overhang + spare);
            }
        }
        reach
    }

    #[inline(always)]
    pub fn fits_workspace(&self, cells: usize, bytes: usize) -> bool {
        self.rows.iter().flatten().chain([&self.fixed]).all(|extent| extent.fits(0, cells, bytes))
    }
}
