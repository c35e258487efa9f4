//! Units, softenings and the end time, from a code's parameters.
//!
//! The same names appear in parameter files and as attributes of HDF5 snapshots, so both become
//! one map of numbers. GADGET-2 and -4, GIZMO, AREPO and SWIFT spell them in their own ways, and
//! TIPSY's `.param` files give just the units.

use std::collections::HashMap;
use std::path::Path;

use super::gadget_types::type_of;
use super::guess_units::from_cgs;
use super::{FileError, InputFile, ParticleFile, Problem, table};
use crate::files::Files;
use crate::units::{GRAVITY_SI, Units, significant};

/// Newton's constant in cgs as GADGET-2 has it, which gives 43007.1 in its usual units.
const GADGET_GRAVITY_CGS: f64 = 6.672e-8;
const LARGEST_FILE: u64 = 1 << 20;

const UNIT_NAMES: [[&str; 3]; 3] = [
    ["UnitMass_in_g", "UnitMass_in_cgs", "Unit mass in cgs (U_M)"],
    ["UnitLength_in_cm", "UnitLength_in_cgs", "Unit length in cgs (U_L)"],
    ["UnitVelocity_in_cm_per_s", "UnitVelocity_in_cgs", "Unit velocity in cgs (U_V)"],
];

/// Numbers by their names in lower case.
#[derive(Debug, Default)]
pub struct Parameters(HashMap<String, f64>);

impl Parameters {
    pub fn read(files: &Files, path: &Path) -> Result<Self, FileError> {
        Self::parse(files, path).map_err(|problem| problem.in_file(path))
    }

    fn parse(files: &Files, path: &Path) -> Result<Self, Problem> {
        let not_parameters =
            || Problem::Unsupported("this is not a parameter file: it has no units, softenings or end time".into());
        let input = InputFile::open(files, path)?;
        if input.len() > LARGEST_FILE || !(table::FORMAT.recognizes)(&input) {
            return Err(not_parameters());
        }
        let mut parameters = Self::default();
        let mut lines = table::Lines::of(&input);
        while let Some(line) = lines.next()? {
            let text = line.text.split(['%', '#', ';']).next().unwrap_or_default();
            let mut words = text.split([' ', '\t', '=', ':']).filter(|word| !word.is_empty());
            let Some(name) = words.next() else { continue };
            let text = words.next().unwrap_or_default();
            let is_unit = UNIT_NAMES.as_flattened().iter().any(|unit| unit.eq_ignore_ascii_case(name));
            let is_needed =
                is_unit || name.starts_with("Softening") || matches!(name, "TimeMax" | "GravityConstantInternal");
            match table::plain_number(text).filter(|value| value.is_finite()) {
                Some(value) if value > 0.0 || !is_needed || (value == 0.0 && !is_unit) => {
                    parameters.insert(name, value)
                }
                _ if is_needed => {
                    return Err(Problem::at_line(
                        line.number,
                        format!("{name} is `{text}`, but must be a positive number"),
                    ));
                }
                _ => {}
            }
        }
        let stated = UNIT_NAMES.map(|names| parameters.positive(&names).is_some());
        if let Some(missing) = stated.iter().position(|&stated| !stated).filter(|_| stated.contains(&true)) {
            return Err(Problem::Unsupported(format!("it gives some units, but not {}", UNIT_NAMES[missing][0])));
        }
        let has_softening = (0..6).any(|number| parameters.softening(number).is_some());
        let is_useful = parameters.units().is_some() || parameters.end_time().is_some() || has_softening;
        if is_useful { Ok(parameters) } else { Err(not_parameters()) }
    }

    /// SWIFT's `Section:name` counts as `name`. The first value given for a name stands.
    pub fn insert(&mut self, name: &str, value: f64) {
        self.0.entry(name.rsplit(':').next().unwrap_or(name).to_lowercase()).or_insert(value);
    }

    pub fn get(&self, name: &str) -> Option<f64> {
        self.0.get(&name.to_lowercase()).copied().filter(|value| value.is_finite())
    }

    /// The first of these that is set; zero means unset in these codes.
    fn positive(&self, names: &[&str]) -> Option<f64> {
        names.iter().filter_map(|name| self.get(name)).find(|&value| value > 0.0)
    }

    pub fn units(&self) -> Option<Units> {
        let gravity = self.positive(&["GravityConstantInternal", "Gravitational_Constant_In_Code_Inits", "newton_G"]);
        self.gadget_units(gravity).or_else(|| self.tipsy_units()).or(gravity.map(|g| Units::NBODY.with_gravity(g)))
    }

    fn gadget_units(&self, gravity: Option<f64>) -> Option<Units> {
        let [mass, length, speed] = UNIT_NAMES.map(|names| self.positive(&names));
        let (mass, length) = (mass?, length?);
        let speed = speed.or_else(|| Some(length / self.positive(&["Unit time in cgs (U_t)"])?))?;
        let is_gadget = self.get(UNIT_NAMES[0][0]).is_some();
        let constant = if is_gadget { GADGET_GRAVITY_CGS } else { 1e3 * GRAVITY_SI };
        from_cgs([mass, length, speed], gravity.unwrap_or(constant * mass / (length * speed * speed)))
    }

    /// The unit of speed is whatever makes G = 1.
    fn tipsy_units(&self) -> Option<Units> {
        let (suns, kpc) = (self.positive(&["dMsolUnit"])?, self.positive(&["dKpcUnit"])?);
        let gravity = "Msun,kpc,km/s".parse::<Units>().ok()?.gravity();
        format!("{suns} Msun,{kpc} kpc,{} km/s,G=1", (gravity * suns / kpc).sqrt()).parse().ok()
    }

    /// The Plummer-equivalent softening of a particle type.
    fn softening(&self, number: usize) -> Option<f64> {
        let by_class = |word: &str| {
            let class = self.get(&format!("Softening{word}OfPartType{number}")).unwrap_or(number as f64);
            format!("SofteningComoving{word}{class}")
        };
        let named = format!("Softening{}", ["Gas", "Halo", "Disk", "Bulge", "Stars", "Bndry"].get(number)?);
        let swift = if matches!(number, 1 | 2) { "max_physical_DM_softening" } else { "max_physical_baryon_softening" };
        self.positive(&[&by_class("Class"), &by_class("Type"), &named, &format!("Softening_Type{number}"), swift])
    }

    fn end_time(&self) -> Option<f64> {
        self.positive(&["TimeMax", "time_end"])
    }

    /// Everything but the units, which the user may override.
    pub fn apply(&self, file: &mut ParticleFile) {
        for population in &mut file.bodies.populations {
            population.softening = self.softening(type_of(population)).or(population.softening);
        }
        file.end_time = self.end_time().or(file.end_time);
        file.cosmological |= self.is_comoving();
        file.periodic_box
            .take_if(|_| ["periodic", "PeriodicBoundariesOn"].iter().any(|&name| self.get(name) == Some(0.0)));
    }

    pub fn is_comoving(&self) -> bool {
        self.positive(&["ComovingIntegrationOn", "bComove"]).is_some()
    }

    /// What was taken, for a notice.
    pub fn summary(&self, file: &ParticleFile) -> String {
        let softenings = file.bodies.populations.iter().filter_map(|population| {
            Some(format!("{} softening {}", population.name, significant(self.softening(type_of(population))?, 6)))
        });
        let units = self.units().map(|units| format!("units {units}"));
        let end = self.end_time().map(|time| format!("end time {time}"));
        let taken: Vec<String> = units.into_iter().chain(softenings).chain(end).collect();
        format!("the parameter file gives: {}", taken.join("; "))
    }
}
