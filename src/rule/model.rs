//! A rule with more than one function of the states: fields, kernels, passes or an edge.

use std::sync::Arc;

use super::ir::Formula;
use super::{CellFunction, Neighborhood, Offset, Rule, Transition};
use crate::base::Field;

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
    pub function: Arc<dyn CellFunction>,
    /// `None` if it is interpreted.
    pub formula: Option<Formula>,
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
    /// With only what a function of `rule`'s cells can see.
    pub fn around(rule: &Rule) -> Model {
        Model {
            states: rule.states(),
            neighborhood: rule.neighborhood(),
            fields: Arc::default(),
            kernels: Vec::new(),
            edge: Edge::Values(vec![0]),
            passes: Vec::new(),
            shown: 0,
            colormap: Arc::new([[0; 3]; 256]),
            color: None,
        }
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

    pub(crate) fn fields(&self) -> &[Field] {
        self.model().map_or(&[], |model| &model.fields)
    }

    /// Without states, a cell counts as alive where the shown field is not 0.
    pub(crate) fn has_states(&self) -> bool {
        self.model().is_none_or(|model| model.has_states())
    }
}
