//! Reading a run: its bodies, forces, diagnostics and buffers.

use super::{Baseline, Diagnostics, ForceError, Forces, Simulation, SimulationError, StepRule};
use crate::bodies::Bodies;
use crate::gpu::{BodyBuffers, StageTime};
use crate::gravity::Cell;

impl Simulation {
    /// The bodies now, in input order.
    pub fn bodies(&self) -> Result<Bodies, SimulationError> {
        if self.is_untouched && self.between_steps.is_none() {
            return Ok(Bodies::clone(&self.initial));
        }
        let (positions, velocities) = self.engine.motions(1)?;
        let Bodies { units, masses, population_of, populations, ids, names, .. } = &*self.initial;
        Ok(Bodies {
            units: *units,
            time: self.time(),
            masses: masses.clone(),
            positions,
            velocities,
            population_of: population_of.clone(),
            populations: populations.clone(),
            ids: ids.clone(),
            names: names.clone(),
        })
    }

    /// At most `most` evenly spaced bodies, which carry the mass of those left out.
    pub(crate) fn bodies_sampled(&self, most: usize) -> Result<Bodies, SimulationError> {
        let stride = self.initial.len().div_ceil(most.max(1));
        let mut sample = self.initial.select(&(0..self.initial.len()).step_by(stride).collect::<Vec<_>>());
        (sample.positions, sample.velocities) = self.engine.motions(stride)?;
        sample.masses.iter_mut().for_each(|mass| *mass *= stride as f64);
        sample.time = self.time();
        Ok(sample)
    }

    /// Each body's acceleration and potential now.
    pub fn forces(&self) -> Result<Forces, SimulationError> {
        Ok(Forces { accelerations: self.engine.accelerations()?, potentials: self.engine.potentials()? })
    }

    /// Energies, momenta and the virial tensor now. It costs about one force sum.
    pub fn diagnostics(&self) -> Result<Diagnostics, SimulationError> {
        let totals = self.engine.totals()?;
        let baseline = self.baseline.get().unwrap_or(Baseline::of(&totals));
        self.baseline.set(Some(baseline));
        Ok(Diagnostics::new(self.initial.len(), self.steps(), self.time(), &totals, baseline))
    }

    /// The error of about `samples` bodies' forces against the exact sum, which the CPU works out.
    pub fn force_error(&self, samples: usize) -> Result<ForceError, SimulationError> {
        let (positions, _) = self.engine.motions(1)?;
        Ok(ForceError::measure(&self.initial, &self.settings, &positions, &self.engine.accelerations()?, samples))
    }

    /// Up to `most` of the tree's cells, the largest first. All pairs has none.
    pub(crate) fn tree_cells(&self, most: usize) -> Result<Vec<Cell>, SimulationError> {
        self.engine.cells(most)
    }

    /// The simulation's own buffers, for drawing. Ask again after `configure` or `restore`.
    pub(crate) fn buffers(&self) -> Result<BodyBuffers, SimulationError> {
        self.engine.buffers().cloned().ok_or(SimulationError::NoGpu)
    }

    /// Steps on to `time`, and returns a copy of the bodies there for drawing. The next call reuses it.
    ///
    /// Between steps each body follows its parabola, which costs no force sum.
    pub(crate) fn buffers_at(&mut self, time: f64) -> Result<BodyBuffers, SimulationError> {
        let remainder = self.step_towards(time)?;
        self.engine.preview(remainder)
    }

    /// The time that each stage of one step takes on the GPU. The step is undone.
    pub(crate) fn profile_step(&mut self) -> Result<Vec<StageTime>, SimulationError> {
        self.engine.profile(&StepRule::new(&self.settings, self.settings.dt))
    }
}
