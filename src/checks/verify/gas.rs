//! The hydrodynamics and star formation against double precision.

use std::sync::Arc;

use glam::DVec3;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Trial, Trouble, worst};
use crate::bodies::{Bodies, Population, PopulationKind};
use crate::columns::{BIRTH_TIME, Columns, DENSITY, POPULATION, Values};
use crate::gas::{ExactGas, GasLaw, add_offspring};
use crate::gpu::Gpu;
use crate::operators::{self, StepTime};
use crate::settings::{GasModel, GasSettings, Physics};
use crate::simulation::System;
use crate::units::Units;

/// A stirred cloud with a dense core and a few strays, of unequal masses, among bodies that are not gas.
pub(crate) fn cloud(count: usize, seed: u64) -> (Bodies, Columns) {
    let (mut bodies, mut random) = (Bodies::new(Units::GALACTIC), ChaCha8Rng::seed_from_u64(seed));
    let [gas, halo] = [("gas", PopulationKind::Gas), ("halo", PopulationKind::Halo)]
        .map(|(name, kind)| bodies.add_population(Population::new(name, kind)));
    let mut energies = Vec::new();
    for row in 0..count {
        let [place, stir, [reach, mass, heat]] = [(); 3].map(|()| random.random::<[f64; 3]>());
        let position = (DVec3::from(place) - 0.5) * 2.0 * (reach / (1.01 - reach)).sqrt();
        let velocity = 0.03 * (DVec3::from(stir) - 0.5) + 0.02 * DVec3::Z.cross(position) - 0.02 * position;
        bodies.push(1e9 * (0.5 + mass) / count as f64, position, velocity, if row % 7 == 3 { halo } else { gas });
        energies.push(1e-4 * (0.5 + heat));
    }
    add_offspring(&mut bodies);
    (bodies, Columns::from_iter([(&crate::columns::INTERNAL_ENERGY, Values::Scalars(energies))]))
}

fn without_gravity(model: GasModel) -> Physics {
    let mut physics =
        Physics { gas: GasSettings { model, gravity: false, ..Default::default() }, ..Physics::default() };
    // For gas that cools this is also the shortest smoothing length, which the core reaches.
    (physics.settings.softening, physics.settings.dt) = (0.4, 0.004);
    physics
}

/// The worst errors of a density and of an acceleration, which is measured against the sum of its parts' sizes.
pub(crate) async fn force_errors(gpu: &Gpu, model: GasModel, count: usize, seed: u64) -> Result<[f64; 2], Trouble> {
    let ((bodies, columns), physics) = (cloud(count, seed), without_gravity(model));
    let system = System::new(Some(gpu), Arc::new(bodies.clone()), Arc::new(columns), &physics).await?;
    let (state, found) = (system.state().await?, system.forces().await?.accelerations);
    let exact = ExactGas::new(GasLaw::new(&physics, bodies.units), &bodies, &state);
    let rows = Vec::from_iter((0..count).step_by(count.div_ceil(60)));
    let densities = state.columns.scalars(&DENSITY).ok_or("there are no densities")?;
    let of_density = |&row: &usize| exact.fluid_at(row).map_or(densities[row], |it| densities[row] / it.density - 1.0);
    let pushes = exact.pushes_on(&rows);
    let least = 1e-6 * worst(pushes.iter().map(|push| push.gross)) + 1e-12;
    let of_forces =
        rows.iter().zip(&pushes).map(|(&row, it)| found[row].distance(it.acceleration) / (it.gross + least));
    Ok([worst(rows.iter().map(of_density)), worst(of_forces)])
}

/// The error in the heat that a short step makes, over the root of its mean square.
async fn heating_error(gpu: &Gpu) -> Result<f64, Trouble> {
    let ((bodies, columns), physics) = (cloud(700, 2), without_gravity(GasModel::Adiabatic));
    let mut system = System::new(Some(gpu), Arc::new(bodies.clone()), Arc::new(columns), &physics).await?;
    let (law, before) = (GasLaw::new(&physics, bodies.units), system.state().await?);
    system.step(1).await?;
    let (after, rows) = (system.state().await?, Vec::from_iter((0..bodies.len()).step_by(12)));
    let [first, last] = [&before, &after].map(|state| ExactGas::new(law, &bodies, state).pushes_on(&rows));
    let [was, is] = [&before, &after].map(|state| state.columns.scalars(law.energy_column()).unwrap_or_default());
    let (mut squared_error, mut squared) = (0.0, 0.0);
    for (&row, (first, last)) in rows.iter().zip(first.iter().zip(last)) {
        let exact = 0.5 * (first.heating + last.heating) * physics.settings.dt;
        (squared_error, squared) = (squared_error + (is[row] - was[row] - exact).powi(2), squared + exact * exact);
    }
    Ok((squared_error / squared).sqrt())
}

/// The worst error of a birth time, in steps. It is 1 or more if the two do not turn the same bodies into stars.
async fn birth_error(gpu: &Gpu) -> Result<f64, Trouble> {
    let ((mut bodies, columns), mut physics) = (cloud(1500, 3), without_gravity(GasModel::Interstellar));
    (bodies.time, physics.settings.dt, physics.gas.star_efficiency, physics.seed) = (10.0, 0.5, 1.0, Some(7));
    let bodies = Arc::new(bodies);
    let mut system = System::new(Some(gpu), bodies.clone(), Arc::new(columns), &physics).await?;
    system.step(2).await?;
    let mut exact = system.state().await?;
    let now = StepTime { steps: 2, steps_on_grid: 2, origin: bodies.time, dt: physics.settings.dt };
    let formed_before = exact.columns.get(&POPULATION).cloned();
    operators::select(&bodies, &physics).iter().for_each(|operator| operator.apply(&mut exact, now, now.dt));
    system.step(1).await?;
    let found = system.state().await?;
    let [found_populations, populations] = [&found, &exact].map(|state| state.columns.get(&POPULATION));
    if found_populations != populations || populations == formed_before.as_ref() {
        return Ok(1.0);
    }
    let [found, exact] = [&found, &exact].map(|state| state.columns.scalars(&BIRTH_TIME).unwrap_or_default());
    Ok(worst(found.iter().zip(exact).map(|(found, exact)| (found - exact) / now.dt)))
}

pub(super) fn trials(gpu: &Gpu) -> Vec<Trial> {
    let of_model = |model: GasModel| {
        let gpu = gpu.clone();
        let measure = async move || force_errors(&gpu, model, 900, 1).await.map(worst);
        Trial::new(format!("{model} gas"), 3e-3, measure)
    };
    let (for_heating, for_births) = (gpu.clone(), gpu.clone());
    vec![
        of_model(GasModel::Adiabatic),
        of_model(GasModel::Interstellar),
        Trial::new("shock heating", 3e-3, async move || heating_error(&for_heating).await),
        Trial::new("star formation", 1e-4, async move || birth_error(&for_births).await),
    ]
}
