//! What a reader found, and the steps that follow whatever the format: checks, units and warnings.

use rayon::prelude::*;

use super::columns::Rows;
use super::error::flag;
use super::expansion::Expansion;
use super::guess_units::{self, UnitClue};
use super::parameters::Parameters;
use super::{ParticleFile, Problem, ReadOptions};
use crate::bodies::Bodies;
use crate::columns::Columns;
use crate::units::{Units, grouped, significant};

pub const RIGID_GALAXIES_LOST: &str = "this was written from rigid galaxies, which it cannot hold: each is now a few \
    loose masses without its size, so run the scene or an .hdf5 snapshot instead";

pub struct Contents {
    pub file: ParticleFile,
    pub columns: Columns,
    pub units: UnitClue,
    pub expansion: Expansion,
    /// Whether temperatures stand for the energies, until the units are settled.
    pub holds_temperatures: bool,
}

/// Room for `count` bodies. The pages are not touched, so the threads that fill them share that cost.
pub fn zeroed_bodies(count: u64) -> Result<Bodies, Problem> {
    Ok(Bodies {
        masses: zeroed(count)?,
        positions: zeroed(count)?,
        velocities: zeroed(count)?,
        population_of: zeroed(count)?,
        ..Bodies::default()
    })
}

pub fn zeroed<T: bytemuck::Zeroable>(count: u64) -> Result<Vec<T>, Problem> {
    let values = usize::try_from(count).ok().and_then(|count| bytemuck::try_zeroed_vec(count).ok());
    values.ok_or_else(|| Problem::Unsupported(format!("its {} bodies do not fit in memory", grouped(count))))
}

impl Contents {
    /// Bodies with no other columns, from a format that says nothing of cosmology.
    pub fn new(file: ParticleFile, units: UnitClue) -> Self {
        Self { file, columns: Columns::default(), units, expansion: Expansion::default(), holds_temperatures: false }
    }

    /// Refuses values that no body can have.
    pub fn check(&self) -> Result<(), Problem> {
        let bodies = &self.file.bodies;
        if bodies.is_empty() {
            return Err(Problem::Unsupported("it holds no bodies".into()));
        }
        if !bodies.time.is_finite() {
            return Err(Problem::at("header", format!("the time is {}", bodies.time)));
        }
        let fault = |index: usize| match bodies.masses[index] {
            mass if !mass.is_finite() => Some("its mass is NaN or infinite"),
            mass if mass < 0.0 => Some("its mass is negative"),
            _ if !bodies.positions[index].is_finite() => Some("its position is NaN or infinite"),
            _ if !bodies.velocities[index].is_finite() => Some("its velocity is NaN or infinite"),
            _ => None,
        };
        let first_fault = |batch: usize| {
            let mut rows = (batch << 16)..bodies.len().min((batch + 1) << 16);
            rows.find_map(|index| Some((index, fault(index)?)))
        };
        let in_bodies = (0..bodies.len().div_ceil(1 << 16)).into_par_iter().find_map_first(first_fault);
        let in_columns = self.columns.iter().find_map(|(column, values)| {
            Some((Rows::of(values).first_not_finite()?, format!("its {} is NaN or infinite", column.name)))
        });
        let Some((index, what)) = in_bodies.map(|(index, what)| (index, what.to_owned())).or(in_columns) else {
            return Ok(());
        };
        let id = bodies.ids.as_ref().map(|ids| format!(", id {}", ids[index])).unwrap_or_default();
        Err(Problem::at(format!("record of body {} ({}{id})", index + 1, bodies.population(index).name), what))
    }

    /// Applies what the user said and guesses the rest. Units that cannot be guessed come back as a problem.
    pub fn settle(&mut self, options: &ReadOptions, parameters: Option<&Parameters>) -> Option<Problem> {
        let Self { file, units: clue, expansion, columns, holds_temperatures } = self;
        if let Some(parameters) = parameters {
            parameters.apply(file);
            expansion.scale_factor = expansion.scale_factor.or(parameters.is_comoving().then_some(file.bodies.time));
            file.notices.push(parameters.summary(file));
        }
        let mut doubt = None;
        match options.units.or(parameters.and_then(Parameters::units)) {
            Some(units) => impose_units(file, clue, units),
            None => doubt = guess_units::settle(file, clue).err(),
        }
        if *holds_temperatures {
            super::gas::convert_temperatures(columns, file.bodies.units);
        }
        share_softening(file);
        warn_of_physics(file);
        for (option, given) in [("columns", &options.columns), ("epoch", &options.epoch)] {
            let has_frames = option == "epoch" && matches!(file.format.as_str(), "lammps-dump" | "xyz");
            if given.is_some() && file.columns.is_none() && !has_frames {
                file.notices.push(format!("--{option} is for tables, and does nothing to a {} file", file.format));
            }
        }
        doubt
    }
}

fn impose_units(file: &mut ParticleFile, clue: &UnitClue, units: Units) {
    if let UnitClue::Stated(stated) = *clue
        && stated != units
    {
        file.notices
            .push(format!("the file says {}, but its numbers are read as {units}, unconverted", flag("units", stated)));
        // These describe a run in the other units.
        (file.scene, file.restart, file.dt) = (None, None, None);
    }
    file.bodies.units = units;
}

/// If every population has the same softening, makes it the file's, which is the solvers' fast case.
fn share_softening(file: &mut ParticleFile) {
    if file.softening.is_some() {
        return;
    }
    let populations = &mut file.bodies.populations;
    file.softening = populations.iter().filter_map(|population| population.softening).reduce(f64::min);
    if populations.iter().all(|population| population.softening.or(file.softening) == file.softening) {
        populations.iter_mut().for_each(|population| population.softening = None);
    }
}

/// Whether it is named as a rigid galaxy's masses are: `Andromeda potential 3`.
fn is_rigid_name(name: &str) -> bool {
    name.rsplit_once(" potential ").is_some_and(|(_, number)| number.parse::<u8>().is_ok())
}

fn warn_of_physics(file: &mut ParticleFile) {
    let bodies = &file.bodies;
    // Codes state a box even for an isolated system, so it counts only if the bodies are in it.
    let inside = |side: f64| bodies.positions.par_iter().all(|x| x.min_element() >= 0.0 && x.max_element() <= side);
    file.periodic_box.take_if(|_| bodies.units.is_atomic());
    file.periodic_box = file.periodic_box.filter(|&side| side.is_normal() && side > 0.0 && inside(side));
    if file.cosmological {
        file.notices.push(
            "this is a cosmological box: it can be viewed, but expansion and periodic forces are not modelled, \
             so running it as an isolated system gives wrong results"
                .into(),
        );
    } else if let Some(side) = file.periodic_box {
        let side = significant(side, 4);
        file.notices.push(format!("the bodies lie in a box of side {side}; if it is periodic, that is not modelled"));
    }
    if !bodies.has_rigid_galaxies() && bodies.populations.iter().any(|population| is_rigid_name(&population.name)) {
        file.notices.push(RIGID_GALAXIES_LOST.into());
    }
}
