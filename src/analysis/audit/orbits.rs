//! The orbits of light bodies round a few heavy ones, rigid galaxies or a fixed potential.
//!
//! Their energy is no part of the total, or too small a part, and a moving attractor does not keep it anyway. So a few
//! of them are followed on the CPU beside the attractors, with the run's own integrator and step. The work that the
//! attractors do is added up on the way, and what is left of the change in each body's energy is the step's error.

use glam::DVec3;

use super::model::{Model, Phase};
use super::{Fix, TOLERATED, Warning, percent, step_for};
use crate::analysis::pericenter_time;
use crate::analysis::structure::name_of;
use crate::bodies::{Bodies, PopulationKind, quantile};
use crate::forces::FixedPotential;
use crate::integrators::{Integrator, Method};
use crate::settings::{Physics, SimulationSettings};
use crate::simulation::Direction;

/// Up to this many light bodies each matter. Of more, it is the typical one of a population, and any that has a name.
const INDIVIDUALS: usize = 64;
const MOST_ATTRACTORS: usize = 64;
const PROBES_A_POPULATION: usize = 9;
const MOST_POPULATIONS: usize = 8;

/// A body, or some of a population, with each one's row in the model, first energy and worst error.
struct Probes {
    name: String,
    members: Vec<(usize, f64, f64)>,
}

pub struct OrbitCheck {
    model: Model,
    state: Vec<Phase>,
    probes: Vec<Probes>,
    integrator: Integrator,
    dt: f64,
    steps: u64,
}

/// The bodies that set the others' orbits. There are none unless a few hold nearly all of the mass.
fn attractors(bodies: &Bodies) -> Vec<usize> {
    let (mut rows, total) =
        (Vec::from_iter((0..bodies.len()).filter(|&row| bodies.masses[row] > 0.0)), bodies.total_mass());
    if rows.len() > MOST_ATTRACTORS {
        rows.retain(|&row| bodies.masses[row] > 1e-4 * total || bodies.population(row).kind == PopulationKind::Rigid);
    }
    let holds_most = rows.iter().map(|&row| bodies.masses[row]).sum::<f64>() > 0.9 * total;
    if holds_most && rows.len() <= MOST_ATTRACTORS { rows } else { Vec::new() }
}

/// The name and the rows of each group of bodies to follow.
fn groups(bodies: &Bodies, has_potential: bool) -> Vec<(String, Vec<usize>)> {
    let most = if has_potential { f64::INFINITY } else { 0.01 * bodies.total_mass() };
    let is_light = |row: &usize| bodies.masses[*row] <= most && bodies.population(*row).kind != PopulationKind::Rigid;
    let light: Vec<usize> = (0..bodies.len()).filter(is_light).collect();
    let individual = |&row: &usize| (name_of(bodies, row), vec![row]);
    if light.len() <= INDIVIDUALS {
        return light.iter().map(individual).collect();
    }
    let typical = bodies.populations.iter().zip(0..).filter_map(|(population, index)| {
        let rows = Vec::from_iter(light.iter().copied().filter(|&row| bodies.population_of[row] == index));
        let picked = Vec::from_iter(
            rows.iter()
                .copied()
                .skip(rows.len() / 2 / PROBES_A_POPULATION)
                .step_by(rows.len() / PROBES_A_POPULATION + 1),
        );
        (!picked.is_empty()).then(|| (format!("a typical body of {}", population.name), picked))
    });
    let named = bodies.names.keys().filter(|row| is_light(row)).take(INDIVIDUALS / 4).map(individual);
    typical.take(MOST_POPULATIONS).chain(named).collect()
}

impl OrbitCheck {
    /// `None` if there are no such orbits.
    pub fn new(bodies: &Bodies, physics: &Physics, direction: Direction) -> Option<Self> {
        let (mut rows, fixed) = (attractors(bodies), FixedPotential::new(&physics.potentials, bodies.units));
        let attractors = Some(rows.len()).filter(|&count| count > 0 || fixed.is_some())?;
        let mut place = |row: usize| {
            rows.iter().position(|&known| known == row).unwrap_or_else(|| {
                rows.push(row);
                rows.len() - 1
            })
        };
        let probes = groups(bodies, fixed.is_some()).into_iter();
        let probes = probes
            .map(|(name, rows)| Probes { name, members: rows.into_iter().map(|row| (place(row), 0.0, 0.0)).collect() });
        let mut probes = Some(probes.collect::<Vec<_>>()).filter(|probes| !probes.is_empty())?;
        let bodies = bodies.select(&rows);
        let is_rigid = |row: usize, galaxy| {
            let population = bodies.population(row);
            population.kind == PopulationKind::Rigid && population.galaxy.as_deref() == Some(galaxy)
        };
        let model = Model {
            attractors,
            squared_softenings: (0..rows.len())
                .map(|row| physics.settings.softening_of(bodies.population(row)).powi(2))
                .collect(),
            rigid: bodies
                .galaxies()
                .into_iter()
                .map(|galaxy| (0..attractors).filter(|&row| is_rigid(row, galaxy)).collect())
                .collect(),
            fixed,
            bodies,
        };
        let motions = model.bodies.positions.iter().zip(&model.bodies.velocities);
        let state: Vec<Phase> = motions.map(|(&position, &velocity)| Phase { position, velocity, work: 0.0 }).collect();
        probes
            .iter_mut()
            .flat_map(|probes| &mut probes.members)
            .for_each(|member| member.1 = model.energy(&state, member.0).0);
        let (integrator, dt) = (physics.settings.integrator, direction.sign() * physics.settings.shortest_step());
        Some(Self { model, state, probes, integrator, dt, steps: 0 })
    }

    /// Steps on towards `time`, summing at most about `work` pulls.
    pub fn advance(&mut self, time: f64, work: u64) {
        let pulls = self.state.len() * (self.model.attractors + if self.model.fixed.is_some() { 20 } else { 2 });
        let wanted = (((time - self.model.bodies.time) / self.dt).round() as u64).saturating_sub(self.steps);
        let mut scratch = [(); 3].map(|()| self.state.clone());
        for _ in 0..wanted.min(work / (pulls * self.integrator.force_evaluations()) as u64) {
            self.step(&mut scratch);
            for (row, first, worst) in self.probes.iter_mut().flat_map(|probes| &mut probes.members) {
                let (energy, size) = self.model.energy(&self.state, *row);
                if size > 0.0 {
                    *worst = worst.max(((energy - *first).abs() / size).min(1e6));
                }
            }
            self.steps += 1;
        }
    }

    fn step(&mut self, [rates, start, trial]: &mut [Vec<Phase>; 3]) {
        let Self { model, state, dt, .. } = self;
        match *self.integrator.method() {
            Method::Splitting { kicks, drifts } => {
                for (stage, kick) in kicks.iter().enumerate() {
                    model.find_rates(state, 0.5 * kick * *dt, rates);
                    for (phase, rate) in state.iter_mut().zip(&*rates) {
                        *phase = phase.moved(Phase { position: DVec3::ZERO, ..*rate }, kick * *dt);
                        phase.position += drifts.get(stage).map_or(0.0, |drift| drift * *dt) * phase.velocity;
                    }
                }
            }
            Method::RungeKutta { trials, weights } => {
                start.clone_from(state);
                trial.clone_from(state);
                for (stage, weight) in weights.iter().enumerate() {
                    model.find_rates(trial, 0.0, rates);
                    for row in 0..state.len() {
                        state[row] = state[row].moved(rates[row], weight * *dt);
                        trial[row] = start[row].moved(rates[row], trials.get(stage).map_or(0.0, |share| share * *dt));
                    }
                }
            }
        }
    }

    /// The group with the largest error, and that error.
    pub fn worst(&self) -> (usize, f64) {
        let error = |probes: &Probes| quantile(&mut Vec::from_iter(probes.members.iter().map(|member| member.2)), 0.5);
        self.probes.iter().map(error).enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }

    pub fn warning(&self, settings: &SimulationSettings) -> Option<Warning> {
        let (group, error) = Some(self.worst()).filter(|(_, error)| *error > TOLERATED)?;
        let (Probes { name, members }, model) = (&self.probes[group], &self.model);
        let row = members[members.len() / 2].0;
        let heaviest = (0..model.attractors)
            .filter(|&other| other != row)
            .max_by(|&a, &b| model.bodies.masses[a].total_cmp(&model.bodies.masses[b]));
        // A step that leaps over the pericentre has an error that says little of how short it should be.
        let at_pericenter = heaviest.and_then(|other| {
            pericenter_time(&model.bodies, [row, other], model.squared_softenings[other].sqrt(), 0.005)
        });
        let step = step_for(error, settings).min(at_pericenter.map_or(f64::INFINITY, |time| 0.05 * time));
        Some(Warning {
            headline: format!("An orbit's energy is off by {}", percent(error)),
            explanation: format!(
                "The orbit of {name} has an energy error of {}, which the total energy does not show, as it has little \
                 or no mass. The time step is too long for its closest pass.",
                percent(error)
            ),
            fix: Fix::of_step(step, settings, model.bodies.units),
        })
    }
}
