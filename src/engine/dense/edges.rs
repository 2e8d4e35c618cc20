//! Filling the ghost positions and ghost lines with what the topology puts there.

use super::layout::{Layout, Place};
use crate::base::{Grid, Topology};
use crate::simd::Vector;

/// Finishes freshly computed lines.
#[derive(Clone)]
pub(super) struct LineEnds {
    planes: usize,
    /// The first vector of the last position, and of the position that holds the last column.
    last_position: usize,
    last_column: usize,
    last_bit: u32,
    /// 1 if the edges are joined, 0 if there is emptiness beyond them.
    joined: u64,
    /// The lines and lanes of the rows just beyond a plane's edges, which must stay empty.
    walls: Vec<(isize, usize)>,
}

impl LineEnds {
    fn new(layout: &Layout, joined: bool) -> LineEnds {
        let last = layout.column(layout.width as isize - 1);
        let beyond = [-1, layout.height as isize].into_iter().filter(|_| !joined);
        LineEnds {
            planes: layout.planes,
            last_position: layout.positions * layout.planes,
            last_column: last.word / layout.lanes,
            last_bit: last.bit,
            joined: joined.into(),
            walls: beyond.flat_map(|y| layout.copies_of_row(y, layout.depth)).collect(),
        }
    }

    /// Finishes whole `lines`, of which the first has this number.
    #[inline(always)]
    pub fn finish<V: Vector>(&self, lines: &mut [V], number: isize) {
        // The same code twice: for one plane, the compiler removes the loop over them.
        match self.planes {
            1 => self.join(lines, 1),
            planes => self.join(lines, planes),
        }
        let length = self.last_position + 2 * self.planes;
        for &(wall, lane) in &self.walls {
            if wall >= number && ((wall - number) as usize) * length < lines.len() {
                let line = &mut lines[(wall - number) as usize * length..][..length];
                line.iter_mut().for_each(|vector| vector.words_mut()[lane] = 0);
            }
        }
    }

    #[inline(always)]
    fn join<V: Vector>(&self, mut lines: &mut [V], planes: usize) {
        let LineEnds { last_position, last_column, last_bit, .. } = *self;
        assert!(last_column <= last_position && last_position < usize::MAX / 2);
        let (joined, last) = (V::splat(self.joined), V::splat(1 << last_bit));
        while let Some((line, rest)) = lines.split_at_mut_checked(last_position + 2 * planes) {
            for plane in 0..planes {
                let first = line[planes + plane];
                let wrapped = line[last_column + plane].shr(last_bit).and(joined);
                line[plane] = line[last_position + plane].shl(1).or(wrapped);
                line[last_position + planes + plane] = first.shr(1);
                let beyond = &mut line[last_column + planes + plane];
                *beyond = beyond.and_not(last).or(first.and(joined).shl(last_bit));
            }
            lines = rest;
        }
    }
}

pub(super) struct Edges {
    pub ends: LineEnds,
    /// The rows beyond the grid, each as where its ghost starts and where its source does, if any.
    padding_rows: Vec<(usize, Option<usize>)>,
    outer_rows: Vec<(usize, Option<usize>)>,
    /// Ghost cells and their sources across a twisted or shifted edge.
    skewed_rows: Vec<(Place, Place)>,
    skewed_lines: Vec<isize>,
    skewed_columns: Vec<(Place, Place)>,
}

impl Edges {
    pub fn new(layout: &Layout, grid: Grid) -> Edges {
        let joined = grid.topology() != Topology::Plane;
        let (width, height, depth) =
            (layout.width as isize, layout.height as isize, layout.depth as isize);
        let mut edges = Edges {
            ends: LineEnds::new(layout, joined),
            padding_rows: Vec::new(),
            outer_rows: Vec::new(),
            skewed_rows: Vec::new(),
            skewed_lines: Vec::new(),
            skewed_columns: Vec::new(),
        };
        for y in (-depth..0).chain(height..height + depth) {
            let source = joined.then(|| layout.row_start(y.rem_euclid(height) as usize));
            for (line, lane) in layout.copies_of_row(y, layout.depth) {
                if (0..layout.lines as isize).contains(&line) {
                    edges.padding_rows.push((layout.line_start(line) + lane, source));
                } else if !(0..(layout.lines * layout.lanes) as isize).contains(&y) {
                    edges.outer_rows.push((layout.line_start(line) + lane, source));
                }
            }
        }
        if grid.is_skewed() {
            let ghosts = |x: isize, y: isize| {
                let (grid_x, grid_y) = layout.oriented(x as i64, y as i64);
                let source = grid
                    .resolve(grid_x, grid_y)
                    .map(|(x, y)| layout.oriented(x as usize, y as usize));
                let column = layout.column(x);
                layout.copies_of_row(y, 1).filter_map(move |(line, lane)| {
                    let ghost =
                        Place { word: layout.line_start(line) + lane + column.word, ..column };
                    Some((ghost, layout.place(source?.0, source?.1)))
                })
            };
            for y in [-1, height] {
                edges.skewed_rows.extend((0..width).flat_map(|x| ghosts(x, y)));
                edges.skewed_lines.extend(layout.copies_of_row(y, 1).map(|(line, _)| line));
            }
            edges
                .skewed_columns
                .extend((-1..=height).flat_map(|y| ghosts(-1, y).chain(ghosts(width, y))));
        }
        edges
    }

    /// Brings the ghost lines up to date, and if cells were `edited`, the ends of all lines first.
    #[inline(always)]
    pub fn refresh<V: Vector>(&self, layout: &Layout, words: &mut [u64], edited: bool) {
        let (lines, depth, length) =
            (layout.lines as isize, layout.depth as isize, layout.line_words());
        if edited {
            for line in 0..lines {
                self.finish_line::<V>(layout, words, line);
            }
        }
        copy_rows::<V>(words, &self.padding_rows, length);
        // The lines above are the last ones of the lane before, and those below the first of the next.
        let (top, bottom) = (layout.line_start(0), layout.line_start(lines));
        words.copy_within(layout.line_start(lines - depth)..bottom - 1, 1);
        words.copy_within(top + 1..layout.line_start(depth), bottom);
        copy_rows::<V>(words, &self.outer_rows, length);

        copy_cells(layout, words, &self.skewed_rows);
        for &line in &self.skewed_lines {
            self.finish_line::<V>(layout, words, line);
        }
        copy_cells(layout, words, &self.skewed_columns);
    }

    #[inline(always)]
    fn finish_line<V: Vector>(&self, layout: &Layout, words: &mut [u64], line: isize) {
        let vectors =
            bytemuck::cast_slice_mut(&mut words[layout.line_start(line)..][..layout.line_words()]);
        self.ends.finish::<V>(vectors, line);
    }
}

#[inline(always)]
fn copy_rows<V: Vector>(words: &mut [u64], rows: &[(usize, Option<usize>)], length: usize) {
    for &(ghost, source) in rows {
        for vector in 0..length / V::LANES {
            words[ghost + vector * V::LANES] =
                source.map_or(0, |source| words[source + vector * V::LANES]);
        }
    }
}

#[inline(always)]
fn copy_cells(layout: &Layout, words: &mut [u64], cells: &[(Place, Place)]) {
    for &(ghost, source) in cells {
        layout.set(words, ghost, layout.get(words, source));
    }
}
