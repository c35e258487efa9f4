//! The engine of atoms in a box. It has a step of its own, because their places are not floating-point numbers.

mod observe;
mod saving;

use std::sync::Arc;

use super::engine::{Health, Start, sums_between_checks};
use super::stages::StepRule;
use super::{Outcome, SimulationError, check_capacity};
use crate::atoms::{AtomBuffers, AtomRows, Driving, Flags, Geometry, MOST_NEIGHBORS, Model, Plan, Room, reference};
use crate::bodies::Bodies;
use crate::domain::Domain;
use crate::gpu::{BodyBuffers, Frame, Gpu, GpuError, StageTime};
use crate::gravity::SolverChoice;
use crate::operators::StepTime;
use crate::settings::{AtomSettings, Physics, SimulationSettings};
use crate::units::{Dimension, grouped};

pub(super) struct AtomEngine {
    gpu: Gpu,
    bodies: Arc<Bodies>,
    model: Model,
    geometry: Geometry,
    driving: Driving,
    live: AtomBuffers,
    before_advance: AtomBuffers,
    /// The closing kick that each of those two is owed.
    owed: f64,
    owed_before: f64,
    plan: Plan,
    pub drawn: BodyBuffers,
    preview: Option<BodyBuffers>,
    pub choice: SolverChoice,
}

fn refusal(problem: impl Into<String>) -> SimulationError {
    SimulationError::BadBodies(problem.into())
}

/// An atom as its file numbers it.
fn name_of(bodies: &Bodies, row: usize) -> u64 {
    bodies.ids.as_ref().map_or(row as u64 + 1, |ids| ids[row])
}

fn check(bodies: &Bodies, domain: &Domain, model: &Model) -> Outcome<()> {
    let length = |length| bodies.units.format(length, Dimension::Length);
    if !domain.is_sound() {
        return Err(refusal("their box is flat, or its size is not from 1e-6 to 1e9"));
    }
    let law = &model.interatomic.law;
    if law.cutoff() < law.overlap() {
        let [cutoff, overlap] = [law.cutoff(), law.overlap()].map(length);
        return Err(refusal(format!(
            "their potential ends at {cutoff}, and atoms overlap within {overlap}; lengthen its cutoff"
        )));
    }
    if let Some(axis) = (0..3).find(|&axis| domain.periodic[axis] && domain.widths()[axis] < model.narrowest()) {
        let [width, least] = [domain.widths()[axis], model.narrowest()].map(length);
        let edge = axis + 1;
        return Err(refusal(format!(
            "periodic edge {edge} spans {width}, and this potential needs {least}; repeat the cell"
        )));
    }
    let is_sound = |row: usize| {
        (1e-6..=1e12).contains(&bodies.masses[row])
            && (bodies.positions[row] - domain.origin).length() < 1e6 * domain.widths().min_element()
    };
    match (0..bodies.len()).find(|&row| !is_sound(row)) {
        Some(row) => Err(refusal(format!(
            "atom {} needs a mass from 1e-6 to 1e12, and a place within a million widths of the box",
            name_of(bodies, row)
        ))),
        None => Ok(()),
    }
}

impl AtomEngine {
    pub async fn new(gpu: &Gpu, start: Start<'_>, atoms: &AtomSettings, physics: &Physics) -> Outcome<Self> {
        let bodies = start.bodies;
        check_capacity(gpu, bodies.len())?;
        let interatomic = atoms.loaded.0.clone().filter(|it| it.element_of.len() >= bodies.populations.len());
        let model = Model::new(interatomic.ok_or_else(|| refusal("their potential is not loaded"))?, atoms.skin);
        let domain = Domain::of(start.given).ok_or_else(|| refusal("atoms need a box"))?;
        check(bodies, &domain, &model)?;

        let saved_geometry = start.saved.and_then(|saved| Some(saved.atoms?.geometry));
        let geometry = saved_geometry.unwrap_or(Geometry::new(domain, model.reach()));
        let room = Room::guess(bodies.len(), &geometry.domain, &model);
        let [live, before_advance] = [AtomBuffers::empty(gpu, bodies.len())?, AtomBuffers::empty(gpu, bodies.len())?];
        let size = (0..3).map(|axis| geometry.domain.edges.col(axis).length()).fold(0.0, f64::max);
        let length = (0.5 * size).log2().floor().exp2();
        let frame = Frame { center: geometry.domain.center(), length, speed: 1.0, mass: bodies.total_mass() };
        let mut engine = Self {
            plan: plan(gpu, &live, &geometry, &model, room)?,
            driving: Driving {
                settings: physics.settings.clone(),
                units: bodies.units,
                periodic: domain.periodic,
                seed: 0,
            },
            drawn: BodyBuffers::empty(gpu, bodies.len(), frame, [])?,
            choice: SolverChoice::on_cpu(&SimulationSettings::default()),
            gpu: gpu.clone(),
            bodies: bodies.clone(),
            model,
            geometry,
            live,
            before_advance,
            owed: 0.0,
            owed_before: 0.0,
            preview: None,
        };
        engine.set_physics(physics)?;
        match start.saved {
            Some(saved) if engine.load(saved).await? => {}
            Some(_) => return Err(SimulationError::BadCheckpoint("it does not hold atoms".into())),
            None => engine.begin().await?,
        }
        Ok(engine)
    }

    async fn begin(&mut self) -> Outcome<()> {
        self.live.write(&self.gpu, &AtomRows::new(&self.bodies, &self.geometry, &self.model), Default::default())?;
        let flags = self.refresh().await?;
        if flags.overlapping == 0 {
            return Ok(());
        }
        let entry = self.plan.slots(&self.gpu).await?.iter().position(|&slot| slot == !flags.overlapping);
        let (bodies, row) = (&self.bodies, entry.unwrap_or(0) % self.bodies.len());
        let near = reference::neighbors(&bodies.positions, &self.geometry.domain, self.model.reach(), row);
        let (other, apart) = near.into_iter().min_by(|a, b| a.1.length().total_cmp(&b.1.length())).unwrap_or_default();
        Err(refusal(format!(
            "atoms {} and {} overlap, at {} apart; remove one. An atom on a periodic face must not be repeated on the opposite one",
            name_of(bodies, row),
            name_of(bodies, other),
            bodies.units.format(apart.length(), Dimension::Length)
        )))
    }

    /// Takes on another thermostat, barostat or strain. The potential stays.
    pub fn set_physics(&mut self, physics: &Physics) -> Outcome<()> {
        physics.settings.check_box(self.driving.periodic)?;
        (self.driving.settings, self.driving.seed) = (physics.settings.clone(), physics.seed.unwrap_or(0));
        Ok(())
    }

    /// Makes the room that `flags` ask for, and says whether they asked for any.
    fn grow(&mut self, flags: &Flags) -> Outcome<bool> {
        let Some(room) = self.plan.room().grown(flags).filter(|_| flags.is_box_lost == 0) else { return Ok(false) };
        self.plan = plan(&self.gpu, &self.live, &self.geometry, &self.model, room)?;
        Ok(true)
    }

    /// Finds the lists and the forces of the live state.
    async fn refresh(&mut self) -> Outcome<Flags> {
        let mut flags = self.plan.refresh(&self.gpu).await?;
        while self.grow(&flags)? {
            flags = self.plan.refresh(&self.gpu).await?;
        }
        if let Health::Atoms(problem) = self.health(&flags) {
            return Err(refusal(problem));
        }
        self.show().await.map(|()| flags)
    }

    fn health(&self, flags: &Flags) -> Health {
        let length = |length| self.bodies.units.format(length, Dimension::Length);
        Health::Atoms(if flags.is_box_lost != 0 {
            format!(
                "the box has become narrower than {}, or changed its size 55-fold; check `simulation.pressure` and `simulation.strain_rate`",
                length(self.model.narrowest())
            )
        } else if flags.most_neighbors > MOST_NEIGHBORS {
            format!(
                "an atom has over {} neighbours, or the atoms fill under a hundredth of their box; check the units, the cutoff and the box",
                grouped(MOST_NEIGHBORS.into())
            )
        } else if flags.runaway != 0 {
            format!(
                "atom {} would move over {} in one step, so the run has exploded. Either atoms started too close, or the step is too long; lower --dt",
                name_of(&self.bodies, !flags.runaway as usize),
                length(self.model.longest_stride())
            )
        } else {
            return Health::Good;
        })
    }

    pub fn steps_between_checks(&self) -> u64 {
        sums_between_checks(&self.gpu, self.plan.cost()).max(1)
    }

    pub async fn advance(&mut self, rule: StepRule, now: StepTime, count: u64) -> Outcome<Health> {
        self.live.copy_to(&self.gpu, &self.before_advance);
        self.owed_before = self.owed;
        loop {
            let (numbers, times) = (now.steps..now.steps + count, [self.owed_before, rule.dt]);
            let flags = self.plan.advance(&self.gpu, &self.driving, numbers, times, rule.dt == now.dt).await?;
            if !self.grow(&flags)? {
                self.owed = 0.5 * rule.dt;
                return self.show().await.map(|()| self.health(&flags));
            }
            // Some pairs had no room, so those steps were wrong.
            self.undo().await?;
        }
    }

    pub async fn undo(&mut self) -> Outcome<()> {
        self.before_advance.copy_to(&self.gpu, &self.live);
        self.owed = self.owed_before;
        self.refresh().await.map(drop)
    }

    /// Brings the copy for drawing up to date.
    async fn show(&mut self) -> Outcome<()> {
        self.drawn.domain = Some(self.geometry.domain.scaled(self.live.read_strain(&self.gpu).await?.factors()));
        self.pose(&self.drawn, 0.0)
    }

    fn pose(&self, drawn: &BodyBuffers, ahead: f64) -> Outcome<()> {
        Ok(self.plan.pose(&self.gpu, &self.geometry, drawn, self.bodies.units.atomic().inertia, [self.owed, ahead])?)
    }

    pub fn preview(&mut self, ahead: f64) -> Outcome<BodyBuffers> {
        let mut copy = self.preview.take().map_or_else(|| self.drawn.empty_twin(&self.gpu), Ok)?;
        copy.domain = self.drawn.domain;
        self.pose(&copy, ahead)?;
        self.plan.label(&self.gpu, &copy)?;
        Ok(self.preview.insert(copy).clone())
    }

    pub async fn profile(&mut self) -> Outcome<Vec<StageTime>> {
        self.live.copy_to(&self.gpu, &self.before_advance);
        self.owed_before = self.owed;
        let times = self.plan.profile(&self.gpu, &self.driving).await?;
        self.undo().await.map(|()| times)
    }
}

/// Says how many atoms would fit, where their lists do not.
fn plan(gpu: &Gpu, state: &AtomBuffers, geometry: &Geometry, model: &Model, room: Room) -> Outcome<Plan> {
    Plan::new(gpu, state, geometry, model, room).map_err(|error| match error {
        GpuError::TooLarge { bytes, limit, .. } => SimulationError::TooManyBodies {
            count: state.count.into(),
            limit: (f64::from(state.count) * limit as f64 / bytes as f64) as u64,
            holder: gpu.name(),
        },
        other => other.into(),
    })
}
