//! The `telescope` look and the map of gas, against sums made here.

use glam::DVec3;
use pollster::FutureExt;

use crate::bodies::{Bodies, Population, PopulationKind};
use crate::checks::fixed_view::{FixedView, ball};
use crate::columns::{BIRTH_TIME, Columns, Values};
use crate::gpu::{BodyBuffers, Frame};
use crate::render::{Encoding, PictureFormat};
use crate::settings::{MapQuantity, Projection, Style};
use crate::testing::gpu;
use crate::units::Units;

const SIZE: [u32; 2] = [96, 96];
const GAS_MASS: f64 = 2e9;

/// A ball of old stars, and in front of it a spinning sheet of gas that is 10 kpc in radius.
fn stars_behind_gas() -> Bodies {
    let mut bodies = Bodies { units: Units::GALACTIC, time: 5000.0, ..ball(3000, DVec3::ZERO, DVec3::ZERO) };
    bodies.masses.fill(1e10 / 3000.0);
    bodies.positions.iter_mut().for_each(|position| *position *= 4.0);
    let gas = bodies.add_population(Population::new("gas", PopulationKind::Gas));
    for index in (0..4000).map(f64::from) {
        let (sin, cos) = (2.399_963 * index).sin_cos();
        let place = 10.0 * ((index + 0.5) / 4000.0).sqrt() * DVec3::new(cos, sin, 0.0);
        bodies.push(GAS_MASS / 4000.0, place + 12.0 * DVec3::Z, 0.02 * DVec3::Z.cross(place), gas);
    }
    bodies
}

/// From above, with every body born at the time that `birth` gives its row.
fn view(bodies: &Bodies, birth: impl Fn(usize) -> f64) -> FixedView {
    let mut view = FixedView::new(&gpu(), bodies, Style::Telescope).unwrap();
    let births = Columns::from_iter([(&BIRTH_TIME, Values::Scalars((0..bodies.len()).map(birth).collect()))]);
    let buffers = BodyBuffers::upload_in(&gpu(), Frame::fitting(bodies, Default::default()), bodies, &births);
    view.show(buffers.unwrap(), bodies.time).block_on().unwrap();
    (view.camera.azimuth, view.camera.elevation, view.camera.projection) = (0.0, 90.0, Projection::Orthographic);
    (view.camera.width, view.look.sharp_stars, view.look.bloom) = (60.0, 0.0, 0.0);
    view
}

fn total(view: &mut FixedView) -> DVec3 {
    view.light(SIZE).block_on().unwrap().into_iter().sum()
}

#[test]
fn stars_are_as_bright_and_as_blue_as_their_age() {
    let bodies = stars_behind_gas().select(&Vec::from_iter(0..3000));
    let [young, middling, old] = [316.2, 1000.0, 10_000.0].map(|age| total(&mut view(&bodies, |_| 5000.0 - age)));
    // The mass-to-light ratios in V are 0.36, 0.89 and 7.2, and in B 0.24, 0.78 and 9.3.
    assert!((young.y / middling.y / (0.89 / 0.36) - 1.0).abs() < 0.04, "{young} {middling}");
    assert!((middling.y / old.y / (7.2 / 0.89) - 1.0).abs() < 0.02, "{middling} {old}");
    assert!((old.z / old.y / (7.2 / 9.3) - 1.0).abs() < 0.02 && young.z > 1.45 * young.y, "{young} {old}");
    let glowing = total(&mut view(&bodies, |_| 4996.0));
    assert!(glowing.x > 2.0 * glowing.y && glowing.y > 10.0 * young.y, "{glowing}");
}

#[test]
fn dust_follows_the_column_of_gas_and_goes_when_that_becomes_stars() {
    let bodies = stars_behind_gas();
    let seen = |dust: f64, birth: f64| {
        let mut view = view(&bodies, |row| if row < 3000 { 0.0 } else { birth });
        (view.look.dust, view.look.young_stars) = (dust, 0.0);
        total(&mut view)
    };
    let expected = 0.044 * GAS_MASS / (std::f64::consts::PI * 1e8);
    let passed = seen(0.3, 0.0) / seen(0.0, 0.0);
    assert!((-passed.y.ln() / (0.3 * expected) - 1.0).abs() < 0.2, "{passed} {expected}");
    assert!(passed.x > passed.y && passed.y > passed.z);
    assert_eq!(seen(1.0, 100.0), seen(0.0, 100.0));
    assert_eq!(seen(1.0, 6000.0), seen(1.0, 0.0), "stars that are yet to be born are gas");
}

#[test]
fn scenery_repeats_joins_across_tiles_and_changes_slowly() {
    let mut bodies = stars_behind_gas();
    let close_up = |bodies: &Bodies, tile_budget: u64| {
        let mut view = view(bodies, |_| 0.0);
        (view.camera.width, view.renderer.tile_budget) = (12.0, tile_budget);
        view
    };
    let picture = |bodies: &Bodies| {
        let mut view = close_up(bodies, 1 << 24);
        let format = PictureFormat { size: [256, 192], supersample: 1, encoding: Encoding::EightBits };
        view.with_shot(|renderer, shot| renderer.read::<[u8; 4]>(shot, format).block_on()).unwrap()
    };
    let worst = |a: &[[u8; 4]], b: &[[u8; 4]]| {
        a.as_flattened().iter().zip(b.as_flattened()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
    };
    let first = picture(&bodies);
    assert!(first == picture(&bodies));
    // A tiled picture's bloom comes from a small one, so the light is compared before that.
    let [whole, tiled] =
        [1 << 24, 128 * 128].map(|budget| close_up(&bodies, budget).light([256, 192]).block_on().unwrap());
    assert!(whole.iter().zip(tiled).all(|(whole, tiled)| whole.distance(tiled) <= 2e-3 * whole.length() + 1e-4));
    let mut moved = |time: f64| {
        bodies.time += time;
        bodies
            .positions
            .iter_mut()
            .zip(&bodies.velocities)
            .for_each(|(position, velocity)| *position += time * velocity);
        worst(&first, &picture(&bodies))
    };
    // Smooth change shrinks with the step, which flicker would not.
    let [sooner, soon, later] = [0.002, 0.008, 5.0].map(&mut moved);
    assert!(sooner <= 2 && soon <= 5 * sooner + 2 && later > 40, "{sooner} {soon} {later}");
}

#[test]
fn a_map_of_gas_holds_what_has_not_become_stars() {
    let bodies = stars_behind_gas();
    let mut view = view(&bodies, |row| [0.0, 4000.0, 6000.0, 0.0][row % 4]);
    (view.look.style, view.look.map.quantity) = (Style::Map, MapQuantity::Gas);
    let mass =
        view.grid(SIZE).block_on().unwrap().iter().map(|[density, _]| density).sum::<f64>() * (60.0f64 / 96.0).powi(2);
    assert!((mass / (0.75 * GAS_MASS) - 1.0).abs() < 0.003, "{mass}");
}

#[test]
fn auto_chooses_it_only_where_gas_has_stars_to_hide() {
    let style = |rows: std::ops::Range<usize>| {
        let view = FixedView::new(&gpu(), &stars_behind_gas().select(&Vec::from_iter(rows)), Style::Auto).unwrap();
        view.renderer.subject().style(&view.look)
    };
    assert_eq!([style(0..7000), style(0..3000), style(3000..7000)], [Style::Telescope, Style::Photo, Style::Photo]);
}
