//! Reading, editing and sampling agree with the reference in every kind of storage.

use super::{assert_same_cells, fast_paths, pick, reference, scatter};
use crate::base::random::Random;
use crate::base::{ErrorKind, Grid, Rect, Settings, Topology, Viewport};
use crate::engine::Universe;
use crate::rule::Rule;

fn part_of(random: &mut Random, area: Rect) -> Rect {
    let (x, y) = (random.below(area.width), random.below(area.height));
    Rect::new(
        area.x + x as i64,
        area.y + y as i64,
        random.below(area.width - x + 1),
        random.below(area.height - y + 1),
    )
}

#[test]
fn edits_reads_and_samples() {
    for seed in 0..60 {
        let random = &mut Random::new(seed);
        let rule: Rule =
            pick(random, &["B3/S23", "345/2/7", "R2,C20,M0,S3..7,B4..5,NM"]).parse().unwrap();
        let (width, height) =
            pick(random, &[(1, 1), (64, 64), (70, 9), (30, 200), (200, 130), (4200, 3), (0, 0)]);
        let grid = Grid::new(Topology::Torus, width, height).unwrap();
        let area = if width == 0 { Rect::new(-150, -70, 300, 140) } else { grid.rect() };
        let [first, second, filled, erased, soup, seen] = [(); 6].map(|()| part_of(random, area));
        let (first, second) =
            (scatter(random, first, rule.states()), scatter(random, second, rule.states()));
        let edit = |universe: &mut Universe| {
            universe.overlay(&first).unwrap();
            universe.advance(1).unwrap();
            universe.fill(filled, (rule.states() - 1) as u8).unwrap();
            universe.overlay(&second).unwrap();
            universe.fill(erased, 0).unwrap();
            universe.randomize(soup, 0.3, seed).unwrap();
            universe.set(seen.x, seen.y, (seed % 2) as u8).unwrap();
        };
        let mut expected = reference(&rule, grid);
        edit(&mut expected);
        for (name, mut path) in fast_paths(&rule, grid, 1) {
            edit(&mut path);
            assert_same_cells(&path, &expected, &name);
            assert_eq!(path.read(seen), expected.read(seen), "{name}");
            assert!(second.iter().all(|(x, y, _)| path.get(x, y) == expected.get(x, y)), "{name}");
            assert_eq!(
                [0, 1, 2, 6].map(|state| path.count(state)),
                [0, 1, 2, 6].map(|state| expected.count(state)),
                "{name}"
            );
            for shift in 0..3 {
                let view = Viewport {
                    x: (seen.x >> shift) - 3,
                    y: (seen.y >> shift) - 2,
                    columns: 90,
                    rows: 40,
                    shift,
                };
                let [actual, wanted] = [&path, &expected].map(|universe| {
                    let mut samples = Vec::new();
                    universe.sample(view, &mut samples);
                    samples
                        .iter()
                        .map(|sample| (sample.density, if shift == 0 { sample.state } else { 0 }))
                        .collect::<Vec<_>>()
                });
                assert!(actual == wanted, "{name}: shift {shift}");
            }
        }
    }
}

#[test]
fn a_fingerprint_depends_on_the_cells_alone() {
    for rule in ["B3/S23", "R1,C3,M0,S2..3,B3..3,NM", "R2,C0,M0,S9..9,B9..9,NM"] {
        let grid = Grid::new(Topology::Torus, 67, 13).unwrap();
        for (name, mut path) in fast_paths(&rule.parse().unwrap(), grid, 1) {
            path.randomize(grid.rect(), 0.5, 1).unwrap();
            path.advance(1).unwrap();
            let stepped = path.fingerprint();
            path.load(&path.to_pattern()).unwrap();
            assert_eq!(path.fingerprint(), stepped, "{name}");
            path.set(66, 12, u8::from(path.get(66, 12) == 0)).unwrap();
            assert_ne!(path.fingerprint(), stepped, "{name}");
        }
    }
}

#[test]
fn what_does_not_fit_in_memory_is_refused_before_it_is_allocated() {
    let settings = Settings { max_memory: Some(1 << 20), ..Settings::default() };
    let huge = |topology| {
        Universe::new(
            Rule::conway(),
            Grid::new(topology, 2_000_000_000, 2_000_000_000).unwrap(),
            settings,
        )
    };
    assert_eq!(huge(Topology::Klein).err().map(|error| error.kind()), Some(ErrorKind::MemoryLimit));

    // On a torus of that size there is still room for a blinker, but not for a soup.
    let mut torus = huge(Topology::Torus).unwrap();
    torus.fill(Rect::new(0, 0, 3, 1), 1).unwrap();
    torus.advance(1).unwrap();
    assert_eq!(torus.get(1, 1_999_999_999), 1);
    assert_eq!(
        torus.randomize(torus.grid().rect(), 0.5, 1).unwrap_err().kind(),
        ErrorKind::MemoryLimit
    );
}

#[test]
fn far_out_a_full_block_is_solid_and_an_empty_one_empty() {
    let grid = Grid::new(Topology::Torus, 900, 600).unwrap();
    for rule in ["345/2/7", "R2,C20,M0,S3..7,B4..5,NM"] {
        for (name, mut path) in fast_paths(&rule.parse().unwrap(), grid, 1) {
            let filled = Rect::new(256, 256, 512, 256);
            path.fill(filled, 5).unwrap();
            for shift in 3..=8 {
                let (view, mut samples) =
                    (Viewport { x: -1, y: -2, columns: 120, rows: 80, shift }, Vec::new());
                path.sample(view, &mut samples);
                for (index, sample) in (0..).zip(samples) {
                    let is_full =
                        filled.contains((index % 120 - 1) << shift, (index / 120 - 2) << shift);
                    assert_eq!(
                        (sample.state, sample.density),
                        if is_full { (5, 255) } else { (0, 0) },
                        "{name}: shift {shift}"
                    );
                }
            }
        }
    }
}
