//! Atoms' crystal structure and their picture, against the CPU.

use glam::{DMat3, DVec2, DVec3, Vec2, Vec4};

use super::atoms::Sample;
use super::{Trial, worst};
use crate::atoms::{Classifier, Packing, reference};
use crate::bodies::Bodies;
use crate::checks::fixed_view::FixedView;
use crate::domain::Domain;
use crate::gpu::{BodyBuffers, Frame, Gpu, GpuError};
use crate::render::{Camera, Subject};
use crate::settings::{CameraSettings, Projection, Style};
use crate::units::Units;

pub(crate) const SIZE: [u32; 2] = [160, 120];
const RADIUS: f64 = 1.3;

pub(super) fn trials(gpu: &Gpu) -> Vec<Trial> {
    let (for_order, for_picture) = (gpu.clone(), gpu.clone());
    vec![
        Trial::new("crystal structure", 1e-3, async move || Ok(order_error(&for_order).await?)),
        Trial::new("spheres, as a share of wrong pixels", 1e-3, async move || {
            let (wrong, met) = wrong_pixels(&for_picture).await?;
            Ok(f64::from(wrong) / f64::from(met))
        }),
    ]
}

fn uploaded(gpu: &Gpu, bodies: &Bodies, domain: Domain) -> Result<BodyBuffers, GpuError> {
    let frame = Frame { center: domain.center(), length: 8.0, speed: 1.0, mass: 1.0 };
    let mut buffers = BodyBuffers::upload_in(gpu, frame, bodies, &Default::default())?;
    buffers.domain = Some(domain);
    Ok(buffers)
}

/// Each atom's structure and centrosymmetry.
pub(crate) async fn orders(
    gpu: &Gpu,
    bodies: &Bodies,
    domain: &Domain,
    packing: Packing,
) -> Result<Vec<Vec2>, GpuError> {
    let classifier = Classifier::new(gpu, bodies.len() as u32, domain, packing)?;
    gpu.enqueue(&classifier.plan(gpu, &uploaded(gpu, bodies, *domain)?, domain)?)?;
    gpu.read(&classifier.orders, bodies.len()).await
}

/// Close-packed layers in the order ABCABCBAC. The sixth has like neighbours, so it is hcp, and the faces are other.
const LAYERS: [(u8, f64); 9] = [(0, 4.), (1, 0.), (2, 0.), (0, 0.), (1, 0.), (2, 1.), (1, 0.), (0, 0.), (2, 4.)];

fn faulted_slab() -> (Bodies, Domain) {
    let (mut bodies, across) = (Bodies::new(Units::METAL), DVec3::new(1.25, 2.5 * 0.75_f64.sqrt(), 0.0));
    let kind = bodies.add_population(Default::default());
    for (layer, site) in (0..9).flat_map(|layer| (0..16).map(move |site| (layer, site))) {
        let [a, b] = [site % 4, site / 4].map(|along| f64::from(along) + f64::from(LAYERS[layer].0) / 3.0);
        let shake = 0.04 * DVec3::from([1.0, 2.3, 3.7].map(|rate: f64| (rate * bodies.len() as f64).sin()));
        bodies.push(1.0, 2.5 * a * DVec3::X + b * across + 2.041 * layer as f64 * DVec3::Z + shake, DVec3::ZERO, kind);
    }
    let edges = DMat3::from_cols(10.0 * DVec3::X, 4.0 * across, 17.0 * DVec3::Z);
    (bodies, Domain { origin: DVec3::ZERO, edges, periodic: [true, true, false] })
}

/// The worst error of a structure's number or a centrosymmetry, in a slab with a stacking fault.
async fn order_error(gpu: &Gpu) -> Result<f64, GpuError> {
    let (bodies, domain) = faulted_slab();
    let found = orders(gpu, &bodies, &domain, Packing::of(&bodies.positions, &domain)).await?;
    let errors = |(row, order): (usize, &Vec2)| {
        let mut near =
            Vec::from_iter(reference::neighbors(&bodies.positions, &domain, 5.0, row).into_iter().map(|it| it.1));
        near.sort_by(|a, b| a.length().total_cmp(&b.length()));
        let pairs = (0..12).flat_map(|first| (0..first).map(move |second| (first, second)));
        let mut sums = Vec::from_iter(pairs.map(|(first, second)| (near[first] + near[second]).length_squared()));
        sums.sort_by(f64::total_cmp);
        (order.as_dvec2() - DVec2::new(LAYERS[row / 16].1, sums[..6].iter().sum())).to_array()
    };
    Ok(worst(found.iter().enumerate().flat_map(errors)))
}

/// The sample's two types in pure red and green, with no box, so that only the background is bluest.
pub(crate) fn view(gpu: &Gpu, sample: &Sample) -> Result<FixedView, GpuError> {
    let mut subject = Subject::new(&sample.bodies, &Default::default(), &Default::default());
    subject.show_as_atoms(&sample.bodies, [sample.domain; 2], Some(2.0 * RADIUS), false);
    if let Some(atoms) = &mut subject.atoms {
        atoms.colors = vec![Vec4::X + Vec4::W, Vec4::Y + Vec4::W];
    }
    let mut view = FixedView::of(gpu, subject, uploaded(gpu, &sample.bodies, sample.domain)?, Style::Spheres)?;
    let settings =
        CameraSettings { azimuth: 25.0, elevation: 20.0, projection: Projection::Orthographic, ..Default::default() };
    (view.camera, view.look.atoms.shows_box) = (Camera::new(&settings, &view.survey, 4.0 / 3.0), false);
    Ok(view)
}

/// The pixels of a sliced crystal that do not show the type which a ray meets first, and those that meet one.
async fn wrong_pixels(gpu: &Gpu) -> Result<(u32, u32), GpuError> {
    let sample = Sample::new(true, [4, 4, 4], [true; 3], 1);
    let mut view = view(gpu, &sample)?;
    (view.look.atoms.slice, view.look.atoms.slice_from) = (0.3, DVec3::Z);
    // Only spheres that cut into each other show whether their depths are right.
    view.look.size = 1.4;
    let radius = RADIUS * view.look.size;
    let (found, camera) = (view.light(SIZE).await?, &view.camera);
    let depth = (0..3).map(|axis| sample.domain.edges.col(axis).z.abs()).sum::<f64>();
    let kept = sample.bodies.positions.iter().zip(&sample.bodies.population_of).filter(|(at, _)| at.z <= 0.2 * depth);
    let seen = Vec::from_iter(kept.map(|(&at, &kind)| (camera.axes().transpose() * (at - camera.target()), kind)));
    let (mut wrong, mut met) = (0, 0);
    for (index, color) in (0..).zip(&found) {
        let pixel = DVec2::new((index % SIZE[0]).into(), (index / SIZE[0]).into()) + 0.5;
        let from_middle = pixel - 0.5 * DVec2::from(SIZE.map(f64::from));
        let ray = from_middle * DVec2::new(1.0, -1.0) * camera.width / f64::from(SIZE[0]);
        let height = |at: &DVec3| at.z + (radius * radius - ray.distance_squared(at.truncate())).sqrt();
        let hits = seen.iter().map(|(at, kind)| (height(at), *kind)).filter(|(height, _)| height.is_finite());
        let first = hits.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, kind)| kind);
        wrong += u32::from(first != Some(color.max_position() as u16).filter(|&channel| channel < 2));
        met += u32::from(first.is_some());
    }
    Ok((wrong, met))
}

#[test]
fn each_pixel_shows_the_atom_that_a_ray_meets_first() {
    let (wrong, met) = pollster::block_on(wrong_pixels(&crate::testing::gpu())).unwrap();
    assert!(wrong <= 3 && met > 3000, "{wrong} wrong of {met}");
}

#[test]
fn the_slab_is_judged_close_packed() {
    let (bodies, domain) = faulted_slab();
    let packing = Packing::of(&bodies.positions, &domain);
    assert!(packing.first_shell == 12 && (packing.spacing - 2.5).abs() < 0.02, "{packing:?}");
}
