//! Why the energy has drifted, in plain words, and settings that keep it.

use super::{Fix, TOLERATED, Warning, percent, step_for, with_shortest_step};
use crate::analysis::pericenter_time;
use crate::analysis::structure::{FEW, Structure};
use crate::bodies::{Bodies, PopulationKind};
use crate::integrators::Integrator;
use crate::settings::{SimulationSettings, Solver};
use crate::simulation::Diagnostics;
use crate::units::{Dimension, rounded_down};

impl Warning {
    /// `None` while the error is within 1%. The run's starting `bodies` give the best advice.
    pub fn of_energy(diagnostics: &Diagnostics, bodies: &Bodies, settings: &SimulationSettings) -> Option<Self> {
        let is_hidden = diagnostics.energy_error.abs() <= TOLERATED;
        let error = if is_hidden { diagnostics.internal_energy_error } else { diagnostics.energy_error };
        if error.abs() <= TOLERATED {
            return None;
        }
        let headline = format!("The energy is off by {}", percent(error));
        let which = if is_hidden { "energy about the centre of mass" } else { "total energy" };
        let change = format!("The {which} has {} by {}", if error > 0.0 { "risen" } else { "fallen" }, percent(error));
        if bodies.units.is_atomic() {
            let explanation = format!(
                "{change}, beyond any heat and work that were put in. The time step is too long for the atoms' vibrations."
            );
            return Some(Self {
                headline,
                explanation,
                fix: Fix::of_step(step_for(error, settings), settings, bodies.units),
            });
        }
        let mut fixed = settings.clone();
        if settings.damping > 0.0 && error < 0.0 {
            fixed.damping = 0.0;
            let explanation =
                format!("{change}, because damping is on: it slows every body, and so takes energy out on purpose.");
            return Some(Self {
                headline,
                explanation,
                fix: Some(Fix { label: "Turn damping off".into(), settings: fixed }),
            });
        }

        let mut changes = Vec::new();
        let mut step = step_for(error, settings);
        let mut cause = "The time step is too long: where bodies pass close, their paths bend more \
            within one step than it can follow."
            .to_owned();
        if settings.integrator.order() == 1 {
            fixed.integrator = Integrator::default();
            step = settings.shortest_step();
            changes.push(fixed.integrator.to_string());
            cause = format!(
                "The {} method is of first order: it holds the force fixed for a whole step, so \
                 every curve is cut wrongly. \
                 The {} method costs the same, and its errors cancel over an orbit.",
                settings.integrator, fixed.integrator
            );
        }
        if let Some(softening) = needed_softening(bodies, settings) {
            (fixed.softening, fixed.softening_scale, step) = (softening, 1.0, settings.shortest_step());
            changes.push(format!("a softening of {}", bodies.units.format(softening, Dimension::Length)));
            cause += " With so little softening, two bodies can pass so close that no step is short \
                enough, and they are flung apart.";
        }
        if settings.solver != Solver::Direct && settings.theta > 1.0 {
            fixed.theta = SimulationSettings::default().theta;
            changes.push(format!("an opening angle of {}", fixed.theta));
            cause += " The tree's wide opening angle also makes the forces rough.";
        }
        let step = step.min(resolving_step(bodies, &fixed));
        if step < settings.shortest_step() {
            fixed = with_shortest_step(step, &fixed);
            changes.push(format!("a step of {}", bodies.units.format(fixed.dt, Dimension::Time)));
        }
        let fix =
            fixed.validate().is_ok().then(|| Fix { label: format!("Use {}", changes.join(" and ")), settings: fixed });
        Some(Self { headline, explanation: format!("{change}, though gravity conserves it. {cause}"), fix })
    }
}

/// A softening for a crowd of massive bodies whose own is far below their spacing.
fn needed_softening(bodies: &Bodies, settings: &SimulationSettings) -> Option<f64> {
    let count = bodies.masses.iter().filter(|&&mass| mass > 0.0).count();
    let spacing = || Structure::of(bodies).lagrangian_radii[1] / (count as f64).cbrt();
    let spacing = (count > FEW).then(spacing).filter(|spacing| spacing.is_normal())?;
    let is_shared = bodies.populations.iter().all(|population| population.softening.is_none());
    (is_shared && settings.softening * settings.softening_scale < 0.02 * spacing).then(|| rounded_down(0.3 * spacing))
}

/// A step that follows the closest passage that these bodies can have.
fn resolving_step(bodies: &Bodies, settings: &SimulationSettings) -> f64 {
    let gravity = bodies.units.gravity();
    let softening = |index: usize| settings.softening_of(bodies.population(index));
    let massive: Vec<usize> = (0..bodies.len()).filter(|&index| bodies.masses[index] > 0.0).collect();
    let mut times = Vec::new();
    if massive.len() > FEW {
        let kept = massive.iter().filter(|&&index| bodies.population(index).kind != PopulationKind::Rigid);
        // Bodies that start at rest will fall to about the escape speed.
        let falling = 2.0 * gravity * bodies.total_mass() / Structure::of(bodies).lagrangian_radii[1];
        let speed = falling.max(2.0 * bodies.kinetic_energy() / bodies.total_mass()).sqrt();
        let passage = |&index: &usize| {
            let length = softening(index);
            0.25 * length / speed.max((gravity * bodies.masses[index] / length).sqrt())
        };
        times.extend(kept.map(passage));
    } else {
        for (at, &a) in massive.iter().enumerate() {
            for &b in &massive[..at] {
                // The pericentre that the two would have alone counts for less when others pull as hard.
                let closest = if bodies.masses[a] + bodies.masses[b] > 0.9 * bodies.total_mass() { 0.02 } else { 0.3 };
                times.extend(
                    pericenter_time(bodies, [a, b], softening(a).min(softening(b)), closest).map(|time| 0.05 * time),
                );
            }
        }
    }
    times.into_iter().filter(|time| time.is_normal()).fold(f64::INFINITY, f64::min)
}
