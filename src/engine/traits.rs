//! What every engine does: step, show its cells, change them and copy them out.
//!
//! The [`Universe`](super::Universe) checks every position and state beforehand.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::model::ModelGrid;
use crate::base::{Cancel, Count, EngineKind, Rect, Result, Sample, Viewport};
use crate::cells::Cells;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// Advances the cells that it stores.
pub(super) trait Engine: View + Edit + Snapshot + Send {
    fn kind(&self) -> EngineKind;

    /// Which kernel runs, in a few words for the user.
    fn kernel(&self) -> String;

    /// Advances until `generation` reaches `target`, or `cancel` is raised. Whatever happens, an
    /// error included, the cells are those of `generation` afterwards.
    fn advance(&mut self, generation: &mut Count, target: &Count, cancel: &Cancel) -> Result<()>;

    /// Goes on under `rule` if that needs nothing to be built, and says whether it does.
    fn retune(&mut self, _rule: &Rule) -> bool {
        false
    }

    /// Itself, if it is the engine that has fields.
    fn as_model(&self) -> Option<&ModelGrid> {
        None
    }

    fn as_model_mut(&mut self) -> Option<&mut ModelGrid> {
        None
    }
}

/// Questions about the cells, answered without copying them.
pub(super) trait View {
    fn get(&self, x: i64, y: i64) -> u8;

    fn population(&self) -> Count;

    /// The number of cells in `state`, which is not 0.
    fn count(&self, state: u8) -> Count;

    /// The box around the addressable cells that are not in state 0.
    fn bbox(&self) -> Option<Rect>;

    /// Whether every cell has coordinates.
    fn is_addressable(&self) -> bool {
        true
    }

    /// Fills in the blocks of `view` that are not empty; `samples` comes zeroed, in row order.
    fn sample(&self, view: Viewport, samples: &mut [Sample]);

    /// About how many 64x64 tiles its cells take up.
    fn tiles(&self) -> u64;
}

/// Changes to the cells between generations.
pub(super) trait Edit {
    fn set(&mut self, x: i64, y: i64, state: u8);

    /// Whether there is memory for what it holds and for `cells`.
    fn check_room(&self, _cells: &Cells) -> Result<()> {
        Ok(())
    }

    /// Copies the cells that are not in state 0 over the board.
    fn overlay(&mut self, cells: &Cells);

    fn erase(&mut self, rect: Rect);
}

/// The cells in a form that outlasts the next step.
pub(super) trait Snapshot {
    /// The cells inside `rect`.
    fn read(&self, rect: Rect) -> Cells;

    /// A hash of the cells, comparable only with others from the same engine.
    fn fingerprint(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(self.read(Rect::EVERYTHING))
    }

    /// All the cells, as a tree if that is how they are held.
    fn export(&self) -> Pattern {
        Pattern::from_cells(self.read(Rect::EVERYTHING))
    }
}
