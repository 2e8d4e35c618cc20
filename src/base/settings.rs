//! How a universe is run.

/// A way of storing and advancing cells. All give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineKind {
    /// Whichever is fastest, reconsidered as the run goes.
    #[default]
    Auto,
    /// Every cell of a finite grid, every generation.
    Dense,
    /// Tiles, of which the empty and the settled ones are skipped.
    Sparse,
    /// A memoised quadtree, for regular patterns and huge jumps.
    HashLife,
    /// A Lua rule, called for every cell.
    Script,
    /// The plain stepper that the others are tested against.
    Reference,
}

impl EngineKind {
    pub(crate) const ALL: [Self; 6] =
        [Self::Auto, Self::Dense, Self::Sparse, Self::HashLife, Self::Script, Self::Reference];

    /// The name that `--engine` and JSON use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Dense => "dense",
            Self::Sparse => "sparse",
            Self::HashLife => "hashlife",
            Self::Script => "script",
            Self::Reference => "reference",
        }
    }
}

/// A set of vector instructions. All give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// The widest that the CPU has.
    #[default]
    Auto,
    /// 512 bits, with ternary logic.
    Avx512,
    /// 256 bits.
    Avx2,
    /// 128 bits, on any CPU.
    Portable,
}

impl Simd {
    pub(crate) const ALL: [Self; 4] = [Self::Auto, Self::Avx512, Self::Avx2, Self::Portable];

    /// The name that `--simd` uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Portable => "portable",
        }
    }
}

/// How a [`Universe`](crate::Universe) is run. Only `seed` can change its cells.
///
/// ```
/// let mut settings = rulelab::Settings::default();
/// settings.threads = 1;
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The engine.
    pub engine: EngineKind,
    /// The vector instructions.
    pub simd: Simd,
    /// The most threads to use; 0 is one for each core.
    pub threads: usize,
    /// The most bytes to spend on cells; `None` is a share of the machine's memory.
    pub max_memory: Option<u64>,
    /// Where a random rule's draws come from.
    pub seed: u64,
    /// Whether B0's background is hidden on a finite grid too.
    pub(crate) hides_background: bool,
}

impl Settings {
    pub(crate) fn memory_limit(&self) -> u64 {
        self.max_memory.unwrap_or_else(super::memory::default_limit)
    }
}
