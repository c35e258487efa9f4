//! Named quantities beyond a body's mass, position and velocity.
//!
//! A force or an operator declares a [`Column`] for what it must remember. Undo, checkpoints,
//! throws, files and playback go over whichever [`Columns`] there are, and name none.

use glam::DVec3;
use serde::{Deserialize, Serialize};

/// The columns that particle files are searched for. A column that belongs in snapshots is listed here.
pub const IN_FILES: &[&Column] = &[&INTERNAL_ENERGY, &BIRTH_TIME];

/// The two columns that every state has. Files have places of their own for them.
pub const POSITION: Column = Column::unlisted("position", Element::Vector, Powers { mass: 0, length: 1, speed: 0 });
pub const VELOCITY: Column = Column::unlisted("velocity", Element::Vector, Powers { mass: 0, length: 0, speed: 1 });

/// A body's population, in a run where an operator converts bodies in place.
pub const POPULATION: Column =
    Column::unlisted("population", Element::Integer, Powers { mass: 0, length: 0, speed: 0 });

/// A body's acceleration, as `--forces` writes it.
pub const ACCELERATION: Column = Column {
    name: "acceleration",
    headings: &["ax", "ay", "az"],
    dataset: "Acceleration",
    element: Element::Vector,
    powers: Powers { mass: 0, length: -1, speed: 2 },
    extent: Extent::EachBody,
};

/// The potential at a body, as `--forces` writes it.
pub const POTENTIAL: Column = Column {
    name: "potential",
    headings: &["potential"],
    dataset: "Potential",
    element: Element::Scalar,
    powers: Powers { mass: 0, length: 0, speed: 2 },
    extent: Extent::EachBody,
};

/// An atom's force, energy and virial, as `--forces` writes them. In `metal` units, the energy in each is in eV.
pub const FORCE: Column = Column {
    name: "forces",
    headings: &["fx", "fy", "fz"],
    dataset: "Force",
    powers: Powers { mass: 1, length: -1, speed: 2 },
    ..ACCELERATION
};
pub const ENERGY: Column = Column {
    name: "energies",
    headings: &["energy"],
    dataset: "Energy",
    powers: Powers { mass: 1, length: 0, speed: 2 },
    ..POTENTIAL
};
pub const VIRIAL_SQUARES: Column = Column {
    name: "virial_xx_yy_zz",
    headings: &["wxx", "wyy", "wzz"],
    dataset: "VirialSquares",
    element: Element::Vector,
    ..ENERGY
};
pub const VIRIAL_PRODUCTS: Column =
    Column { name: "virial_xy_xz_yz", headings: &["wxy", "wxz", "wyz"], dataset: "VirialProducts", ..VIRIAL_SQUARES };

/// The thermal energy of a unit of gas's mass.
pub const INTERNAL_ENERGY: Column =
    Column { name: "internal_energy", headings: &["internal_energy"], dataset: "InternalEnergy", ..POTENTIAL };

/// When a star was born. Zero is for a body that has no such time, such as a star that is simply old.
pub const BIRTH_TIME: Column = Column {
    name: "birth_time",
    headings: &["birth_time"],
    dataset: "StellarFormationTime",
    powers: Powers { mass: 0, length: 1, speed: -1 },
    ..POTENTIAL
};

/// The density at a particle of simulated gas, and zero at any other body.
pub const DENSITY: Column = Column::unlisted("density", Element::Scalar, Powers { mass: 1, length: -3, speed: 0 });

/// What the internal energy of gas that cools would be, had it kept all its heat.
pub const HEAT: Column = Column::unlisted("heat", Element::Scalar, POTENTIAL.powers);

/// The velocity, smoothing length and internal energy that gas was predicted to have at the end of its last step.
/// Its forces were found from those, so a restart needs them. They are zero before the first step.
pub const PREDICTED: [Column; 5] = [
    // A vector would take four words on the GPU.
    Column::unlisted("predicted_vx", Element::Scalar, VELOCITY.powers),
    Column::unlisted("predicted_vy", Element::Scalar, VELOCITY.powers),
    Column::unlisted("predicted_vz", Element::Scalar, VELOCITY.powers),
    Column::unlisted("predicted_smoothing", Element::Scalar, POSITION.powers),
    Column::unlisted("predicted_energy", Element::Scalar, POTENTIAL.powers),
];

/// What one column holds, and what files call it.
#[derive(Debug, PartialEq)]
pub struct Column {
    /// Its name in checkpoints.
    pub name: &'static str,
    /// Its heading in a table, or a vector's three. A column with none is left out of particle files.
    pub headings: &'static [&'static str],
    /// Its dataset in HDF5.
    pub dataset: &'static str,
    pub element: Element,
    pub powers: Powers,
    pub extent: Extent,
}

/// The type of one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Element {
    Vector,
    Scalar,
    Integer,
}

/// A quantity's dimension, as powers of the three that a system of units is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Powers {
    pub mass: i32,
    pub length: i32,
    pub speed: i32,
}

/// How many rows a column has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Extent {
    EachBody,
    /// One row, for a number that belongs to the run, such as a thermostat's.
    WholeRun,
}

/// A column's rows, in the user's units.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(serde::Serialize, serde::Deserialize))]
pub enum Values {
    Vectors(Vec<DVec3>),
    Scalars(Vec<f64>),
    Integers(Vec<u32>),
}

/// Columns with their values, in the order of the bodies that they go with.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Columns(Vec<(&'static Column, Values)>);

impl Powers {
    /// The size of this quantity's unit, from those of mass, length and speed.
    pub fn unit(self, mass: f64, length: f64, speed: f64) -> f64 {
        mass.powi(self.mass) * length.powi(self.length) * speed.powi(self.speed)
    }
}

impl Extent {
    pub fn rows(self, bodies: usize) -> usize {
        match self {
            Self::EachBody => bodies,
            Self::WholeRun => 1,
        }
    }
}

impl Column {
    /// A column for each body, which particle files leave out.
    pub const fn unlisted(name: &'static str, element: Element, powers: Powers) -> Self {
        Self { name, headings: &[], dataset: "", element, powers, extent: Extent::EachBody }
    }

    pub fn rows(&self, bodies: usize) -> usize {
        self.extent.rows(bodies)
    }
}

impl Values {
    pub fn zeros(element: Element, rows: usize) -> Self {
        match element {
            Element::Vector => Self::Vectors(vec![DVec3::ZERO; rows]),
            Element::Scalar => Self::Scalars(vec![0.0; rows]),
            Element::Integer => Self::Integers(vec![0; rows]),
        }
    }

    /// The values at `rows`, in that order. A row past the end gives zero.
    pub fn select(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        fn pick<T: Copy + Default>(values: &[T], rows: impl IntoIterator<Item = usize>) -> Vec<T> {
            rows.into_iter().map(|row| values.get(row).copied().unwrap_or_default()).collect()
        }
        match self {
            Self::Vectors(values) => Self::Vectors(pick(values, rows)),
            Self::Scalars(values) => Self::Scalars(pick(values, rows)),
            Self::Integers(values) => Self::Integers(pick(values, rows)),
        }
    }
}

impl Columns {
    pub fn iter(&self) -> impl Iterator<Item = (&'static Column, &Values)> {
        self.0.iter().map(|(column, values)| (*column, values))
    }

    pub fn get(&self, column: &Column) -> Option<&Values> {
        self.0.iter().find(|(own, _)| own.name == column.name).map(|(_, values)| values)
    }

    /// The values of a column of scalars.
    pub fn scalars(&self, column: &Column) -> Option<&[f64]> {
        if let Values::Scalars(values) = self.get(column)? { Some(values) } else { None }
    }

    pub fn get_mut(&mut self, column: &Column) -> Option<&mut Values> {
        self.0.iter_mut().find(|(own, _)| own.name == column.name).map(|(_, values)| values)
    }

    /// Adds a column, or replaces its values.
    pub fn set(&mut self, column: &'static Column, values: Values) {
        match self.get_mut(column) {
            Some(old) => *old = values,
            None => self.0.push((column, values)),
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&'static Column) -> bool) {
        self.0.retain(|(column, _)| keep(column));
    }

    /// The columns of the bodies at `rows`, in that order. A row past the end, as of a body that is added, gives zero.
    pub fn select(&self, rows: impl IntoIterator<Item = usize> + Clone) -> Self {
        let select = |(column, values): (&'static Column, &Values)| match column.extent {
            Extent::EachBody => (column, values.select(rows.clone())),
            Extent::WholeRun => (column, values.clone()),
        };
        self.iter().map(select).collect()
    }
}

impl FromIterator<(&'static Column, Values)> for Columns {
    fn from_iter<I: IntoIterator<Item = (&'static Column, Values)>>(columns: I) -> Self {
        Self(columns.into_iter().collect())
    }
}
