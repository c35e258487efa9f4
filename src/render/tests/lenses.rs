//! Whole pictures through each lens, against geometry that is worked out here afresh.

use glam::{DVec2, DVec3};
use pollster::FutureExt;

use crate::bodies::{Bodies, Population, PopulationKind};
use crate::checks::fixed_view::{FixedView, ball, moments};
use crate::render::{Camera, Encoding, PictureFormat};
use crate::settings::{CameraSettings, Follow, Projection, Stereo, Style};
use crate::testing::gpu;

/// A camera at the origin that looks along y, with z up and so x to its right.
fn from_origin(bodies: &Bodies, style: Style, projection: Projection) -> FixedView {
    let mut view = FixedView::new(&gpu(), bodies, style).unwrap();
    let (center, stand_at, follow) = (Some(DVec3::Y), Some(Follow::None), Some(Follow::None));
    view.camera =
        Camera::new(&CameraSettings { projection, center, stand_at, follow, ..Default::default() }, &view.survey, 1.0);
    (view.look.bloom, view.look.sharp_stars) = (0.0, 0.0);
    view
}

/// Degrees to the right of straight ahead, and up.
fn toward([right, up]: [f64; 2]) -> DVec3 {
    let ((sin, cos), (rise, level)) = (right.to_radians().sin_cos(), up.to_radians().sin_cos());
    DVec3::new(level * sin, level * cos, rise)
}

fn stars(positions: impl IntoIterator<Item = DVec3>) -> Bodies {
    let mut bodies = Bodies::new(crate::units::Units::NBODY);
    let stars = bodies.add_population(Population::new("stars", PopulationKind::Stars));
    positions.into_iter().for_each(|position| bodies.push(1.0, position, DVec3::ZERO, stars));
    bodies
}

fn greens(view: &mut FixedView, size: [u32; 2]) -> Vec<f64> {
    view.light(size).block_on().unwrap().into_iter().map(|pixel| pixel.y).collect()
}

/// The middle of the light within 12 pixels of a place.
fn centroid_near(light: &[f64], width: u32, place: DVec2) -> DVec2 {
    let is_near = |index: u32| DVec2::new((index % width).into(), (index / width).into()).distance(place) < 12.0;
    moments(light.iter().zip(0..).map(|(&value, index)| if is_near(index) { value } else { 0.0 }), width).1
}

#[test]
fn a_star_is_within_a_pixel_of_where_a_dome_or_a_player_expects_it() {
    let sky = [[0.0, 0.0], [40.0, 10.0], [-75.0, 35.0], [170.0, 55.0], [-20.0, 70.0]];
    let bodies = stars(sky.map(toward));
    let mut dome = from_origin(&bodies, Style::Points, Projection::Fisheye);
    // With the line of sight on the horizon, a star's two angles are its azimuth and altitude.
    dome.camera.dome_elevation = Some(0.0);
    let (on_dome, all_round) = (
        greens(&mut dome, [512, 512]),
        greens(&mut from_origin(&bodies, Style::Points, Projection::Equirectangular), [720, 360]),
    );
    for [right, up] in sky.into_iter().skip(1) {
        let expected =
            256.0 + 256.0 * (90.0 - up) / 90.0 * DVec2::new(right.to_radians().sin(), right.to_radians().cos());
        assert!(centroid_near(&on_dome, 512, expected).distance(expected) < 0.5, "{right}, {up} on a dome");
        let expected = DVec2::new(360.0 + 2.0 * right, 180.0 - 2.0 * up);
        assert!(centroid_near(&all_round, 720, expected).distance(expected) < 0.5, "{right}, {up} all round");
    }
    // By default the line of sight is 30° above the front, which is at the bottom.
    dome.camera.dome_elevation = None;
    let expected = DVec2::new(256.0, 256.0 + 256.0 * 60.0 / 90.0);
    assert!(centroid_near(&greens(&mut dome, [512, 512]), 512, expected).distance(expected) < 0.5);
}

#[test]
fn an_even_sky_is_equally_bright_in_every_direction_and_lens_with_no_seam() {
    const COUNT: u32 = 60_000;
    let on_spiral = |index: u32| {
        let height = 1.0 - (2.0 * f64::from(index) + 1.0) / f64::from(COUNT);
        (DVec2::from_angle(2.399_963_229_728_653 * f64::from(index)) * (1.0 - height * height).sqrt()).extend(height)
    };
    let bodies = stars((0..COUNT).map(on_spiral));
    for style in [Style::Photo, Style::Sprites] {
        let mut patches = Vec::new();
        for (projection, size, corners) in [
            (Projection::Perspective, [192, 192], &[[84, 84], [0, 0], [168, 84]][..]),
            (Projection::Fisheye, [192, 192], &[[84, 84], [84, 164], [4, 84], [34, 34]]),
            (Projection::Equirectangular, [384, 192], &[[180, 84], [372, 84], [100, 20], [200, 0], [372, 168]]),
        ] {
            let mut view = from_origin(&bodies, style, projection);
            // A thin shell's blobs are so wide that they fade as near, and stay round where a pinhole would stretch them.
            view.look.smoothing = 0.5;
            let light = greens(&mut view, size);
            for [left, top] in corners {
                let pixels =
                    (0..24 * 24).map(|at| light[((top + at / 24) * size[0] + (left + at % 24) % size[0]) as usize]);
                patches.push(pixels.sum::<f64>() / 576.0);
            }
        }
        // The poles are the faintest, since what a sprite has beyond one is lost.
        let mean = patches.iter().sum::<f64>() / patches.len() as f64;
        assert!(patches.iter().all(|patch| (patch / mean - 1.0).abs() < 0.05), "{style}: {patches:?}");
    }
}

#[test]
fn a_dome_master_has_black_corners() {
    let mut view = from_origin(&ball(4000, DVec3::ZERO, DVec3::ZERO), Style::Photo, Projection::Fisheye);
    (view.look.bloom, view.look.field_stars) = (0.3, 1.0);
    for (light, index) in greens(&mut view, [64, 64]).into_iter().zip(0..) {
        let radius = DVec2::new((index % 64).into(), (index / 64).into()).distance(DVec2::splat(31.5));
        assert_eq!(light > 0.0, radius <= 32.0, "pixel {index}");
    }
}

#[test]
fn the_eyes_agree_on_the_target_and_see_what_is_nearer_crosswise() {
    let mut view =
        FixedView::new(&gpu(), &stars([DVec3::new(0.0, 0.0, 0.2), DVec3::new(0.0, -1.0, -0.1)]), Style::Points)
            .unwrap();
    let settings = CameraSettings { elevation: 0.0, width: Some(2.0), center: Some(DVec3::ZERO), ..Default::default() };
    view.look.bloom = 0.0;
    let mut across = |stereo: Stereo, corner: DVec2| {
        view.camera = Camera::new(&settings, &view.survey, 1.0);
        let expected = [DVec3::new(0.0, 0.0, 0.2), DVec3::new(0.0, -1.0, -0.1)]
            .map(|at| view.camera.project(at, [400, 400]).unwrap());
        view.camera.stereo = stereo;
        let size = stereo.picture_size([400, 400]);
        let light = greens(&mut view, size);
        expected.map(|place| centroid_near(&light, size[0], corner + place).x - corner.x - place.x)
    };
    let (left, right) = (across(Stereo::SideBySide, DVec2::ZERO), across(Stereo::SideBySide, DVec2::X * 400.0));
    assert!(left[0].abs() < 0.1 && right[0].abs() < 0.1, "{left:?}, {right:?}");
    assert!(left[1] > 3.0 && (left[1] + right[1]).abs() < 0.2, "{left:?}, {right:?}");
    assert_eq!(across(Stereo::TopBottom, DVec2::ZERO), left);
    assert!((across(Stereo::TopBottom, DVec2::Y * 400.0)[1] - right[1]).abs() < 1e-9);

    view.camera.stereo = Stereo::Anaglyph;
    let format = PictureFormat { size: [400, 400], supersample: 1, encoding: Encoding::EightBits };
    let pixels: Vec<[u8; 4]> = view.with_shot(|renderer, shot| renderer.read(shot, format).block_on()).unwrap();
    let [red, blue] =
        [0, 2].map(|channel| moments(pixels[400 * 210..].iter().map(|it| it[channel].into()), 400).1.x - 200.0);
    assert!((red - left[1]).abs() < 0.5 && (blue - right[1]).abs() < 0.5, "{red}, {blue}");
}

#[test]
fn a_populations_light_goes_as_the_square_of_its_visibility() {
    let (mut bodies, mut halo) = (ball(4000, DVec3::NEG_X, DVec3::ZERO), ball(4000, DVec3::X * 2.0, DVec3::ZERO));
    halo.populations[0] = Population::new("dark", PopulationKind::Halo);
    bodies.append(halo);
    for style in [Style::Photo, Style::Telescope, Style::Sprites] {
        let mut view = FixedView::new(&gpu(), &bodies, style).unwrap();
        view.camera.width = 12.0;
        let hidden: f64 = greens(&mut view, [160, 90]).iter().sum();
        let [none, half, whole] = [0.0, 0.5, 1.0].map(|share| {
            view.look.visibility.insert("halo".into(), share);
            greens(&mut view, [160, 90]).iter().sum::<f64>()
        });
        assert!((none / hidden - 1.0).abs() < 0.002 && whole > 1.01 * none, "{style}: {hidden}, {none}, {whole}");
        assert!(((half - none) / (whole - none) - 0.25).abs() < 0.01, "{style}: {none}, {half}, {whole}");
    }
}
