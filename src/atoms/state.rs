//! What a run of atoms changes, with the bits that the GPU holds.

use bytemuck::{Pod, Zeroable};
use glam::{BVec3, DMat3, DVec3, IVec3, IVec4, UVec3, UVec4, Vec4};
use serde::{Deserialize, Serialize};
use wgpu::Buffer;

use super::Model;
use crate::bodies::Bodies;
use crate::domain::Domain;
use crate::gpu::{Gpu, GpuError, Groups, shader};

const WHOLE_EDGE: f64 = 4_294_967_296.0;
const STRAIN_UNIT: f64 = 1.0 / 268_435_456.0;

/// The box that places are fractions of, before any strain.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Geometry {
    pub domain: Domain,
    /// The factor by which each edge is lengthened. It is 1 for a periodic one.
    pub lengthening: DVec3,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct Strain {
    pub total: IVec3,
    pub work: f32,
}

/// What a checkpoint holds beside the atoms' rows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoxState {
    pub geometry: Geometry,
    pub strain: Strain,
    /// The time of the last step's closing kick. The velocities are kept without it, so that every step is alike.
    pub owed: f64,
}

impl Strain {
    pub fn factors(&self) -> DVec3 {
        (self.total.as_dvec3() * STRAIN_UNIT).exp()
    }
}

impl Geometry {
    pub fn new(domain: Domain, reach: f64) -> Self {
        let roomy = (4.0 * reach / domain.widths()).ceil();
        Self { domain, lengthening: DVec3::select(BVec3::from(domain.periodic), DVec3::ONE, roomy) }
    }

    pub fn edges(&self) -> DMat3 {
        self.domain.edges * DMat3::from_diagonal(self.lengthening)
    }

    pub fn is_sound(&self) -> bool {
        self.domain.is_sound() && self.lengthening.cmpge(DVec3::ONE).all() && self.lengthening.max_element() < 1e12
    }

    /// Positions that are not wrapped: each is where the atom started, plus how far it has gone.
    pub fn positions(&self, strain: Strain, places: &[UVec4], images: &[IVec4]) -> Vec<DVec3> {
        let now = Self { domain: self.domain.scaled(strain.factors()), ..*self };
        let (origin, edges) = (now.domain.origin, now.edges());
        let position = |(place, image): (&UVec4, &IVec4)| {
            origin + edges * (place.truncate().as_dvec3() / WHOLE_EDGE + image.truncate().as_dvec3())
        };
        places.iter().zip(images).map(position).collect()
    }
}

/// The fourth words are an atom's element, the heat that it has been given, its inverse mass, and nothing.
pub struct AtomRows {
    pub places: Vec<UVec4>,
    pub velocities: Vec<Vec4>,
    /// Where the atoms were when their neighbours were last listed.
    pub anchors: Vec<UVec4>,
    /// How often they have gone round each edge.
    pub images: Vec<IVec4>,
}

impl AtomRows {
    pub fn new(bodies: &Bodies, geometry: &Geometry, model: &Model) -> Self {
        let (inverse, inertia) = (geometry.edges().inverse(), bodies.units.atomic().inertia);
        let mut rows = Self { places: Vec::new(), velocities: Vec::new(), anchors: Vec::new(), images: Vec::new() };
        for row in 0..bodies.len() {
            let fixed = (inverse * (bodies.positions[row] - geometry.domain.origin) * WHOLE_EDGE).round().as_i64vec3();
            let (place, image): (UVec3, IVec3) = (fixed.as_uvec3(), (fixed >> 32_i32).as_ivec3());
            let element = model.interatomic.element_of[usize::from(bodies.population_of[row])];
            rows.places.push(place.extend(element as u32));
            rows.velocities.push(bodies.velocities[row].as_vec3().extend(0.0));
            rows.anchors.push(place.extend(((1.0 / (bodies.masses[row] * inertia)) as f32).to_bits()));
            rows.images.push(image.extend(0));
        }
        rows
    }
}

/// [`AtomRows`] and the strain, on the GPU.
#[derive(Clone)]
pub struct AtomBuffers {
    pub places: Buffer,
    pub velocities: Buffer,
    pub anchors: Buffer,
    pub images: Buffer,
    pub strain: Buffer,
    pub count: u32,
}

impl AtomBuffers {
    pub fn empty(gpu: &Gpu, count: usize) -> Result<Self, GpuError> {
        let rows = |label| gpu.buffer::<UVec4>(label, count);
        Ok(Self {
            places: rows("places")?,
            velocities: rows("velocities")?,
            anchors: rows("anchors")?,
            images: rows("images")?,
            strain: gpu.buffer::<Strain>("strain", 1)?,
            count: count as u32,
        })
    }

    fn all(&self) -> [&Buffer; 5] {
        [&self.places, &self.velocities, &self.anchors, &self.images, &self.strain]
    }

    pub fn copy_to(&self, gpu: &Gpu, twin: &Self) {
        gpu.copy(self.all().into_iter().zip(twin.all()));
    }

    pub fn write(&self, gpu: &Gpu, rows: &AtomRows, strain: Strain) -> Result<(), GpuError> {
        gpu.write(&self.places, &rows.places)?;
        gpu.write(&self.velocities, &rows.velocities)?;
        gpu.write(&self.anchors, &rows.anchors)?;
        gpu.write(&self.images, &rows.images)?;
        gpu.write(&self.strain, &[strain])
    }

    pub async fn read(&self, gpu: &Gpu) -> Result<AtomRows, GpuError> {
        let count = self.count as usize;
        Ok(AtomRows {
            places: gpu.read(&self.places, count).await?,
            velocities: gpu.read(&self.velocities, count).await?,
            anchors: gpu.read(&self.anchors, count).await?,
            images: gpu.read(&self.images, count).await?,
        })
    }

    /// Every `stride`th of `vectors`, which has one for each atom.
    pub async fn sample<T: Pod>(&self, gpu: &Gpu, vectors: &Buffer, stride: usize) -> Result<Vec<T>, GpuError> {
        let count = (self.count as usize).div_ceil(stride);
        let (chosen, stride) = (gpu.buffer::<UVec4>("sample", count)?, gpu.uniform("stride", &(stride as u32))?);
        let groups = Groups::covering(count as u32, 256);
        gpu.enqueue([&gpu.kernel(&shader!("atoms/sample"))?.dispatch(gpu, &[&stride, vectors, &chosen], groups)?])?;
        gpu.read(&chosen, count).await
    }

    pub async fn read_strain(&self, gpu: &Gpu) -> Result<Strain, GpuError> {
        Ok(gpu.read(&self.strain, 1).await?[0])
    }
}
