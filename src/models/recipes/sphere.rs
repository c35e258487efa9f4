//! Spheres: on their own, or as a galaxy's bulge or halo.

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::presets::Scaling;
use crate::bodies::PopulationKind;
use crate::models::checked::{checked, checked_length, checked_mass};
use crate::models::model::{Component, Model, Shape};
use crate::models::shapes::profile::{DensityLaw, King, Profile, SphereModel};
use crate::settings::SettingError;
use crate::units::quantity::{self, Quantity};

/// A galaxy's bulge or halo. What is left out comes from the galaxy's preset.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Spheroid {
    /// Its profile: by default `hernquist` for a bulge and `nfw` for a halo.
    pub model: Option<SphereModel>,
    /// Its whole mass, the taper included. Zero leaves it out.
    #[serde(deserialize_with = "quantity::mass")]
    #[schemars(with = "Option<Quantity>")]
    pub mass: Option<f64>,
    /// The radius at which its profile turns over.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub scale_radius: Option<f64>,
    /// For `nfw`: the virial radius, where the taper starts, in scale radii. By default 10.
    pub concentration: Option<f64>,
    /// For `king`: the central depth W₀. By default 6.
    pub w0: Option<f64>,
    /// Fades the density as a Gaussian of this many scale radii.
    pub taper: Option<f64>,
    /// Its bodies' own softening length.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub softening: Option<f64>,
    /// Its fraction of the galaxy's bodies.
    pub share: Option<f64>,
}

/// A star cluster, or any other sphere on its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sphere {
    /// What plots and labels call it.
    pub name: Option<String>,
    /// Its profile.
    pub model: SphereModel,
    /// What it is made of: by default `halo` for `nfw`, and otherwise `stars`.
    pub kind: Option<PopulationKind>,
    /// Its whole mass, the taper included.
    #[serde(deserialize_with = "quantity::mass")]
    #[schemars(with = "Option<Quantity>")]
    pub mass: Option<f64>,
    /// The radius at which its profile turns over; for `king` the King radius, for `uniform` the edge.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub scale_radius: Option<f64>,
    /// For `nfw`: the virial radius, where the taper starts, in scale radii. By default 10.
    pub concentration: Option<f64>,
    /// For `king`: the central depth W₀. By default 6.
    pub w0: Option<f64>,
    /// Fades the density as a Gaussian of this many scale radii.
    pub taper: Option<f64>,
    /// For `uniform`: 2K/|W| at the start. By default 0, which is cold.
    pub virial_ratio: Option<f64>,
    /// Its bodies' own softening length.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub softening: Option<f64>,
    /// Its fraction of the scene's bodies. By default they go by mass.
    pub share: Option<f64>,
    /// Where its centre starts.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<[Quantity; 3]>")]
    pub position: Option<DVec3>,
    /// How its centre moves at the start.
    #[serde(deserialize_with = "quantity::speed")]
    #[schemars(with = "Option<[Quantity; 3]>")]
    pub velocity: Option<DVec3>,
}

impl Spheroid {
    /// These values, with the preset's where there are none.
    pub(super) fn or_preset(&self, preset: &Spheroid, scaling: Scaling) -> Spheroid {
        // The preset's shape parameters mean nothing to another profile.
        let shape = |value: Option<f64>| value.filter(|_| self.model.is_none() || self.model == preset.model);
        Spheroid {
            model: self.model.or(preset.model),
            mass: scaling.mass(self.mass, preset.mass),
            scale_radius: scaling.length(self.scale_radius, preset.scale_radius),
            concentration: self.concentration.or(shape(preset.concentration)),
            w0: self.w0,
            taper: self.taper.or(shape(preset.taper)),
            softening: self.softening,
            share: self.share.or(preset.share),
        }
    }

    /// `virial_ratio` is `None` in a galaxy, where every component must be in equilibrium.
    pub(super) fn component(
        &self,
        key: &str,
        name: String,
        kind: PopulationKind,
        virial_ratio: Option<f64>,
    ) -> Result<Component, SettingError> {
        let usual = if kind == PopulationKind::Halo { SphereModel::Nfw } else { SphereModel::Hernquist };
        let model = self.model.unwrap_or(usual);
        only_for(key, "concentration", self.concentration, model, SphereModel::Nfw)?;
        only_for(key, "w0", self.w0, model, SphereModel::King)?;
        let mass = checked_mass(format!("{key}.mass"), self.mass)?;
        let scale_radius = checked_length(format!("{key}.scale_radius"), self.scale_radius)?;
        let taper = self.taper.map(|taper| checked(format!("{key}.taper"), taper, 1.0..=1e4)).transpose()?;
        let sphere = |law| Shape::Sphere(Profile { law, scale_radius, taper });
        let shape = match (model, virial_ratio) {
            (SphereModel::Plummer, _) => sphere(DensityLaw::Plummer),
            (SphereModel::Hernquist, _) => sphere(DensityLaw::Hernquist),
            (SphereModel::King, _) => {
                sphere(DensityLaw::King(King::new(checked(format!("{key}.w0"), self.w0.unwrap_or(6.0), 0.5..=16.0)?)))
            }
            (SphereModel::Nfw, _) => {
                let concentration = self.concentration.unwrap_or(10.0);
                sphere(DensityLaw::Nfw {
                    concentration: checked(format!("{key}.concentration"), concentration, 2.0..=100.0)?,
                })
            }
            (SphereModel::Uniform, Some(ratio)) => Shape::Uniform {
                radius: scale_radius,
                virial_ratio: checked(format!("{key}.virial_ratio"), ratio, 0.0..=100.0)?,
            },
            (SphereModel::Uniform, None) => {
                let problem = "is `uniform`, which has no equilibrium; use plummer, hernquist, king or nfw";
                return Err(SettingError::new(format!("{key}.model"), problem));
            }
        };
        Component::new(key, name, kind, mass, shape).with(self.softening, self.share)
    }
}

fn only_for(
    key: &str,
    name: &str,
    value: Option<f64>,
    model: SphereModel,
    owner: SphereModel,
) -> Result<(), SettingError> {
    if value.is_none() || model == owner {
        return Ok(());
    }
    Err(SettingError::new(
        format!("{key}.{name}"),
        format!("belongs to the `{owner}` model, but this one is `{model}`"),
    ))
}

impl Sphere {
    /// Checks the recipe. `number` counts the scene's spheres from 1.
    pub(crate) fn resolve(&self, number: usize, restricted: bool) -> Result<Model, SettingError> {
        let key = format!("sphere.{number}");
        let name = self.name.clone().unwrap_or_else(|| format!("Sphere {number}"));
        let usual = if self.model == SphereModel::Nfw { PopulationKind::Halo } else { PopulationKind::Stars };
        only_for(&key, "virial_ratio", self.virial_ratio, self.model, SphereModel::Uniform)?;
        checked(format!("{key}.mass"), self.mass.unwrap_or(1.0), 1e-60..=1e60)?;
        let Self { model, mass, scale_radius, concentration, w0, taper, softening, .. } = *self;
        let spheroid =
            Spheroid { model: Some(model), mass, scale_radius, concentration, w0, taper, softening, share: None };
        let virial_ratio = Some(self.virial_ratio.unwrap_or(0.0));
        let component = spheroid.component(&key, name.clone(), self.kind.unwrap_or(usual), virial_ratio)?;
        let mut model = Model::new(&key, name, vec![component], [self.position, self.velocity], self.share)?;
        if restricted {
            model.restrict();
        }
        Ok(model)
    }
}
