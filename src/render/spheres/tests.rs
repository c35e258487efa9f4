use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2};
use pollster::FutureExt;

use super::*;
use crate::atoms::{Packing, reference};
use crate::bodies::Bodies;
use crate::checks::verify::atoms::Sample;
use crate::gpu::{BodyBuffers, Frame};
use crate::render::{Camera, Encoding, PictureFormat, Renderer, Trails};
use crate::settings::{CameraSettings, LookSettings};
use crate::testing::gpu;

const SIZE: [u32; 2] = [160, 120];

#[test]
fn structs_match_their_wgsl_layouts() {
    crate::gpu::layout::assert_layout!(
        shaders(Projection::Perspective)[0],
        Spheres {
            edges,
            origin,
            radius,
            slice_from,
            slice_at,
            grid_corner,
            cell,
            ramp,
            low,
            high,
            color_by,
            hidden,
            atoms,
            beads,
            bead_radius,
            layers,
            exposure,
            has_traced
        }
    );
}

fn uploaded(bodies: &Bodies, domain: Domain) -> BodyBuffers {
    let frame = Frame { center: domain.center(), length: 8.0, speed: 1.0, mass: 1.0 };
    let mut buffers = BodyBuffers::upload_in(&gpu(), frame, bodies, &Default::default()).unwrap();
    buffers.domain = Some(domain);
    buffers
}

/// The picture's linear light, and the camera and the radius that it was drawn with.
fn picture(sample: &Sample, look: &LookSettings, tile_budget: u64) -> (Vec<Vec3>, Camera, f64) {
    let mut subject = Subject::new(&sample.bodies, &Default::default(), &Default::default());
    subject.show_as_atoms(&sample.bodies, [sample.domain; 2], None, false);
    subject.atoms.as_mut().unwrap().colors = vec![Vec4::new(1.0, 0.0, 0.0, 1.0), Vec4::new(0.0, 1.0, 0.0, 1.0)];
    let (survey, radius) = (subject.start(), subject.atoms.as_ref().unwrap().radius);
    let settings =
        CameraSettings { azimuth: 25.0, elevation: 20.0, projection: Projection::Orthographic, ..Default::default() };
    let (camera, bodies) = (Camera::new(&settings, &survey, 4.0 / 3.0), &uploaded(&sample.bodies, sample.domain));
    let mut renderer = Renderer::new(&gpu(), Arc::new(subject)).unwrap();
    renderer.tile_budget = tile_budget;
    let shot = Shot { bodies, survey: &survey, camera: &camera, look, trails: &Trails::default() };
    let format = PictureFormat { size: SIZE, supersample: 1, encoding: Encoding::Linear };
    let pixels: Vec<[half::f16; 4]> = renderer.read(&shot, format).block_on().unwrap();
    (pixels.iter().map(|pixel| Vec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into())).collect(), camera, radius)
}

#[test]
fn each_pixel_shows_the_atom_that_a_ray_meets_first_in_any_tiles() {
    let (sample, mut look) = (Sample::new(true, [4, 4, 4], [true; 3], 1), LookSettings::default());
    (look.atoms.shows_box, look.atoms.slice, look.atoms.slice_from) = (false, 0.3, DVec3::Z);
    let (found, camera, radius) = picture(&sample, &look, 1 << 20);
    let depth = (0..3).map(|axis| sample.domain.edges.col(axis).z.abs()).sum::<f64>();
    let kept = sample.bodies.positions.iter().zip(&sample.bodies.population_of).filter(|(at, _)| at.z <= 0.2 * depth);
    let seen = Vec::from_iter(kept.map(|(&at, &kind)| (camera.axes().transpose() * (at - camera.target()), kind)));
    let (mut wrong, mut lit) = (0, Vec::new());
    for (index, color) in (0..).zip(&found) {
        let pixel = DVec2::new((index % SIZE[0]).into(), (index / SIZE[0]).into()) + 0.5
            - 0.5 * DVec2::from(SIZE.map(f64::from));
        let ray = pixel * DVec2::new(1.0, -1.0) * camera.width / f64::from(SIZE[0]);
        let hits = seen
            .iter()
            .map(|(at, kind)| (at.z + (radius * radius - ray.distance_squared(at.truncate())).sqrt(), *kind));
        let first =
            hits.filter(|(height, _)| height.is_finite()).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, kind)| kind);
        // The background is the only thing that is bluest.
        wrong += usize::from(first != Some(color.max_position() as u16).filter(|&channel| channel < 2));
        lit.extend(first.map(|_| color.max_element()));
    }
    assert!(wrong <= 3 && lit.len() > 3000, "{wrong} wrong of {}", lit.len());
    assert!(lit.iter().any(|&light| light < 0.08) && lit.iter().any(|&light| light > 0.8), "there is no shading");
    assert!(picture(&sample, &look, 3000).0 == found);
}

#[test]
fn hiding_the_crystal_leaves_the_atoms_round_a_vacancy() {
    let (mut sample, mut look) = (Sample::new(true, [4, 4, 4], [true; 3], 1), LookSettings::default());
    (look.atoms.shows_box, look.atoms.hide_crystal) = (false, true);
    let covered =
        |sample: &Sample| picture(sample, &look, 1 << 20).0.iter().filter(|color| color.max_position() < 2).count();
    assert_eq!(covered(&sample), 0);
    sample.bodies = sample.bodies.select(&Vec::from_iter((0..256).filter(|&row| row != 90)));
    assert!((200..2000).contains(&covered(&sample)), "{}", covered(&sample));
}

fn orders(bodies: &Bodies, domain: &Domain, packing: Packing) -> Vec<Vec2> {
    let (gpu, classifier) = (gpu(), Classifier::new(&gpu(), bodies.len() as u32, domain, packing).unwrap());
    gpu.enqueue(&classifier.plan(&gpu, &uploaded(bodies, *domain), domain).unwrap()).unwrap();
    gpu.read(&classifier.orders, bodies.len()).block_on().unwrap()
}

#[test]
fn a_stacking_fault_is_hcp_and_centrosymmetry_is_what_the_cpu_sums() {
    // Close-packed layers in the order ABCABCBA, of which the sixth and the eighth have like neighbours.
    let (mut bodies, across) = (Bodies::new(crate::units::Units::METAL), DVec3::new(1.25, 2.5 * 0.75_f64.sqrt(), 0.0));
    let (kind, layers) = (bodies.add_population(Default::default()), [0, 1, 2, 0, 1, 2, 1, 0, 2]);
    for (layer, site) in (0..9).flat_map(|layer| (0..16).map(move |site| (layer, site))) {
        let [a, b] = [site % 4, site / 4].map(|along| f64::from(along) + f64::from(layers[layer]) / 3.0);
        let shake = 0.04 * DVec3::from([1.0, 2.3, 3.7].map(|rate: f64| (rate * bodies.len() as f64).sin()));
        bodies.push(1.0, 2.5 * a * DVec3::X + b * across + 2.041 * layer as f64 * DVec3::Z + shake, DVec3::ZERO, kind);
    }
    let edges = glam::DMat3::from_cols(10.0 * DVec3::X, 4.0 * across, 17.0 * DVec3::Z);
    let domain = Domain { origin: DVec3::ZERO, edges, periodic: [true, true, false] };
    let packing = Packing::of(&bodies.positions, &domain);
    assert!(packing.first_shell == 12 && (packing.spacing - 2.5).abs() < 0.02, "{packing:?}");
    for (row, order) in orders(&bodies, &domain, packing).into_iter().enumerate() {
        assert_eq!(order.x, [4.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 4.0][row / 16], "{row}");
        let mut near =
            Vec::from_iter(reference::neighbors(&bodies.positions, &domain, 5.0, row).into_iter().map(|it| it.1));
        near.sort_by(|a, b| a.length().total_cmp(&b.length()));
        let mut sums = Vec::from_iter(
            (0..144)
                .filter(|pair| pair / 12 < pair % 12)
                .map(|pair| (near[pair / 12] + near[pair % 12]).length_squared()),
        );
        sums.sort_by(f64::total_cmp);
        assert!((f64::from(order.y) - sums[..6].iter().sum::<f64>()).abs() < 1e-3, "{row}");
    }
}

mod real_data {
    use super::*;
    use crate::formats::Loader;

    #[test]
    #[ignore = "needs the public files in the folder that HOLMBERG_TEST_DATA names"]
    fn structures_and_centrosymmetry_are_those_that_lammps_found() {
        let data = std::path::PathBuf::from(std::env::var_os("HOLMBERG_TEST_DATA").expect("see docs/test-data.md"));
        for (case, bond, first_shell) in [("cu-funcfl", 3.134, 12), ("cu-slab", 3.117, 12), ("fe-fs", 3.459, 8)] {
            let folder = data.join("atoms").join(case);
            let (file, columns) = Loader::default().read(&folder.join("atoms.data"), &Default::default()).unwrap();
            let domain = Domain { periodic: [true, true, case != "cu-slab"], ..Domain::of(&columns).unwrap() };
            let packing = Packing::of(&file.bodies.positions, &domain);
            assert!(
                packing.first_shell == first_shell && (packing.bond / bond - 1.0).abs() < 0.02,
                "{case}: {packing:?}"
            );
            let table = std::fs::read_to_string(folder.join("structure.csv")).unwrap();
            let found = orders(&file.bodies, &domain, Packing { bond, ..packing });
            assert_eq!(table.lines().count(), found.len() + 1);
            for (line, order) in table.lines().skip(1).zip(found) {
                let expected = Vec::from_iter(line.split(',').map(|cell| cell.parse::<f32>().unwrap()));
                assert!(
                    order.x + 1.0 == expected[1] && (order.y - expected[2]).abs() < 1e-3,
                    "{case}: {order} for {line}"
                );
            }
        }
    }
}
