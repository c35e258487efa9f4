//! Everything that is plotted against time, at one moment.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{AtomSample, Binding, MOST_GALAXIES, Structure};
use crate::bodies::Bodies;
use crate::gas::rows_of_gas;
use crate::simulation::Diagnostics;

/// The measurements at one moment, in the bodies' units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sample {
    /// The simulated time.
    pub time: f64,
    /// Whole steps taken.
    pub steps: u64,
    /// Σ m v² / 2.
    pub kinetic_energy: f64,
    /// The softened potential energy.
    pub potential_energy: f64,
    /// The relative change in the total energy.
    pub energy_error: f64,
    /// The same, about the centre of mass.
    pub internal_energy_error: f64,
    /// 2K / |Σ x·F|.
    pub virial_ratio: f64,
    /// Σ m v.
    pub momentum: DVec3,
    /// Σ m x × v.
    pub angular_momentum: DVec3,
    /// Σ m u.
    pub thermal_energy: f64,
    /// The heat that the gas has lost.
    pub radiated_energy: f64,
    /// The mass that is gas.
    pub gas_mass: f64,
    /// The mass that is expected to turn into stars in a unit of time.
    pub star_formation_rate: f64,
    /// Known only if the bodies were read back.
    pub structure: Option<Structure>,
    /// Empty unless it was measured.
    pub binding: Binding,
    /// Of atoms that are simulated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub atoms: Option<AtomSample>,
}

/// A measurement's name in CSV, and how to get it.
pub(super) type Measure = (&'static str, fn(&Sample) -> Option<f64>);

pub(super) const ENERGIES: [Measure; 3] = [
    ("kinetic_energy", |s| Some(s.kinetic_energy)),
    ("potential_energy", |s| Some(s.potential_energy)),
    ("total_energy", |s| Some(s.kinetic_energy + s.potential_energy + s.thermal_energy + s.radiated_energy)),
];
const HEAT: [Measure; 2] =
    [("thermal_energy", |s| Some(s.thermal_energy)), ("radiated_energy", |s| Some(s.radiated_energy))];
pub(super) const GAS_ENERGIES: [Measure; 5] = [ENERGIES[0], ENERGIES[1], ENERGIES[2], HEAT[0], HEAT[1]];
pub(super) const GAS_MASS: [Measure; 1] = [("gas_mass", |s| Some(s.gas_mass))];
pub(super) const STAR_FORMATION_RATE: [Measure; 1] = [("star_formation_rate", |s| Some(s.star_formation_rate))];
pub(super) const ENERGY_ERROR: [Measure; 1] = [("energy_error", |s| Some(s.energy_error))];
const INTERNAL_ENERGY_ERROR: [Measure; 1] = [("internal_energy_error", |s| Some(s.internal_energy_error))];
pub(super) const VIRIAL_RATIO: [Measure; 1] = [("virial_ratio", |s| Some(s.virial_ratio))];
const MOMENTUM: [Measure; 3] = [
    ("momentum_x", |s| Some(s.momentum.x)),
    ("momentum_y", |s| Some(s.momentum.y)),
    ("momentum_z", |s| Some(s.momentum.z)),
];
pub(super) const ANGULAR_MOMENTUM: [Measure; 4] = [
    ("angular_momentum", |s| Some(s.angular_momentum.length())),
    ("angular_momentum_x", |s| Some(s.angular_momentum.x)),
    ("angular_momentum_y", |s| Some(s.angular_momentum.y)),
    ("angular_momentum_z", |s| Some(s.angular_momentum.z)),
];
pub(super) const SEPARATION: [Measure; 1] = [("separation", |s| s.structure?.separation)];
pub(super) const LAGRANGIAN_RADII: [Measure; 3] = [
    ("radius_10", |s| Some(s.structure?.lagrangian_radii[0])),
    ("radius_50", |s| Some(s.structure?.lagrangian_radii[1])),
    ("radius_90", |s| Some(s.structure?.lagrangian_radii[2])),
];

pub(super) const BOUND_FRACTIONS: [Measure; MOST_GALAXIES] = [
    ("bound_fraction_1", |s| s.binding.fractions[0]),
    ("bound_fraction_2", |s| s.binding.fractions[1]),
    ("bound_fraction_3", |s| s.binding.fractions[2]),
    ("bound_fraction_4", |s| s.binding.fractions[3]),
    ("bound_fraction_5", |s| s.binding.fractions[4]),
    ("bound_fraction_6", |s| s.binding.fractions[5]),
];

pub(super) const TEMPERATURE: [Measure; 1] = [("temperature", |s| Some(s.atoms?.temperature))];
pub(super) const PRESSURE: [Measure; 3] = [
    ("pressure", |s| Some(s.atoms?.pressure())),
    ("kinetic_pressure", |s| Some(s.atoms?.pressure() - s.atoms?.virial_pressure)),
    ("virial_pressure", |s| Some(s.atoms?.virial_pressure)),
];
pub(super) const DISPLACEMENT: [Measure; 1] =
    [("mean_square_displacement", |s| Some(s.atoms?.mean_square_displacement))];
const OF_BOX: [Measure; 7] = [
    ("supplied_energy", |s| Some(s.atoms?.supplied_energy)),
    ("pressure_xx", |s| Some(s.atoms?.pressures.x)),
    ("pressure_yy", |s| Some(s.atoms?.pressures.y)),
    ("pressure_zz", |s| Some(s.atoms?.pressures.z)),
    ("strain_x", |s| Some(s.atoms?.strain.x)),
    ("strain_y", |s| Some(s.atoms?.strain.y)),
    ("strain_z", |s| Some(s.atoms?.strain.z)),
];

fn log_columns(of_atoms: bool) -> Vec<Measure> {
    if of_atoms {
        return [&ENERGIES[..], &ENERGY_ERROR, &MOMENTUM, &TEMPERATURE, &PRESSURE, &DISPLACEMENT, &OF_BOX].concat();
    }
    let groups: [&[Measure]; 12] = [
        &ENERGIES,
        &ENERGY_ERROR,
        &VIRIAL_RATIO,
        &MOMENTUM,
        &ANGULAR_MOMENTUM,
        &SEPARATION,
        &LAGRANGIAN_RADII,
        &INTERNAL_ENERGY_ERROR,
        &HEAT,
        &GAS_MASS,
        &STAR_FORMATION_RATE,
        &BOUND_FRACTIONS[..2],
    ];
    groups.concat()
}

/// A number with every digit, or an empty cell.
pub(super) fn cell(value: Option<f64>) -> String {
    value.filter(|value| value.is_finite()).map(|value| format!("{value:?}")).unwrap_or_default()
}

impl Sample {
    /// With `bodies`, the separation and the Lagrangian radii are measured too.
    pub fn new(diagnostics: &Diagnostics, bodies: Option<&Bodies>) -> Self {
        Self {
            time: diagnostics.time,
            steps: diagnostics.steps,
            kinetic_energy: diagnostics.kinetic_energy,
            potential_energy: diagnostics.potential_energy,
            energy_error: diagnostics.energy_error,
            internal_energy_error: diagnostics.internal_energy_error,
            virial_ratio: diagnostics.virial_ratio,
            momentum: diagnostics.momentum,
            angular_momentum: diagnostics.angular_momentum,
            thermal_energy: diagnostics.thermal_energy,
            radiated_energy: diagnostics.radiated_energy,
            gas_mass: diagnostics.gas_mass,
            star_formation_rate: diagnostics.star_formation_rate,
            structure: bodies.map(Structure::of),
            binding: Binding::default(),
            atoms: None,
        }
    }

    /// What can be measured of bodies whose forces are not known, as in a recording.
    pub(crate) fn without_forces(bodies: &Bodies) -> Self {
        Self {
            time: bodies.time,
            steps: 0,
            kinetic_energy: bodies.kinetic_energy() * bodies.units.atomic().inertia,
            potential_energy: f64::NAN,
            energy_error: f64::NAN,
            internal_energy_error: f64::NAN,
            virial_ratio: f64::NAN,
            momentum: bodies.momentum(),
            angular_momentum: bodies.angular_momentum(),
            thermal_energy: f64::NAN,
            radiated_energy: f64::NAN,
            gas_mass: rows_of_gas(bodies).fold(0.0, |mass, row| mass + bodies.masses[row]),
            star_formation_rate: f64::NAN,
            structure: Some(Structure::of(bodies)),
            binding: Binding::default(),
            atoms: None,
        }
    }

    /// The header of a log that has a row for each sample.
    pub(crate) fn log_header(of_atoms: bool) -> String {
        log_columns(of_atoms).iter().fold("time,steps".to_owned(), |header, (name, _)| format!("{header},{name}"))
    }

    pub(crate) fn log_row(&self, of_atoms: bool) -> String {
        let start = format!("{:?},{}", self.time, self.steps);
        log_columns(of_atoms).iter().fold(start, |row, (_, value)| format!("{row},{}", cell(value(self))))
    }
}
