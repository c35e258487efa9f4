//! A galaxy's recipe: a preset scaled by mass, with any of its values overridden.

use glam::{DMat3, DQuat, DVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::disc::{Disc, GasDisc, Layer};
use super::presets::{Preset, Scaling};
use super::rings::Rings;
use super::sphere::Spheroid;
use crate::bodies::PopulationKind;
use crate::models::checked::{checked, checked_mass};
use crate::models::model::{Component, Model, Shape};
use crate::models::shares::Share;
use crate::settings::SettingError;
use crate::units::Units;
use crate::units::quantity::{self, Quantity};

/// A galaxy, with each component in equilibrium in the potential of all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Galaxy {
    /// What plots and labels call it.
    pub name: Option<String>,
    /// The galaxy to start from. Without one, it has only the components that are listed.
    pub preset: Option<Preset>,
    /// Its whole mass. The preset's masses scale with it, and its sizes with the cube root.
    #[serde(deserialize_with = "quantity::mass")]
    #[schemars(with = "Option<Quantity>")]
    pub mass: Option<f64>,
    /// i: the tilt of its spin from the orbit's, in degrees. 0 is prograde and 180 retrograde.
    pub inclination: Option<f64>,
    /// ω: the argument of pericentre, in degrees from the line where its disc cuts the orbit's plane.
    pub argument: Option<f64>,
    /// The direction of its spin, in place of `inclination` and `argument`.
    #[schemars(with = "Option<[f64; 3]>")]
    pub spin: Option<DVec3>,
    /// Where its centre starts, if no encounter places it.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<[Quantity; 3]>")]
    pub position: Option<DVec3>,
    /// How its centre moves at the start, if no encounter places it.
    #[serde(deserialize_with = "quantity::speed")]
    #[schemars(with = "Option<[Quantity; 3]>")]
    pub velocity: Option<DVec3>,
    /// Its fraction of the scene's bodies. By default they go by mass.
    pub share: Option<f64>,
    /// Whether it is a rigid potential with tracers for stars. By default, as the scene says.
    pub restricted: Option<bool>,
    /// Its disc of old stars.
    pub disc: Option<Disc>,
    /// The young stars in its disc.
    pub young_stars: Option<Layer>,
    /// The dust in its disc.
    pub dust: Option<Layer>,
    /// The gas in its disc, which takes the place of the dust. It needs a `gas.model`.
    pub gas: Option<GasDisc>,
    /// Its bulge.
    pub bulge: Option<Spheroid>,
    /// Its dark halo.
    pub halo: Option<Spheroid>,
    /// A point mass at its centre.
    pub black_hole: Option<BlackHole>,
    /// Bodies on circular orbits in its plane.
    pub rings: Option<Rings>,
}

/// One body at a galaxy's centre.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BlackHole {
    /// Its mass. Zero leaves it out.
    #[serde(deserialize_with = "quantity::mass")]
    #[schemars(with = "Option<Quantity>")]
    pub mass: Option<f64>,
    /// Its own softening length.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub softening: Option<f64>,
}

/// What a scene lets its galaxies be.
#[derive(Clone, Copy)]
pub(crate) struct Mode {
    pub restricted: bool,
    /// If not, the gas's mass stays with the disc's stars, and tracers stand for its dust.
    pub allows_gas: bool,
}

impl Galaxy {
    /// Checks the recipe. `number` counts the scene's galaxies from 1, and `factor` scales every mass.
    pub(crate) fn resolve(
        &self,
        number: usize,
        units: Units,
        Mode { restricted, allows_gas }: Mode,
        factor: f64,
    ) -> Result<Model, SettingError> {
        let key = format!("galaxy.{number}");
        let name = self.name.clone().unwrap_or_else(|| format!("Galaxy {number}"));
        let restricted = self.restricted.unwrap_or(restricted);
        let components = self.with_preset(&key, units, factor)?.components(&key, &name, allows_gas && !restricted)?;
        let mut model = Model::new(&key, name, components, [self.position, self.velocity], self.share)?;
        if model.mass() == 0.0 {
            let problem = "has no mass; give it a `preset` such as \"milky-way\", or a disc, bulge, halo or black_hole";
            return Err(SettingError::new(key, problem));
        }
        if restricted {
            model.restrict();
        }
        model.orientation = self.orientation(&key, DVec3::X)?;
        Ok(model)
    }

    /// The share of its disc's mass that it asks to be gas.
    pub(crate) fn gas_fraction(&self) -> f64 {
        self.gas.as_ref().map_or(0.0, |gas| gas.fraction.unwrap_or(GasDisc::USUAL_FRACTION))
    }

    fn component_masses(&self) -> [Option<f64>; 5] {
        let of_spheroid = |spheroid: &Option<Spheroid>| spheroid.as_ref()?.mass;
        [
            self.disc.as_ref().and_then(|disc| disc.mass),
            of_spheroid(&self.bulge),
            of_spheroid(&self.halo),
            self.black_hole.as_ref().and_then(|hole| hole.mass),
            self.rings.as_ref().and_then(|rings| rings.mass),
        ]
    }

    fn listed_mass(&self) -> f64 {
        self.component_masses().into_iter().flatten().sum()
    }

    /// The recipe with every value of its preset written out and scaled.
    fn with_preset(&self, key: &str, units: Units, factor: f64) -> Result<Galaxy, SettingError> {
        let total = self.mass.map(|mass| checked(format!("{key}.mass"), mass, 1e-60..=1e60)).transpose()?;
        let no_scale = "is a real galaxy, and needs physical units; put `units = \"galactic\"` at the top of the scene";
        let preset = match self.preset {
            Some(preset) => preset.recipe(units).ok_or_else(|| SettingError::new(format!("{key}.preset"), no_scale))?,
            None => Galaxy::default(),
        };
        let to_total = |listed: f64| factor * total.filter(|_| listed > 0.0).map_or(1.0, |total| total / listed);
        let given = if self.preset.is_some() { factor } else { to_total(self.listed_mass()) };
        let scaling = Scaling { preset: to_total(preset.listed_mass()), given };

        fn merge<T: Clone + Default>(given: &Option<T>, preset: &Option<T>, over: impl Fn(&T, &T) -> T) -> Option<T> {
            let filled = |part: &Option<T>| part.clone().unwrap_or_default();
            (given.is_some() || preset.is_some()).then(|| over(&filled(given), &filled(preset)))
        }
        let mut full = Galaxy {
            disc: merge(&self.disc, &preset.disc, |given, preset| given.or_preset(preset, scaling)),
            bulge: merge(&self.bulge, &preset.bulge, |given, preset| given.or_preset(preset, scaling)),
            halo: merge(&self.halo, &preset.halo, |given, preset| given.or_preset(preset, scaling)),
            black_hole: self.black_hole.clone().map(|hole| BlackHole { mass: scaling.mass(hole.mass, None), ..hole }),
            rings: self.rings.clone().map(|rings| Rings { mass: scaling.mass(rings.mass, None), ..rings }),
            ..self.clone()
        };

        // Where the stars are overridden, the preset's halo makes up the whole mass.
        let excess = total.map_or(0.0, |total| full.listed_mass() - factor * total);
        let is_halo_free = self.halo.as_ref().is_none_or(|halo| halo.mass.is_none());
        if let Some(Spheroid { mass: Some(halo), .. }) = full.halo.as_mut().filter(|_| is_halo_free) {
            *halo -= excess;
            if *halo < 0.0 {
                return Err(SettingError::new(format!("{key}.mass"), "is less than the masses of the galaxy's parts"));
            }
        }
        Ok(full)
    }

    /// The disc's old stars, and then the layers within it.
    fn disc_components(
        &self,
        disc: &Disc,
        key: &str,
        name: &str,
        allows_gas: bool,
    ) -> Result<Vec<Component>, SettingError> {
        let (key_of, name_of) = (|part| part_key(key, part), |part| part_name(name, part));
        let (whole, shape) = disc.component(&key_of("disc"), name_of("disc"))?;
        let layer = |part, layer: &Option<Layer>, kind| {
            layer.clone().unwrap_or_default().component(&key_of(part), name_of(part), kind, &shape)
        };
        let mut young = layer("young_stars", &self.young_stars, PopulationKind::YoungStars)?;
        let dust = layer("dust", &self.dust, PopulationKind::Dust)?;
        let gas = self.gas.as_ref().map(|gas| gas.component(&key_of("gas"), name_of("gas"), &shape)).transpose()?;
        let softening = whole.softening;
        let (stars, cold) = match gas.filter(|gas| allows_gas && gas.mass > 0.0) {
            Some(gas) => {
                // Real ones will soon outshine them.
                young.share.weight *= 0.4;
                let stars = Disc { mass: Some(whole.mass - gas.mass), ..disc.clone() };
                (stars.component(&key_of("disc"), name_of("disc"))?.0, gas)
            }
            None => (whole, dust),
        };
        Ok(vec![stars, Component { softening, ..young }, Component { softening, ..cold }])
    }

    fn components(&self, key: &str, name: &str, allows_gas: bool) -> Result<Vec<Component>, SettingError> {
        let (key_of, name_of) = (|part| part_key(key, part), |part| part_name(name, part));
        let mut components = match self.disc.as_ref().filter(|disc| disc.mass != Some(0.0)) {
            Some(disc) => self.disc_components(disc, key, name, allows_gas)?,
            None => Vec::new(),
        };
        for (part, spheroid, kind) in
            [("bulge", &self.bulge, PopulationKind::Bulge), ("halo", &self.halo, PopulationKind::Halo)]
        {
            if let Some(spheroid) = spheroid.as_ref().filter(|spheroid| spheroid.mass != Some(0.0)) {
                components.push(spheroid.component(&key_of(part), name_of(part), kind, None)?);
            }
        }
        if let Some(rings) = &self.rings {
            let rings = rings.component(&key_of("rings"), name_of("rings"))?;
            if rings.mass > 0.0 && !components.is_empty() {
                let problem =
                    "would put a disc, bulge or halo out of equilibrium; leave it out to make the rings tracers";
                return Err(SettingError::new(key_of("rings.mass"), problem));
            }
            components.push(rings);
        }
        if let Some(hole) = self.black_hole.as_ref().filter(|hole| hole.mass != Some(0.0)) {
            let mass = checked_mass(key_of("black_hole.mass"), hole.mass)?;
            let point = Component::new(
                &key_of("black_hole"),
                name_of("black_hole"),
                PopulationKind::BlackHole,
                mass,
                Shape::Point,
            );
            components.push(Component { share: Share::fixed(1), ..point.with(hole.softening, None)? });
        }
        Ok(components)
    }

    /// The turn from the galaxy's own axes, given the direction to its companion at pericentre.
    pub(super) fn orientation(&self, key: &str, to_companion: DVec3) -> Result<DQuat, SettingError> {
        if let Some(spin) = self.spin {
            let refusal = |problem| SettingError::new(format!("{key}.spin"), problem);
            if self.inclination.is_some() || self.argument.is_some() {
                return Err(refusal("and `inclination` or `argument` both set the spin; keep one or the other"));
            }
            let spin = spin.try_normalize().ok_or_else(|| refusal("must be a direction, such as [0, 0, 1]"))?;
            return Ok(DQuat::from_rotation_arc(DVec3::Z, spin));
        }
        let angle = |name: &str, degrees: Option<f64>| {
            checked(format!("{key}.{name}"), degrees.unwrap_or(0.0), -360.0..=360.0).map(f64::to_radians)
        };
        let (sin, cos) = angle("inclination", self.inclination)?.sin_cos();
        let nodes = DQuat::from_rotation_z(-angle("argument", self.argument)?) * to_companion;
        let spin = DVec3::Z * cos + DVec3::Z.cross(nodes) * sin;
        Ok(DQuat::from_mat3(&DMat3::from_cols(nodes, spin.cross(nodes), spin)))
    }
}

fn part_key(galaxy: &str, part: &str) -> String {
    format!("{galaxy}.{part}")
}

fn part_name(galaxy: &str, part: &str) -> String {
    format!("{galaxy} {}", part.replace('_', " "))
}
