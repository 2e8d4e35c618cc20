//! A rule that is more than one function of the states on a plane: it has fields, kernels, passes,
//! an edge, an update scheme or one dimension.

use std::sync::Arc;

use super::ir::{Builder, Formula, Id};
use super::{CellFunction, Neighborhood, Offset, Rule, Site, Transition};
use crate::base::{Cancel, Field, Result};

#[derive(Clone, Debug)]
pub(crate) struct Model {
    /// 1 if it has only fields.
    pub states: u16,
    pub neighborhood: Neighborhood,
    /// They are the layers from 1 on.
    pub fields: Arc<[Field]>,
    pub kernels: Vec<Arc<Kernel>>,
    pub edge: Edge,
    pub passes: Vec<Pass>,
    /// The layer that is shown, unless there is a `color`.
    pub shown: usize,
    /// The colours of a field, from one end of its scale to the other.
    pub colormap: Arc<[[u8; 3]; 256]>,
    pub color: Option<Pass>,
    /// Whether its grid is one row.
    pub is_a_line: bool,
    /// Its rule string, if that cannot be told from its passes.
    pub code: Option<String>,
}

/// In what order a pass takes the cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Update {
    #[default]
    Synchronous,
    /// Its outputs are those of each layer for [`Offset::CORNERS`].
    Blocks,
    /// These two are in place. A formula's outputs are then its writes, in order: for each the layer,
    /// the place and the value.
    Rows,
    Random,
}

impl Update {
    pub const ALL: [Update; 4] =
        [Update::Synchronous, Update::Blocks, Update::Rows, Update::Random];

    pub fn name(self) -> &'static str {
        ["synchronous", "blocks", "rows", "random"][self as usize]
    }

    pub fn is_in_place(self) -> bool {
        matches!(self, Update::Rows | Update::Random)
    }
}

/// What lies beyond a plane.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Edge {
    /// For each layer.
    Values(Vec<u64>),
    Mirror,
}

/// A function that is applied to every cell.
#[derive(Clone, Debug)]
pub(crate) struct Pass {
    pub update: Update,
    /// `None` for a rule string, whose formula has no fault.
    pub function: Option<Arc<dyn CellFunction>>,
    /// `None` if it is interpreted.
    pub formula: Option<Formula>,
}

impl Pass {
    /// Whether a cell's value in this layer can change.
    pub fn changes(&self, layer: usize) -> bool {
        let formula = self.formula.as_ref().filter(|_| self.update == Update::Synchronous);
        formula.is_none_or(|formula| formula.changes(layer))
    }

    pub fn outputs(&self, cell: &dyn Site, cancel: &Cancel) -> Result<Vec<u64>> {
        match self.formula.as_ref().and_then(|formula| formula.outputs(cell)) {
            Some(outputs) => Ok(outputs),
            None => self.function.as_ref().expect("only a function can fail").outputs(cell, cancel),
        }
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct Kernel {
    pub name: String,
    pub range: u32,
    /// Whether its weights are integers.
    pub is_whole: bool,
    /// The bits of those that are not 0, in row order.
    pub weights: Vec<(Offset, u64)>,
}

impl Kernel {
    pub fn floats(&self) -> impl Iterator<Item = (Offset, f64)> + Clone {
        self.weights.iter().map(|&(offset, bits)| {
            (offset, if self.is_whole { bits as i64 as f64 } else { f64::from_bits(bits) })
        })
    }
}

impl Model {
    /// With only states, and no pass yet.
    pub fn of_states(states: u16, neighborhood: Neighborhood) -> Model {
        Model {
            states,
            neighborhood,
            fields: Arc::default(),
            kernels: Vec::new(),
            edge: Edge::Values(vec![0]),
            passes: Vec::new(),
            shown: 0,
            colormap: Arc::new([[0; 3]; 256]),
            color: None,
            is_a_line: false,
            code: None,
        }
    }

    /// With only what a function of `rule`'s cells can see.
    pub fn around(rule: &Rule) -> Model {
        Model::of_states(rule.states(), rule.neighborhood())
    }

    /// With one pass, whose outputs `build` makes.
    pub(super) fn with_pass(
        self,
        update: Update,
        build: impl FnOnce(&mut Builder) -> Vec<Id>,
    ) -> Model {
        let formula = Formula::built(self.states, self.neighborhood.clone(), build);
        Model { passes: vec![Pass { update, function: None, formula: Some(formula) }], ..self }
    }

    /// Its only pass, if that has this scheme and is compiled.
    pub(super) fn only_formula(&self, update: Update) -> Option<&Formula> {
        let [pass] = &self.passes[..] else { return None };
        pass.formula.as_ref().filter(|_| pass.update == update)
    }

    /// The same, if it also depends on nothing but the states in its neighbourhood.
    pub(super) fn plain_formula(&self, update: Update) -> Option<&Formula> {
        let is_plain = self.fields.is_empty() && self.kernels.is_empty();
        self.only_formula(update).filter(|formula| is_plain && formula.is_deterministic())
    }

    /// Whether there is nothing beyond a plane.
    pub(super) fn has_no_edge(&self) -> bool {
        self.edge == Edge::Values(vec![0])
    }

    pub fn uses(&self, update: Update) -> bool {
        self.passes.iter().any(|pass| pass.update == update)
    }

    pub fn has_states(&self) -> bool {
        self.states > 1
    }

    pub fn layers(&self) -> usize {
        1 + self.fields.len()
    }

    /// `None` for the states.
    pub fn field(&self, layer: usize) -> Option<&Field> {
        self.fields.get(layer.checked_sub(1)?)
    }

    pub fn is_whole(&self, layer: usize) -> bool {
        self.field(layer).is_none_or(|field| field.is_whole)
    }

    pub fn range(&self) -> u32 {
        self.kernels.iter().map(|kernel| kernel.range).fold(self.neighborhood.range(), u32::max)
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.passes.iter().filter_map(|pass| pass.formula.as_ref())
    }

    /// What makes it one, to complete "a rule with ...".
    pub fn trait_name(&self) -> &'static str {
        match () {
            () if !self.fields.is_empty() => "fields",
            () if self.is_a_line => "one dimension",
            () if self.uses(Update::Blocks) => "blocks",
            () if self.passes.iter().any(|pass| pass.update.is_in_place()) => "updates in place",
            () if !self.kernels.is_empty() => "kernels",
            () if self.passes.len() > 1 => "several passes",
            () if self.color.is_some() => "a `color` function",
            () => "an `edge`",
        }
    }
}

impl Rule {
    pub(crate) fn from_model(model: Model) -> Rule {
        Rule::new(model.states.max(2), Transition::Model(Arc::new(model)))
    }

    pub(crate) fn model(&self) -> Option<&Arc<Model>> {
        if let Transition::Model(model) = self.transition() { Some(model) } else { None }
    }

    /// The field that is shown, if there are only fields.
    pub(crate) fn field_for_states(&self) -> Option<&str> {
        let model = self.model().filter(|model| !model.has_states())?;
        Some(&model.field(model.shown)?.name)
    }

    pub(crate) fn fields(&self) -> &[Field] {
        self.model().map_or(&[], |model| &model.fields)
    }

    /// Whether its cells are one row.
    pub fn is_a_line(&self) -> bool {
        self.model().is_some_and(|model| model.is_a_line)
    }

    /// Without states, a cell counts as alive where the shown field is not 0.
    pub(crate) fn has_states(&self) -> bool {
        self.model().is_none_or(|model| model.has_states())
    }
}
