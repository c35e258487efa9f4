//! Times whole steps of atoms on LAMMPS's two standard benchmarks, and a frame of each.

use std::path::Path;

use pollster::FutureExt;
use serde::Serialize;

use super::pictures::frame;
use super::{Stages, bytes_since, median_milliseconds};
use crate::checks::fixed_view::FixedView;
use crate::gpu::{AdapterClass, Gpu};
use crate::run::RunError;
use crate::scene::{self, Assignment};
use crate::settings::Style;
use crate::simulation::Direction;

/// At a density of 0.8442, from a crystal that melts.
const LIQUID: &str = "version = 1\nunits = 'lj'\nsimulation.dt = 0.005\natoms.potential = 'lennard-jones'\n\
    lattice = { crystal = 'fcc', constant = 1.6795961913825073, cells = [20, 20, 20], temperature = 1.44 }";
const COPPER: &str = "version = 1\nunits = 'metal'\nsimulation.dt = 0.005\natoms.potential = 'copper'\n\
    lattice = { crystal = 'fcc', constant = 3.615, cells = [20, 20, 20], temperature = 1600 }";

#[derive(Clone, Debug, Serialize)]
pub struct AtomTiming {
    /// `lennard-jones`, `copper`, or the name of a table's file.
    pub potential: String,
    pub atoms: usize,
    /// With its share of the rebuilding of lists.
    pub ms_per_step: f64,
    pub atom_steps_per_second: f64,
    pub energy_error: f64,
    pub gpu_bytes_per_atom: Option<f64>,
    /// Of a step that rebuilds its lists.
    pub stages: Stages,
    /// Of the spheres at 1920×1080.
    pub frame_ms: f64,
    pub frame_stages: Stages,
}

pub fn usual_atoms(class: AdapterClass) -> &'static [usize] {
    match class {
        AdapterClass::Software => &[4000],
        AdapterClass::Integrated => &[32_000],
        AdapterClass::Discrete => &[32_000, 1_000_188],
    }
}

/// `table` stands in for the built-in copper.
pub fn time_atoms(gpu: &Gpu, is_metal: bool, table: Option<&Path>, atoms: usize) -> Result<AtomTiming, RunError> {
    let table =
        table.filter(|_| is_metal).map(|path| Assignment::new("atoms.potential", path.to_string_lossy().as_ref()));
    let changes = Vec::from_iter(table.into_iter().chain([Assignment::new("bodies", atoms as f64)]));
    let setup = scene::from_toml(if is_metal { COPPER } else { LIQUID })?.with(&changes)?.build_for(gpu)?;
    gpu.idle().block_on()?;
    let (before, atoms) = (gpu.allocated_bytes(), setup.bodies.len());
    let mut system = setup.system(Some(gpu), Direction::Forwards).block_on()?;
    let ms_per_step = median_milliseconds(async |steps| system.step(steps).await).block_on()?;
    gpu.idle().block_on()?;
    let bytes = bytes_since(gpu, before);
    let mut view = FixedView::of(gpu, setup.scene.subject(&setup.bodies), system.buffers()?, Style::Spheres)?;
    let (frame_ms, frame_stages) = frame(gpu, &mut view)?;
    let named = setup.scene.atoms.as_ref().and_then(|atoms| Path::new(&atoms.potential).file_name());
    Ok(AtomTiming {
        potential: named.unwrap_or_default().to_string_lossy().into_owned(),
        atoms,
        ms_per_step,
        atom_steps_per_second: 1e3 * atoms as f64 / ms_per_step,
        energy_error: system.diagnostics().block_on()?.energy_error,
        gpu_bytes_per_atom: bytes.map(|bytes| bytes / atoms as f64),
        stages: system.profile_step().block_on()?.into(),
        frame_ms,
        frame_stages,
    })
}
