//! Why the energy has drifted, in plain words, and settings that keep it.

use super::structure::{FEW, Structure};
use crate::bodies::{Bodies, PopulationKind};
use crate::integrators::Integrator;
use crate::settings::{SimulationSettings, Solver};
use crate::simulation::Diagnostics;
use crate::units::{Dimension, significant};

/// The relative error from which a run should not be trusted.
const TOLERATED: f64 = 0.01;
/// The error that a new step aims for, well under the tolerated one because the run goes on.
const AIMED_FOR: f64 = 1e-3;

/// An energy error of more than 1%.
#[derive(Clone, Debug, PartialEq)]
pub struct EnergyWarning {
    /// A few sentences for a student.
    pub explanation: String,
    /// What to change before running again.
    pub fix: Option<EnergyFix>,
}

/// Settings that should keep the energy.
#[derive(Clone, Debug, PartialEq)]
pub struct EnergyFix {
    /// For a button, such as `Use a step of 0.2 Myr`.
    pub label: String,
    /// The run's settings with the change made.
    pub settings: SimulationSettings,
}

impl EnergyWarning {
    /// `None` while the error is within 1%. The run's starting `bodies` give the best advice.
    pub fn new(diagnostics: &Diagnostics, bodies: &Bodies, settings: &SimulationSettings) -> Option<Self> {
        let error = diagnostics.energy_error;
        if error.abs() <= TOLERATED {
            return None;
        }
        let verb = if error > 0.0 { "risen" } else { "fallen" };
        let change = format!("The total energy has {verb} by {}%", significant(100.0 * error.abs(), 2));
        let mut fixed = settings.clone();
        if settings.damping > 0.0 && error < 0.0 {
            fixed.damping = 0.0;
            let explanation =
                format!("{change}, because damping is on: it slows every body, and so takes energy out on purpose.");
            return Some(Self {
                explanation,
                fix: Some(EnergyFix { label: "Turn damping off".into(), settings: fixed }),
            });
        }

        let mut changes = Vec::new();
        let mut step = settings.dt
            * (AIMED_FOR / error.abs().min(1.0)).powf(1.0 / f64::from(settings.integrator.order())).min(0.5);
        let mut cause = "The time step is too long: where bodies pass close, their paths bend more \
            within one step than it can follow."
            .to_owned();
        if settings.integrator.order() == 1 {
            fixed.integrator = Integrator::default();
            step = settings.dt;
            changes.push(fixed.integrator.to_string());
            cause = format!(
                "The {} method is of first order: it holds the force fixed for a whole step, so \
                 every curve is cut wrongly. \
                 The {} method costs the same, and its errors cancel over an orbit.",
                settings.integrator, fixed.integrator
            );
        }
        if let Some(softening) = needed_softening(bodies, settings) {
            (fixed.softening, fixed.softening_scale, step) = (softening, 1.0, settings.dt);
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
        if step < settings.dt {
            fixed.dt = rounded_down(step);
            changes.push(format!("a step of {}", bodies.units.format(fixed.dt, Dimension::Time)));
        }
        let fix = fixed
            .validate()
            .is_ok()
            .then(|| EnergyFix { label: format!("Use {}", changes.join(" and ")), settings: fixed });
        Some(Self { explanation: format!("{change}, though gravity conserves it. {cause}"), fix })
    }
}

/// 1, 2 or 5 times a power of ten.
fn rounded_down(value: f64) -> f64 {
    let power = value.log10().floor();
    let mut rounded = [5, 2, 1].into_iter().filter_map(|digit| format!("{digit}e{power}").parse().ok());
    rounded.find(|&rounded: &f64| rounded <= value).unwrap_or(value)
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
                let (x, v) = (bodies.positions[a] - bodies.positions[b], bodies.velocities[a] - bodies.velocities[b]);
                let strength = gravity * (bodies.masses[a] + bodies.masses[b]);
                // The pericentre that the two would have alone, which counts for less when others pull as hard.
                let eccentricity = (v.cross(x.cross(v)) / strength - x.normalize_or_zero()).length();
                let pericenter = x.cross(v).length_squared() / (strength * (1.0 + eccentricity));
                let floor = if strength > 0.9 * gravity * bodies.total_mass() { 0.02 } else { 0.3 };
                let closest = pericenter.max(floor * x.length()).max(softening(a).min(softening(b)));
                times.push(0.05 * (closest.powi(3) / strength).sqrt());
            }
        }
    }
    times.into_iter().filter(|time| time.is_normal()).fold(f64::INFINITY, f64::min)
}
