//! The units of atoms, which are LAMMPS's. They are told from the rest by having no gravity.

use super::Units;
use super::unit::{ANGSTROM, DALTON, PICOSECOND, Unit};

/// What turns the numbers of a system of units into energies and pressures.
#[derive(Clone, Copy)]
pub struct AtomicConstants {
    /// A mass times a speed squared, as an energy.
    pub inertia: f64,
    /// A temperature, as an energy.
    pub boltzmann: f64,
    /// An energy over a volume, as a pressure.
    pub pressure: f64,
}

impl Units {
    /// g/mol, Å and ps, with eV, K and bar.
    pub(crate) const METAL: Self = Self {
        scale: Some([Unit::of(&DALTON), Unit::of(&ANGSTROM), Unit::of(&ANGSTROM).per(&PICOSECOND)]),
        gravity: 0.0,
    };
    /// The mass, σ, ε and Boltzmann's constant are 1.
    pub(crate) const LJ: Self = Self { scale: None, gravity: 0.0 };
    pub(crate) const OF_ATOMS: [(&'static str, Self); 2] = [("metal", Self::METAL), ("lj", Self::LJ)];

    pub(crate) fn is_atomic(self) -> bool {
        self == Self::METAL || self == Self::LJ
    }

    pub(crate) fn atomic(self) -> AtomicConstants {
        match self == Self::METAL {
            true => AtomicConstants { inertia: 1.036_426_9e-4, boltzmann: 8.617_343e-5, pressure: 1.602_176_5e6 },
            false => AtomicConstants { inertia: 1.0, boltzmann: 1.0, pressure: 1.0 },
        }
    }
}
