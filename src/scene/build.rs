//! From a scene to its bodies.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rayon::prelude::*;

use super::particles::Particles;
use super::subsample::subsample;
use super::{MOST_BODIES, MOST_MODELS, Scene, SceneError, listed, populations};
use crate::bodies::Bodies;
use crate::columns::Columns;
use crate::helper::Task;
use crate::models::{DrawOptions, EncounterPlan, Model, Share, apportion};
use crate::settings::{Precision, SettingError, within};
use crate::simulation::{HOST_BYTES_A_BODY, Intervention, MOST_IN_DOUBLE_PRECISION, check_memory};
use crate::units::grouped;

/// The body count of a scene of models that gives none.
const USUAL_BODIES: usize = 65_536;

/// A scene with its bodies made, ready to run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// The scene, with every guess filled in.
    pub scene: Scene,
    /// The bodies at the start.
    pub bodies: Arc<Bodies>,
    /// What was guessed or changed, for the user to see.
    pub notices: Vec<String>,
    /// What else is known of each body.
    pub(crate) columns: Arc<Columns>,
    /// The state to carry on from, if the scene was opened from a checkpoint.
    pub(crate) restart: Option<Vec<u8>>,
    /// One for each of the scene's events.
    pub(crate) interventions: Vec<Intervention>,
}

impl Scene {
    /// The checked models, placed on their orbit if there is an encounter.
    pub(super) fn models(&self) -> Result<(Vec<Model>, Option<EncounterPlan>), SettingError> {
        if self.galaxies.len() + self.spheres.len() + self.clouds.len() > MOST_MODELS {
            let problem = format!("brings the scene past its limit of {MOST_MODELS} galaxies, spheres and clouds");
            return Err(SettingError::new(if self.galaxies.is_empty() { "sphere" } else { "galaxy" }, problem));
        }
        let galaxy = |index: usize, factor| self.galaxies[index].resolve(index + 1, self.units, self.mode(), factor);
        let galaxies = (0..self.galaxies.len()).map(|index| galaxy(index, 1.0));
        let spheres = self.spheres.iter().zip(1..).map(|(sphere, number)| sphere.resolve(number, self.restricted));
        let clouds = self.clouds.iter().zip(1..).map(|(cloud, number)| cloud.resolve(number));
        let mut models = galaxies.chain(spheres).chain(clouds).collect::<Result<Vec<Model>, _>>()?;
        Model::check_together(&models)?;

        let Some(encounter) = &self.encounter else { return Ok((models, None)) };
        let pair = models.first_chunk_mut::<2>();
        let pair =
            pair.ok_or_else(|| SettingError::new("encounter", "needs two galaxies; add a [[galaxy]] for each"))?;
        if let Some(ratio) = encounter.mass_ratio {
            within("encounter.mass_ratio", ratio, 1e-4..=1e4)?;
            if self.galaxies.get(1).is_none_or(|second| second.mass.is_some()) {
                let problem = "sets the mass of a second [[galaxy]] that gives no `mass`; remove one or the other";
                return Err(SettingError::new("encounter.mass_ratio", problem));
            }
            pair[1] = galaxy(1, pair[0].mass() / (ratio * pair[1].mass()))?;
        }
        let plan = encounter.place(pair, &self.galaxies, self.units.gravity())?;
        Ok((models, Some(plan)))
    }

    /// The particles, if the scene has no other bodies. Only then are they thinned to a body count.
    fn only_particles(&self) -> Option<&Particles> {
        let has_recipes = self.galaxies.len() + self.spheres.len() + self.clouds.len() + self.listed.len() > 0;
        self.origin.particles.as_deref().filter(|particles| particles.is_snapshot || !has_recipes)
    }

    /// Each model's claim on the body count, and last that of the listed and the file's bodies.
    fn shares(&self, models: &[Model]) -> Vec<Share> {
        let from_file = self.origin.particles.as_ref().map_or(0, |particles| particles.bodies.len());
        models.iter().map(Model::share).chain([Share::fixed(self.listed.len() + from_file)]).collect()
    }

    /// The fewest and the most bodies that the scene can have, and how many it has if it does not say.
    fn counts(&self, models: &[Model]) -> (RangeInclusive<usize>, usize) {
        if let Some(particles) = self.only_particles().filter(|_| self.units.is_atomic()) {
            return (particles.bodies.len()..=particles.bodies.len(), particles.bodies.len());
        }
        if let Some(lattice) = &self.lattice {
            return (1..=MOST_BODIES, lattice.count(None));
        }
        if let Some(particles) = self.only_particles() {
            return (1..=particles.bodies.len().max(1), particles.bodies.len());
        }
        let shares = self.shares(models);
        let least = shares.iter().map(|share| share.least).sum();
        match shares.iter().any(Share::is_flexible) {
            true => (least..=MOST_BODIES.max(least), least.max(USUAL_BODIES)),
            false => (least..=least, least),
        }
    }

    pub(super) fn check_count(&self, models: &[Model]) -> Result<(), SettingError> {
        let (range, usual) = self.counts(models);
        let count = self.bodies.unwrap_or(usual).clamp(*range.start(), *range.end());
        if self.simulation.precision == Precision::Double && count > MOST_IN_DOUBLE_PRECISION {
            let [count, most] = [count, MOST_IN_DOUBLE_PRECISION].map(|number| grouped(number as u64));
            let problem =
                format!("is `double`, which takes up to {most} bodies, and there are {count}; lower --bodies");
            return Err(SettingError::new("simulation.precision", problem));
        }
        match self.bodies {
            Some(count) if count < *range.start() && range.start() < range.end() => Err(SettingError::new(
                "bodies",
                format!("is {count}, but this scene's parts need at least {}", range.start()),
            )),
            _ => Ok(()),
        }
    }

    /// The body counts that the scene can be built with, or `None` if its bodies are a fixed list.
    pub(crate) fn body_range(&self) -> Option<RangeInclusive<usize>> {
        Some(self.counts(&self.models().ok()?.0).0).filter(|range| range.start() < range.end())
    }

    /// How many bodies [`Scene::build`] makes.
    pub fn body_count(&self) -> usize {
        if let Some(lattice) = self.lattice.as_ref().filter(|_| self.origin.particles.is_none()) {
            return lattice.count(self.bodies);
        }
        let (range, usual) = self.counts(&self.models().map_or(Vec::new(), |(models, _)| models));
        self.bodies.unwrap_or(usual).clamp(*range.start(), *range.end())
    }

    /// Makes the bodies. A galaxy takes a good part of a second, so keep this off a UI thread.
    pub fn build(&self) -> Result<Setup, SceneError> {
        self.validate()?;
        if self.units.is_atomic() {
            return self.build_atoms();
        }
        self.check_lookback_work()?;
        let count = self.body_count();
        let mut notices = self.origin.notices.clone();
        if let Some(asked) = self.bodies.filter(|&asked| asked != count) {
            let [count, asked] = [count, asked].map(|number| grouped(number as u64));
            notices.push(format!("the input has {count} bodies of its own, so it runs with those and not {asked}"));
        }
        let mut columns = self.origin.particles.as_ref().map(|particles| particles.columns.clone()).unwrap_or_default();
        let (mut bodies, restart) = match self.only_particles() {
            _ if count == 0 => {
                let name = self.path().map_or("the scene".into(), |path| path.display().to_string());
                let advice = "it has no bodies; add a [[galaxy]], [[sphere]], [[cloud]], [[body]] or [file]";
                return Err(SceneError::within(name, advice));
            }
            Some(particles) if count < particles.bodies.len() => {
                let [kept, all] = [count, particles.bodies.len()].map(|number| grouped(number as u64));
                notices.push(format!("using {kept} of the file's {all} bodies, made heavier to keep the mass"));
                let (thinned, rows) = subsample(&particles.bodies, count, self.seed);
                columns = Arc::new(columns.select(rows.iter().copied()));
                (Arc::new(thinned), None)
            }
            Some(particles) => (particles.bodies.clone(), particles.restart.clone().filter(|_| particles.is_snapshot)),
            None => {
                check_memory(count, HOST_BYTES_A_BODY).map_err(|error| SceneError::TooLarge(error.to_string()))?;
                let (models, _) = self.models()?;
                notices.extend(Model::overlap(&models));
                // The bodies that follow the file's get zeros.
                columns = Arc::new(columns.select(0..count));
                let drawn = self.drawn_by_helper().unwrap_or_else(|| self.draw(&models, count))?;
                self.heat_gas(&models, &drawn, &mut columns);
                (Arc::new(drawn), None)
            }
        };
        if self.uniform_softening && populations::have_own_softening(&bodies) {
            populations::clear_softening(Arc::make_mut(&mut bodies));
        }
        notices.extend(self.prepare_gas(&mut bodies, &mut columns));
        let interventions = self.interventions(&bodies)?;
        Ok(Setup { scene: self.clone(), bodies, notices, columns, restart, interventions })
    }

    /// `None` where the bodies must be drawn here, as on the desktop, or to find out what is wrong with them.
    fn drawn_by_helper(&self) -> Option<Result<Bodies, SceneError>> {
        let request = || Scene { events: Vec::new(), compare: None, lesson: None, ..self.clone() }.to_toml().ok();
        Some(crate::helper::ask(Task::Draw, request)?.map_err(|waiting| SceneError::within("", waiting.to_string())))
    }

    /// What the helper does for [`Task::Draw`].
    #[cfg(target_family = "wasm")]
    pub(crate) fn draw_as_helper(request: &str) -> Option<Bodies> {
        let scene = super::from_toml(request).ok()?;
        scene.draw(&scene.models().ok()?.0, scene.body_count()).ok()
    }

    /// The file's bodies, then the models', then the listed ones.
    fn draw(&self, models: &[Model], count: usize) -> Result<Bodies, SceneError> {
        let mut made = Bodies::new(self.units);
        reserve(&mut made, count)?;
        let mut rows = Vec::new();
        let (counts, units) = (apportion(count, &self.shares(models)), self.units);
        let options = DrawOptions {
            seed: self.seed,
            index: 0,
            settings: &self.simulation,
            uniform_softening: self.uniform_softening,
            gas: self.gas_law(),
        };
        let draw = |index: usize, bodies: &mut Bodies| {
            models[index].draw(counts[index], DrawOptions { index, ..options }, bodies)
        };
        // A small galaxy cannot keep every core busy, so those that follow a slider are drawn side by side.
        let draw_ahead = |index: usize| {
            let mut alone = Bodies::new(units);
            models[index].follows_sliders(counts[index]).then(|| draw(index, &mut alone).map(|()| alone))
        };
        let drawn_ahead: Vec<_> = (0..models.len()).into_par_iter().map(draw_ahead).collect();
        for (index, (model, ahead)) in models.iter().zip(drawn_ahead).enumerate() {
            let first = made.len();
            match ahead {
                Some(alone) => alone.map(|alone| made.append(alone)),
                None => draw(index, &mut made),
            }
            .map_err(|error| self.locate(error))?;
            if !made.positions[first..].iter().chain(&made.velocities[first..]).all(|vector| vector.is_finite()) {
                let problem = "has sizes and masses too far apart to compute with; check their units";
                return Err(self.locate(SettingError::new(&model.key, problem)));
            }
            rows.push(first..made.len());
            crate::helper::report((index + 1) as f64 / models.len() as f64);
        }
        listed::add(&self.listed, self.uniform_softening, &mut made);
        if let Some(time) = self.lookback() {
            self.move_back(time, models, &rows, &mut made)?;
        }
        let Some(particles) = &self.origin.particles else { return Ok(made) };
        let mut all = Bodies::clone(&particles.bodies);
        all.append(made);
        Ok(all)
    }
}

fn reserve(bodies: &mut Bodies, count: usize) -> Result<(), SceneError> {
    let reserved = (bodies.positions.try_reserve_exact(count))
        .and(bodies.velocities.try_reserve_exact(count))
        .and(bodies.masses.try_reserve_exact(count))
        .and(bodies.population_of.try_reserve_exact(count));
    reserved.map_err(|_| {
        SceneError::TooLarge(format!("{} bodies do not fit in memory; lower --bodies", grouped(count as u64)))
    })
}
