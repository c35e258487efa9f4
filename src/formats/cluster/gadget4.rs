//! GADGET-4's parameter file.

use std::fmt::Write;

use super::ClusterRun;
use crate::formats::WriteOptions;
use crate::formats::gadget_types::softenings;
use crate::formats::guess_units::to_cgs;

pub fn parameters(run: &ClusterRun) -> String {
    let ClusterRun { initial_conditions, bodies, settings, end_time, snapshot_interval, .. } = *run;
    let format = if initial_conditions.extension().is_some_and(|extension| extension == "hdf5") { 3 } else { 1 };
    // GADGET-4 adds `.hdf5` itself.
    let name = if format == 3 { initial_conditions.file_stem() } else { initial_conditions.file_name() };
    let name = name.unwrap_or_default().to_string_lossy();
    let old_header = if format == 1 { "%   GADGET2_HEADER\n" } else { "" };
    let (start, gravity) = (bodies.time, bodies.units.gravity());
    let [mass, length, speed] = to_cgs(bodies.units);
    let longest_step = run.longest_step();
    let mut text = format!(
        "\
% GADGET-4 parameters for initial conditions written by Holmberg.
% Build GADGET-4 with these lines in Config.sh, and run it in the folder that holds both files.
%   SELFGRAVITY
%   NTYPES=6
%   NSOFTCLASSES=6
%   DOUBLEPRECISION=1
%   EVALPOTENTIAL
%   OUTPUT_NON_SYNCHRONIZED_ALLOWED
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
