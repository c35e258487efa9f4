//! The parameter file with which GADGET-4 runs exported initial conditions.

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::Path;

use super::gadget_types::softenings;
use super::guess_units::to_cgs;
use super::{FileError, Problem, WriteOptions, output_extension};
use crate::bodies::{Bodies, PopulationKind};
use crate::settings::SimulationSettings;

/// A run that is handed to GADGET-4.
#[derive(Clone, Copy, Debug)]
pub struct ClusterRun<'a> {
    /// The `.hdf5` or `.gadget` file that the bodies are written to.
    pub initial_conditions: &'a Path,
    /// The bodies in that file.
    pub bodies: &'a Bodies,
    /// The input of the softenings and the largest step.
    pub settings: &'a SimulationSettings,
    /// The time at which the run ends.
    pub end_time: f64,
    /// The time between its snapshots.
    pub snapshot_interval: f64,
}

/// Writes GADGET-4's parameter file for `run`, and returns a notice of anything that will not carry over.
pub fn write_gadget4_parameters(path: &Path, run: &ClusterRun) -> Result<Vec<String>, FileError> {
    let format = match output_extension(run.initial_conditions)? {
        "gadget" => 1,
        "hdf5" => 3,
        _ => {
            return Err(
                Problem::Unsupported("GADGET-4 reads only .hdf5 and .gadget".into()).in_file(run.initial_conditions)
            );
        }
    };
    let text = parameter_text(run, format);
    crate::files::write_atomically(path, |out| out.write_all(text.as_bytes()))
        .map_err(|error| Problem::Write(error).in_file(path))?;
    let mut notices = Vec::new();
    if run.bodies.populations.iter().any(|population| population.kind == PopulationKind::Rigid) {
        notices.push("GADGET-4 has no rigid galaxies, so their softened masses will move freely".to_owned());
    }
    if run.bodies.populations.iter().any(|population| run.settings.softening_of(population) == 0.0) {
        notices.push(format!("GADGET-4 refuses a softening of zero; set one in {}", path.display()));
    }
    Ok(notices)
}

fn parameter_text(run: &ClusterRun, format: u32) -> String {
    let ClusterRun { initial_conditions, bodies, settings, end_time, snapshot_interval } = *run;
    // GADGET-4 adds `.hdf5` itself.
    let name = if format == 3 { initial_conditions.file_stem() } else { initial_conditions.file_name() };
    let name = name.unwrap_or_default().to_string_lossy();
    let old_header = if format == 1 { "%   GADGET2_HEADER\n" } else { "" };
    let (start, gravity) = (bodies.time, bodies.units.gravity());
    let [mass, length, speed] = to_cgs(bodies.units);
    // Its steps adapt, so its longest can be several of our fixed ones.
    let longest_step = (8.0 * settings.dt).min(snapshot_interval);
    let mut text = format!(
        "\
% GADGET-4 parameters for initial conditions written by Holmberg.
% Build GADGET-4 with these lines in Config.sh, and run it in the folder that holds both files.
%   SELFGRAVITY
%   NTYPES=6
%   NSOFTCLASSES=6
%   DOUBLEPRECISION=1
{old_header}
InitCondFile                      ./{name}
ICFormat                          {format}
OutputDir                         ./output
SnapshotFileBase                  snapshot
SnapFormat                        3
NumFilesPerSnapshot               1
MaxFilesWithConcurrentIO          1
OutputListOn                      0
OutputListFilename                none.txt

% Fit these to the cluster: seconds, seconds, and megabytes for each MPI rank.
TimeLimitCPU                      86400
CpuTimeBetRestartFile             7200
MaxMemSize                        2000

TimeBegin                         {start:?}
TimeMax                           {end_time:?}
TimeOfFirstSnapshot               {start:?}
TimeBetSnapshot                   {snapshot_interval:?}
TimeBetStatistics                 {snapshot_interval:?}
MaxSizeTimestep                   {longest_step:?}
MinSizeTimestep                   0
ErrTolIntAccuracy                 0.012

UnitMass_in_g                     {mass:e}
UnitLength_in_cm                  {length:e}
UnitVelocity_in_cm_per_s          {speed:e}
GravityConstantInternal           {gravity:?}

TypeOfOpeningCriterion            1
ErrTolTheta                       0.5
ErrTolThetaMax                    0.9
ErrTolForceAcc                    0.005
TopNodeFactor                     2.5
ActivePartFracForNewDomainDecomp  0.01

% An isolated system, in no box.
ComovingIntegrationOn             0
BoxSize                           0
Omega0                            0
OmegaLambda                       0
OmegaBaryon                       0
Hubble                            0
HubbleParam                       1

% Needed even without gas.
CourantFac                        0.15
DesNumNgb                         64
MaxNumNgbDeviation                1
ArtBulkViscConst                  1
MinEgySpec                        0
InitGasTemp                       0
"
    );
    let options = WriteOptions { settings: Some(settings), ..WriteOptions::default() };
    for (number, softening) in softenings(bodies, &options).into_iter().enumerate() {
        let softening = softening.unwrap_or(settings.softening);
        let _ = write!(
            text,
            "
SofteningClassOfPartType{number}         {number}
SofteningComovingClass{number}           {softening:?}
SofteningMaxPhysClass{number}            {softening:?}
"
        );
    }
    text
}
