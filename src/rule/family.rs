//! Which family a rule belongs to, in words.

use super::notation::{history, ranged, wolfram};
use super::{BlockNeighbors, Rule, Transition};

impl Rule {
    /// The simplest family that expresses it, such as "Life-like".
    pub(crate) fn family(&self) -> String {
        let plain = match self.transition() {
            Transition::Table(table) => {
                let neighbors = BlockNeighbors::of(table);
                match (neighbors, neighbors.counts(table)) {
                    (BlockNeighbors::Moore, Some(_)) => "Life-like",
                    (BlockNeighbors::VonNeumann, Some(_)) => {
                        "Life-like on the von Neumann neighbourhood"
                    }
                    (BlockNeighbors::Hex, Some(_)) => "Life-like on the hexagonal neighbourhood",
                    _ if table.classes().is_some() => "isotropic non-totalistic",
                    _ if self.states == 2 && wolfram::number(table).is_some() => {
                        "Wolfram's elementary"
                    }
                    _ => "MAP",
                }
            }
            Transition::Threshold(threshold) if ranged::needs_lists(threshold) => "HROT",
            Transition::Threshold(_) => "Larger than Life",
            Transition::Diagram(_) if history::base(self).is_some() => return "History".into(),
            Transition::Diagram(diagram) => {
                return format!(
                    "general (a decision diagram of {} questions)",
                    diagram.nodes().len()
                );
            }
            Transition::Scripted(_) => return "general (a Lua function)".into(),
        };
        if self.states > 2 {
            format!("Generations ({plain}, with dying states)")
        } else {
            plain.into()
        }
    }
}
