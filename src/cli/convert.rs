//! `holmberg convert`: between particle formats, and from a scene to initial conditions.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::destinations::Destinations;
use super::export::ExportOptions;
use super::options::InputOptions;
use super::run::time_flag;
use super::{Failure, console};
use crate::formats::{self, ClusterRun, Code, Inspection, Loader};
use crate::run::Snapshot;
use crate::scene::{Purpose, built_in};
use crate::settings::SimulationSettings;
use crate::simulation::check_memory;
use crate::units::{grouped, significant};

/// The bodies, and the copies that a writer makes of them.
const BYTES_A_BODY: u64 = 220;
const COSMOLOGY_LOST: &str =
    "the output states no cosmology: its time is the input's, and its numbers are still comoving";

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("code"))]
pub struct ConvertArgs {
    /// A particle file, or a scene whose starting bodies are wanted
    #[arg(value_name = "IN")]
    input: String,
    /// A .csv, .hdf5, .gadget or .tipsy file, or for atoms a .data, .dump or .extxyz
    #[arg(value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    export: ExportOptions,
    /// Also write the parameter file with which GADGET-4 runs OUT
    #[arg(long, value_name = "FILE", group = "code")]
    gadget_params: Option<PathBuf>,
    /// Write OUT for SWIFT, with every body in PartType1, and the parameter file with which it runs
    #[arg(long, value_name = "FILE", group = "code")]
    swift_params: Option<PathBuf>,
    /// The end time for that parameter file [default: the input's, or 1,000 steps]
    #[arg(long, value_name = "T", requires = "code", allow_hyphen_values = true)]
    until: Option<String>,
    /// The time between that run's snapshots [default: a hundredth of the run]
    #[arg(long, value_name = "T", requires = "code", allow_hyphen_values = true)]
    every: Option<String>,
    #[command(flatten)]
    options: InputOptions,
}

/// What is to be written, the files that it is from, and the end time that they give.
struct Input {
    snapshot: Snapshot,
    files: Vec<PathBuf>,
    end_time: Option<f64>,
}

pub fn run(args: ConvertArgs) -> Result<(), Failure> {
    let extension = formats::output_extension(&args.output)?;
    args.code().map_or(Ok(()), |(code, _)| code.check_name(&args.output))?;
    let input =
        if args.needs_scene() { args.build_scene(extension)? } else { args.read_particles(extension == "csv")? };
    let mut destinations = Destinations::sparing(input.files.iter().chain(&args.options.file.params));
    destinations.claim_snapshot(&args.output)?;
    args.code().map_or(Ok(()), |(_, path)| destinations.claim(path))?;
    let span = args.span(&input)?;
    let mut export = args.export.checked(input.snapshot.bodies.units)?;
    let mut snapshot = export.prepare(input.snapshot, extension)?;
    if args.swift_params.is_some() {
        snapshot.is_one_type = true;
        if let Some(ids) = snapshot.bodies.ids.as_mut().filter(|ids| ids.contains(&0)) {
            ids.iter_mut().for_each(|id| *id = id.wrapping_add(1));
            snapshot.notices.push("SWIFT refuses an id of zero, so each id is one higher".into());
        }
    }

    let Snapshot { bodies, settings, box_side, .. } = &snapshot;
    console::notices(snapshot.write(&args.output)?);
    if let (Some((code, path)), Some(settings), Some(span)) = (args.code(), settings, span) {
        let [end_time, snapshot_interval] = span.map(|time| time * export.time_factor);
        let run = ClusterRun {
            initial_conditions: &args.output,
            bodies,
            box_side: *box_side,
            settings,
            end_time,
            snapshot_interval,
        };
        console::notices(code.write_parameters(path, &run)?);
    }
    console::remark(format!("wrote {} bodies to {}", grouped(bodies.len() as u64), args.output.display()));
    Ok(())
}

impl ConvertArgs {
    /// The code that a parameter file is wanted for, and that file.
    fn code(&self) -> Option<(Code, &Path)> {
        let files = [(Code::Gadget4, &self.gadget_params), (Code::Swift, &self.swift_params)];
        files.into_iter().find_map(|(code, path)| Some((code, path.as_deref()?)))
    }

    /// A plain particle file is converted as it is, with no softening or step estimated for it.
    fn needs_scene(&self) -> bool {
        let overrides = self.options.overrides();
        let is_toml =
            Path::new(&self.input).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let is_changed = !overrides.assignments.is_empty() || overrides.scene.is_some();
        is_toml || is_changed || self.code().is_some() || built_in::find(&self.input).is_some()
    }

    fn build_scene(&self, extension: &str) -> Result<Input, Failure> {
        let scene = self.options.open(&self.input)?;
        check_memory(scene.body_count(), BYTES_A_BODY)?;
        let setup = { scene }.build()?;
        let (scene, is_changed) = (&setup.scene, self.export.to_units.is_some() || self.export.into_box.is_some());
        // An HDF5 file carries the scene, and a parameter file its step.
        let is_carried = extension == "hdf5" || self.code().is_some();
        console::notices(setup.notices_for(if is_carried { Purpose::Saved } else { Purpose::Untouched }, false));
        console::notices(scene.unit_labels().cosmology.map(|_| COSMOLOGY_LOST));
        let is_handed_on = is_changed || self.code().is_some();
        let loses_potentials = is_handed_on && !scene.potentials.is_empty();
        console::notices(loses_potentials.then_some("the fixed potentials are no part of what is handed on"));
        let loses_events = is_handed_on && !scene.events.is_empty();
        console::notices(loses_events.then_some("the timed events are no part of what is handed on"));
        let loses_gas = self.code().is_some() && scene.gas.is_on() && crate::gas::has_gas(&setup.bodies);
        console::notices(loses_gas.then_some(
            "the gas's pressure law and star formation are no part of what is handed on; --set gas.model=none leaves a galaxy's gas out",
        ));
        let snapshot = Snapshot {
            settings: Some(scene.simulation.clone()),
            scene: Some(scene.to_toml()?),
            notices: scene.lost_in(extension),
            ..Snapshot::default()
        };
        let (files, end_time) = (scene.input_files().into_iter().map(Path::to_owned).collect(), scene.end_time());
        let mut columns = Arc::unwrap_or_clone(setup.columns);
        scene.add_cooled_energies(&setup.bodies, &mut columns);
        // The scene shares a file's bodies, and would force a copy of them.
        drop(setup.scene);
        let bodies = Arc::unwrap_or_clone(setup.bodies);
        Ok(Input { snapshot: Snapshot { bodies, columns, ..snapshot }, files, end_time })
    }

    /// Ambiguous units do no harm in an output that states none.
    fn read_particles(&self, is_output_unitless: bool) -> Result<Input, Failure> {
        let Inspection { mut file, columns, cosmology, doubt } =
            Loader::default().inspect(Path::new(&self.input), &self.options.file.read_options())?;
        match doubt {
            Some(doubt) if is_output_unitless && self.export.to_units.is_none() => file.notices.push(doubt.to_string()),
            Some(doubt) => return Err(doubt.into()),
            None => {}
        }
        console::notices(&file.notices);
        console::notices(cosmology.map(|_| COSMOLOGY_LOST));
        let usual = SimulationSettings::default();
        let settings =
            file.softening.map(|softening| SimulationSettings { softening, dt: file.dt.unwrap_or(usual.dt), ..usual });
        let snapshot = Snapshot {
            bodies: file.bodies,
            columns,
            settings,
            scene: file.scene,
            restart: file.restart,
            ..Snapshot::default()
        };
        Ok(Input { snapshot, files: file.parts, end_time: file.end_time })
    }

    /// The end time and the time between snapshots for the other code, in the input's units.
    fn span(&self, input: &Input) -> Result<Option<[f64; 2]>, Failure> {
        let Some((settings, (code, _))) = input.snapshot.settings.as_ref().zip(self.code()) else { return Ok(None) };
        let (units, start) = (&input.snapshot.bodies.units.into(), input.snapshot.bodies.time);
        let until = time_flag("--until", self.until.as_deref(), units)?;
        let end = until.or(input.end_time.filter(|&end| end > start)).unwrap_or(start + 1000.0 * settings.dt);
        let interval = time_flag("--every", self.every.as_deref(), units)?.unwrap_or((end - start) / 100.0);
        if end <= start || interval <= 0.0 {
            return Err(Failure::input(format!(
                "--until must be after the input's time, {start}, and --every above zero"
            )));
        }
        if until.is_none() {
            let (code, end) = (code.name(), significant(end, 6));
            console::notices([format!("{code} is told to run to time {end}; change that with --until")]);
        }
        Ok(Some([end, interval]))
    }
}
