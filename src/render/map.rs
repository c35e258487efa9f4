//! The scale of a map: what its numbers mean, and where its colour bar ends.

use super::subject::Emission;
use super::{Camera, Encoding, PictureFormat, Renderer, Shot, Subject, Survey};
use crate::bodies::quantile;
use crate::gpu::GpuError;
use crate::settings::{LookSettings, MapLevel, MapQuantity, SettingError};
use crate::units::{Dimension, UnitError, Units};

/// A density map's default range, about the typical surface density.
const DENSITY_RANGE: [f64; 2] = [1e-3, 30.0];

/// What a map adds up: the shown bodies' mass, or their number if they are all tracers.
#[derive(Clone, Copy, Debug)]
pub(super) struct MapTotal {
    total: f64,
    is_mass: bool,
}

impl MapTotal {
    pub fn of(subject: &Subject, look: &LookSettings) -> Self {
        let mass: f64 = subject.shown(look).map(|(_, emission)| emission.mass).sum();
        let count = || subject.shown(look).map(|(_, emission)| emission.count).sum::<usize>().max(1) as f64;
        Self { total: if mass > 0.0 { mass } else { count() }, is_mass: mass > 0.0 }
    }

    pub fn share_of(self, emission: &Emission) -> f64 {
        (if self.is_mass { emission.mass } else { emission.count as f64 }) / self.total
    }
}

/// The speed that the shaders hold a map's velocities as fractions of.
pub(super) fn speed_limit(survey: &Survey) -> f64 {
    Some(3.0 * survey.top_speed()).filter(|speed| speed.is_normal()).unwrap_or(1.0)
}

/// The range that the look asks for, in the bodies' units.
pub(super) fn given_range(subject: &Subject, look: &LookSettings) -> Result<Option<[f64; 2]>, SettingError> {
    let Some(levels) = &look.map.range else {
        return Ok(None);
    };
    let refusal = |problem: String| SettingError::new("look.map.range", problem);
    let read = |level| read_level(level, subject.labels.units, look.map.quantity);
    let [low, high] =
        levels.each_ref().map(|level| read(level).map_err(|error| refusal(format!("is unclear: {error}"))));
    match (low?, high?) {
        (low, high) if !(low < high && (high - low).is_finite()) => {
            Err(refusal("must rise from its first value to its second".into()))
        }
        (..=0.0, _) if !look.map.quantity.is_speed() => {
            Err(refusal("must be above 0, because density is shown on a logarithmic scale".into()))
        }
        (low, high) => Ok(Some([low, high])),
    }
}

fn read_level(level: &MapLevel, units: Units, quantity: MapQuantity) -> Result<f64, UnitError> {
    match (level, quantity) {
        (MapLevel::Bare(value), _) => Ok(*value),
        (MapLevel::WithUnit(text), MapQuantity::Velocity | MapQuantity::Dispersion) => {
            units.parse(text, Dimension::Speed)
        }
        (MapLevel::WithUnit(text), MapQuantity::PositionVelocity) => Err(UnitError::NotFinite(text.clone())),
        (MapLevel::WithUnit(text), MapQuantity::Density | MapQuantity::Gas) => {
            let squared = text.rsplit_once('/').and_then(|(mass, area)| {
                Some((mass, area.trim().strip_suffix(['2', '²'])?.trim_end_matches(['^', '*'])))
            });
            match squared {
                Some((mass, length)) => {
                    Ok(units.parse(mass, Dimension::Mass)? / units.parse(length, Dimension::Length)?.powi(2))
                }
                None => text.trim().parse().map_err(|_| UnitError::Unknown {
                    name: text.clone(),
                    known: "the surface densities, such as \"10 Msun/pc^2\"".into(),
                }),
            }
        }
    }
}

/// What a position-velocity cut takes in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    /// The slit's width.
    pub slit: f64,
    /// The velocity at the top of the picture.
    pub top_speed: f64,
}

/// How a map's grid turns into physical values and colours.
#[derive(Clone, Debug)]
pub struct MapScale {
    /// The ends of the colour bar, in the bodies' units.
    pub range: [f64; 2],
    pub cut: Option<Cut>,
    /// The surface density, or a cut's mass per length and speed, that a 1 in the grid's first channel stands for.
    pub(crate) density_unit: f64,
    /// The velocity that a 1 in its second channel stands for.
    pub(crate) speed_unit: f64,
    /// The surface density below which a velocity means too little to be shown.
    pub(crate) faintest: f64,
    /// False when the shown bodies are all tracers, and are counted.
    pub(crate) is_mass: bool,
}

impl MapScale {
    /// The scale for one shot. A range that is not given comes from the start, so it holds through a film.
    pub fn new(subject: &Subject, survey: &Survey, camera: &Camera, look: &LookSettings) -> Self {
        let map_total = MapTotal::of(subject, look);
        let typical = map_total.total * subject.surface_brightness();
        let usual_speed = || {
            let mut speeds: Vec<f64> =
                subject.start().velocities_of(&camera.follow).iter().map(|v| v.length()).collect();
            Some(quantile(&mut speeds, 0.9)).filter(|speed| speed.is_normal()).unwrap_or(subject.high_speed())
        };
        let cut = look.is_cut().then(|| Cut {
            slit: look.map.slit.unwrap_or(0.05 * camera.width),
            top_speed: look.map.top_speed.unwrap_or_else(|| 1.6 * usual_speed()),
        });
        let typical = typical * cut.map_or(1.0, |cut| cut.slit / cut.top_speed);
        let fitted = || match look.map.quantity {
            MapQuantity::Velocity => [-1.0, 1.0].map(|end| end * usual_speed()),
            MapQuantity::Dispersion => [0.0, 0.6 * usual_speed()],
            _ => DENSITY_RANGE.map(|factor| factor * typical),
        };
        Self {
            range: given_range(subject, look).ok().flatten().unwrap_or_else(fitted),
            cut,
            density_unit: map_total.total / camera.width / cut.map_or(camera.width, |cut| 2.0 * cut.top_speed),
            speed_unit: speed_limit(survey),
            faintest: DENSITY_RANGE[0] * typical,
            is_mass: map_total.is_mass,
        }
    }
}

impl Subject {
    /// What a reader of a map should know of the bodies in it.
    pub(crate) fn map_notices(&self, look: &LookSettings) -> Vec<String> {
        if look.map.quantity == MapQuantity::Gas {
            return Vec::new();
        }
        let is_left_out = |index: &usize| self.emissions[*index].mass > 0.0 && !self.is_shown(look, *index);
        let names: Vec<&str> =
            (0..self.emissions.len()).filter(is_left_out).map(|index| &*self.populations[index].name).collect();
        let left_out = format!(
            "the map leaves out {}; `--show all` takes in every population",
            names[..names.len().min(8)].join(", ")
        );
        let counted = "the shown bodies are all massless, so the map counts them".to_owned();
        let notices = [(!names.is_empty()).then_some(left_out), (!MapTotal::of(self, look).is_mass).then_some(counted)];
        notices.into_iter().flatten().collect()
    }
}

impl Renderer {
    /// A colour bar that suits what is in this one map; `None` if nothing is.
    pub(crate) async fn fitted_range(
        &mut self,
        shot: &Shot<'_>,
        size: [u32; 2],
    ) -> Result<Option<[MapLevel; 2]>, GpuError> {
        let shrink = size[0].max(size[1]).div_ceil(1024);
        let size = size.map(|side| side.div_ceil(shrink));
        let grid: Vec<[f32; 2]> =
            self.read(shot, PictureFormat { size, supersample: 1, encoding: Encoding::Grid }).await?;
        let scale = MapScale::new(self.subject(), shot.survey, shot.camera, shot.look);
        let densities = || grid.iter().map(|[density, _]| f64::from(*density) * scale.density_unit);
        let range = match shot.look.map.quantity {
            MapQuantity::Density | MapQuantity::Gas | MapQuantity::PositionVelocity => {
                let peak = densities().fold(0.0, f64::max);
                [(1e-4 * peak).min(10.0 * scale.faintest).max(densities().fold(peak, f64::min).min(0.1 * peak)), peak]
            }
            quantity @ (MapQuantity::Velocity | MapQuantity::Dispersion) => {
                let dense = grid.iter().zip(densities()).filter(|(_, density)| *density > 10.0 * scale.faintest);
                let mut speeds: Vec<f64> = dense.map(|([_, velocity], _)| f64::from(velocity.abs())).collect();
                [if quantity == MapQuantity::Velocity { -1.05 } else { 0.0 }, 1.05]
                    .map(|end| end * quantile(&mut speeds, 0.995) * scale.speed_unit)
            }
        };
        Ok((range[1] > 0.0).then(|| range.map(MapLevel::Bare)))
    }
}
