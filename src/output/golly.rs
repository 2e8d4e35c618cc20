//! What Golly would make of a pattern file that it cannot continue.

use crate::base::Topology;
use crate::engine::Universe;
use crate::pattern::{Format, Pattern};

/// The longest rule string that Golly reads.
const LONGEST_RULE: usize = 1999;

/// Completes "Golly cannot continue this file: ...". It is silent on Lua rules, blocks and one
/// dimension, which nobody expects of Golly.
pub(super) fn objection(
    pattern: &Pattern,
    universe: &Universe,
    format: Format,
    gzipped: bool,
) -> Option<&'static str> {
    if gzipped && pattern.embedded_rule().is_some() && format == Format::Rle {
        return Some("it finds no `@RULE` block in a compressed file");
    }
    let (rule, grid) = (universe.rule(), universe.grid());
    let text = rule.spelling_in_files().filter(|_| rule.model().is_none())?;
    let (is_wide, is_marked) = (text.contains(','), rule.marking().is_some());
    let is_narrow = |side: Option<u64>| side.is_none_or(|side| side < 2 * u64::from(rule.range()));
    let is_plain =
        matches!(grid.topology(), Topology::Torus | Topology::Plane) && !grid.is_skewed();
    let hiding = (!rule.leaves_empty_space_empty()).then(|| rule.hiding_its_background());
    Some(match hiding {
        _ if rule.phases().len() > 1 => "it has no alternating rules",
        _ if is_wide && is_marked => "it has History only for rules on the 3x3 block",
        _ if text.len() + grid.suffix().len() > LONGEST_RULE => {
            "the rule string is too long for it"
        }
        _ if is_wide && format == Format::Macrocell => {
            "it reads no macrocell file under a wide rule"
        }
        _ if is_wide
            && grid.topology() != Topology::Unbounded
            && (!is_plain || grid.dims().is_none()) =>
        {
            "for a wide rule it has only finite planes and plain tori"
        }
        _ if is_wide
            && grid.dims().is_some()
            && (is_narrow(grid.width()) || is_narrow(grid.height())) =>
        {
            "it widens a grid that is narrower than the neighbourhood"
        }
        Some(None) => "it has B0 only for two states",
        Some(Some(hiding)) if is_marked && hiding.phases().len() > 1 => {
            "under this family it has no background that blinks"
        }
        Some(_) if !universe.hides_background() => {
            "it hides the background of B0, as `--set golly_b0=true` does"
        }
        _ => return None,
    })
}
