//! Settings that were given and can have no effect, which the user is told of.

use super::document::Document;
use super::{Assignment, Scene, Setup};
use crate::gravity::SolverChoice;
use crate::settings::{Barostat, Precision, SimulationSettings, Solver, Thermostat};

/// What is done with a scene's bodies.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    Stepped(&'a SolverChoice),
    /// Their forces are summed, and no step is taken.
    Measured(&'a SolverChoice),
    /// They are written with their settings, to be run later.
    Saved,
    /// They are shown or written as they are.
    Untouched,
}

const RECIPES: [&str; 6] = ["lattice", "galaxy", "sphere", "cloud", "body", "encounter"];
const STEPPING: [&str; 5] = [
    "simulation.dt",
    "simulation.step_levels",
    "simulation.step_accuracy",
    "simulation.integrator",
    "simulation.damping",
];
const SOLVING: [&str; 5] =
    ["simulation.solver", "simulation.theta", "simulation.kernel", "simulation.tile_size", "simulation.precision"];

/// The keys of `assignments`, and those that may be idle in a scene that the user wrote.
pub(super) fn given_keys(document: &Document, assignments: &[Assignment]) -> Vec<(String, String)> {
    let typed = assignments.iter().map(|assignment| (assignment.key().to_owned(), assignment.label().to_owned()));
    let keys = [
        "seed",
        "restricted",
        "event",
        "simulation.temperature",
        "simulation.step_accuracy",
        "simulation.theta",
        "simulation.kernel",
        "simulation.tile_size",
    ]
    .into_iter();
    let written = keys
        .filter(|key| document.is_users && document.has(key) && assignments.iter().all(|other| other.key() != *key));
    typed.chain(written.map(|key| (key.to_owned(), format!("`{key}`")))).collect()
}

impl Scene {
    fn why_idle(&self, key: &str, is_played: bool, purpose: Purpose) -> Option<&'static str> {
        let root = key.split(['.', '[']).next()?;
        let particles = self.origin.particles.as_ref();
        let is_thinned = !is_played && particles.is_some_and(|particles| self.body_count() < particles.bodies.len());
        let has_galaxies = self.galaxies.len() + self.spheres.len() > 0;
        let is_recipe = RECIPES.contains(&root) || root == "restricted" || (root == "seed" && !is_thinned);
        let solver = match purpose {
            Purpose::Stepped(choice) | Purpose::Measured(choice) => Some(choice.solver),
            Purpose::Saved | Purpose::Untouched => None,
        };
        let is_double = self.simulation.precision == Precision::Double;
        let later = || self.events.iter().map(|event| event.simulation.applied_to(&self.simulation));
        let holds = |test: fn(&SimulationSettings) -> bool| test(&self.simulation) && later().all(|it| test(&it));
        Some(match key {
            "seed" if !holds(|it| it.thermostat == Thermostat::None) => return None,
            _ if is_recipe && self.is_snapshot() => {
                "a snapshot's bodies are made already; change the scene and run it again"
            }
            _ if is_played && (is_recipe || root == "bodies") => "a series is taken as it is",
            "simulation.temperature" | "simulation.thermostat_time"
                if holds(|it| it.thermostat == Thermostat::None) =>
            {
                "no `simulation.thermostat` is named"
            }
            "simulation.pressure" | "simulation.barostat_time" if holds(|it| it.barostat == Barostat::None) => {
                "no `simulation.barostat` is named"
            }
            "seed" if self.lattice.is_some() => return None,
            "seed" if !(is_thinned || has_galaxies) && self.clouds.is_empty() => "nothing here is drawn at random",
            _ if root == "event" && !matches!(purpose, Purpose::Stepped(_) | Purpose::Saved) => "no step is taken",
            "restricted" if !has_galaxies => "there is no galaxy or sphere to make rigid",
            _ if STEPPING.contains(&key)
                && !matches!(purpose, Purpose::Stepped(_) | Purpose::Saved)
                && self.lookback().is_none() =>
            {
                "no step is taken"
            }
            _ if root == "gas" && key != "gas.model" && !self.gas.is_on() => "`gas.model` is `none`",
            "simulation.step_accuracy" if !self.simulation.has_block_steps() => {
                "all bodies share one step, and it is for --step-levels"
            }
            _ if is_played && solver.is_none() && (SOLVING.contains(&key) || root == "potential") => {
                "a playback sums no forces"
            }
            "simulation.theta" | "simulation.kernel" | "simulation.tile_size" if solver.is_some() && is_double => {
                "double precision sums all pairs on the CPU"
            }
            "simulation.theta" if solver == Some(Solver::Direct) => "all pairs are summed, and it is for --solver tree",
            "simulation.kernel" | "simulation.tile_size" if solver == Some(Solver::Tree) => {
                "the tree is running, and it is for --solver direct"
            }
            _ => return None,
        })
    }
}

impl Setup {
    /// Its notices, and one for each setting that has no effect for this purpose. `is_played` is for a series.
    pub(crate) fn notices_for(&self, purpose: Purpose, is_played: bool) -> Vec<String> {
        let (scene, is_stepped) = (&self.scene, matches!(purpose, Purpose::Stepped(_) | Purpose::Saved));
        let apply = |notice: &&String| is_stepped || Some(*notice) != scene.origin.step_notice.as_ref();
        let idle = scene.origin.given.iter().filter_map(|(key, label)| {
            Some(format!("{label} has no effect: {}", scene.why_idle(key, is_played, purpose)?))
        });
        // The first snapshot of a playback is never thinned.
        let notices = if is_played { &scene.origin.notices } else { &self.notices };
        notices
            .iter()
            .filter(apply)
            .cloned()
            .chain(idle)
            .chain(scene.notice_of_pressureless_gas(&self.bodies).filter(|_| matches!(purpose, Purpose::Stepped(_))))
            .chain(self.unsoftened_levels().filter(|_| is_stepped))
            .collect()
    }

    fn unsoftened_levels(&self) -> Option<String> {
        let settings = Some(&self.scene.simulation).filter(|settings| settings.has_block_steps())?;
        let hard = self.bodies.populations.iter().find(|population| settings.softening_of(population) == 0.0)?;
        Some(format!(
            "Step levels are chosen from the softening, and {} has none, so all of it takes the shortest step.",
            hard.name
        ))
    }
}
