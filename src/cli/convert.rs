//! `holmberg convert`: between particle formats, and from a scene to initial conditions.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::destinations::Destinations;
use super::options::InputOptions;
use super::run::time_flag;
use super::{Failure, console};
use crate::columns::Columns;
use crate::formats::{self, ClusterRun, Inspection, Loader, ParticleFile, WriteOptions};
use crate::scene::built_in;
use crate::settings::SimulationSettings;
use crate::units::{Dimension, Units, grouped, significant};

#[derive(clap::Args)]
pub struct ConvertArgs {
    /// A particle file, or a scene whose starting bodies are wanted
    #[arg(value_name = "IN")]
    input: String,
    /// A .csv, .hdf5, .gadget or .tipsy file
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// Convert the numbers into these units
    #[arg(long, value_name = "UNITS")]
    to_units: Option<Units>,
    /// Also write the parameter file with which GADGET-4 runs OUT
    #[arg(long, value_name = "FILE")]
    gadget_params: Option<PathBuf>,
    /// The end time for that parameter file [default: the input's, or 1,000 steps]
    #[arg(long, value_name = "T", requires = "gadget_params", allow_hyphen_values = true)]
    until: Option<String>,
    /// The time between that run's snapshots [default: a hundredth of the run]
    #[arg(long, value_name = "T", requires = "gadget_params", allow_hyphen_values = true)]
    every: Option<String>,
    #[command(flatten)]
    options: InputOptions,
}

/// The bodies and columns to write, and the settings that go with them if any are known.
struct Export {
    file: ParticleFile,
    columns: Columns,
    settings: Option<SimulationSettings>,
}

pub fn run(args: ConvertArgs) -> Result<(), Failure> {
    let extension = formats::output_extension(&args.output)?;
    let mut export =
        if args.needs_scene() { args.build_scene(extension)? } else { args.read_particles(extension == "csv")? };
    console::notices(&export.file.notices);
    let mut destinations = Destinations::sparing(export.file.parts.iter().chain(&args.options.file.params));
    destinations.claim_snapshot(&args.output)?;
    if let Some(path) = &args.gadget_params {
        destinations.claim(path)?;
    }
    let span = args.span(&export)?;
    let time_factor = args.to_units.map_or(Ok(1.0), |units| export.convert_to(units))?;

    let Export { file, columns, settings } = &export;
    if let (Some(path), Some(settings), Some([end_time, snapshot_interval])) = (&args.gadget_params, settings, span) {
        let [end_time, snapshot_interval] = [end_time, snapshot_interval].map(|time| time * time_factor);
        let run = ClusterRun {
            initial_conditions: &args.output,
            bodies: &file.bodies,
            settings,
            end_time,
            snapshot_interval,
        };
        console::notices(formats::write_gadget4_parameters(path, &run)?);
    }
    let (scene, restart) = (file.scene.as_deref(), file.restart.as_deref());
    let options = WriteOptions { forces: None, settings: settings.as_ref(), scene, restart };
    console::notices(formats::write_columns(&args.output, &file.bodies, columns, &options)?);
    console::remark(format!("wrote {} bodies to {}", grouped(file.bodies.len() as u64), args.output.display()));
    Ok(())
}

impl ConvertArgs {
    /// A plain particle file is converted as it is, with no softening or step estimated for it.
    fn needs_scene(&self) -> bool {
        let overrides = self.options.overrides();
        let is_toml =
            Path::new(&self.input).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let is_changed = !overrides.assignments.is_empty() || overrides.scene.is_some();
        is_toml || is_changed || self.gadget_params.is_some() || built_in::find(&self.input).is_some()
    }

    fn build_scene(&self, extension: &str) -> Result<Export, Failure> {
        let setup = self.options.open(&self.input)?.build()?;
        let file = ParticleFile {
            notices: [setup.notices, setup.scene.lost_in(extension)].concat(),
            end_time: setup.scene.end_time(),
            scene: Some(setup.scene.to_toml()?),
            parts: setup.scene.input_files().into_iter().map(Path::to_owned).collect(),
            ..ParticleFile::default()
        };
        let settings = Some(setup.scene.simulation.clone());
        // The scene shares a file's bodies, and would force a copy of them.
        drop(setup.scene);
        Ok(Export {
            file: ParticleFile { bodies: Arc::unwrap_or_clone(setup.bodies), ..file },
            columns: Arc::unwrap_or_clone(setup.columns),
            settings,
        })
    }

    /// Ambiguous units do no harm in an output that states none.
    fn read_particles(&self, is_output_unitless: bool) -> Result<Export, Failure> {
        let Inspection { mut file, columns, doubt } =
            Loader::default().inspect(Path::new(&self.input), &self.options.file.read_options())?;
        match doubt {
            Some(doubt) if is_output_unitless && self.to_units.is_none() => file.notices.push(doubt.to_string()),
            Some(doubt) => return Err(doubt.into()),
            None => {}
        }
        let usual = SimulationSettings::default();
        let settings =
            file.softening.map(|softening| SimulationSettings { softening, dt: file.dt.unwrap_or(usual.dt), ..usual });
        Ok(Export { file, columns, settings })
    }

    /// The end time and the time between snapshots for GADGET-4, in the input's units.
    fn span(&self, export: &Export) -> Result<Option<[f64; 2]>, Failure> {
        let Some(settings) = export.settings.as_ref().filter(|_| self.gadget_params.is_some()) else { return Ok(None) };
        let (units, start) = (export.file.bodies.units, export.file.bodies.time);
        let until = time_flag("--until", self.until.as_deref(), units)?;
        let end = until.or(export.file.end_time.filter(|&end| end > start)).unwrap_or(start + 1000.0 * settings.dt);
        let interval = time_flag("--every", self.every.as_deref(), units)?.unwrap_or((end - start) / 100.0);
        if end <= start || interval <= 0.0 {
            return Err(Failure::input(format!(
                "--until must be after the input's time, {start}, and --every above zero"
            )));
        }
        if until.is_none() {
            console::notices([format!(
                "GADGET-4 is told to run to time {}; change that with --until",
                significant(end, 6)
            )]);
        }
        Ok(Some([end, interval]))
    }
}

impl Export {
    /// Returns the factor on times.
    fn convert_to(&mut self, units: Units) -> Result<f64, Failure> {
        let from = self.file.bodies.units;
        let refusal = || {
            Failure::input(format!(
                "{from} cannot be converted to {units}, as nbody units have no physical scale; say \
                 what the input's units are with --units"
            ))
        };
        let [length, time] = [Dimension::Length, Dimension::Time].map(|dimension| from.factor_to(units, dimension));
        let (length, time) = length.zip(time).ok_or_else(refusal)?;
        self.file.bodies = std::mem::take(&mut self.file.bodies).converted_to(units).ok_or_else(refusal)?;
        self.columns = formats::convert_columns(&self.columns, from, units).ok_or_else(refusal)?;
        if let Some(settings) = &mut self.settings {
            (settings.softening, settings.dt) = (settings.softening * length, settings.dt * time);
        }
        if units != from {
            (self.file.scene, self.file.restart) = (None, None);
        }
        Ok(time)
    }
}
