//! The passes over the neighbour lists: forces, and on request each atom's energy and virial.

use glam::{DVec4, Vec4};
use wgpu::Buffer;

use super::lists::Lists;
use super::{measuring, typed};
use crate::gpu::{AdapterClass, Dispatch, Gpu, GpuError, Groups, Shader, shader};
use crate::interatomic::{Eam, Law};

pub struct Forces {
    /// `vec4f`, by slot.
    pub forces: Buffer,
    pub work: Vec<Dispatch>,
    /// Fills the lists' spare tallies. It must follow `work`.
    pub tally: Dispatch,
}

/// The threads that share one atom's neighbours. A large GPU needs some 100,000 to keep busy, and
/// even with more, two are 6% quicker than one.
pub(super) fn lanes(gpu: &Gpu, atoms: u32) -> u32 {
    match gpu.class() {
        AdapterClass::Discrete if atoms < 100_000 => 4,
        AdapterClass::Discrete => 2,
        _ => 1,
    }
}

fn walking(term: Shader, law: &Law, lanes: u32) -> Shader {
    let shader =
        typed(term).with(shader!("atoms/walk")).constant("LANES", lanes).constant("JUMP", law.jump() as f32).trusted();
    match law {
        &Law::LennardJones { epsilon, sigma, .. } => {
            shader.constant("EPSILON", epsilon as f32).constant("SIGMA", sigma as f32)
        }
        Law::Eam(Eam { elements, .. }) => {
            let (in_density, in_distance) = (&elements[0].embedding, &elements[0].pairs[0]);
            (shader.with(shader!("atoms/tables")))
                .constant("ELEMENTS", elements.len() as u32)
                .constant("DENSITY_INTERVALS", in_density.cubics.len() as u32)
                .constant("DISTANCE_INTERVALS", in_distance.cubics.len() as u32)
                .constant("PER_DENSITY", in_density.step.recip() as f32)
                .constant("PER_DISTANCE", in_distance.step.recip() as f32)
        }
    }
}

fn of_pairs(term: Shader, law: &Law, lanes: u32) -> Shader {
    let pair = if matches!(law, Law::Eam(_)) { shader!("atoms/eam") } else { shader!("atoms/lennard_jones") };
    walking(term, law, lanes).with(pair)
}

#[cfg(test)]
pub(super) fn shaders() -> Vec<Shader> {
    let eam = Law::Eam(crate::interatomic::copper().select(&[0, 0]));
    let mut all = vec![walking(shader!("atoms/embed"), &eam, 4)];
    for (law, lanes) in [(eam, 1), (Law::LennardJones { epsilon: 1.0, sigma: 1.0, cutoff: 2.5 }, 4)] {
        all.extend([shader!("atoms/force"), shader!("atoms/tally")].map(|term| of_pairs(term, &law, lanes)));
    }
    (0..).zip(all).map(|(index, shader)| measuring(shader, index % 2 == 0)).collect()
}

/// In the order that `tables.wgsl` reads them.
fn cubics(eam: &Eam) -> Vec<Vec4> {
    let embeddings = eam.elements.iter().flat_map(|element| element.embedding.cubics.iter());
    let pairs = eam.elements.iter().flat_map(|giver| giver.densities.iter().zip(&giver.pairs));
    let side_by_side =
        pairs.flat_map(|(density, pair)| density.cubics.iter().zip(pair.cubics.iter()).flat_map(<[_; 2]>::from));
    embeddings.chain(side_by_side).map(|&cubic| DVec4::from(cubic).as_vec4()).collect()
}

impl Forces {
    pub fn new(gpu: &Gpu, lists: &Lists, law: &Law, lanes: u32) -> Result<Self, GpuError> {
        let room = lists.room;
        let forces = gpu.buffer::<Vec4>("forces", room.entries as usize)?;
        let plan = |shader: Shader, stage, places: &Buffer, more: &[&Buffer]| {
            let shader = measuring(shader, lists.is_tilted);
            let buffers =
                [&[&lists.layout, &lists.grid, places, &lists.neighbors, &lists.quad_counts][..], more].concat();
            let dispatch = gpu.kernel(&shader)?.dispatch(gpu, &buffers, Groups::covering(room.entries, 128 / lanes))?;
            Ok::<_, GpuError>(
                dispatch.in_stage(stage).costing(4.0 * f64::from(room.entries) * f64::from(room.neighbors)),
            )
        };
        let [force, tally] = [shader!("atoms/force"), shader!("atoms/tally")].map(|term| of_pairs(term, law, lanes));
        let (embedded, energies, tallies) = (&lists.spare_vectors, &lists.spare_words, &lists.spare_tallies);
        let (work, tally) = match law {
            Law::LennardJones { .. } => (
                vec![plan(force, "forces", &lists.sorted, &[&forces])?],
                plan(tally, "virial", &lists.sorted, &[tallies])?,
            ),
            Law::Eam(eam) => {
                let (cubics, embed) =
                    (gpu.upload("splines", &cubics(eam))?, walking(shader!("atoms/embed"), law, lanes));
                let densities = plan(embed, "densities", &lists.sorted, &[embedded, &cubics, energies])?;
                (
                    vec![densities, plan(force, "forces", embedded, &[&forces, &cubics])?],
                    plan(tally, "virial", embedded, &[tallies, &cubics, energies])?,
                )
            }
        };
        Ok(Self { forces, work, tally })
    }
}
