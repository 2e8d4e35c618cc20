use std::collections::HashSet;
use std::io::Cursor;

use super::*;
use crate::base::random::Random;
use crate::base::{Lattice, Rect, Sample, Viewport};

const BLACK: Rgb = [0; 3];
const WHITE: Rgb = [255; 3];

/// Samples a board on which `cells` are alive.
fn board(cells: &[[i64; 2]]) -> impl Fn(Viewport, &mut Vec<Sample>) + '_ {
    move |view, samples| {
        let blocks = (0..view.rows as i64)
            .flat_map(|row| (0..view.columns as i64).map(move |at| [view.x + at, view.y + row]));
        samples.extend(blocks.map(|block| {
            let live = cells.iter().filter(|cell| cell.map(|at| at >> view.shift) == block).count();
            Sample::new((live > 0).into(), live as f32 / 4f32.powi(view.shift as i32))
        }));
    }
}

fn plain(rect: Rect, cell_size: u32, max_side: u32, cells: &[[i64; 2]]) -> Image {
    let camera = Camera::framing(rect, Lattice::Square, cell_size, max_side);
    painted(&camera, &Layer::sampled(camera.viewport(), board(cells)), rect, false)
}

fn painted(camera: &Camera, layer: &Layer, bounds: Rect, grid_lines: bool) -> Image {
    let (mut image, grid_lines) =
        (Image::default(), if grid_lines { GridLines::On } else { GridLines::Off });
    image.paint(camera, layer, &Style { palette: &Palette::new(2), bounds, grid_lines });
    image
}

#[test]
fn colours_are_css_names_or_hex() {
    assert_eq!(parse_color("Teal").unwrap(), [0, 128, 128]);
    assert_eq!(parse_color("#20c0a0").unwrap(), [0x20, 0xc0, 0xa0]);
    assert!(parse_color("gren").unwrap_err().to_string().contains("did you mean `green`"));
}

#[test]
fn every_state_has_a_colour_of_its_own() {
    for states in [2, 3, 4, 25, 256] {
        let palette = Palette::new(states);
        let colors: HashSet<Rgb> = (0..states).map(|state| palette.get(state as u8)).collect();
        assert_eq!(colors.len(), usize::from(states));
    }
}

#[test]
fn a_picture_has_one_square_for_each_cell() {
    let far = 1 << 60;
    let cells = [[far, -7], [far + 2, -6]];
    let image = plain(Rect::new(far, -7, 3, 2), 5, 100, &cells);
    assert_eq!(image.size, [15, 10]);
    for (x, y) in (0..15).flat_map(|x| (0..10).map(move |y| (x, y))) {
        let alive = cells.contains(&[far + i64::from(x / 5), -7 + i64::from(y / 5)]);
        assert_eq!(image.pixel(x, y), if alive { WHITE } else { BLACK }, "({x}, {y})");
    }
}

#[test]
fn a_large_picture_shrinks_and_is_shaded_by_density() {
    assert_eq!(plain(Rect::new(0, 0, 30, 10), 8, 100, &[]).size, [90, 30]);
    let image = plain(Rect::new(0, 0, 8, 2), 8, 4, &[[0, 0], [2, 0], [3, 0], [2, 1], [3, 1]]);
    assert_eq!(image.size, [4, 1]);
    assert!((80..255).contains(&image.pixel(0, 0)[0]));
    assert_eq!([image.pixel(1, 0), image.pixel(2, 0)], [WHITE, BLACK]);
    let plane = plain(Rect::EVERYTHING, 8, 64, &[[5, 5]]);
    assert_eq!(plane.pixels.iter().filter(|pixel| pixel[0] >= 80).count(), 1);
}

#[test]
fn the_camera_zooms_at_the_pointer_and_samples_no_more_than_the_screen() {
    let mut random = Random::new(1);
    for lattice in [Lattice::Square, Lattice::Hex] {
        let mut camera = Camera::fitting(Rect::new(1 << 59, -9, 80, 80), lattice, [640, 480]);
        let pointer = camera.pixel_of([(1 << 59) + 30, 11], [0.5; 2]);
        for zoom in [900.0, 1.0, 0.3, 640e-9, 17.0] {
            camera.zoom_at(pointer, zoom);
            let view = camera.viewport();
            assert!(view.columns * view.rows <= 2 * 640 * 480);
            for _ in 0..200 {
                let pixel = [640, 480].map(|side| random.below(side) as f64 + 0.5);
                let [x, y] = camera.cell_at(pixel);
                assert!(view.rect().contains(x, y), "{lattice:?} at {zoom}");
            }
        }
        assert_eq!(camera.cell_at(pointer), [(1 << 59) + 30, 11]);
        camera.pan([17.0, 0.0]);
        assert_eq!(camera.cell_at(pointer), [(1 << 59) + 29, 11]);
    }
}

#[test]
fn a_hexagon_touches_all_its_neighbours_but_north_east_and_south_west() {
    let camera = Camera::fitting(Rect::new(-2, -2, 5, 5), Lattice::Hex, [400, 400]);
    let [x, y] = camera.pixel_of([0, 0], [0.5; 2]);
    let ring = |radius: f64| -> HashSet<[i64; 2]> {
        let turns = (0..360).map(|degrees| f64::from(degrees).to_radians().sin_cos());
        let reach = radius * camera.zoom();
        turns.map(|(sin, cos)| camera.cell_at([x + reach * cos, y + reach * sin])).collect()
    };
    assert_eq!(ring(0.49), HashSet::from([[0, 0]]));
    assert_eq!(ring(0.59), HashSet::from([[-1, -1], [0, -1], [-1, 0], [1, 0], [0, 1], [1, 1]]));

    let layer = Layer::sampled(camera.viewport(), board(&[[0, 0]]));
    let image = painted(&camera, &layer, Rect::EVERYTHING, false);
    let area = image.pixels.iter().filter(|pixel| pixel[0] == 255).count() as f64;
    assert!((area / camera.zoom().powi(2) - 0.866).abs() < 0.02);
}

#[test]
fn grid_lines_appear_when_close_and_stop_at_the_edge() {
    let bounds = Rect::new(0, 0, 2, 2);
    for (zoom, lined) in [(4, false), (5, true), (20, true)] {
        let camera = Camera::fitting(bounds.grown(1), Lattice::Square, [4 * zoom; 2]);
        let image = painted(&camera, &Layer::sampled(camera.viewport(), board(&[])), bounds, true);
        assert_eq!(image.pixel(2 * zoom, zoom + 3) != BLACK, lined);
        assert_eq!(image.pixel(zoom + 3, 2 * zoom) != BLACK, lined);
        assert_eq!(image.pixel(zoom + 3, zoom + 3), BLACK);
        assert_eq!([image.pixel(2 * zoom, 3), image.pixel(3, 2 * zoom)], [[0x20; 3]; 2]);
    }
}

#[test]
fn ages_follow_their_cells_as_the_view_moves() {
    let view = Viewport { x: 0, y: 0, columns: 3, rows: 1, shift: 0 };
    let first = Layer::sampled(view, board(&[[1, 0]]));
    let mut second = Layer::sampled(view, board(&[[1, 0], [2, 0]]));
    second.remember(Coloring::Age, &first, 4);
    let mut third = Layer::sampled(Viewport { x: 1, ..view }, board(&[[1, 0], [2, 0]]));
    third.remember(Coloring::Age, &second, 1);
    assert_eq!(third.levels, [5, 1, 0]);
    second.mark_differences(&first);
    assert_eq!(second.levels, [0, 0, 1]);
}

#[test]
fn png_and_gif_decode_to_the_same_pixels() {
    let few = plain(Rect::new(0, 0, 4, 3), 2, 100, &[[1, 1]]);
    let pixels = (0..300u32).map(|at| [at as u8, (at >> 8) as u8, 7, 255]).collect();
    for image in [&few, &Image { size: [20, 15], pixels }] {
        let mut file = Vec::new();
        image.write_png(&mut file).unwrap();
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::ALPHA);
        let mut decoded = vec![0; image.pixels.len() * 4];
        decoder.read_info().unwrap().next_frame(&mut decoded).unwrap();
        assert_eq!(decoded, image.pixels.as_flattened());
    }

    let frames = [few, plain(Rect::new(0, 0, 4, 3), 2, 100, &[[3, 2]])];
    let mut gif = Gif::new(Vec::new(), &frames[0], 10.0).unwrap();
    gif.add(&frames[1]).unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(Cursor::new(gif.finish().unwrap())).unwrap();
    for image in &frames {
        let frame = decoder.read_next_frame().unwrap().unwrap();
        assert_eq!((frame.delay, &*frame.buffer), (10, image.pixels.as_flattened()));
    }
}
