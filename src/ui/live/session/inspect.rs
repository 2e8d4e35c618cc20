//! Why one cell is about to change.

use crate::base::random::RowDraws;
use crate::experiment::Experiment;
use crate::rule::Offset;
use crate::ui::live::Inspection;

/// Of a wider neighbourhood only the middle is shown.
const MAX_RADIUS: u32 = 10;

/// `None` outside the grid.
pub(in crate::ui::live) fn inspect(
    experiment: &mut Experiment,
    [x, y]: [i64; 2],
) -> Option<Inspection> {
    let universe = experiment.universe();
    let (grid, rule) = (universe.grid(), universe.rule());
    // Of a line's history, only the newest row has a future.
    let shown_at = y;
    let y = if rule.is_a_line() { y - universe.newest_row(universe.generation()) } else { y };
    if !grid.rect().contains(x, y) {
        return None;
    }
    let state_at = |Offset { dx, dy }| {
        let cell = grid.resolve(x + i64::from(dx), y + i64::from(dy));
        cell.map_or(0, |(x, y)| universe.get(x, y))
    };
    let radius = rule.range().min(MAX_RADIUS) as i32;
    let row = |dy| (-radius..=radius).map(|dx| state_at(Offset::new(dx, dy))).collect();
    let around = (-radius..=radius).map(row).collect();

    let (seed, generation) = (universe.settings().seed, universe.generation().wrapping_u64());
    let is_upturned = rule.lattice().is_upturned(x, y);
    let seen = |offset: Offset| state_at(offset.upturned(is_upturned));
    let native = rule
        .starting_at(generation)
        .explain(seen, |draw| RowDraws::new(seed, generation, y, draw).at(x));
    let mut inspection = Inspection {
        cell: [x, shown_at],
        around,
        next: native.next,
        reason: native.reason,
        steps: native.steps,
    };
    if let Some(pass) =
        rule.model().and_then(|model| model.passes.first()).filter(|pass| pass.function.is_none())
    {
        let next = universe.with_site(x, y, |cell, corner| {
            Some(pass.formula.as_ref()?.outputs(cell)?[corner] as u8)
        });
        let what = if rule.is_a_line() { "its neighbours along the row" } else { "its 2x2 block" };
        (inspection.next, inspection.reason) =
            (next, format!("{} decides by {what}", rule.label()));
    }
    let has_a_notation = rule.is_of_birth_and_survival();
    if universe.hides_background() && rule.model().is_none() {
        let reason = "With B0, the cells shown are those that differ from the background. Use a \
                      finite grid, without `golly_b0`, to follow one.";
        return Some(Inspection {
            next: None,
            reason: reason.to_owned(),
            steps: Vec::new(),
            ..inspection
        });
    }
    if let Some((plugin, universe)) = experiment.rule_plugin()
        && let Ok(traced) = plugin.explain(universe, x, y)
    {
        let answered =
            traced.questions.iter().map(|(question, answer)| format!("{question} is {answer}"));
        inspection.steps = answered.chain(traced.changes).collect();
        inspection.next = traced.next;
        if let Some(note) = traced.note {
            inspection.reason = note;
        } else if !has_a_notation {
            inspection.reason = "The Lua function asked:".to_owned();
        }
    }
    Some(inspection)
}
