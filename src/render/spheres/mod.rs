//! The `spheres` look: atoms as solid, shaded balls, in their box.

mod subject;
#[cfg(test)]
mod tests;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, UVec2, Vec3, Vec4};
use wgpu::Buffer;

pub(super) use subject::{AtomSubject, structure_color};

use super::lens::with_lens;
use super::palette::{LensUniform, bounded_f32};
use super::pyramid::clear;
use super::smoothing::Members;
use super::tiles::{Tile, over_pixels};
use super::{Shot, Subject};
use crate::atoms::Classifier;
use crate::domain::Domain;
use crate::gpu::{Dispatch, Gpu, GpuError, Groups, Shader, shader};
use crate::settings::{ColorBy, Projection};

const GRID_SIDE: u32 = 96;
/// The beads of each edge of the box, which overlap in any picture that shows all of it.
const BEADS: u32 = 2048;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Spheres {
    edges: [Vec4; 3],
    origin: Vec3,
    radius: f32,
    slice_from: Vec3,
    slice_at: f32,
    grid_corner: Vec3,
    cell: f32,
    ramp: [Vec4; 16],
    low: f32,
    high: f32,
    color_by: u32,
    hidden: u32,
    atoms: u32,
    beads: u32,
    bead_radius: f32,
    layers: u32,
    exposure: f32,
    has_traced: u32,
    padding: [u32; 2],
}

/// Painting, covering and shading.
pub(super) fn shaders(projection: Projection) -> [Shader; 3] {
    let paint = (shader!("render/spheres/paint").constant("BY_SPEED", ColorBy::Speed as u32))
        .constant("BY_ENERGY", ColorBy::Energy as u32)
        .constant("BY_STRESS", ColorBy::Stress as u32)
        .constant("BY_CENTROSYMMETRY", ColorBy::Centrosymmetry as u32)
        .constant("BY_STRUCTURE", ColorBy::Structure as u32);
    let seeing =
        |shader| with_lens(shader, projection).with(shader!("render/spheres/disc")).with(shader!("render/tile"));
    [paint, seeing(shader!("render/spheres/cover")), seeing(shader!("render/spheres/shade"))]
        .map(|shader| shader.with(shader!("render/spheres/types")).constant("GRID_SIDE", GRID_SIDE))
}

pub(super) struct SphereCanvas {
    uniform: Buffer,
    spheres: Buffer,
    fullness: Buffer,
    nearest: Buffer,
    passes: [Buffer; 2],
    classifier: Option<Classifier>,
    /// The spheres and the layers of the shot that was last painted.
    groups: Groups,
}

impl Spheres {
    fn new(
        atoms: &AtomSubject,
        shot: &Shot,
        domain: &Domain,
        members: &Members,
        lens: &LensUniform,
        samples: f32,
    ) -> Self {
        let (look, frame) = (shot.look, shot.bodies.frame);
        let [low, high] = [DVec3::min, DVec3::max].map(|pick| domain.corners().into_iter().fold(domain.origin, pick));
        let cell = (1.25 * (high - low).max_element() / f64::from(GRID_SIDE - 2)).max(2.0 * atoms.radius);
        let from = look.atoms.slice_from.normalize();
        let depth = (0..3).map(|axis| domain.edges.col(axis).dot(from).abs()).sum::<f64>();
        let slice_at = (domain.center() - frame.center).dot(from) + (0.5 - look.atoms.slice) * depth;
        let (radius, longest) =
            ((atoms.radius * look.size / frame.length) as f32, (high - low).length() / frame.length);
        let [low, high] = atoms.scale(shot).map_or([0.0, 1.0], |scale| scale.range.map(|end| end / scale.factor));
        Self {
            edges: [0, 1, 2].map(|axis| (domain.edges.col(axis) / frame.length).as_vec3().extend(0.0)),
            origin: frame.position_to_gpu(domain.origin),
            radius,
            slice_from: from.as_vec3(),
            slice_at: if look.atoms.slice > 0.0 { (slice_at / frame.length) as f32 } else { f32::MAX },
            grid_corner: frame.position_to_gpu(domain.center() - 0.5 * f64::from(GRID_SIDE) * cell),
            cell: (cell / frame.length) as f32,
            ramp: subject::ramp(look.color_by),
            low: bounded_f32(low),
            high: bounded_f32(high),
            color_by: look.color_by as u32,
            hidden: if look.atoms.hide_crystal { atoms.own_structure() } else { u32::MAX },
            atoms: members.count(),
            beads: if look.atoms.shows_box { 12 * BEADS } else { 0 },
            bead_radius: (0.9 * lens.dot_size / lens.scale).max(0.5 * longest as f32 / BEADS as f32),
            // A thread then has some 150 samples of a sphere at the camera's target.
            layers: ((radius * lens.scale * samples / 6.0).powi(2) as u32).clamp(1, 256),
            exposure: look.exposure.exp2() as f32,
            has_traced: (members.traced_count > 0).into(),
            padding: [0; 2],
        }
    }
}

impl SphereCanvas {
    pub fn new(gpu: &Gpu, subject: &Subject, largest: &Tile) -> Result<Self, GpuError> {
        Ok(Self {
            uniform: gpu.uniform("spheres", &Spheres::zeroed())?,
            spheres: gpu.buffer::<Vec4>("spheres", subject.attributes.len() + 12 * BEADS as usize)?,
            fullness: gpu.buffer::<u32>("fullness", GRID_SIDE.pow(3) as usize)?,
            nearest: gpu.buffer::<UVec2>("nearest spheres", largest.samples().element_product() as usize)?,
            passes: [gpu.uniform("pass", &0_u32)?, gpu.uniform("pass", &1_u32)?],
            classifier: None,
            groups: Groups([0; 3]),
        })
    }

    /// The work that all of a picture's tiles share. `samples` is the picture's width in those.
    pub fn paint(
        &mut self,
        gpu: &Gpu,
        (atoms, shot): (&AtomSubject, &Shot),
        (members, attributes): (&Members, &Buffer),
        lens: &LensUniform,
        samples: u32,
    ) -> Result<Vec<Dispatch>, GpuError> {
        let (domain, bodies) = (shot.bodies.domain.unwrap_or(atoms.domain), shot.bodies);
        let is_of_order = matches!(shot.look.color_by, ColorBy::Structure | ColorBy::Centrosymmetry);
        let needs_order = is_of_order || shot.look.atoms.hide_crystal;
        self.classifier.take_if(|classifier| !needs_order || !classifier.suits(&domain));
        if needs_order && self.classifier.is_none() {
            self.classifier = Some(Classifier::new(gpu, bodies.count, &domain, atoms.packing)?);
        }
        let mut work = self.classifier.as_ref().map_or(Ok(Vec::new()), |it| it.plan(gpu, bodies, &domain))?;
        let scene = Spheres::new(atoms, shot, &domain, members, lens, samples as f32);
        gpu.write(&self.uniform, &[scene])?;
        self.groups = Groups::covering(scene.atoms + scene.beads, 64).layered(scene.layers);
        let colors = gpu.upload("elements' colours", &atoms.colors)?;
        let orders = self.classifier.as_ref().map_or(&colors, |classifier| &classifier.orders);
        let buffers = [
            &[&self.uniform, &members.buffer, &bodies.positions, &bodies.velocities][..],
            &[attributes, &colors, orders, &self.spheres, &self.fullness],
        ];
        let [paint, ..] = shaders(shot.camera.projection);
        let paint =
            gpu.kernel(&paint)?.dispatch(gpu, &buffers.concat(), Groups::covering(scene.atoms + scene.beads, 256))?;
        work.extend([clear(gpu, &self.fullness)?, paint].map(|dispatch| dispatch.in_stage("paint")));
        Ok(work)
    }

    /// The work that fills one tile's `light`.
    pub fn expose(
        &self,
        gpu: &Gpu,
        projection: Projection,
        tile: &Tile,
        [lens, tile_buffer, light]: [&Buffer; 3],
    ) -> Result<Vec<Dispatch>, GpuError> {
        let [_, cover, shade] = shaders(projection);
        let shared = [lens, &self.uniform, tile_buffer, &self.spheres, &self.nearest];
        let mut work = vec![clear(gpu, &self.nearest)?];
        for pass in &self.passes {
            work.push(
                gpu.kernel(&cover)?.dispatch(gpu, &[&shared[..], &[pass]].concat(), self.groups)?.in_stage("cover"),
            );
        }
        let buffers = [&shared[..], &[&self.fullness, light]].concat();
        work.push(gpu.kernel(&shade)?.dispatch(gpu, &buffers, over_pixels(tile.samples()))?.in_stage("shade"));
        Ok(work)
    }
}
