//! One generation of a run, with all that it takes to go on from there.

use std::sync::Arc;

use crate::base::Count;
use crate::experiment::ParamState;
use crate::pattern::Pattern;
use crate::ui::live::files::recipe::Recipe;

/// Cloning is cheap.
#[derive(Clone)]
pub(in crate::ui::live) struct Snapshot {
    pub board: Arc<Pattern>,
    pub generation: Count,
    pub rules: Rules,
    pub bytes: usize,
}

/// What decides the generations after a board.
#[derive(Clone)]
pub(in crate::ui::live) struct Rules {
    pub recipe: Arc<Recipe>,
    pub params: Arc<ParamState>,
}

/// Equal unless the user has changed them.
impl PartialEq for Rules {
    fn eq(&self, other: &Rules) -> bool {
        Arc::ptr_eq(&self.recipe, &other.recipe) && self.params.is_given_as(&other.params)
    }
}
