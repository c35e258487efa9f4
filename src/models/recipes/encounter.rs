//! Two galaxies on a Kepler orbit, given as in the papers (Toomre & Toomre 1972).
//!
//! The orbit lies in the xy plane and turns about +z. At pericentre the second galaxy is on the +x
//! side of the first. It is the orbit of two point masses: real haloes overlap and brake each other.

use std::f64::consts::FRAC_PI_2;

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::galaxy::Galaxy;
use crate::models::checked::checked;
use crate::models::model::Model;
use crate::settings::SettingError;
use crate::units::quantity::{self, Quantity};
use crate::units::significant;

/// The orbit of the scene's first two galaxies or spheres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Encounter {
    /// The first galaxy's mass over the second's. It scales the second.
    pub mass_ratio: Option<f64>,
    /// The closest approach, were both point masses.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Quantity")]
    pub pericenter: f64,
    /// 0 is a circle, 1 (the default) a parabola, and more a fly-by.
    #[serde(default = "parabolic")]
    pub eccentricity: f64,
    /// How far apart they start. By default, clear of each other or at apocentre.
    #[serde(default, deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub separation: Option<f64>,
}

fn parabolic() -> f64 {
    1.0
}

/// An encounter as it would go between point masses, for drawing before it is run.
#[derive(Clone, Debug, PartialEq)]
pub struct EncounterPlan {
    /// The two galaxies.
    pub galaxies: [GalaxyPlan; 2],
    /// The time from the start to the closest approach.
    pub time_to_pericenter: f64,
}

/// One galaxy of an [`EncounterPlan`].
#[derive(Clone, Debug, PartialEq)]
pub struct GalaxyPlan {
    /// Where it starts.
    pub position: DVec3,
    /// Its velocity at the start.
    pub velocity: DVec3,
    /// The unit vector along its spin.
    pub spin: DVec3,
    /// How far out its light reaches, roughly.
    pub disc_radius: f64,
    /// Its whole mass.
    pub mass: f64,
    /// Its way through pericentre and out again to the starting separation.
    pub path: Vec<DVec3>,
}

/// The second galaxy's orbit about the first.
struct KeplerOrbit {
    gm: f64,
    pericenter: f64,
    eccentricity: f64,
}

impl KeplerOrbit {
    /// The position and velocity at a distance, on the way in.
    fn inbound(&self, distance: f64) -> (DVec3, DVec3) {
        let latus = self.pericenter * (1.0 + self.eccentricity);
        let cos = if self.eccentricity > 0.0 {
            ((latus / distance - 1.0) / self.eccentricity).clamp(-1.0, 1.0)
        } else {
            -1.0
        };
        let outward = DVec3::new(cos, -(1.0 - cos * cos).sqrt(), 0.0);
        let across = (self.gm * latus).sqrt() / distance;
        (distance * outward, across * DVec3::Z.cross(outward) - self.radial_speed(distance) * outward)
    }

    fn radial_speed(&self, distance: f64) -> f64 {
        let binding = if self.pericenter > 0.0 { (1.0 - self.eccentricity) / self.pericenter } else { 0.0 };
        let latus = self.pericenter * (1.0 + self.eccentricity);
        (self.gm * (2.0 / distance - binding - latus / (distance * distance))).max(0.0).sqrt()
    }

    /// Distances from `start` in to pericentre, which crowd at both ends, where the radial speed is least.
    fn approach(&self, start: f64, fraction: f64) -> f64 {
        self.pericenter + (start - self.pericenter) * (FRAC_PI_2 * fraction).cos().powi(2)
    }

    fn time_from(&self, start: f64) -> f64 {
        const STEPS: usize = 512;
        let leg = |step: usize| {
            let at = |offset: f64| self.approach(start, (step as f64 + offset) / STEPS as f64);
            (at(0.0) - at(1.0)) / self.radial_speed(at(0.5)).max(f64::MIN_POSITIVE)
        };
        (0..STEPS).map(leg).sum()
    }

    fn path_from(&self, start: f64) -> Vec<DVec3> {
        const POINTS: usize = 96;
        let point = |index: usize| {
            let fraction = index as f64 / POINTS as f64;
            match self.eccentricity {
                0.0 => -start * DVec3::new((2.0 * FRAC_PI_2 * fraction).cos(), (2.0 * FRAC_PI_2 * fraction).sin(), 0.0),
                _ => self.inbound(self.approach(start, fraction).max(1e-9 * start)).0,
            }
        };
        let mirrored = (0..POINTS).rev().map(|index| point(index) * DVec3::new(1.0, -1.0, 1.0));
        (0..=POINTS).map(point).chain(mirrored).collect()
    }
}

impl Encounter {
    /// Puts two models on the orbit, about their common centre of mass at the origin.
    ///
    /// `recipes` are those of the models that are galaxies, whose discs it turns.
    pub(crate) fn place(
        &self,
        pair: &mut [Model; 2],
        recipes: &[Galaxy],
        gravity: f64,
    ) -> Result<EncounterPlan, SettingError> {
        let masses = [pair[0].mass(), pair[1].mass()];
        let total = masses[0] + masses[1];
        let orbit = KeplerOrbit {
            gm: gravity * total,
            pericenter: checked("encounter.pericenter".into(), self.pericenter, 0.0..=1e30)?,
            eccentricity: checked("encounter.eccentricity".into(), self.eccentricity, 0.0..=1e3)?,
        };
        let start = self.starting_separation(pair[0].visible_radius() + pair[1].visible_radius())?;
        let (offset, motion) = orbit.inbound(start);
        let path = orbit.path_from(start);

        let mut place = |index: usize, side: f64| {
            let model = &mut pair[index];
            for (name, value) in [("position", model.position), ("velocity", model.velocity)] {
                if value != DVec3::ZERO {
                    let problem = "is set by the `[encounter]`; remove one or the other";
                    return Err(SettingError::new(format!("{}.{name}", model.key), problem));
                }
            }
            let lever = side * masses[1 - index] / total;
            (model.position, model.velocity) = (lever * offset, lever * motion);
            if let Some(recipe) = recipes.get(index) {
                model.orientation = recipe.orientation(&model.key, -side * DVec3::X)?;
            }
            Ok(GalaxyPlan {
                position: model.position,
                velocity: model.velocity,
                spin: model.orientation * DVec3::Z,
                disc_radius: model.visible_radius(),
                mass: masses[index],
                path: path.iter().map(|point| lever * *point).collect(),
            })
        };
        Ok(EncounterPlan { galaxies: [place(0, -1.0)?, place(1, 1.0)?], time_to_pericenter: orbit.time_from(start) })
    }

    /// `touching` is the separation at which the two galaxies' light would meet.
    fn starting_separation(&self, touching: f64) -> Result<f64, SettingError> {
        let (pericenter, eccentricity) = (self.pericenter, self.eccentricity);
        if pericenter == 0.0 && (eccentricity != 1.0 || self.separation.unwrap_or(touching) == 0.0) {
            let problem = "is 0, a head-on fall, which needs `eccentricity = 1` and a `separation`; \
                           for another speed, give each galaxy a position and a velocity";
            return Err(SettingError::new("encounter.pericenter", problem));
        }
        let apocenter =
            if eccentricity < 1.0 { pericenter * (1.0 + eccentricity) / (1.0 - eccentricity) } else { 1e31 };
        let refusal = |given: f64, limit: &str, value: f64| {
            let problem =
                format!("is {}, but this orbit's {limit} is {}", significant(given, 6), significant(value, 6));
            Err(SettingError::new("encounter.separation", problem + "; start between pericentre and apocentre"))
        };
        match self.separation {
            None => Ok((4.0 * touching.max(pericenter)).min(apocenter)),
            Some(given) if given < pericenter => refusal(given, "pericentre", pericenter),
            // An apocentre may well be typed with a few figures.
            Some(given) if given > 1.001 * apocenter => refusal(given, "apocentre", apocenter),
            Some(given) => Ok(given.min(apocenter)),
        }
    }
}
