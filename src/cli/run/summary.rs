//! What a run says at its end.

use std::time::Duration;

use crate::analysis::EnergyWarning;
use crate::bodies::Bodies;
use crate::cli::info::labelled;
use crate::cli::{Failure, console};
use crate::run::{Run, RunError};
use crate::settings::SimulationSettings;
use crate::simulation::Diagnostics;
use crate::units::{Dimension, Units, grouped, significant};

/// Energies can overflow while positions and velocities are still finite.
pub async fn finite_diagnostics(run: &Run) -> Result<Diagnostics, Failure> {
    let diagnostics = run.system().ok_or(RunError::NotLive)?.diagnostics().await?;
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

pub fn warn_of_energy_error(end: &Diagnostics, start: &Bodies, settings: &SimulationSettings) {
    let Some(EnergyWarning { explanation, fix }) = EnergyWarning::new(end, start, settings) else { return };
    let advice = fix.map(|fix| format!(" {}: {}", fix.label, flags_for(&fix.settings, settings)));
    console::remark(format!("warning: {explanation}{}", advice.unwrap_or_default()));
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
        (new.theta != old.theta, format!("--theta {}", new.theta)),
        (new.dt != old.dt, format!("--dt {:?}", new.dt)),
    ];
    flags.into_iter().filter(|(is_changed, _)| *is_changed).map(|(_, flag)| flag).collect::<Vec<_>>().join(" ")
}

pub fn print(end: &Diagnostics, as_json: bool, units: Units, elapsed: Duration) -> Result<(), Failure> {
    if as_json {
        return console::print(serde_json::to_string_pretty(end).map_err(Failure::run)?);
    }
    console::remark(format!("finished in {} s", significant(elapsed.as_secs_f64(), 3)));
    let familiar = units.unit(Dimension::Time).map(|_| format!(" ({})", units.format(end.time, Dimension::Time)));
    console::print(labelled([
        ("bodies", grouped(end.bodies as u64)),
        ("steps", grouped(end.steps)),
        ("time", significant(end.time, 8) + &familiar.unwrap_or_default()),
        ("kinetic energy", significant(end.kinetic_energy, 8)),
        ("potential energy", significant(end.potential_energy, 8)),
        ("energy error", significant(end.energy_error, 3)),
        ("virial ratio", significant(end.virial_ratio, 4)),
    ]))
}
