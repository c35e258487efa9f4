//! Adding up the atoms' energies, virials and motions.

use bytemuck::{Pod, Zeroable};
use glam::{DVec4, Vec4};

use super::typed;
use crate::gpu::{Shader, shader};

/// The atoms that one workgroup adds up. The host adds the batches in double precision.
pub(super) const BATCH: u32 = 1024;

/// One atom's virial as xx, yy, zz, then its energy, the virial's xy, xz, yz, and its share of the jumps.
pub type Tally = [Vec4; 2];

/// One batch's; see `sums.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct BatchSums([Vec4; 5]);

/// Over all atoms, in units of energy. Tensors are xx, yy, zz, xy, xz, yz.
#[derive(Clone, Copy, Debug)]
pub struct Sums {
    pub potential_energy: f64,
    pub virial: [f64; 6],
    /// Σ m v ⊗ v.
    pub motion: [f64; 6],
    /// Σ m v, for masses that make m v² an energy.
    pub momentum: glam::DVec3,
    /// What the thermostat has put in.
    pub heat: f64,
    /// The part of the potential energy that pairs take on as they cross the cutoff, with no work done.
    pub jumps: f64,
}

impl Sums {
    pub(super) fn of(batches: &[BatchSums]) -> Self {
        let [squares, products, moving_squares, moving_products, momentum]: [DVec4; 5] =
            std::array::from_fn(|index| batches.iter().map(|batch| batch.0[index].as_dvec4()).sum());
        let tensor =
            |squares: DVec4, products: DVec4| [squares.x, squares.y, squares.z, products.x, products.y, products.z];
        Self {
            potential_energy: squares.w,
            virial: tensor(squares, products),
            motion: tensor(moving_squares, moving_products),
            momentum: momentum.truncate(),
            heat: products.w,
            jumps: momentum.w,
        }
    }

    pub fn kinetic_energy(&self) -> f64 {
        0.5 * self.motion[..3].iter().sum::<f64>()
    }
}

pub(super) fn shader() -> Shader {
    let shader = typed(shader!("atoms/sum_atoms")).with(shader!("atoms/sums")).with(shader!("atoms/drive"));
    shader.with(shader!("gpu/random")).constant("BATCH", BATCH)
}

#[test]
fn a_batch_has_its_wgsl_size() {
    assert_eq!(crate::gpu::layout::of_struct(&shader(), "Sums").0, size_of::<BatchSums>());
}
