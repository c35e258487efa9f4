//! How bodies are drawn.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::de::value::{Error as ValueError, StrDeserializer};
use serde::{Deserialize, Serialize};

use super::{AtomLook, MapQuantity, MapSettings, NUMBERS, SettingError, check_visibility, within};
use crate::bodies::{Population, PopulationKind};
use crate::choice::choice;
use crate::units::quantity::{self, Quantity};

choice! {
    /// The kind of picture.
    pub enum Style {
        /// Telescope where there is gas or stars have ages, photo for other crowds, and sprites for a few bodies.
        Auto = "auto",
        /// Smooth starlight, soft dust and a few sharp stars.
        Photo = "photo",
        /// As a space telescope would see it: stars by their ages, lanes of dust and glowing gas.
        Telescope = "telescope",
        /// Each body as a soft, glowing disc.
        Sprites = "sprites",
        /// Each body as a fine point.
        Points = "points",
        /// Projected density or velocity on a colour map, to measure from.
        Map = "map",
        /// Atoms as solid, shaded balls, which is what `auto` is for atoms.
        Spheres = "spheres",
    }
}

choice! {
    /// What a body's colour tells.
    pub enum ColorBy {
        /// Starlight: warm bulges, white discs and blue young stars.
        Population = "population",
        /// The galaxy that it started in.
        Galaxy = "galaxy",
        /// Its speed, from blue for slow to red for fast.
        Speed = "speed",
        /// How far from its galaxy's centre it started, from red inside to blue outside.
        StartingRadius = "starting-radius",
        /// The level of its block step, from blue for the longest step through red for the fifth.
        StepLevel = "step-level",
        /// An atom's element.
        Element = "element",
        /// An atom's potential energy.
        Energy = "energy",
        /// The shear stress on an atom, after von Mises.
        Stress = "stress",
        /// How far an atom's neighbours are from standing in opposite pairs, as they do in a perfect crystal.
        Centrosymmetry = "centrosymmetry",
        /// The crystal round an atom: fcc green, hcp red, bcc blue, icosahedral yellow and any other white.
        Structure = "structure",
    }
}

/// How bodies are drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LookSettings {
    /// The kind of picture.
    pub style: Style,
    /// What a body's colour tells.
    pub color_by: ColorBy,
    /// Stops above the automatic exposure: each one doubles the light.
    pub exposure: f64,
    /// How far the automatic exposure follows a system that shrinks or spreads, from 0 to 1.
    pub adaptation: f64,
    /// How much faint light is lifted against bright; near 0 is linear.
    pub stretch: f64,
    /// The strength of colours; 0 is grey.
    pub saturation: f64,
    /// The share of light that spreads into a glow.
    pub bloom: f64,
    /// A factor on the smoothing lengths of `photo` and `map`.
    pub smoothing: f64,
    /// A factor on the dust's optical depth in `photo`.
    pub dust: f64,
    /// A factor on the light of young stars and their pink knots in `photo`.
    pub young_stars: f64,
    /// A factor on the light that `photo` keeps in sharp stars.
    pub sharp_stars: f64,
    /// The brightness of a sky of foreground stars in `photo`. They are scenery, and not bodies.
    pub field_stars: f64,
    /// A factor on the size of sprites, points and spheres.
    pub size: f64,
    /// Populations to draw that are hidden by default, by name or by kind, such as `halo`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub show: Vec<String>,
    /// Populations to leave out, by name, kind or galaxy.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hide: Vec<String>,
    /// How fully populations show, from 0 to 1, by name, kind or galaxy. A name or a kind also brings out a hidden one.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub visibility: BTreeMap<String, f64>,
    /// How far back in time the trails of few or named bodies reach; 0 draws none.
    #[serde(deserialize_with = "quantity::time")]
    #[schemars(with = "Quantity")]
    pub trails: f64,
    /// Whether bodies that have a name are labelled.
    pub names: bool,
    /// How far the system is from us. With it, maps and the window's ruler give angles on the sky.
    #[serde(deserialize_with = "quantity::length", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Quantity>")]
    pub distance: Option<f64>,
    /// What the `map` style shows.
    pub map: MapSettings,
    /// What the `spheres` style shows.
    #[serde(skip_serializing_if = "AtomLook::is_default")]
    pub atoms: AtomLook,
}

impl Default for LookSettings {
    fn default() -> Self {
        Self {
            style: Style::default(),
            color_by: ColorBy::default(),
            exposure: 0.0,
            adaptation: 0.6,
            stretch: 8.0,
            saturation: 1.0,
            bloom: 0.05,
            smoothing: 1.0,
            dust: 1.0,
            young_stars: 1.0,
            sharp_stars: 1.0,
            field_stars: 0.0,
            size: 1.0,
            show: Vec::new(),
            hide: Vec::new(),
            visibility: BTreeMap::new(),
            trails: 0.0,
            names: true,
            distance: None,
            map: MapSettings::default(),
            atoms: AtomLook::default(),
        }
    }
}

impl LookSettings {
    /// Refuses values that no picture could use.
    pub fn validate(&self) -> Result<(), SettingError> {
        let mut numbers = NUMBERS.into_iter().zip(self.numbers());
        numbers.try_for_each(|((name, range), value)| within(&format!("look.{name}"), value, range))?;
        for (key, size) in
            [("distance", self.distance), ("map.slit", self.map.slit), ("map.top_speed", self.map.top_speed)]
        {
            size.map_or(Ok(()), |size| within(&format!("look.{key}"), size, 1e-30..=1e60))?;
        }
        if let Some([ascension, declination]) = self.map.coordinates {
            within("look.map.coordinates.1", ascension, 0.0..=360.0)?;
            within("look.map.coordinates.2", declination, -90.0..=90.0)?;
        }
        self.atoms.validate()?;
        check_visibility("look.visibility", &self.visibility)
    }

    pub fn is_cut(&self) -> bool {
        self.style == Style::Map && self.map.quantity == MapQuantity::PositionVelocity
    }

    /// The arcseconds that a unit of length spans on the sky, if the distance is known.
    pub fn arcseconds_a_length(&self) -> Option<f64> {
        self.distance.map(|distance| 3600.0 * distance.recip().to_degrees())
    }

    /// Whether `show` or `hide` decides on a population. The closer name wins, and `hide` wins a tie.
    ///
    /// One that has a visibility of its own is drawn even at 0, or its neighbours' smoothing would jump as it faded in.
    pub fn shows(&self, population: &Population) -> Option<bool> {
        if self.visibility.keys().any(|name| Self::brings_out(name, population)) {
            return Some(true);
        }
        let closest = |names: &[String]| names.iter().filter_map(|name| Self::closeness(name, population)).max();
        let (shown, hidden) = (closest(&self.show), closest(&self.hide));
        shown.or(hidden).map(|_| shown > hidden)
    }

    /// Whether it is a population's own name or its kind's.
    pub(crate) fn brings_out(name: &str, population: &Population) -> bool {
        matches!(Self::closeness(name, population), Some(1 | 3))
    }

    /// The factor on the light of a population that is drawn. The stretch lifts faint light, so an even fade needs a steep one.
    pub fn strength(&self, population: &Population) -> f64 {
        let own = self.visibility.iter().filter(|(name, _)| Self::closeness(name, population).is_some());
        own.map(|(_, share)| share * share).product()
    }

    /// Shows or hides one population, whatever is said of its kind or galaxy.
    pub fn set_shown(&mut self, population: &Population, shown: bool) {
        self.visibility.retain(|name, _| !Self::brings_out(name, population));
        self.show.retain(|name| !name.eq_ignore_ascii_case(&population.name));
        self.hide.retain(|name| !name.eq_ignore_ascii_case(&population.name));
        if shown { &mut self.show } else { &mut self.hide }.push(population.name.clone());
    }

    /// How closely a name picks out a population: by its own name, its galaxy, its kind or `all`.
    pub(crate) fn closeness(name: &str, population: &Population) -> Option<u8> {
        // A galaxy's gas stands where its dust would, and takes that name too.
        let as_dust = population
            .galaxy
            .as_ref()
            .filter(|_| population.kind == PopulationKind::Gas)
            .map(|it| format!("{it} dust"));
        if name.eq_ignore_ascii_case(&population.name) || as_dust.is_some_and(|dust| name.eq_ignore_ascii_case(&dust)) {
            Some(3)
        } else if population.galaxy.as_ref().is_some_and(|galaxy| name.eq_ignore_ascii_case(galaxy)) {
            Some(2)
        } else if kind_named(name) == Some(population.kind) {
            Some(1)
        } else {
            name.eq_ignore_ascii_case("all").then_some(0)
        }
    }

    /// Whether a name is a kind of population, which any scene may show or hide.
    pub(crate) fn is_kind(name: &str) -> bool {
        kind_named(name).is_some()
    }
}

fn kind_named(name: &str) -> Option<PopulationKind> {
    match name.to_lowercase().replace([' ', '_'], "-").as_str() {
        "dark-matter" => Some(PopulationKind::Halo),
        "disk" => Some(PopulationKind::Disc),
        name => PopulationKind::deserialize(StrDeserializer::<ValueError>::new(name)).ok(),
    }
}
