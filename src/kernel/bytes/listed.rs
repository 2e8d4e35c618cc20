//! A table that is matched line by line.

use super::Task;
use crate::base::{Error, Result};
use crate::rule::{Listed, Offset, Table};

#[inline(always)]
pub(super) fn step(listed: &Listed, task: Task<'_>) -> Result<()> {
    // In empty space and other plains, each cell has the neighbours of the one before.
    let mut last = None;
    for y in 0..task.source.height {
        if task.cancel.is_raised() {
            return Err(Error::interrupted());
        }
        let rows = Offset::BLOCK.map(|offset| task.source.row(y, offset));
        for (x, next) in
            task.target[y * task.target_stride..][..task.source.width].iter_mut().enumerate()
        {
            let block = rows.map(|row| row[x]);
            let state_at = |offset| block[8 - Table::bit(offset).ilog2() as usize];
            *next = last
                .filter(|&(seen, _)| seen == block)
                .map_or_else(|| listed.next_state(state_at), |(_, state)| state);
            last = Some((block, *next));
        }
    }
    Ok(())
}
