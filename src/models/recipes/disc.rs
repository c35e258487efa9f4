//! The recipes of a galaxy's disc, and of the young stars, dust and gas within it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::presets::Scaling;
use crate::bodies::PopulationKind;
use crate::models::checked::{checked, checked_length, checked_mass};
use crate::models::model::{Component, Shape};
use crate::models::shapes::disc::{ArmWave, DiscShape, EDGE, GasDiscShape, LayerShape, NamedStar};
use crate::settings::SettingError;
use crate::units::quantity::{self, Quantity};

/// A galaxy's disc of old stars. What is left out comes from the galaxy's preset.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Disc {
    /// Its mass. Zero leaves it out, with its young stars and dust.
    #[serde(deserialize_with = "quantity::mass")]
    #[schemars(with = "Option<Quantity>")]
    pub mass: Option<f64>,
    /// The radius over which its density falls by e.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub scale_radius: Option<f64>,
    /// z₀ in sech²(z/z₀). By default a fifth of the scale radius.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub scale_height: Option<f64>,
    /// Toomre's Q at 2.4 scale radii. Below 1 the disc breaks into clumps. By default 1.5.
    pub toomre_q: Option<f64>,
    /// The spiral arms that its young stars and dust start with. By default 2; 0 is none.
    pub arms: Option<u32>,
    /// The arms' pitch angle in degrees. By default 18.
    pub pitch: Option<f64>,
    /// Its bodies' own softening length.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub softening: Option<f64>,
    /// Its fraction of the galaxy's bodies.
    pub share: Option<f64>,
    /// Stars that carry a label, such as the Sun.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub named_stars: Vec<NamedStar>,
}

/// A disc's young stars or dust.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Layer {
    /// h in the surface density R exp(−R/h), which leaves the bulge clear. By default the disc's.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub scale_radius: Option<f64>,
    /// z₀ in sech²(z/z₀). By default a quarter of the disc's.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub scale_height: Option<f64>,
    /// The fraction of its bodies that lie in clumps. By default 0.3 for young stars and 0.6 for dust.
    pub clumping: Option<f64>,
    /// Its fraction of the galaxy's bodies. Zero leaves it out.
    pub share: Option<f64>,
}

/// A disc's gas.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GasDisc {
    /// Its share of the disc's mass. By default 0.15; zero leaves it out.
    pub fraction: Option<f64>,
    /// The radius over which its surface density falls by e. By default 1.5 times the disc's.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub scale_radius: Option<f64>,
    /// Its fraction of the galaxy's bodies.
    pub share: Option<f64>,
}

/// Dust lanes lie on the inner edge of the bright arms.
const DUST_PHASE: f64 = 0.6;

fn wave_of(disc: &DiscShape, phase: f64, crowding: f64) -> ArmWave {
    ArmWave { arms: disc.arms.into(), pitch: disc.pitch, radius: disc.scale_radius, phase, crowding }
}

impl GasDisc {
    pub const USUAL_FRACTION: f64 = 0.15;

    /// The gas of a disc whose stars and gas together are `disc`.
    pub(super) fn component(&self, key: &str, name: String, disc: &DiscShape) -> Result<Component, SettingError> {
        let fraction = checked(format!("{key}.fraction"), self.fraction.unwrap_or(Self::USUAL_FRACTION), 0.0..=0.8)?;
        let (mass, radius) = (fraction * disc.mass, disc.scale_radius);
        let scale_radius = self.scale_radius.unwrap_or(1.5 * radius);
        let scale_radius = checked(format!("{key}.scale_radius"), scale_radius, 0.2 * radius..=2.5 * radius)?;
        let source = DiscShape { mass, scale_radius, scale_height: 0.5 * disc.scale_height, ..disc.clone() };
        let shape = GasDiscShape { source, wave: wave_of(disc, DUST_PHASE, 0.6) };
        Component::new(key, name, PopulationKind::Gas, mass, Shape::GasDisc(shape)).with(None, self.share)
    }
}

impl Disc {
    /// These values, with the preset's where there are none.
    pub(super) fn or_preset(&self, preset: &Disc, scaling: Scaling) -> Disc {
        Disc {
            mass: scaling.mass(self.mass, preset.mass),
            scale_radius: scaling.length(self.scale_radius, preset.scale_radius),
            scale_height: scaling.length(self.scale_height, preset.scale_height),
            toomre_q: self.toomre_q.or(preset.toomre_q),
            ..self.clone()
        }
    }

    /// The checked disc, and its shape for the layers within it.
    pub(super) fn component(&self, key: &str, name: String) -> Result<(Component, DiscShape), SettingError> {
        let mass = checked_mass(format!("{key}.mass"), self.mass)?;
        let scale_radius = checked_length(format!("{key}.scale_radius"), self.scale_radius)?;
        let height = self.scale_height.unwrap_or(0.2 * scale_radius);
        for (index, star) in self.named_stars.iter().enumerate() {
            let key = format!("{key}.named_stars.{}", index + 1);
            checked(format!("{key}.radius"), star.radius, 0.01 * scale_radius..=EDGE * scale_radius)?;
            checked(format!("{key}.azimuth"), star.azimuth, -360.0..=360.0)?;
        }
        let shape = DiscShape {
            mass,
            scale_radius,
            scale_height: checked(format!("{key}.scale_height"), height, 1e-3 * scale_radius..=scale_radius)?,
            toomre_q: checked(format!("{key}.toomre_q"), self.toomre_q.unwrap_or(1.5), 0.0..=100.0)?,
            arms: checked(format!("{key}.arms"), self.arms.unwrap_or(2).into(), 0.0..=8.0)? as u32,
            pitch: checked(format!("{key}.pitch"), self.pitch.unwrap_or(18.0), 5.0..=30.0)?.to_radians(),
            named_stars: self.named_stars.clone(),
        };
        let mut component = Component::new(key, name, PopulationKind::Disc, mass, Shape::Disc(shape.clone()));
        component.share.least += self.named_stars.len();
        Ok((component.with(self.softening, self.share)?, shape))
    }
}

impl Layer {
    pub(super) fn component(
        &self,
        key: &str,
        name: String,
        kind: PopulationKind,
        disc: &DiscShape,
    ) -> Result<Component, SettingError> {
        let is_dust = kind == PopulationKind::Dust;
        let (radius, height) = (disc.scale_radius, disc.scale_height);
        let scale_radius = self.scale_radius.unwrap_or(if is_dust { 0.8 * radius } else { radius });
        let scale_height = self.scale_height.unwrap_or(0.25 * height);
        let shape = LayerShape {
            scale_radius: checked(format!("{key}.scale_radius"), scale_radius, 0.1 * radius..=2.0 * radius)?,
            scale_height: checked(format!("{key}.scale_height"), scale_height, 0.01 * height..=2.0 * height)?,
            clumping: checked(
                format!("{key}.clumping"),
                self.clumping.unwrap_or(if is_dust { 0.6 } else { 0.3 }),
                0.0..=1.0,
            )?,
            wave: wave_of(disc, if is_dust { DUST_PHASE } else { 0.0 }, 0.7),
            clump_length: if is_dust { 10.0 } else { 1.0 },
        };
        Component::new(key, name, kind, 0.0, Shape::Layer(shape)).with(None, self.share)
    }
}
