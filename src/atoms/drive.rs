//! The numbers of one step: its length, and what the thermostat, the barostat and the strain do in it.

use bytemuck::{Pod, Zeroable};
use glam::{BVec3, DVec3, Vec3};

use super::typed;
use crate::gpu::{Shader, shader};
use crate::interatomic::Law;
use crate::settings::{Barostat, SimulationSettings};
use crate::units::Units;

/// A move of the box takes new lists and three more passes over them, so it is not made at every step.
pub const STEPS_BETWEEN_MOVES: u64 = 20;
/// In reaches. It keeps a stride under half of the narrowest box.
pub(super) const LONGEST_STRIDE: f32 = 0.07;

/// All that a [`Drive`] follows from, but for the step.
#[derive(Clone)]
pub struct Driving {
    pub settings: SimulationSettings,
    pub units: Units,
    pub periodic: [bool; 3],
    pub seed: u64,
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Drive {
    strain: Vec3,
    dt: f32,
    free: Vec3,
    pub owed: f32,
    slowed: f32,
    lost: f32,
    warmth: f32,
    pressure: f32,
    compliance: f32,
    is_isotropic: u32,
    seed: u32,
    padding: u32,
}

impl Driving {
    /// The rate at which the thermostat slows atoms.
    pub(super) fn friction(&self) -> f64 {
        self.settings.held_temperature().map_or(0.0, |_| self.settings.thermostat_time.recip())
    }

    /// The thermostat's kT.
    pub(super) fn warmth(&self) -> f64 {
        self.units.atomic().boltzmann * self.settings.held_temperature().unwrap_or(0.0)
    }

    /// Those that the barostat scales.
    pub(super) fn free_axes(&self) -> BVec3 {
        let is_unstrained = DVec3::from(self.settings.strain_rate).cmpeq(DVec3::ZERO);
        BVec3::from(self.periodic) & is_unstrained & BVec3::splat(self.settings.barostat != Barostat::None)
    }

    /// The change of ln V in `time`, for a unit of excess energy a volume.
    pub(super) fn compliance(&self, law: &Law, time: f64) -> f64 {
        // About a solid's. It sets only how fast the box yields, and not where it settles.
        let compressibility = match *law {
            Law::LennardJones { epsilon, sigma, .. } => 0.03 * sigma.powi(3) / epsilon,
            Law::Eam(_) => 1.0,
        };
        compressibility * time.abs() / self.settings.barostat_time
    }

    pub(super) fn short_seed(&self) -> u32 {
        (self.seed ^ (self.seed >> 32)) as u32
    }

    /// For a step of `dt` that follows another like it.
    pub(super) fn drive(&self, law: &Law, dt: f64) -> Drive {
        let (settings, between_moves, slowing) =
            (&self.settings, STEPS_BETWEEN_MOVES as f64 * dt, self.friction() * dt.abs());
        Drive {
            strain: (DVec3::from(settings.strain_rate) * between_moves).as_vec3(),
            dt: dt as f32,
            free: self.free_axes().into(),
            owed: 0.5 * dt as f32,
            slowed: (-slowing).exp_m1() as f32,
            lost: -(-2.0 * slowing).exp_m1() as f32,
            warmth: self.warmth() as f32,
            pressure: (settings.pressure / self.units.atomic().pressure) as f32,
            compliance: self.compliance(law, between_moves) as f32,
            is_isotropic: (settings.barostat == Barostat::Isotropic).into(),
            seed: self.short_seed(),
            padding: 0,
        }
    }
}

fn driven(shader: Shader) -> Shader {
    typed(shader).with(shader!("atoms/drive")).with(shader!("gpu/random"))
}

pub(super) fn move_shader() -> Shader {
    driven(shader!("atoms/move")).constant("LONGEST_STRIDE", LONGEST_STRIDE)
}

pub(super) fn rescale_shader(is_after: bool) -> Shader {
    driven(shader!("atoms/rescale")).with(shader!("atoms/sums")).constant("IS_AFTER", is_after)
}

#[cfg(test)]
pub(super) fn shaders() -> Vec<Shader> {
    vec![move_shader(), shader!("atoms/tick"), rescale_shader(false), rescale_shader(true)]
}

#[test]
fn a_drive_matches_its_wgsl_layout() {
    crate::gpu::layout::assert_layout!(
        move_shader(),
        Drive { strain, dt, free, owed, slowed, lost, warmth, pressure, compliance, is_isotropic, seed }
    );
}
