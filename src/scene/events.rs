//! Timed events: changes of setting, and galaxies or masses that are thrown in.

use std::sync::Arc;

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Scene, SceneError};
use crate::bodies::Bodies;
use crate::models::Preset;
use crate::settings::{Precision, SettingError, SettingsChange, SimulationSettings, within};
use crate::simulation::{HOST_BYTES_A_BODY, Intervention, System, check_memory};
use crate::units::grouped;
use crate::units::quantity::{self, Quantity};

/// A dragged slider makes one for each frame.
const MOST_EVENTS: usize = 10_000;
const MOST_THROWS: usize = 100;

/// Something that happens to the run, as soon as a step ends at or after its time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Event {
    /// The simulated time. Events stand in order of it.
    #[serde(deserialize_with = "quantity::time")]
    #[schemars(with = "Quantity")]
    pub time: f64,
    /// The settings that change.
    #[serde(default, skip_serializing_if = "SettingsChange::is_empty")]
    pub simulation: SettingsChange,
    /// A galaxy or a point mass that joins the run.
    #[serde(default)]
    pub throw: Option<Projectile>,
}

/// A galaxy or a point mass to add to a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Projectile {
    /// The kind of galaxy; left out, it is a point mass.
    #[serde(default)]
    pub preset: Option<Preset>,
    /// Its whole mass.
    #[serde(deserialize_with = "quantity::mass")]
    #[schemars(with = "Quantity")]
    pub mass: f64,
    /// A galaxy's body count; left out, it follows the scene's.
    #[serde(default, deserialize_with = "super::count")]
    pub bodies: Option<usize>,
    /// Where it appears.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "[Quantity; 3]")]
    pub position: DVec3,
    /// How it moves then.
    #[serde(default, deserialize_with = "quantity::speed")]
    #[schemars(with = "[Quantity; 3]")]
    pub velocity: DVec3,
    /// The settings that a galaxy is put in equilibrium for, where they are not the scene's `[simulation]`.
    #[serde(default, skip_serializing_if = "SettingsChange::is_empty")]
    pub made_for: SettingsChange,
}

impl Event {
    pub fn is_empty(&self) -> bool {
        self.simulation.is_empty() && self.throw.is_none()
    }
}

impl Scene {
    pub(crate) fn check_events(&self) -> Result<(), SettingError> {
        let (mut settings, mut last, mut throws) = (self.simulation.clone(), f64::NEG_INFINITY, 0);
        for (event, number) in self.events.iter().zip(1..) {
            let refuse = |key: &str, problem: String| Err(SettingError::new(format!("event.{number}{key}"), problem));
            throws += usize::from(event.throw.is_some());
            if number > MOST_EVENTS || throws > MOST_THROWS {
                let most = grouped(MOST_EVENTS as u64);
                return refuse(
                    "",
                    format!("is past a scene's limit of {most} events, of which {MOST_THROWS} may throw"),
                );
            }
            if event.time < std::mem::replace(&mut last, event.time) {
                return refuse(".time", "is earlier than that of the event before it; put the events in order".into());
            }
            if event.is_empty() {
                return refuse("", "does nothing; give it a `simulation` or a `throw`".into());
            }
            settings = event.simulation.applied_to(&settings);
            let mass = event.throw.iter().try_for_each(|throw| within("throw.mass", throw.mass, 1e-60..=1e60));
            let checks =
                within("time", event.time, -1e60..=1e60).and(self.physics().with(&settings).validate()).and(mass);
            checks.or_else(|error| refuse(&format!(".{}", error.key), error.problem))?;
        }
        Ok(())
    }

    /// Makes what the event at `index` needs, for a run that starts with `first` and has `count` bodies by then.
    pub(crate) fn intervention(&self, index: usize, first: &Bodies, count: usize) -> Result<Intervention, SceneError> {
        let Event { time, simulation, throw } = &self.events[index];
        let make = |throw: &Projectile| {
            let share = (throw.mass / first.total_mass()).clamp(0.1, 0.5);
            let own = throw.bodies.unwrap_or(((first.len() as f64 * share) as usize).max(1000));
            let total = count + throw.preset.map_or(1, |_| own);
            check_memory(total, HOST_BYTES_A_BODY).map_err(|error| SceneError::TooLarge(error.to_string()))?;
            self.projectile(throw, own)
        };
        let joining = throw.as_ref().map(make).transpose().map_err(|error| {
            self.locate(SettingError::new(format!("event.{}.throw", index + 1), format!("cannot be made: {error}")))
        })?;
        Ok(Intervention { time: *time, change: simulation.clone(), joining: joining.map(Arc::new) })
    }

    pub(super) fn interventions(&self, first: &Bodies) -> Result<Vec<Intervention>, SceneError> {
        let mut count = first.len();
        let make = |index| {
            let made = self.intervention(index, first, count)?;
            count += made.joining.as_ref().map_or(0, |joining| joining.len());
            Ok(made)
        };
        (0..self.events.len()).map(make).collect()
    }

    /// Whether any part of its run is in single precision.
    pub(crate) fn needs_gpu(&self) -> bool {
        let later = self.events.iter().filter_map(|event| event.simulation.precision);
        later.chain([self.simulation.precision]).any(|precision| precision == Precision::Single)
    }

    /// The scene that a snapshot of its run carries: with the settings of now, and only the events to come.
    pub(crate) fn as_of(&self, system: &System) -> Scene {
        let mut scene = self.clone();
        if self.events.is_empty() {
            return scene;
        }
        scene.simulation.clone_from(system.settings());
        scene.events.drain(..system.interventions_made().min(self.events.len()));
        for (event, planned) in scene.events.iter_mut().zip(system.interventions_left()) {
            if let Some((throw, joining)) = event.throw.as_mut().zip(planned.joining.as_ref()) {
                let made_for = SettingsChange::between(system.settings(), &throw.made_for.applied_to(&self.simulation));
                (throw.bodies, throw.made_for) = (Some(joining.len()), made_for);
            }
        }
        // A count would thin the snapshot back to the bodies that it had before the throws.
        scene.bodies.take_if(|_| system.entered_bodies().len() > system.first_bodies().len());
        scene
    }

    /// Makes the changes that come before the first step part of `[simulation]`.
    pub(crate) fn fold_opening_events(&mut self) {
        let start = self.start_time();
        for event in self.events.iter_mut().take_while(|event| event.time <= start) {
            self.simulation = std::mem::take(&mut event.simulation).applied_to(&self.simulation);
        }
        self.events.retain(|event| !event.is_empty());
    }

    /// What a restart keeps of the settings of `now`: all but those that its own later events change.
    pub(crate) fn kept_on_restart(&self, now: &SimulationSettings) -> SettingsChange {
        let later = self.events.iter().filter(|event| event.time > self.start_time());
        later.fold(SettingsChange::to(now), |kept, event| kept.without(&event.simulation))
    }
}
