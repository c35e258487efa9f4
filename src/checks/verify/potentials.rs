//! Each fixed potential against double precision, from its very centre to far outside it.

use std::sync::Arc;

use glam::DVec3;

use super::{Trial, Trouble, worst};
use crate::bodies::{Bodies, Population};
use crate::checks::comparison;
use crate::gpu::Gpu;
use crate::settings::{Physics, Potential, PotentialModel};
use crate::units::{Dimension, Units};

/// A potential of a galaxy's size, in SI, whose numbers fit in no float until they are scaled.
fn galaxy(model: PotentialModel, kpc: f64) -> Potential {
    let sphere = Potential { model, mass: Some(2e41), scale_radius: Some(3.0 * kpc), ..Potential::default() };
    match model {
        PotentialModel::Plummer | PotentialModel::Hernquist | PotentialModel::Nfw => sphere,
        PotentialModel::MiyamotoNagai => Potential { scale_height: Some(0.3 * kpc), ..sphere },
        PotentialModel::Logarithmic => Potential { mass: None, speed: Some(2e5), flattening: Some(0.8), ..sphere },
        PotentialModel::MilkyWay => Potential { model, ..Potential::default() },
    }
}

/// The worst relative error of an acceleration or a potential, for tracers from 1e-8 to 1e8 kpc out.
async fn worst_error(gpu: &Gpu, model: PotentialModel) -> Result<f64, Trouble> {
    let kpc = Units::SI.parse("1 kpc", Dimension::Length)?;
    let mut bodies = Bodies::new(Units::SI);
    let tracers = bodies.add_population(Population::default());
    bodies.push(0.0, DVec3::ZERO, DVec3::ZERO, tracers);
    for step in (-320..=320).map(f64::from) {
        let direction = DVec3::new(step.cos(), step.sin(), (0.37 * step).sin().powi(3)).normalize();
        // Opposite pairs keep the GPU's origin at the centre, where positions then have all their digits.
        for side in [1.0, -1.0] {
            bodies.push(0.0, side * kpc * 10_f64.powf(step / 40.0) * direction, DVec3::ZERO, tracers);
        }
    }
    let physics = Physics { potentials: vec![galaxy(model, kpc)], ..Physics::default() };
    let agreement = comparison::forces_under(gpu, &Arc::new(bodies), &physics).await?;
    Ok(worst([agreement.worst, agreement.worst_potential]))
}

pub(super) fn trials(gpu: &Gpu) -> Vec<Trial> {
    let trial = |&model: &PotentialModel| {
        let gpu = gpu.clone();
        Trial::new(format!("{model} potential"), 1e-5, async move || worst_error(&gpu, model).await)
    };
    PotentialModel::ALL.iter().map(trial).collect()
}

#[cfg(test)]
mod tests {
    use pollster::FutureExt;

    use super::*;
    use crate::testing::gpu;

    #[test]
    fn every_potential_passes_and_the_closed_form_of_nfw_would_not() {
        for check in trials(&gpu()).iter().map(|trial| trial.run().block_on()) {
            assert!(check.error.is_some_and(|error| error > 0.0 && error < 3e-6), "{check:?}");
        }
        let without_series = gpu().sabotaged("if x > 2.0 {", "if x > 0.0 {");
        assert!(worst_error(&without_series, PotentialModel::Nfw).block_on().unwrap() > 1.0);
    }
}
