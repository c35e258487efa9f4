//! Reading a run of atoms.

use glam::{DVec3, Vec4};

use super::AtomEngine;
use crate::columns::{Columns, ENERGY, FORCE, VIRIAL_PRODUCTS, VIRIAL_SQUARES, Values};
use crate::simulation::Outcome;
use crate::simulation::diagnostics::Totals;

impl AtomEngine {
    /// The box.
    pub fn columns(&self) -> Columns {
        let mut columns = Columns::default();
        self.drawn.domain.iter().for_each(|domain| domain.store(&mut columns));
        columns
    }

    pub async fn motions(&self, stride: usize) -> Outcome<(Vec<DVec3>, Vec<DVec3>)> {
        let (gpu, live) = (&self.gpu, &self.live);
        let (places, images) =
            (live.sample(gpu, &live.places, stride).await?, live.sample(gpu, &live.images, stride).await?);
        // The copy for drawing has had its closing kick.
        let velocities = live.sample::<Vec4>(gpu, &self.drawn.velocities, stride).await?;
        let positions = self.geometry.positions(live.read_strain(gpu).await?, &places, &images);
        Ok((positions, velocities.iter().map(|velocity| velocity.truncate().as_dvec3()).collect()))
    }

    /// Each of `amounts` of energy or force, for a unit of its atom's mass.
    fn per_mass<T: std::ops::Div<f64, Output = T>>(&self, amounts: impl Iterator<Item = T>) -> Vec<T> {
        let inertia = self.bodies.units.atomic().inertia;
        amounts.zip(&self.bodies.masses).map(|(amount, mass)| amount / (mass * inertia)).collect()
    }

    pub async fn accelerations(&self) -> Outcome<Vec<DVec3>> {
        Ok(self.per_mass(self.plan.forces(&self.gpu).await?.iter().map(|force| force.as_dvec3())))
    }

    pub async fn potentials(&self) -> Outcome<Vec<f64>> {
        Ok(self.per_mass(self.plan.tallies(&self.gpu).await?.iter().map(|tally| f64::from(tally[0].w))))
    }

    /// Each atom's force, energy and virial.
    pub async fn tallies(&self) -> Outcome<Columns> {
        let (forces, tallies) = (self.plan.forces(&self.gpu).await?, self.plan.tallies(&self.gpu).await?);
        let part =
            |index: usize| Values::Vectors(tallies.iter().map(|it| Vec4::truncate(it[index]).as_dvec3()).collect());
        Ok(Columns::from_iter([
            (&FORCE, Values::Vectors(forces.iter().map(|force| force.as_dvec3()).collect())),
            (&ENERGY, Values::Scalars(tallies.iter().map(|tally| tally[0].w.into()).collect())),
            (&VIRIAL_SQUARES, part(0)),
            (&VIRIAL_PRODUCTS, part(1)),
        ]))
    }

    pub async fn totals(&self) -> Outcome<Totals> {
        let (sums, strain) = (self.plan.sums(&self.gpu, self.owed).await?, self.live.read_strain(&self.gpu).await?);
        let (constants, volume) = (self.bodies.units.atomic(), self.geometry.domain.scaled(strain.factors()).volume());
        // As in LAMMPS, the motion of the centre of mass is not counted as three freedoms.
        let freedoms = (3.0 * self.bodies.len() as f64 - 3.0).max(3.0);
        Ok(Totals {
            kinetic_energy: sums.kinetic_energy(),
            potential_energy: sums.potential_energy,
            momentum: sums.momentum / constants.inertia,
            virial_squares: DVec3::from_slice(&sums.virial),
            virial_products: DVec3::from_slice(&sums.virial[3..]),
            supplied_energy: Some(sums.heat + f64::from(strain.work)),
            cutoff_energy: sums.jumps,
            temperature: Some(2.0 * sums.kinetic_energy() / (freedoms * constants.boltzmann)),
            pressure: Some(std::array::from_fn(|at| (sums.motion[at] + sums.virial[at]) / volume * constants.pressure)),
            gas_mass: Some(0.0),
            ..Totals::default()
        })
    }
}
