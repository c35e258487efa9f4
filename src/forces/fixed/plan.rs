//! Fixed potentials on the GPU: one thread a body, which loops over the terms.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::term::Term;
use crate::forces::Plan;
use crate::gpu::{BodyBuffers, Field, Frame, Gpu, GpuError, Groups, Shader, shader};

const MIYAMOTO_NAGAI: u32 = 0;
const HERNQUIST: u32 = 1;
const NFW: u32 = 2;
const LOGARITHMIC: u32 = 3;
const CUT_OFF_POWER_LAW: u32 = 4;

/// A core is no smaller than this in GPU units, so that the pull within it fits in a float.
const LEAST_LENGTH: f64 = 1e-9;
/// What one term costs for one body, in pair interactions.
const TERM_COST: f64 = 20.0;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Placement {
    origin: [f32; 3],
    count: u32,
    terms: u32,
    padding: [u32; 3],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PackedTerm {
    form: u32,
    strength: f32,
    scale: f32,
    shape: f32,
    constants: [f32; 2],
}

fn fixed_shader(potential: bool) -> Shader {
    shader!("forces/fixed")
        .with(shader!("forces/fixed_terms"))
        .with(shader!("forces/gamma"))
        .constant("POTENTIAL", potential)
        .constant("MIYAMOTO_NAGAI", MIYAMOTO_NAGAI)
        .constant("HERNQUIST", HERNQUIST)
        .constant("NFW", NFW)
        .constant("LOGARITHMIC", LOGARITHMIC)
        .constant("CUT_OFF_POWER_LAW", CUT_OFF_POWER_LAW)
}

#[cfg(test)]
pub fn shader_variants() -> Vec<Shader> {
    vec![fixed_shader(false), fixed_shader(true)]
}

fn pack(term: Term, frame: Frame) -> PackedTerm {
    let length = |length: f64| if length > 0.0 { (length / frame.length).max(LEAST_LENGTH) } else { 0.0 };
    let energy = frame.speed * frame.speed;
    let mass = |gm: f64| gm / (energy * frame.length);
    let (form, strength, scale, shape, constants) = match term {
        Term::MiyamotoNagai { gm, a, b } => (MIYAMOTO_NAGAI, mass(gm), a, length(b), [0.0; 2]),
        Term::Hernquist { gm, a } => (HERNQUIST, mass(gm), a, 0.0, [0.0; 2]),
        Term::Nfw { gm, a } => (NFW, mass(gm), a, 0.0, [0.0; 2]),
        Term::Logarithmic { speed_squared, a, q } => {
            (LOGARITHMIC, speed_squared / energy, a, q, [frame.length.ln(), 0.0])
        }
        Term::CutOffPowerLaw { gm, a, s } => (CUT_OFF_POWER_LAW, mass(gm), a, s, [s, s - 0.5].map(libm::tgamma)),
    };
    let [strength, scale, shape] = [strength, length(scale), shape].map(|number| number as f32);
    PackedTerm { form, strength, scale, shape, constants: constants.map(|number| number as f32) }
}

pub(super) fn plan(gpu: &Gpu, buffers: &BodyBuffers, terms: &[Term]) -> Result<Plan, GpuError> {
    let (frame, count) = (buffers.frame, buffers.count);
    let origin = frame.position_to_gpu(DVec3::ZERO).to_array();
    let placement =
        gpu.uniform("placement", &Placement { origin, count, terms: terms.len() as u32, padding: [0; 3] })?;
    let packed = gpu.upload("fixed terms", &Vec::from_iter(terms.iter().map(|&term| pack(term, frame))))?;
    let field = |potential: bool| -> Result<Field, GpuError> {
        let mut field = Field::empty(gpu, count, 1)?;
        let bound = [&placement, &packed, &buffers.positions, &field.partial_sums];
        let dispatch = gpu.kernel(&fixed_shader(potential))?.dispatch(gpu, &bound, Groups::covering(count, 64))?;
        field.work.push(dispatch.in_stage("potential").costing(TERM_COST * terms.len() as f64 * f64::from(count)));
        Ok(field)
    };
    Ok(Plan { potentials: Some(field(true)?), ..Plan::new(field(false)?) })
}

#[test]
fn structs_match_their_wgsl_layouts() {
    use crate::gpu::layout::assert_layout;
    assert_layout!(fixed_shader(false), Placement { origin, count, terms });
    assert_layout!(fixed_shader(false), PackedTerm { form, strength, scale, shape, constants });
}
