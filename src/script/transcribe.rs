//! Writes a native rule as a Lua plugin, so that the two can be compared.

use crate::rule::{Neighborhood, Rule, Threshold, Transition};

/// A plugin whose function computes `rule`, if that is Life-like, Generations or Larger than Life,
/// with any table on the 3x3 block.
pub(crate) fn transcribe(rule: &Rule) -> Option<String> {
    let by_count = |birth: String, survival: String| {
        let data = format!("local LIVES = {{ [0] = {birth}, [1] = {survival} }}");
        (data, "LIVES[state][cell:count()]".to_owned())
    };
    let (neighborhood, (data, lives)) = match rule.transition() {
        Transition::Threshold(Threshold { neighborhood, birth, survival }) => {
            let members = |flags: &[bool]| set(flags.len(), |count| flags[count]);
            (neighborhood.clone(), by_count(members(birth), members(survival)))
        }
        Transition::Table(table) => (
            Neighborhood::moore(1),
            match table.as_life_like() {
                Some((birth, survival)) => {
                    let members = |counts: u16| set(9, |count| counts >> count & 1 == 1);
                    by_count(members(birth), members(survival))
                }
                None => {
                    let cells = super::interpret::FIELDS[..9].iter().zip((0..9).rev());
                    let bits: Vec<_> = cells
                        .map(|(name, bit)| format!("(cell.{name} == 1 and {} or 0)", 1 << bit))
                        .collect();
                    let data = format!("local LIVES = {}", set(512, |index| table.get(index)));
                    (data, format!("LIVES[{}]", bits.join(" + ")))
                }
            },
        ),
        _ => return None,
    };
    let spans = neighborhood.spans().iter();
    let spans: String = spans.map(|s| format!("{{{}, {}, {}}}, ", s.dy, s.first, s.last)).collect();
    let states = rule.states();
    Some(format!(
        "{data}
         local offsets = {{}}
         for _, span in ipairs {{ {spans} }} do
           for dx = span[2], span[3] do offsets[#offsets + 1] = {{ dx, span[1] }} end
         end
         return {{ states = {states}, neighborhood = offsets, rule = function(cell)
           local state = cell.state
           if state <= 1 and {lives} then return 1 end
           return state == 0 and 0 or (state + 1) % {states}
         end }}"
    ))
}

/// A Lua table that is true at each member below `size`.
fn set(size: usize, is_member: impl Fn(usize) -> bool) -> String {
    let members = (0..size).filter(|&number| is_member(number));
    format!("{{ {}}}", members.map(|number| format!("[{number}] = true, ")).collect::<String>())
}
