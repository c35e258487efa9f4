//! A scene's gas: whether it can be simulated, what it starts with, and what the user is told when it cannot.

use std::sync::Arc;

use super::{Assignment, Scene};
use crate::bodies::{Bodies, PopulationKind};
use crate::columns::{BIRTH_TIME, Columns, INTERNAL_ENERGY, Values};
use crate::gas::{GasLaw, add_offspring, has_gas, offspring_of, rows_of_gas};
use crate::models::{Mode, Model};
use crate::settings::GasModel;

/// The levels for gas in a scene that says nothing of steps. The deepest step is then a 128th of the longest.
const USUAL_LEVELS: u32 = 8;

/// The same for the gas of galaxies, whose smoothing lengths have a floor.
const GALAXY_LEVELS: u32 = 4;

impl Scene {
    pub(super) fn mode(&self) -> Mode {
        Mode { restricted: self.restricted, allows_gas: self.physics().has_hydrodynamics() }
    }

    pub(super) fn gas_law(&self) -> GasLaw {
        GasLaw::new(&self.physics(), self.units)
    }

    /// Why the gas that its galaxies ask for is left out, if it is.
    fn why_no_gas_discs(&self) -> Option<String> {
        let mut asking = self.galaxies.iter().filter(|galaxy| galaxy.gas_fraction() > 0.0).peekable();
        asking.peek().filter(|_| !self.is_snapshot())?;
        let is_rigid = asking.any(|galaxy| galaxy.restricted.unwrap_or(self.restricted));
        let obstacle = self.physics().obstacle_to_gas().or(is_rigid.then_some("in rigid galaxies"));
        let obstacle = if self.gas.is_on() { obstacle? } else { "while `gas.model` is `none`" };
        Some(format!("{obstacle} there is no gas: its mass stays with the stars, and tracers stand for its dust"))
    }

    /// Gives a scene the step levels that suit what `assignments` have done to its gas, unless they say.
    pub(super) fn suit_levels_to_gas(&mut self, assignments: &[Assignment], has_steps: bool) {
        let sets = |keys: &[&str]| assignments.iter().any(|assignment| keys.contains(&assignment.key()));
        if sets(&["simulation.step_levels"]) {
            return;
        }
        let is_stopped = self.gas.is_on() && self.physics().obstacle_to_gas().is_some();
        if sets(&["simulation.integrator", "simulation.precision", "restricted", "gas.model"])
            && (is_stopped || self.why_no_gas_discs().is_some())
        {
            // They were there for the gas, and other integrators refuse them.
            self.simulation.step_levels = 1;
        } else if !has_steps && self.physics().has_hydrodynamics() {
            self.simulation.step_levels = USUAL_LEVELS;
            let notice =
                format!("there are {USUAL_LEVELS} step levels, as gas needs short steps; --step-levels sets them");
            self.origin.notices.push(notice);
        }
    }

    /// Gives it the step levels that its galaxies' gas needs, or takes them away, as `change` turns that gas on or off.
    pub(crate) fn change_gas(&mut self, change: impl FnOnce(&mut Self)) {
        let has_gas = |scene: &Self| {
            scene.galaxies.iter().any(|it| it.gas_fraction() > 0.0) && scene.why_no_gas_discs().is_none()
        };
        let had_gas = has_gas(self);
        change(self);
        if has_gas(self) != had_gas {
            self.simulation.step_levels = if had_gas { 1 } else { self.simulation.step_levels.max(GALAXY_LEVELS) };
        }
    }

    /// For a file that is written before any run: gives gas that cools the energy that other codes start it with.
    pub(crate) fn add_cooled_energies(&self, bodies: &Bodies, columns: &mut Columns) {
        let law = self.gas_law();
        if self.gas.is_on() && law.gamma.is_none() && has_gas(bodies) && columns.get(&INTERNAL_ENERGY).is_none() {
            let mut energies = vec![0.0; bodies.len()];
            rows_of_gas(bodies).for_each(|row| energies[row] = law.cooled_energy(0.0));
            columns.set(&INTERNAL_ENERGY, Values::Scalars(energies));
        }
    }

    /// Gives the gas that `models` have drawn its internal energy.
    pub(super) fn heat_gas(&self, models: &[Model], bodies: &Bodies, columns: &mut Arc<Columns>) {
        if self.gas.model == GasModel::Adiabatic && models.iter().any(Model::has_gas) {
            let mut energies =
                columns.scalars(&INTERNAL_ENERGY).map_or_else(|| vec![0.0; bodies.len()], <[f64]>::to_vec);
            models.iter().for_each(|model| model.heat_gas(&self.gas_law(), bodies, &mut energies));
            Arc::make_mut(columns).set(&INTERNAL_ENERGY, Values::Scalars(energies));
        }
    }

    /// Readies the gas for forming stars, and says what there is to say of it.
    pub(super) fn prepare_gas(&self, bodies: &mut Arc<Bodies>, columns: &mut Arc<Columns>) -> Option<String> {
        if !has_gas(bodies) {
            let of_none = "`gas.model` has no effect: none of the bodies is gas with a mass";
            return self.why_no_gas_discs().or((self.gas.is_on() && !self.is_snapshot()).then(|| of_none.into()));
        }
        if self.gas.forms_stars() {
            let is_barren = |(index, offspring): (usize, u16)| {
                bodies.populations[index].kind == PopulationKind::Gas && usize::from(offspring) == index
            };
            if offspring_of(&bodies.populations).into_iter().enumerate().any(is_barren) {
                add_offspring(Arc::make_mut(bodies));
            }
            // A birth time is what marks a particle as gas no longer.
            if let Some(Values::Scalars(births)) = Arc::make_mut(columns).get_mut(&BIRTH_TIME) {
                rows_of_gas(bodies).for_each(|row| births[row] = 0.0);
            }
        }
        let is_warm = |energies: &[f64]| rows_of_gas(bodies).any(|row| energies[row] > 0.0);
        match self.gas.model {
            GasModel::Adiabatic if !columns.scalars(&INTERNAL_ENERGY).is_some_and(is_warm) => {
                Some("the gas has no internal energy, so it starts with no pressure".into())
            }
            _ => self.why_no_gas_discs(),
        }
    }

    /// For a run that steps bodies of which some are gas.
    pub(super) fn notice_of_pressureless_gas(&self, bodies: &Bodies) -> Option<String> {
        (!self.gas.is_on() && has_gas(bodies)).then(|| {
            "the gas feels gravity alone; for pressure and shocks, set `gas.model` to adiabatic, isothermal or \
             interstellar, as in --set gas.model=adiabatic"
                .into()
        })
    }
}
