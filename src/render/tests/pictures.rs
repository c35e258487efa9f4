use glam::{DVec3, Vec3, Vec4};
use pollster::FutureExt;

use crate::bodies::{Bodies, Population, PopulationKind, quantile};
use crate::checks::fixed_view::{FixedView, ball, moments};
use crate::gpu::BodyBuffers;
use crate::models::plummer;
use crate::render::smoothing::Members;
use crate::render::{Encoding, PictureFormat};
use crate::settings::{ColorBy, Projection, Style};
use crate::testing::gpu;

const SIZE: [u32; 2] = [160, 90];

fn view_of(bodies: &Bodies, style: Style) -> FixedView {
    FixedView::new(&gpu(), bodies, style).unwrap()
}

fn finished(view: &mut FixedView, size: [u32; 2], supersample: u32) -> Vec<[u8; 4]> {
    let format = PictureFormat { size, supersample, encoding: Encoding::EightBits };
    view.with_shot(|renderer, shot| renderer.read(shot, format).block_on()).unwrap()
}

fn mean_level(pixels: &[[u8; 4]]) -> f64 {
    pixels.iter().flat_map(|pixel| &pixel[..3]).map(|&level| f64::from(level)).sum::<f64>() / (3 * pixels.len()) as f64
}

fn total_light(view: &mut FixedView, size: [u32; 2]) -> DVec3 {
    view.light(size).block_on().unwrap().into_iter().sum::<DVec3>() / f64::from(size[0] * size[1])
}

/// A ball of stars at the origin, and a flat ball of dust at `height` above it.
fn veiled(height: f64) -> Bodies {
    let (mut bodies, mut dust) = (ball(4000, DVec3::ZERO, DVec3::ZERO), ball(4000, DVec3::ZERO, DVec3::ZERO));
    dust.populations[0] = Population::new("dust", PopulationKind::Dust);
    dust.positions.iter_mut().for_each(|position| position.z = height + 0.05 * position.z);
    bodies.append(dust);
    bodies
}

#[test]
fn brightness_depends_on_neither_the_body_count_nor_the_picture_size() {
    for style in [Style::Photo, Style::Sprites, Style::Points] {
        let mut measured = Vec::new();
        for (count, size, supersample) in
            [(20_000, SIZE, 1), (100_000, SIZE, 1), (100_000, [400, 225], 1), (100_000, SIZE, 2)]
        {
            let mut view = view_of(&plummer(count, 1), style);
            view.camera.width = 4.0;
            measured.push([total_light(&mut view, size).y, mean_level(&finished(&mut view, size, supersample))]);
        }
        for [light, level] in &measured {
            assert!((light / measured[1][0] - 1.0).abs() < 0.05, "{style}: {measured:?}");
            // Bodies that are seen one by one are past the stretch's linear part.
            assert!(
                (level / measured[1][1] - 1.0).abs() < if style == Style::Photo { 0.05 } else { 0.25 },
                "{style}: {measured:?}"
            );
        }
    }
}

#[test]
fn tiles_join_without_seams() {
    for style in [Style::Photo, Style::Sprites, Style::Map] {
        let mut pictures = [u64::MAX, 150 * 23].map(|budget| {
            let mut view = view_of(&veiled(0.3), style);
            (view.renderer.tile_budget, view.look.field_stars) = (budget, 1.0);
            view.look.bloom = 0.0;
            view.light([150, 101]).block_on().unwrap().into_iter()
        });
        let [whole, tiled] = &mut pictures;
        let worst =
            whole.zip(tiled).map(|(a, b)| (a - b).abs().max_element() / (a.max_element() + 0.01)).fold(0.0, f64::max);
        assert!(worst < 0.02, "{style}: {worst}");
    }
}

#[test]
fn dust_dims_and_reddens_only_what_is_behind_it() {
    let mut view = view_of(&veiled(2.0), Style::Photo);
    (view.camera.projection, view.camera.width, view.camera.offset) =
        (Projection::Orthographic, 8.0, -view.camera.anchor);
    let mut transmitted = |elevation, smoothing| {
        (view.camera.elevation, view.look.smoothing) = (elevation, smoothing);
        let [dusty, clear] = [0.2, 0.0].map(|dust| {
            view.look.dust = dust;
            total_light(&mut view, SIZE)
        });
        dusty / clear
    };
    let (from_above, from_below) = (transmitted(90.0, 1.0), transmitted(-90.0, 1.0));
    assert!(transmitted(90.0, 0.0).y < 0.6, "dust that is finer than a pixel absorbs too");
    assert!(from_below.min_element() > 0.98, "{from_below}");
    assert!(
        from_above.y < 0.6 && from_above.x > 1.1 * from_above.y && from_above.y > 1.1 * from_above.z,
        "{from_above}"
    );
}

#[test]
fn a_core_that_fills_its_sums_stays_bright_and_never_wraps() {
    let mut view = view_of(&ball(20_000, DVec3::ZERO, DVec3::ZERO), Style::Photo);
    let mut dimmest = 0.0;
    for exposure in [8.0, 14.0, 17.0, 20.0] {
        view.look.exposure = exposure;
        let picture = view.light(SIZE).block_on().unwrap();
        let middle = picture[45 * 160 + 70..][..20].iter().map(|pixel| pixel.min_element()).fold(f64::MAX, f64::min);
        assert!(middle.is_finite() && middle >= dimmest, "{middle} at {exposure} stops");
        dimmest = middle;
    }
    assert!(dimmest > 1e4);
}

#[test]
fn a_bright_core_keeps_its_colour() {
    let mut bodies = plummer(20_000, 1);
    bodies.populations[0].kind = PopulationKind::Bulge;
    let mut view = view_of(&bodies, Style::Photo);
    view.look.exposure = 3.0;
    let [red, green, blue, _] = finished(&mut view, SIZE, 1)[45 * 160 + 80];
    assert!(red > 235 && red > green && green > blue && red - blue > 30, "{red} {green} {blue}");
}

#[test]
fn stars_keep_their_brightness_as_they_cross_the_pixels() {
    for style in [Style::Photo, Style::Sprites, Style::Points] {
        let mut view = view_of(&ball(300, DVec3::ZERO, DVec3::ZERO), style);
        (view.look.smoothing, view.look.sharp_stars) = (0.0, 20.0);
        // All the bodies are on one spot, and are one star.
        view.camera.width = 1e5;
        view.look.exposure = 18.0;
        let mut levels: Vec<f64> = (0..8)
            .map(|_| {
                view.camera.pan([0.125 / 160.0; 2].into());
                total_light(&mut view, SIZE).y
            })
            .collect();
        let [least, most] = [0.0, 1.0].map(|fraction| quantile(&mut levels, fraction));
        assert!(least > 0.0 && most / least < 1.08, "{style}: {levels:?}");
    }
}

#[test]
fn the_camera_can_fly_through_the_bodies() {
    let mut view = view_of(&plummer(20_000, 1), Style::Photo);
    view.camera.width = 0.3;
    let forward = -view.camera.axes().z_axis;
    let levels: Vec<f64> = (0..16)
        .map(|step| {
            view.camera.offset = forward * 0.06 * f64::from(step);
            mean_level(&finished(&mut view, [64, 36], 1))
        })
        .collect();
    assert!(levels.iter().all(|level| (30.0..235.0).contains(level)), "{levels:?}");
    assert!(levels.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 22.0), "{levels:?}");
    assert!(levels[15] < levels[0], "the core is behind: {levels:?}");
}

#[test]
fn odd_bodies_and_sizes_draw_without_error() {
    let mut on_one_point = ball(400, DVec3::X, DVec3::ZERO);
    on_one_point.positions.fill(DVec3::X);
    let mut with_escaper = ball(400, DVec3::ZERO, DVec3::ZERO);
    (with_escaper.positions[7], with_escaper.masses[9]) = (DVec3::splat(1e9), 1e8);
    let mut tracers = ball(400, DVec3::ZERO, DVec3::ZERO);
    tracers.masses.fill(0.0);
    for (case, bodies) in [ball(1, DVec3::ZERO, DVec3::ZERO), on_one_point, with_escaper, tracers].iter().enumerate() {
        let mut view = view_of(bodies, Style::Auto);
        for style in [Style::Photo, Style::Points, Style::Map] {
            view.look.style = style;
            assert!(mean_level(&finished(&mut view, [33, 17], 1)) > 0.0, "case {case} as {style}");
            assert_eq!(finished(&mut view, [1, 1], 1).len(), 1);
        }
        view.look.hide = vec!["all".into()];
        view.look.style = Style::Photo;
        assert_eq!(mean_level(&finished(&mut view, [33, 17], 1)), 0.0);
    }
}

#[test]
fn galaxies_take_their_own_colours_and_traced_bodies_stand_out() {
    let mut bodies = ball(2000, DVec3::NEG_X * 5.0, DVec3::ZERO);
    bodies.append(ball(2000, DVec3::X * 5.0, DVec3::ZERO));
    for style in [Style::Photo, Style::Sprites] {
        let mut view = view_of(&bodies, style);
        view.look.color_by = ColorBy::Galaxy;
        let centroid = |view: &mut FixedView, channel: usize| {
            moments(view.light(SIZE).block_on().unwrap().iter().map(|pixel| pixel[channel]), SIZE[0]).1.x
        };
        assert!((centroid(&mut view, 0) - centroid(&mut view, 2)).abs() > 40.0, "{style}");
        let before = centroid(&mut view, 0);
        view.renderer.highlight(&Vec::from_iter(0..2000));
        let traced = centroid(&mut view, 0);
        view.renderer.highlight(&Vec::from_iter(2000..4000));
        assert!(traced < 65.0 && centroid(&mut view, 0) > 95.0, "{style}: {traced}");
        view.renderer.highlight(&[]);
        assert_eq!(centroid(&mut view, 0), before);
    }
}

#[test]
fn spacings_follow_the_true_distance_to_the_32nd_neighbour() {
    let (gpu, bodies) = (gpu(), plummer(10_000, 2));
    let view = view_of(&bodies, Style::Photo);
    let buffers = BodyBuffers::upload(&gpu, &bodies).unwrap();
    let before = gpu.read::<Vec4>(&buffers.positions, bodies.len()).block_on().unwrap();
    let mut members = Members::new(&gpu, view.renderer.subject(), vec![true], &[]).unwrap();
    let (spacings, work) = members.spacings(&gpu, &buffers, &view.survey, false).unwrap();
    gpu.enqueue(&work).unwrap();
    assert_eq!(gpu.read::<Vec4>(&buffers.positions, bodies.len()).block_on().unwrap(), before);

    let points: Vec<Vec3> = before.iter().map(|position| position.truncate()).collect();
    let ratio = |(point, spacing): (&Vec3, f32)| {
        let mut distances: Vec<f32> = points.iter().map(|other| other.distance(*point)).collect();
        f64::from(spacing / *distances.select_nth_unstable_by(32, f32::total_cmp).1)
    };
    let mut ratios: Vec<f64> = points
        .iter()
        .zip(gpu.read::<f32>(&spacings, points.len()).block_on().unwrap())
        .step_by(20)
        .map(ratio)
        .collect();
    let [low, middle, high] = [0.05, 0.5, 0.95].map(|fraction| quantile(&mut ratios, fraction));
    assert!((1.4..1.8).contains(&middle) && high / low < 1.9, "{low} {middle} {high}");
}

#[test]
fn spacings_that_are_found_over_several_frames_are_those_of_the_first() {
    let (gpu, near) = (gpu(), plummer(100_001, 2));
    let far = Bodies { positions: near.positions.iter().rev().copied().collect(), ..near.clone() };
    let buffers = [&near, &far].map(|bodies| BodyBuffers::upload(&gpu, bodies).unwrap());
    let views = [&near, &far].map(|bodies| view_of(bodies, Style::Photo));
    let mut members = Members::new(&gpu, views[0].renderer.subject(), vec![true], &[]).unwrap();
    let mut frame = |moment: usize, is_moving| {
        let (spacings, work) = members.spacings(&gpu, &buffers[moment], &views[moment].survey, is_moving).unwrap();
        gpu.enqueue(&work).unwrap();
        gpu.read::<f32>(&spacings, near.len()).block_on().unwrap()
    };
    let [of_far, of_near] = [frame(1, true), frame(0, false)];
    assert!(of_far != of_near);
    assert!((0..3).all(|_| frame(1, true) == of_near) && frame(0, true) == of_far);
    assert!(frame(1, true) == of_far && frame(0, false) == of_near);
}

#[test]
fn software_drivers_and_gpus_splat_the_same_picture() {
    let (right, other) = match gpu().class() {
        crate::gpu::AdapterClass::Software => ("const SPAN = 4u", "const SPAN = 1u"),
        _ => ("const SPAN = 1u", "const SPAN = 4u"),
    };
    for style in [Style::Photo, Style::Map] {
        let [own, others] = [gpu(), gpu().sabotaged(right, other)]
            .map(|gpu| FixedView::new(&gpu, &veiled(0.3), style).unwrap().light(SIZE).block_on().unwrap());
        assert!(own == others && own.iter().any(|light| light.x > 0.0), "{style}");
    }
}

#[test]
fn the_cells_of_the_sort_leave_no_stripes_in_a_view_along_an_axis() {
    const SIDE: usize = 256;
    let mut view = view_of(&ball(100_000, DVec3::ZERO, DVec3::ZERO), Style::Map);
    (view.camera.azimuth, view.camera.elevation, view.camera.width) = (0.0, 90.0, 2.0);
    let grid = view.grid([SIDE as u32; 2]).block_on().unwrap();
    let excess = |column: usize| {
        let x = (column as f64 + 0.5) * 2.0 / SIDE as f64 - 1.0;
        let mass: f64 = grid.iter().skip(column).step_by(SIDE).map(|[density, _]| density * 2.0 / SIDE as f64).sum();
        mass / (0.75 * (1.0 - x * x)) - 1.0
    };
    let mut excesses: Vec<f64> = (SIDE / 4..SIDE * 3 / 4).map(excess).collect();
    let ripple = quantile(&mut excesses, 1.0) - quantile(&mut excesses, 0.0);
    // Blobs of one size give 0.011, and sizes that are not averaged along the curve 0.099.
    assert!(ripple < 0.035, "{ripple}");
}
