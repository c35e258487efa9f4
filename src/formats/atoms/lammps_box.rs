//! A box as LAMMPS has it: the edges are (lx, 0, 0), (xy, ly, 0) and (xz, yz, lz).

use glam::{DMat3, DVec3};

use crate::domain::Domain;
use crate::formats::Problem;
use crate::units::Units;

#[derive(Clone, Copy, Default)]
pub struct LammpsBox {
    pub low: DVec3,
    pub high: DVec3,
    /// xy, xz and yz.
    pub tilts: DVec3,
}

impl LammpsBox {
    pub fn of(domain: &Domain) -> Result<Self, Problem> {
        let DMat3 { x_axis: a, y_axis: b, z_axis: c } = domain.edges;
        let sides = DVec3::new(a.x, b.y, c.z);
        if [a.y, a.z, b.z] != [0.0; 3] || sides.min_element() <= 0.0 {
            let problem = "LAMMPS needs a box whose first edge lies along x and whose second lies in the xy plane; \
                .extxyz holds any box";
            return Err(Problem::Unsupported(problem.into()));
        }
        Ok(Self { low: domain.origin, high: domain.origin + sides, tilts: DVec3::new(b.x, c.x, c.y) })
    }

    pub fn domain(&self, periodic: [bool; 3]) -> Domain {
        let (sides, tilts) = (self.high - self.low, self.tilts);
        let edges = DMat3::from_cols_array(&[sides.x, 0.0, 0.0, tilts.x, sides.y, 0.0, tilts.y, tilts.z, sides.z]);
        Domain { origin: self.low, edges, periodic }
    }

    /// A dump gives the bounds that enclose a tilted box. A `sign` of 1 goes to those, and -1 comes back.
    pub fn enclosing(self, sign: f64) -> Self {
        let [xy, xz, yz] = self.tilts.to_array();
        let [below, above] =
            [f64::min, f64::max].map(|pick| DVec3::new(pick(xy, 0.0) + pick(xz, 0.0), pick(yz, 0.0), 0.0));
        Self { low: self.low + sign * below, high: self.high + sign * above, ..self }
    }
}

/// The units that LAMMPS calls `name`.
pub fn units_named(name: &str) -> Result<Units, String> {
    let known = Units::OF_ATOMS.into_iter().find(|(known, _)| *known == name).map(|(_, units)| units);
    known.ok_or_else(|| {
        format!("its units are `{}`, and only `metal` and `lj` are read", String::from_iter(name.chars().take(30)))
    })
}
