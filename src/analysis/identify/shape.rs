//! The symmetry of cells on the square grid, by Catagolue's names.

use crate::cells::Cells;

pub(super) fn symmetry(cells: &Cells) -> Option<String> {
    let bbox = cells.bbox()?;
    let (right, bottom) = (bbox.width as i64 - 1, bbox.height as i64 - 1);
    let keeps = |image: &dyn Fn(i64, i64) -> (i64, i64)| {
        cells.iter().all(|(x, y, state)| {
            let (x, y) = image(x - bbox.x, y - bbox.y);
            cells.get(bbox.x + x, bbox.y + y) == state
        })
    };
    let mirrors = [keeps(&|x, y| (right - x, y)), keeps(&|x, y| (x, bottom - y))];
    let diagonals = [keeps(&|x, y| (y, x)), keeps(&|x, y| (bottom - y, right - x))]
        .map(|keeps| keeps && right == bottom);
    // The number of cells that meet at the centre, or across the one mirror.
    let [across, down] = [right, bottom].map(|last| 1 + last % 2);
    let centre = across * down;
    Some(match (mirrors, diagonals) {
        ([true, true], [true, _]) => format!("D8_{centre}"),
        ([true, true], _) => format!("D4_+{centre}"),
        (_, [true, true]) => format!("D4_x{centre}"),
        ([true, _], _) => format!("D2_+{across}"),
        ([_, true], _) => format!("D2_+{down}"),
        (_, [true, _] | [_, true]) => "D2_x".into(),
        _ if right == bottom && keeps(&|x, y| (bottom - y, x)) => format!("C4_{centre}"),
        _ if keeps(&|x, y| (right - x, bottom - y)) => format!("C2_{centre}"),
        _ => "C1".into(),
    })
}
