//! Every lens's shader against its Rust, and both against what a projection must do.

use glam::{DVec2, DVec3, UVec2, Vec4, Vec4Swizzles};
use pollster::FutureExt;

use super::with_lens;
use crate::checks::fixed_view::ball;
use crate::gpu::{BodyBuffers, Groups, Shader};
use crate::render::palette::LensUniform;
use crate::render::{Camera, Subject};
use crate::settings::{CameraSettings, Projection};
use crate::testing::gpu;

const CENTER: DVec3 = DVec3::new(5.0, -3.0, 2.0);

/// The pictures are one pixel wide.
const SHAPE: DVec2 = DVec2::new(1.0, 0.625);

/// For each body: how it is seen, and how the sky is seen in its direction from the target.
const PROBE: &str = "
@group(0) @binding(1) var<storage, read> positions: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> answers: array<array<vec4f, 3>>;

@compute @workgroup_size(64)
fn probe(@builtin(global_invocation_id) id: vec3u) {
    let seen = see(positions[id.x].xyz);
    let direction = to_view(normalize(positions[id.x].xyz - lens.center));
    let sky = project_direction(direction);
    answers[id.x] = array(
        vec4f(seen.place, seen.footprint, f32(seen.is_visible)),
        vec4f(sky.place, 0.0, f32(sky.is_visible)),
        vec4f(project_heading(see(lens.center), direction), 0.0, 0.0),
    );
}";

struct Probed {
    position: DVec3,
    seen: Vec4,
    sky: Vec4,
    heading: DVec2,
}

/// Each projection at three fields of view, from inside a ball of unit radius.
fn cameras() -> Vec<Camera> {
    let survey = Subject::new(&ball(8, CENTER, DVec3::ZERO), &Default::default(), &Default::default()).start();
    let camera = |projection, field_of_view| {
        let (center, width) = (Some(CENTER + DVec3::new(0.1, 0.2, -0.1)), Some(0.4));
        let turned = CameraSettings { azimuth: 25.0, elevation: -35.0, roll: 70.0, ..Default::default() };
        Camera::new(&CameraSettings { projection, field_of_view, center, width, ..turned }, &survey, 1.6)
    };
    let riding = Camera { is_placed: true, ..camera(Projection::Perspective, Some(90.0)) };
    Projection::ALL
        .iter()
        .flat_map(|&projection| [40.0, 90.0, 140.0].map(|angle| camera(projection, Some(angle))))
        .chain([riding])
        .collect()
}

fn probe(camera: &Camera) -> Vec<Probed> {
    let (gpu, bodies) = (gpu(), ball(512, CENTER, DVec3::ZERO));
    let buffers = BodyBuffers::upload(&gpu, &bodies).unwrap();
    let lens = gpu.uniform("lens", &LensUniform::new(camera, buffers.frame, UVec2::new(160, 100))).unwrap();
    let answers = gpu.buffer::<[Vec4; 3]>("answers", bodies.len()).unwrap();
    let kernel = gpu.kernel(&with_lens(Shader::new("lens probe", PROBE), camera.projection)).unwrap();
    let pass = kernel.dispatch(&gpu, &[&lens, &buffers.positions, &answers], Groups::covering(512, 64)).unwrap();
    gpu.enqueue(&[pass]).unwrap();
    let answers = gpu.read::<[Vec4; 3]>(&answers, bodies.len()).block_on().unwrap();
    let probed = |(&position, [seen, sky, heading]): (_, [Vec4; 3])| Probed {
        position,
        seen,
        sky,
        heading: heading.xy().as_dvec2(),
    };
    bodies.positions.iter().zip(answers).map(probed).collect()
}

#[test]
fn the_shader_gives_the_same_place_scale_and_visibility() {
    for camera in cameras() {
        let mut visible = 0;
        for Probed { position, seen, .. } in probe(&camera) {
            let expected = camera.see(position, SHAPE);
            assert_eq!(seen.w == 1.0, expected.is_some(), "{position} by {camera:?}");
            let Some(expected) = expected else { continue };
            visible += 1;
            // Single precision moves a point by about 1e-6 camera widths, and the lens magnifies that.
            let bound = 1e-5 * (1.0 + expected.place.length()) / expected.footprint;
            // A sphere's angles come from `atan2`, which WGSL holds only to 5e-4 of itself, and Mesa to 2e-5.
            let of_angles = if camera.projection.is_spherical() { 5e-5 } else { 0.0 };
            let bound = bound + of_angles * expected.place.length();
            assert!(seen.xy().as_dvec2().distance(expected.place) < bound, "{seen} is not {expected:?}: {camera:?}");
            let bound = 2e-5 + of_angles * expected.footprint;
            assert!((f64::from(seen.z) - expected.footprint).abs() < bound, "{seen} is not {expected:?}: {camera:?}");
        }
        assert!(visible > 200, "only {visible} by {camera:?}");
    }
}

#[test]
fn the_sky_is_where_very_distant_bodies_are() {
    for camera in cameras() {
        let is_parallel = camera.projection == Projection::Orthographic;
        let projection = if is_parallel { Projection::Perspective } else { camera.projection };
        let (reference, mut in_picture) = (Camera { projection, ..camera.clone() }, 0);
        for Probed { position, sky, .. } in probe(&camera) {
            let expected = reference.see(camera.target() + 1e12 * (position - camera.target()), SHAPE);
            if let Some(expected) = expected.filter(|seen| seen.place.length() < 0.6) {
                in_picture += 1;
                assert!(sky.w == 1.0 && sky.xy().as_dvec2().distance(expected.place) < 1e-4, "{sky}: {camera:?}");
            }
            assert!(expected.is_some() || sky.w == 0.0, "{sky} is behind {camera:?}");
        }
        assert!(in_picture > 5, "only {in_picture} by {camera:?}");
    }
}

#[test]
fn a_heading_is_the_way_that_a_short_step_moves_at_the_local_scale() {
    const STEP: f64 = 1e-6;
    for camera in cameras() {
        let start = camera.see(camera.target(), SHAPE).unwrap();
        for Probed { position, heading, .. } in probe(&camera) {
            let step = STEP * camera.width * (position - camera.target()).normalize();
            let moved = camera.see(camera.target() + step, SHAPE).unwrap().place - start.place;
            assert!(heading.distance(moved * start.footprint / STEP) < 1e-4, "{heading} for {position}: {camera:?}");
        }
    }
}

#[test]
fn projecting_undoes_unprojecting() {
    for camera in cameras() {
        for pixel in [[400.0, 250.0], [210.5, 300.0], [520.0, 60.25]].map(DVec2::from) {
            let back = camera.project(camera.unproject(pixel, [800, 500]), [800, 500]).unwrap();
            assert!(back.abs_diff_eq(pixel, 1e-6), "{pixel} came back as {back}: {camera:?}");
        }
    }
}
