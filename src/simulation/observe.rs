//! Reading a run: its bodies, forces, diagnostics and buffers.

use super::engine::Engine;
use super::{Diagnostics, ForceError, Forces, Outcome, SimulationError, System};
use crate::bodies::Bodies;
use crate::columns::{ACCELERATION, Columns, DENSITY, HEAT, INTERNAL_ENERGY, POPULATION, POTENTIAL, PREDICTED, Values};
use crate::gas::{GasLaw, has_gas, rows_of_gas};
use crate::gpu::{BodyBuffers, StageTime};
use crate::gravity::Cell;
use crate::state::State;

impl System {
    /// The bodies now, in input order.
    pub async fn bodies(&self) -> Outcome<Bodies> {
        if self.is_untouched && self.between_steps.is_none() {
            return Ok(Bodies::clone(&self.initial));
        }
        let (positions, velocities) = self.engine.motions(1).await?;
        let Bodies { units, masses, populations, ids, names, .. } = &*self.initial;
        Ok(Bodies {
            units: *units,
            time: self.time(),
            masses: masses.clone(),
            positions,
            velocities,
            population_of: self.population_of(1).await?,
            populations: populations.clone(),
            ids: ids.clone(),
            names: names.clone(),
        })
    }

    /// The population of every `stride`th body, which an operator may have changed.
    async fn population_of(&self, stride: usize) -> Outcome<Vec<u16>> {
        let changing = self.engine.column(&POPULATION).await?;
        let last = self.initial.populations.len() as u32 - 1;
        Ok(match changing {
            Some(Values::Integers(now)) => now.iter().step_by(stride).map(|&index| index.min(last) as u16).collect(),
            _ => self.initial.population_of.iter().step_by(stride).copied().collect(),
        })
    }

    /// Every `stride`th body now, which reads back no more than those.
    pub async fn every_nth_body(&self, stride: usize) -> Outcome<Bodies> {
        let mut sample = self.initial.select(&(0..self.initial.len()).step_by(stride).collect::<Vec<_>>());
        (sample.positions, sample.velocities) = self.engine.motions(stride).await?;
        sample.population_of = self.population_of(stride).await?;
        sample.time = self.time();
        Ok(sample)
    }

    /// The columns that go with [`System::bodies`]: with both, another run can start from here.
    pub async fn columns(&self) -> Outcome<Columns> {
        let mut columns = self.engine.columns().await?;
        columns.retain(|column| {
            ![&POPULATION, &ACCELERATION, &DENSITY, &HEAT].contains(&column) && !PREDICTED.contains(column)
        });
        Ok(columns)
    }

    /// As [`System::columns`], with the internal energy of gas that cools, which follows from its density.
    pub async fn columns_for_files(&self) -> Outcome<Columns> {
        let (mut columns, law) = (self.columns().await?, GasLaw::new(self.physics(), self.initial.units));
        if let (None, Some(Values::Scalars(densities))) = (law.gamma, self.engine.column(&DENSITY).await?) {
            let energy = |&density: &f64| if density > 0.0 { law.cooled_energy(density) } else { 0.0 };
            columns.set(&INTERNAL_ENERGY, Values::Scalars(densities.iter().map(energy).collect()));
        }
        Ok(columns)
    }

    async fn mass_of_pressureless_gas(&self) -> Outcome<f64> {
        if !has_gas(&self.initial) {
            return Ok(0.0);
        }
        let now = self.population_of(1).await?;
        let is_unchanged = |&row: &usize| now[row] == self.initial.population_of[row];
        Ok(rows_of_gas(&self.initial).filter(is_unchanged).fold(0.0, |mass, row| mass + self.initial.masses[row]))
    }

    /// Each body's acceleration and potential now.
    pub async fn forces(&self) -> Outcome<Forces> {
        Ok(Forces { accelerations: self.engine.accelerations().await?, potentials: self.engine.potentials().await? })
    }

    /// What `--forces` adds to a file: an atom's force, energy and virial, or a body's acceleration and potential.
    pub async fn force_columns(&self) -> Outcome<Columns> {
        if let Engine::Atoms(engine) = &self.engine {
            return engine.tallies().await;
        }
        let Forces { accelerations, potentials } = self.forces().await?;
        Ok(Columns::from_iter([
            (&ACCELERATION, Values::Vectors(accelerations)),
            (&POTENTIAL, Values::Scalars(potentials)),
        ]))
    }

    /// Energies, momenta and the virial tensor now. It costs about one force sum.
    pub async fn diagnostics(&self) -> Outcome<Diagnostics> {
        Ok(self.diagnostics_during(|| ()).await?.0)
    }

    /// The same, with the result of some `work` that the CPU does while the GPU sums.
    pub async fn diagnostics_during<T>(&self, work: impl FnOnce() -> T) -> Outcome<(Diagnostics, T)> {
        let coming = self.engine.begin_totals().await?;
        let (result, mut totals) = (work(), coming.finish().await?);
        if totals.gas_mass.is_none() {
            totals.gas_mass = Some(self.mass_of_pressureless_gas().await?);
        }
        let diagnostics = Diagnostics::new(self.initial.len(), self.steps(), self.time(), &totals);
        Ok((diagnostics.with_errors(self.baseline_at(&totals), self.mass, self.physics()), result))
    }

    /// The state as the engine holds it, which at the start has fewer digits than the bodies had.
    pub async fn state(&self) -> Outcome<State> {
        let (positions, velocities) = self.engine.motions(1).await?;
        Ok(State { positions, velocities, columns: self.engine.columns().await? })
    }

    /// The error of about `samples` bodies' forces against the references, which the CPU works out.
    ///
    /// Where there is gas it is gravity's alone, since the gas's reference would take minutes.
    pub async fn force_error(&self, samples: usize) -> Outcome<ForceError> {
        self.require_gravity("a sampled force error")?;
        let (forces, found) = match self.engine.gravity_beside_gas().await? {
            Some(found) => (self.laws().forces.first_alone(), found),
            None => (self.laws().forces, self.engine.accelerations().await?),
        };
        Ok(ForceError::measure(&self.initial, &forces, &self.state().await?, &found, samples))
    }

    /// How many bodies would take each length of step from here, the longest first. Empty where all share one.
    pub async fn level_counts(&self) -> Outcome<Vec<usize>> {
        self.engine.level_counts(self.clock.dt()).await
    }

    /// Up to `most` of the tree's cells, the largest first. All pairs has none.
    pub async fn tree_cells(&self, most: usize) -> Outcome<Vec<Cell>> {
        self.engine.cells(most).await
    }

    /// The simulation's own buffers, for drawing. Ask again after `configure` or `restore`.
    pub fn buffers(&self) -> Outcome<BodyBuffers> {
        self.engine.buffers().cloned().ok_or(SimulationError::NoGpu)
    }

    /// Steps on to `time`, and returns a copy of the bodies there for drawing. The next call reuses it.
    ///
    /// Between steps each body follows its parabola, which costs no force sum.
    pub async fn buffers_at(&mut self, time: f64) -> Outcome<BodyBuffers> {
        let remainder = self.step_towards(time).await?;
        self.engine.preview(remainder, self.clock.dt())
    }

    /// The time that each stage of one step takes on the GPU. The step is undone.
    pub async fn profile_step(&mut self) -> Outcome<Vec<StageTime>> {
        self.engine.profile(self.step_rule(None)).await
    }
}
