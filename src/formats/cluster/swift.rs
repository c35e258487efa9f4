//! SWIFT's parameter file. Every body is dark matter to it: its types 2 and 3 are background matter and sinks.

use super::ClusterRun;
use crate::bodies::{PopulationKind, quantile};
use crate::formats::gadget_types::roomy_box;
use crate::formats::guess_units::to_cgs;
use crate::units::significant;

/// SWIFT has one softening for all dark matter, so it is that of most bodies.
fn softening(run: &ClusterRun) -> f64 {
    let own: Vec<f64> = run.softenings().collect();
    let mut each: Vec<f64> = run.bodies.population_of.iter().map(|&population| own[usize::from(population)]).collect();
    let middle = quantile(&mut each, 0.5);
    own.into_iter().filter(|&length| length >= middle).fold(f64::INFINITY, f64::min)
}

pub fn parameters(run: &ClusterRun) -> String {
    let ClusterRun { initial_conditions, bodies, box_side, end_time, snapshot_interval, .. } = *run;
    let name = initial_conditions.file_name().unwrap_or_default().to_string_lossy();
    let [mass, length, speed] = to_cgs(bodies.units);
    let (start, gravity, softening) = (bodies.time, bodies.units.gravity(), softening(run));
    let (longest_step, shortest_step) = (run.longest_step(), 1e-8 * run.longest_step());
    let shift = if box_side.is_some() { 0.0 } else { 0.5 * roomy_box(bodies) };
    format!(
        "\
# SWIFT parameters for initial conditions written by Holmberg. In the folder that holds both files, run
#   swift --self-gravity --threads=16 THIS_FILE

InternalUnitSystem:
  UnitMass_in_cgs: {mass:.16e}
  UnitLength_in_cgs: {length:.16e}
  UnitVelocity_in_cgs: {speed:.16e}
  UnitCurrent_in_cgs: 1
  UnitTemp_in_cgs: 1

PhysicalConstants:
  G: {gravity:?}

InitialConditions:
  file_name: ./{name}
  periodic: 0
  # SWIFT's box starts at zero, and it drops any body that leaves it.
  shift: [{shift:?}, {shift:?}, {shift:?}]

TimeIntegration:
  time_begin: {start:?}
  time_end: {end_time:?}
  dt_min: {shortest_step:?}
  dt_max: {longest_step:?}

Snapshots:
  subdir: output
  basename: snapshot
  time_first: {start:?}
  delta_time: {snapshot_interval:?}

Statistics:
  time_first: {start:?}
  delta_time: {snapshot_interval:?}

Gravity:
  eta: 0.025
  MAC: adaptive
  theta_cr: 0.7
  epsilon_fmm: 0.001
  max_physical_DM_softening: {softening:?}

Scheduler:
  max_top_level_cells: 16
"
    )
}

pub fn notices(run: &ClusterRun) -> Vec<String> {
    let (bodies, softening) = (run.bodies, softening(run));
    let cases = [
        (
            run.softenings().any(|own| own != softening),
            format!("SWIFT has one softening for all the bodies, and is given {}", significant(softening, 4)),
        ),
        (bodies.masses.contains(&0.0), "SWIFT may refuse the bodies that have no mass".into()),
        (
            bodies.populations.iter().any(|population| population.kind == PopulationKind::Gas),
            "the gas goes to SWIFT as collisionless bodies, with no pressure".into(),
        ),
    ];
    cases.into_iter().filter(|(applies, _)| *applies).map(|(_, notice)| notice).collect()
}
