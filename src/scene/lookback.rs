//! Starting before today: the scene says where things are now, and they are traced back to where they were.

use std::ops::Range;

use super::{Scene, SceneError};
use crate::bodies::{Bodies, Population, PopulationKind};
use crate::models::Model;
use crate::settings::{SettingError, within};
use crate::simulation;
use crate::units::significant;

/// The most pair interactions that a lookback may take: about half a minute of one core.
const MOST_PAIRS: f64 = 5e9;
/// What a potential costs for one body, and a step for none, in pair interactions.
const PAIRS_A_POTENTIAL: f64 = 50.0;
const PAIRS_A_STEP: f64 = 100.0;

/// Why particles cannot be given a lookback.
pub(super) fn refusal_for_particles() -> SettingError {
    let problem = "cannot move a particle file's bodies; take them back with `holmberg run FILE --backwards --until T`";
    SettingError::new("lookback_time", problem)
}

impl Scene {
    /// How long before today the bodies are to be placed. A snapshot's were placed when its run began.
    pub(super) fn lookback(&self) -> Option<f64> {
        self.lookback_time.filter(|&time| time > 0.0 && self.origin.particles.is_none())
    }

    pub(super) fn check_lookback(&self) -> Result<(), SettingError> {
        let Some(time) = self.lookback_time else { return Ok(()) };
        within("lookback_time", time, 0.0..=1e60)?;
        match &self.origin.particles {
            Some(particles) if time > 0.0 && !particles.is_snapshot => Err(refusal_for_particles()),
            _ => Ok(()),
        }
    }

    /// Refuses a lookback that would take too long. The step must be known, so this follows its estimate.
    pub(super) fn check_lookback_work(&self) -> Result<(), SceneError> {
        let Some(time) = self.lookback() else { return Ok(()) };
        let points = (self.models()?.0.iter().map(Model::point_count).sum::<usize>() + self.listed.len()) as f64;
        let pairs = PAIRS_A_STEP + points * (points + PAIRS_A_POTENTIAL * self.potentials.len() as f64);
        let (steps, most) = (time / self.simulation.dt, (MOST_PAIRS / pairs).floor());
        if steps <= most {
            return Ok(());
        }
        let [steps, most] = [steps, most].map(|number| significant(number, 3));
        let problem = format!(
            "takes {steps} steps to trace back, and the limit for this scene is {most}; shorten it, or lengthen `simulation.dt`"
        );
        Err(self.locate(SettingError::new("lookback_time", problem)))
    }

    /// Moves each model, whose bodies are at `rows`, and each listed body after them to where it was `time` ago.
    pub(super) fn move_back(
        &self,
        time: f64,
        models: &[Model],
        rows: &[Range<usize>],
        bodies: &mut Bodies,
    ) -> Result<(), SceneError> {
        let mut today = Bodies { populations: bodies.populations.clone(), ..Bodies::new(bodies.units) };
        let copy = |row: usize, to: &mut Bodies| {
            to.push(bodies.masses[row], bodies.positions[row], bodies.velocities[row], bodies.population_of[row]);
        };
        // The rows of `bodies` that go along with a row of `today`.
        let mut followers = Vec::new();
        for (model, rows) in models.iter().zip(rows) {
            followers.push((today.len(), rows.clone()));
            let massive = rows.clone().filter(|&row| bodies.masses[row] > 0.0);
            if model.is_made_of_points() {
                massive.for_each(|row| copy(row, &mut today));
            } else {
                let population = today.add_population(self.plummer_like(model, massive, bodies));
                today.push(model.mass(), model.position, model.velocity, population);
            }
        }
        for row in rows.last().map_or(0, |rows| rows.end)..bodies.len() {
            followers.push((today.len(), row..row + 1));
            copy(row, &mut today);
        }

        let then = simulation::trace_back(&today, &self.physics(), time)
            .map_err(|error| self.locate(SettingError::new("lookback_time", format!("cannot be reached: {error}"))))?;
        for (point, rows) in followers {
            for row in rows {
                bodies.positions[row] = then.positions[point] + (bodies.positions[row] - today.positions[point]);
                bodies.velocities[row] = then.velocities[point] + (bodies.velocities[row] - today.velocities[point]);
            }
        }
        bodies.time = -time;
        Ok(())
    }

    /// The population of a softened point with a model's mass and central potential.
    fn plummer_like(&self, model: &Model, rows: impl Iterator<Item = usize>, bodies: &Bodies) -> Population {
        let depth = |row: usize| {
            let softening = self.simulation.softening_of(bodies.population(row));
            bodies.masses[row] / bodies.positions[row].distance(model.position).hypot(softening)
        };
        // Against an unsoftened body, the mean of the two ε² is then the Plummer radius squared.
        let softening = std::f64::consts::SQRT_2 * model.mass() / rows.map(depth).sum::<f64>();
        Population { softening: Some(softening), ..Population::new(&model.key, PopulationKind::Rigid) }
    }
}
