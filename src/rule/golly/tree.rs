//! The `@TREE` section, which is a decision diagram already.

use super::Section;
use crate::base::Result;
use crate::rule::{Diagram, DiagramBuilder, Neighborhood, Offset, Question, Step};

/// The cells that a tree asks for, from its root down. With four neighbours it skips the corners.
pub(super) fn order(neighbors: usize) -> Vec<Offset> {
    let cells = [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)];
    cells[8 - neighbors..].iter().map(|&(dx, dy)| Offset::new(dx, dy)).collect()
}

/// The number of states, and the diagram.
pub(super) fn read(section: &Section) -> Result<(u16, Diagram)> {
    let (settings, lines) = section.lines.split_at(section.lines.len().min(3));
    let setting = |key: &str, least, most| {
        let found = settings.iter().find_map(|line| Some((line, line.setting(key)?)));
        let (line, value) = found.ok_or_else(|| {
            section.heading.error(format!("a tree needs a line `{key}=` before its nodes"))
        })?;
        line.number(value, key, least, most).map(|value| (line, value))
    };
    let (_, states) = setting("num_states", 2, 256)?;
    let (line, neighbors) = setting("num_neighbors", 4, 8)?;
    if neighbors % 4 != 0 {
        return Err(line.error("a tree has 4 or 8 neighbours"));
    }
    let (line, count) = setting("num_nodes", 1, u32::MAX as usize)?;
    if count != lines.len() {
        return Err(line.error(format!("the tree has {} nodes, not {count}", lines.len())));
    }

    let cells = order(neighbors);
    let mut builder = DiagramBuilder::default();
    let mut nodes: Vec<(usize, Step)> = Vec::new();
    for line in lines {
        let words: Vec<&str> = line.words("").collect();
        if words.len() != states + 1 {
            let found = words.len();
            return Err(line.error(format!(
                "a node is a depth and {states} numbers; this line has {found} in all"
            )));
        }
        let depth = line.number(words[0], "a depth", 1, cells.len())?;
        let child = |word: &&str| {
            if depth == 1 {
                return line.state(word, states as u16).map(Step::Become);
            }
            let node = word.parse().ok().and_then(|number: usize| nodes.get(number));
            node.filter(|node| node.0 == depth - 1).map(|node| node.1).ok_or_else(|| {
                line.error_at(
                    word,
                    format!("expected the number of an earlier node of depth {}", depth - 1),
                )
            })
        };
        let next = words[1..].iter().map(child).collect::<Result<Vec<Step>>>()?;
        nodes.push((depth, builder.ask(Question::State(cells[cells.len() - depth]), &next)));
    }
    let (depth, root) = nodes[count - 1];
    if depth != cells.len() {
        return Err(
            lines[count - 1].error(format!("the last node is the root, of depth {}", cells.len()))
        );
    }
    Ok((states as u16, builder.finish(Neighborhood::from_offsets(cells), root)))
}
