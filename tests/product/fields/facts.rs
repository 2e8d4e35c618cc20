//! The bundled models do what physics says.

use std::f64::consts::PI;

use crate::support::Folder;
use crate::support::arrays::board;

#[test]
fn insulated_heat_is_conserved_and_evens_out() {
    let folder = Folder::new();
    let heat =
        |gens| board(&folder, &format!("heat --dims 30x30 --seed 1 --gens {gens}"))["heat"].clone();
    let mean = heat(0).iter().sum::<f64>() / 900.0;
    assert!(mean > 0.1 && heat(20_000).iter().all(|heat| (heat - mean).abs() < 1e-12));
}

#[test]
fn a_point_of_heat_spreads_as_a_gaussian() {
    let folder = Folder::new();
    folder.write("point.lua", "grid:set(60, 60, { heat = 1 })");
    let heat = &board(&folder, "heat --dims 121x121 --script point.lua --gens 400")["heat"];
    let spread = 4.0 * 0.2 * 400.0;
    for (at, heat) in heat.iter().enumerate() {
        let squared = ((at % 121).abs_diff(60).pow(2) + (at / 121).abs_diff(60).pow(2)) as f64;
        assert!((heat * PI * spread - (-squared / spread).exp()).abs() < 0.003, "cell {at}");
    }
}

#[test]
fn a_wave_moves_at_its_speed() {
    let folder = Folder::new();
    let pulse =
        "grid:map(function(cell) return { level = math.exp(-((cell.x - 200) / 8) ^ 2) } end)";
    folder.write("pulse.lua", pulse);
    for speed in [0.3, 0.6] {
        let options = format!("--dims 400x400 --script pulse.lua --set params.speed={speed}");
        let level = &board(&folder, &format!("double-slit {options} --gens 150"))["level"];
        let row = &level[200 * 400..][..400];
        let crest = (200..400).max_by(|&a, &b| row[a].total_cmp(&row[b])).unwrap();
        assert!((crest as f64 - 200.0 - 150.0 * speed).abs() <= 1.0, "{crest} at {speed}");
    }
}

#[test]
fn the_creature_keeps_its_mass_and_glides() {
    let folder = Folder::new();
    let at = |gens| board(&folder, &format!("lenia --dims 64x64 --gens {gens}"))["a"].clone();
    // It may straddle the torus's seam, so it is compared with itself cell by cell.
    let [early, later] = [300, 340].map(at);
    let masses = [&early, &later].map(|values| values.iter().sum::<f64>());
    assert!(masses.iter().all(|mass| (73.0..78.0).contains(mass)), "{masses:?}");
    let overlap = |[dx, dy]: [usize; 2]| -> f64 {
        (0..4096).map(|at| early[at] * later[(at / 64 + dy) % 64 * 64 + (at + dx) % 64]).sum()
    };
    let shifts = (0..4096).map(|at| [at % 64, at / 64]);
    let shift = shifts.max_by(|&a, &b| overlap(a).total_cmp(&overlap(b))).unwrap();
    let [dx, dy] = shift.map(|along| along.min(64 - along) as f64);
    let own: f64 = early.iter().map(|value| value * value).sum();
    assert!(dx.hypot(dy) > 15.0 && overlap(shift) > 0.9 * own, "{shift:?}");
}

#[test]
fn about_a_third_cooperate() {
    let folder = Folder::new();
    let states = &board(&folder, "dilemma --density 0.9 --seed 1 --gens 200")["state"];
    let share = states.iter().sum::<f64>() / states.len() as f64;
    assert!((share - (12.0 * 2f64.ln() - 8.0)).abs() < 0.03, "{share}");
}

#[test]
fn wind_with_nothing_in_its_way_stays_as_it_is_and_an_obstacle_slows_it() {
    let folder = Folder::new();
    let wind =
        |seeding| board(&folder, &format!("flow --dims 90x42 --gens 200 {seeding}"))["ux"].clone();
    assert!(wind("--density 0").iter().all(|ux| (ux - 0.1).abs() < 1e-12));
    assert!(wind("")[20 * 90 + 21] < 0.02);
}
