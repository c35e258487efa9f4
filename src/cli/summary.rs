//! What `run` and `measure` say at their end.

use serde::Serialize;

use super::info::labelled;
use super::{Failure, console};
use crate::analysis::{Binding, Outcome, Passages, Structure, Warning};
use crate::bodies::Bodies;
use crate::scene::Scene;
use crate::settings::SimulationSettings;
use crate::simulation::{Diagnostics, System};
use crate::units::{Dimension, Units, grouped, significant};

/// Energies can overflow while positions and velocities are still finite.
pub async fn finite_diagnostics(system: &System) -> Result<Diagnostics, Failure> {
    let diagnostics = system.diagnostics().await?;
    if [diagnostics.kinetic_energy, diagnostics.potential_energy, diagnostics.energy_error]
        .iter()
        .all(|sum| sum.is_finite())
    {
        return Ok(diagnostics);
    }
    Err(Failure::run(format!(
        "the energy is infinite or NaN at step {}. Two bodies probably met with no softening, or \
         the step is far too long; \
         try a larger --softening or a smaller --dt",
        diagnostics.steps
    )))
}

/// A warning, with the flags that should put it right.
pub fn advice(warning: &Warning, settings: &SimulationSettings) -> String {
    let fix = warning.fix.as_ref().map(|fix| format!(" {}: {}", fix.label, flags_for(&fix.settings, settings)));
    format!("{}{}", warning.explanation, fix.unwrap_or_default())
}

/// The flags that turn `old` into `new`.
fn flags_for(new: &SimulationSettings, old: &SimulationSettings) -> String {
    let flags = [
        (new.integrator != old.integrator, format!("--integrator {}", new.integrator)),
        (new.softening != old.softening, format!("--softening {:?}", new.softening)),
        (
            new.softening_scale != old.softening_scale,
            format!("--set simulation.softening_scale={}", new.softening_scale),
        ),
        (new.damping != old.damping, format!("--set simulation.damping={}", new.damping)),
        (new.precision != old.precision, format!("--precision {}", new.precision)),
        (new.theta != old.theta, format!("--theta {}", new.theta)),
        (new.dt != old.dt, format!("--dt {:?}", new.dt)),
        (new.step_accuracy != old.step_accuracy, format!("--set simulation.step_accuracy={:?}", new.step_accuracy)),
    ];
    flags.into_iter().filter(|(is_changed, _)| *is_changed).map(|(_, flag)| flag).collect::<Vec<_>>().join(" ")
}

/// Its fields are the keys of `--json`.
#[derive(Serialize)]
pub struct Summary {
    #[serde(flatten)]
    pub diagnostics: Diagnostics,
    pub separation: Option<f64>,
    pub lagrangian_radii: [f64; 3],
    /// Of the galaxies that are named in `galaxies`; null for one that has no stars.
    pub bound_fractions: Vec<Option<f64>>,
    pub galaxies: Vec<String>,
    #[serde(flatten)]
    pub passages: Passages,
    pub orbit_error: Option<f64>,
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshots: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bodies_on_levels: Vec<usize>,
}

impl Summary {
    pub fn new(
        diagnostics: Diagnostics,
        structure: Structure,
        bodies: &Bodies,
        binding: Binding,
        passages: Passages,
    ) -> Self {
        let (Structure { separation, lagrangian_radii }, galaxies) = (structure, Binding::names(bodies));
        Self {
            diagnostics,
            separation,
            lagrangian_radii,
            bound_fractions: binding.fractions[..galaxies.len()].to_vec(),
            galaxies,
            passages,
            orbit_error: None,
            warnings: Vec::new(),
            snapshots: None,
            bodies_on_levels: Vec::new(),
        }
    }

    pub fn outcome(&self) -> Outcome {
        let bound_fractions = std::array::from_fn(|index| self.bound_fractions.get(index).copied().flatten());
        Outcome { passages: self.passages.clone(), bound_fractions }
    }

    pub fn print(&self, as_json: bool, scene: &Scene) -> Result<(), Failure> {
        if as_json {
            return console::print_json(self);
        }
        let (end, labels) = (&self.diagnostics, scene.unit_labels());
        let familiar = scene.units.unit(Dimension::Time).map(|_| format!(" ({})", labels.moment(end.time)));
        let mut rows = vec![
            ("bodies", grouped(end.bodies as u64)),
            self.snapshots.map_or(("steps", grouped(end.steps)), |count| ("snapshots", grouped(count as u64))),
            ("time", significant(end.time, 8) + &familiar.unwrap_or_default()),
            ("kinetic energy", significant(end.kinetic_energy, 8)),
            ("potential energy", significant(end.potential_energy, 8)),
            ("energy error", significant(end.energy_error, 3)),
        ];
        match end.temperature.zip(end.pressure) {
            Some((temperature, pressure)) => {
                let [kelvin, bar] = if scene.units == Units::METAL { [" K", " bar"] } else { [""; 2] };
                rows.push(("temperature", significant(temperature, 5) + kelvin));
                rows.push(("pressure", significant(pressure[..3].iter().sum::<f64>() / 3.0, 5) + bar));
                rows.extend(
                    end.supplied_energy.filter(|&it| it != 0.0).map(|it| ("energy put in", significant(it, 6))),
                );
            }
            None => rows.push(("virial ratio", significant(end.virial_ratio, 4))),
        }
        let is_hidden = end.internal_energy_error.abs() > 2.0 * end.energy_error.abs();
        rows.extend(is_hidden.then(|| ("internal error", significant(end.internal_energy_error, 3))));
        let of_gas = [
            ("thermal energy", end.thermal_energy),
            ("radiated energy", end.radiated_energy),
            ("gas mass", end.gas_mass),
            ("star formation", end.star_formation_rate),
        ];
        rows.extend(
            of_gas.into_iter().filter(|(_, value)| *value != 0.0).map(|(name, value)| (name, significant(value, 6))),
        );
        rows.extend(self.passages.merger_time.map(|time| ("merger", labels.moment(time))));
        rows.extend(self.orbit_error.map(|error| ("orbit error", significant(error, 3))));
        let levels = Vec::from_iter(self.bodies_on_levels.iter().map(|&count| grouped(count as u64)));
        rows.extend((!levels.is_empty()).then(|| ("bodies on levels", levels.join(" | "))));
        console::print(labelled(rows))
    }
}
