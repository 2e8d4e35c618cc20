use num_bigint::BigUint;

use super::*;
use crate::base::random::Random;
use crate::base::{Count, Sample, Viewport};
use crate::cells::scattered;

fn cases() -> impl Iterator<Item = (u64, Cells, Tree)> {
    (0..24).map(|seed| {
        let many = seed % 2 == 1;
        let cells =
            scattered(seed, [20, 200, 1 << 40][seed as usize % 3], if many { 200 } else { 1 });
        let mut tree = Tree::new(LeafKind::new(many));
        tree.grow_to(if seed % 4 < 2 { 0 } else { 90 });
        tree.overlay(&cells);
        (seed, cells, tree)
    })
}

#[test]
fn measures_agree_with_flat_cells() {
    for (_, cells, tree) in cases() {
        assert_eq!(tree.flatten(u64::MAX).unwrap(), cells);
        assert_eq!(tree.bbox(), cells.bbox());
        assert_eq!(tree.population(&mut Summaries::default()), cells.population());
        let ones = cells.iter().filter(|cell| cell.2 == 1).count() as u64;
        assert_eq!(tree.population(&mut Summaries::of_state(1)), ones);
        let summary = tree.summary(&mut Summaries::default());
        assert_eq!(summary.highest_state, cells.highest_state());
        assert_eq!(summary.tiles, cells.tiles().len() as u64);
        assert!(cells.iter().all(|(x, y, state)| tree.get(x, y) == state));
    }
}

#[test]
fn edits_and_copies_agree_with_flat_cells() {
    for (seed, mut cells, mut tree) in cases() {
        let mut random = Random::new(seed);
        let mut near = |reach: u64| random.below(2 * reach) as i64 - reach as i64;
        let rect = Rect::between(near(90), near(90), 100, 131);
        assert_eq!(tree.read(rect), cells.cropped(rect));
        assert_eq!(tree.copied(LeafKind::States).read(Rect::EVERYTHING), cells);
        for (dx, dy) in [(0, 1), (-64, 0), (near(40), near(40)), (near(1 << 50), near(999))] {
            let moved = tree.translated(dx, dy).unwrap();
            assert_eq!(moved.read(Rect::EVERYTHING), cells.translated(dx, dy), "{dx}, {dy}");
        }
        let other = scattered(seed + 100, 150, 1);
        tree.erase(rect);
        tree.overlay(&other);
        cells.erase(rect);
        cells.overlay(&other);
        assert_eq!(tree.read(Rect::EVERYTHING), cells);
    }
}

#[test]
fn samples_show_exactly_the_blocks_that_have_cells() {
    for (_, cells, tree) in cases() {
        for shift in [0, 1, 2, 3, 4, 5, 9, 38, 60] {
            let view = Viewport { x: -13, y: -7, columns: 30, rows: 19, shift };
            let mut counts = vec![0; 30 * 19];
            for (x, y, _) in cells.cropped(view.rect()).iter() {
                counts[(((y >> shift) + 7) * 30 + (x >> shift) + 13) as usize] += 1;
            }
            let mut samples = vec![Sample::default(); counts.len()];
            tree.sample(view, &mut samples, &mut Summaries::default());
            for (sample, count) in samples.into_iter().zip(counts) {
                let share = count as f32 / 4f32.powi(shift as i32);
                assert_eq!(sample.density, Sample::new(u8::from(count > 0), share).density);
            }
        }
    }
}

#[test]
fn a_full_tree_of_the_largest_size_is_measured_moved_and_cut() {
    let mut forest = Forest::new(LeafKind::Bits);
    let leaf = forest.add_leaf(Leaf([u16::MAX; 16]));
    let full = (4..Tree::MAX_LEVEL).fold(leaf, |id, _| forest.join([id; 4]));
    let tree = Tree::from_quadrants(forest, [full; 4], Tree::MAX_LEVEL);
    let mut tree = tree.translated(3, -1).unwrap().copied(LeafKind::States);
    tree.erase(Rect::new(-5, -7, 1 << 50, 1 << 40));
    let power = |exponent: u32| BigUint::from(1u8) << exponent;
    let population = power(2 * Tree::MAX_LEVEL + 2) - power(90);
    assert_eq!(tree.population(&mut Summaries::default()), Count(population));
    assert_eq!(tree.exact_bbox().unwrap()[0], 3 - num_bigint::BigInt::from(power(Tree::MAX_LEVEL)));
    assert_eq!(tree.bbox(), Some(Rect::EVERYTHING));
    assert!(tree.flatten(u64::MAX).unwrap_err().message().contains("2^61"));
}
