//! From a scene's bodies to a simulation of them.

use glam::DVec3;

use super::{Scene, SceneError, Setup};
use crate::bodies::Bodies;
use crate::columns::BIRTH_TIME;
use crate::gpu::Gpu;
use crate::render::Subject;
use crate::settings::Physics;
use crate::simulation::{self, Checkpoint, Direction, SimulationError, System};

impl Scene {
    /// As [`Scene::build`], but first refuses more bodies than the adapter can hold.
    pub fn build_for(&self, gpu: &Gpu) -> Result<Setup, SceneError> {
        self.check_room_for_lattice(gpu)?;
        let check = |count| simulation::check_capacity(gpu, count).map_err(|it| SceneError::TooLarge(it.to_string()));
        let stated =
            self.events.iter().filter_map(|event| event.throw.as_ref().filter(|it| it.preset.is_some())?.bodies);
        check(stated.fold(self.body_count(), usize::saturating_add))?;
        let setup = self.build()?;
        check(setup.final_count()).map(|()| setup)
    }

    /// Whether it was read from a snapshot of its own run, whose bodies stand in for its recipes.
    pub(crate) fn is_snapshot(&self) -> bool {
        self.origin.particles.as_ref().is_some_and(|particles| particles.is_snapshot)
    }

    /// What the renderer needs to know of its bodies.
    pub(crate) fn subject(&self, bodies: &Bodies) -> Subject {
        let series = self.origin.particles.as_ref().filter(|particles| particles.playback.is_some());
        let present = series.map_or(bodies.len(), |series| series.bodies.len());
        let mut subject = Subject::with_latecomers(bodies, present, &self.camera, &self.film);
        subject.labels = self.unit_labels();
        if let Some(domain) = self.domain(bodies) {
            let end = self.film.until.or(self.lesson.as_ref().and_then(|lesson| lesson.until)).unwrap_or(bodies.time);
            let strain = DVec3::from(self.simulation.strain_rate) * (end - bodies.time);
            let largest = domain.scaled(strain.clamp(DVec3::ZERO, DVec3::ONE).exp());
            subject.show_as_atoms(bodies, [domain, largest], self.atoms_diameter(), series.is_none());
        }
        subject.history.has_ages =
            self.origin.particles.as_ref().is_some_and(|it| it.columns.get(&BIRTH_TIME).is_some());
        if self.is_snapshot() {
            subject.history.began = -self.lookback_time.unwrap_or(0.0);
        }
        subject
    }

    /// Everything that decides how its bodies move.
    pub(crate) fn physics(&self) -> Physics {
        let (settings, potentials, gas) = (self.simulation.clone(), self.potentials.clone(), self.gas.clone());
        let (atoms, is_random) = (self.atoms.clone(), gas.forms_stars() || self.atoms.is_some());
        Physics { settings, potentials, seed: is_random.then_some(self.seed), gas, atoms, is_backwards: false }
    }
}

impl Setup {
    fn thrown(&self) -> impl Iterator<Item = &Bodies> {
        self.interventions.iter().filter_map(|intervention| intervention.joining.as_deref())
    }

    /// How many bodies there are after the last throw.
    pub(crate) fn final_count(&self) -> usize {
        self.bodies.len() + self.thrown().map(Bodies::len).sum::<usize>()
    }

    /// What the renderer would know after the last throw, if there is one.
    pub(crate) fn final_subject(&self) -> Option<Subject> {
        self.thrown().next()?;
        let mut all = Bodies::clone(&self.bodies);
        self.thrown().for_each(|thrown| all.append(thrown.clone()));
        Some(self.scene.subject(&all))
    }

    /// Starts the system, or carries it on from its checkpoint. Without a GPU it runs in double precision.
    pub(crate) async fn system(&self, gpu: Option<&Gpu>, direction: Direction) -> Result<System, SimulationError> {
        let mut physics = self.scene.physics();
        if gpu.is_none() {
            physics.settings.precision = crate::settings::Precision::Double;
        }
        // Shocks cannot be undone.
        physics.is_backwards = physics.gas.is_on() && direction == Direction::Backwards;
        let checkpoint = self.restart.as_deref().map(Checkpoint::from_bytes).transpose()?;
        // A snapshot made between two steps holds the step before, which a run the other way must not start from.
        let leads_here = |saved: &Checkpoint| saved.direction() == direction || saved.time() == self.bodies.time;
        // Under another potential, atoms start afresh from where the snapshot has them.
        let is_alike = |saved: &Checkpoint| saved.physics().atoms == physics.atoms;
        let (checkpoint, mut columns) = (checkpoint.filter(leads_here).filter(is_alike), self.columns.clone());
        if let Some(checkpoint) = checkpoint.as_ref().filter(|_| physics.atoms.is_none()) {
            // A snapshot may have more for other tools, such as the energy of gas that does not keep its own.
            std::sync::Arc::make_mut(&mut columns).retain(|column| checkpoint.holds(column));
        }
        let mut system = System::new(gpu, self.bodies.clone(), columns, &physics).await?;
        if let Some(checkpoint) = checkpoint {
            system.restore(&checkpoint).await?;
            // Flags may have changed the physics since the checkpoint was written.
            if *system.physics() != physics {
                system.configure(&physics).await?;
            }
        }
        system.set_direction(direction);
        system.plan(&self.interventions, 0).await?;
        Ok(system)
    }
}

#[cfg(not(target_family = "wasm"))]
impl Setup {
    /// Starts the simulation, or carries it on from its checkpoint.
    pub fn start(&self, gpu: &Gpu) -> Result<simulation::Simulation, SimulationError> {
        Ok(simulation::Simulation { system: pollster::block_on(self.system(Some(gpu), Direction::Forwards))? })
    }

    /// As [`Setup::start`], in double precision on the CPU.
    pub fn start_without_gpu(&self) -> Result<simulation::Simulation, SimulationError> {
        Ok(simulation::Simulation { system: pollster::block_on(self.system(None, Direction::Forwards))? })
    }
}
