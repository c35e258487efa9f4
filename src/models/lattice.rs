//! A perfect crystal in a box.

use glam::{DMat3, DVec3, UVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::random::ComponentSeed;
use crate::bodies::{Bodies, Population};
use crate::choice::choice;
use crate::domain::Domain;
use crate::settings::{SettingError, within};
use crate::units::Units;
use crate::units::quantity::{self, Quantity};

choice! {
    /// Where the atoms of a cubic cell are.
    pub enum Crystal {
        /// Face-centred, as in copper and argon.
        Fcc = "fcc",
        /// Body-centred, as in iron and tungsten.
        Bcc = "bcc",
        /// At the corners alone.
        Cubic = "cubic",
    }
}

choice! {
    /// The outline of a crystal.
    pub enum Shape {
        /// All of its cells.
        Block = "block",
        /// The widest round wire along x that they hold, with a waist so that it breaks in the middle.
        Wire = "wire",
    }
}

/// A crystal of one element.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Lattice {
    /// Where the atoms of a cubic cell are.
    pub crystal: Crystal,
    /// The side of a cell.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Quantity")]
    pub constant: f64,
    /// How many cells there are along x, y and z. A body count scales all three alike.
    pub cells: [u32; 3],
    /// The outline that is cut from them.
    #[serde(default)]
    pub shape: Shape,
    /// Empty space that is added to the box along x, y and z, which gives the crystal surfaces. It scales with the cells.
    #[serde(default, deserialize_with = "quantity::length")]
    #[schemars(with = "[Quantity; 3]")]
    pub vacuum: DVec3,
    /// The temperature of the first velocities. Half of that heat soon becomes potential energy.
    #[serde(default)]
    pub temperature: f64,
    /// The energy of one atom that is sent through the middle, as if a neutron had struck it. A body count scales it too.
    #[serde(default)]
    pub recoil: f64,
}

impl Lattice {
    pub fn validate(&self) -> Result<(), SettingError> {
        within("lattice.constant", self.constant, 0.01..=1e3)?;
        within("lattice.temperature", self.temperature, 0.0..=1e8)?;
        within("lattice.recoil", self.recoil, 0.0..=1e7)?;
        self.cells.iter().try_for_each(|&cells| within("lattice.cells", cells.into(), 1.0..=2000.0))?;
        self.vacuum.to_array().iter().try_for_each(|&gap| within("lattice.vacuum", gap, 0.0..=1e5))
    }

    fn basis(&self) -> &'static [[f64; 3]] {
        match self.crystal {
            Crystal::Fcc => &[[0.0; 3], [0.5, 0.5, 0.0], [0.5, 0.0, 0.5], [0.0, 0.5, 0.5]],
            Crystal::Bcc => &[[0.0; 3], [0.5; 3]],
            Crystal::Cubic => &[[0.0; 3]],
        }
    }

    /// The cells that come nearest to `wanted` atoms, in the lattice's own proportions.
    fn cells_for(&self, wanted: Option<usize>) -> UVec3 {
        let own = UVec3::from(self.cells).as_dvec3();
        let scale = wanted.map_or(1.0, |wanted| (wanted as f64 / self.count(None) as f64).cbrt());
        (own * scale).round().as_uvec3().clamp(UVec3::ONE, UVec3::splat(2000))
    }

    /// The sites of the cells that have the least x, in cells from the middle of them all.
    fn layer(&self, cells: UVec3, is_waist: bool) -> impl Iterator<Item = DVec3> {
        let corners = (0..cells.z).flat_map(move |z| (0..cells.y).map(move |y| UVec3::new(0, y, z).as_dvec3()));
        // A quarter of a cell keeps the atoms off the faces, where they would flicker from side to side.
        let sites = corners.flat_map(move |corner| {
            self.basis().iter().map(move |&site| corner + DVec3::from(site) + 0.25 - 0.5 * cells.as_dvec3())
        });
        let radius = f64::from(cells.y.min(cells.z)) * if is_waist { 0.38 } else { 0.5 };
        sites.filter(move |site| self.shape == Shape::Block || site.y.hypot(site.z) <= radius)
    }

    /// The layers in which a wire is narrower.
    fn waist(cells: UVec3) -> std::ops::Range<u32> {
        cells.x * 7 / 16..cells.x * 9 / 16
    }

    pub fn count(&self, wanted: Option<usize>) -> usize {
        let cells = self.cells_for(wanted);
        let (narrow, [whole, waist]) =
            (Self::waist(cells).len(), [false, true].map(|it| self.layer(cells, it).count()));
        whole.saturating_mul(cells.x as usize - narrow).saturating_add(waist.saturating_mul(narrow))
    }

    pub fn domain(&self, wanted: Option<usize>) -> Domain {
        let cells = self.cells_for(wanted).as_dvec3();
        let whole = cells * self.constant + self.vacuum * cells / UVec3::from(self.cells).as_dvec3();
        Domain { origin: -0.5 * whole, edges: DMat3::from_diagonal(whole), periodic: [true; 3] }
    }

    /// Its atoms, of one population. But for a recoil they are at rest together, and at just the temperature asked for.
    pub fn draw(&self, wanted: Option<usize>, units: Units, name: &str, mass: f64, seed: u64) -> Bodies {
        let (cells, mut bodies) = (self.cells_for(wanted), Bodies::new(units));
        let population = bodies.add_population(Population::new(name, Default::default()));
        let mut random = ComponentSeed { seed, model: 0, component: 0 }.shared();
        let layer =
            |x: u32| self.layer(cells, Self::waist(cells).contains(&x)).map(move |site| site + f64::from(x) * DVec3::X);
        for site in (0..cells.x).flat_map(layer) {
            bodies.push(mass, site * self.constant, [(); 3].map(|()| random.normal()).into(), population);
        }
        let (count, constants) = (bodies.len() as f64, units.atomic());
        let drift = bodies.velocities.iter().sum::<DVec3>() / count;
        let drawn: f64 = bodies.velocities.iter().map(|velocity| velocity.distance_squared(drift)).sum();
        let squares = (3.0 * count - 3.0) * constants.boltzmann * self.temperature / (mass * constants.inertia);
        let scale = if drawn > 0.0 { (squares / drawn).sqrt() } else { 0.0 };
        bodies.velocities.iter_mut().for_each(|velocity| *velocity = (*velocity - drift) * scale);

        // Along a row of atoms it would run far down the channel, so it goes along none.
        let heading = DVec3::new(5.0, 3.0, -1.0).normalize();
        let start = -0.12 * f64::from(cells.min_element()) * self.constant * heading;
        let distance = |row: &usize| bodies.positions[*row].distance(start);
        if let Some(row) =
            (0..bodies.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).filter(|_| self.recoil > 0.0)
        {
            let energy = self.recoil * count / self.count(None) as f64;
            bodies.velocities[row] = heading * (2.0 * energy / (mass * constants.inertia)).sqrt();
        }
        bodies
    }
}
