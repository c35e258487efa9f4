//! What the renderer knows of a set of bodies, worked out once from their starting state.
//!
//! A file says little more than where its bodies are. From a sample of them this module finds the
//! galaxies, shares out the light and dust, and meters the exposure, so that no file needs tuning
//! and nothing depends on the number of bodies.

mod groups;
mod light;
mod sample;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::DVec3;
use rayon::prelude::*;

use super::Survey;
use super::spheres::AtomSubject;
use crate::bodies::{Bodies, Population, PopulationKind, quantile};
use crate::choice::closest;
use crate::gas::offspring_of;
use crate::settings::{CameraSettings, FilmSettings, Follow, LookSettings, MapQuantity, SettingError, Style};
use crate::units::UnitLabels;
pub(super) use groups::{Group, robust_center};
pub(super) use light::{Emission, Role, RoleShare};
pub(super) use sample::{BodySample, SampledBody};

/// Up to this many bodies are drawn as individuals, each bright enough to see, and have trails.
pub(super) const FEW_BODIES: usize = 256;
/// Fewer bodies than this have no smooth light to speak of.
const ENOUGH_FOR_PHOTO: usize = 3000;

/// What the shaders know of one body beside its position; see `bodies.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct Attributes {
    /// Its mass over its population's mean; 1 in a population of tracers.
    pub weight: f32,
    /// Population in the low 16 bits, then 2 bits of role, 6 of starting radius, 4 of group and 4 of activity.
    pub tags: u32,
}

/// What is known of the bodies' past.
#[derive(Clone, Copy, Debug, Default)]
pub struct History {
    /// Whether any came with a birth time.
    pub has_ages: bool,
    /// When their galaxies were made.
    pub began: f64,
}

/// The bodies as a subject for pictures.
pub struct Subject {
    pub labels: UnitLabels,
    pub history: History,
    pub(super) populations: Vec<Population>,
    /// For each population, the one that its stars join.
    pub(super) offspring: Vec<u16>,
    pub(super) emissions: Vec<Emission>,
    pub(super) attributes: Vec<Attributes>,
    pub(super) sample: Arc<BodySample>,
    /// The starting radii, on the scale of the tags, between which nearly all of the light lies.
    pub(super) radius_range: [f32; 2],
    pub(super) start: Survey,
    pub(crate) atoms: Option<AtomSubject>,
}

impl Subject {
    /// Studies the bodies. The camera and film say which single bodies must be kept in sight.
    pub fn new(bodies: &Bodies, camera: &CameraSettings, film: &FilmSettings) -> Self {
        Self::with_latecomers(bodies, bodies.len(), camera, film)
    }

    /// The same where only the first so many are `present` from the start. The rest do not guide the camera.
    pub fn with_latecomers(bodies: &Bodies, present: usize, camera: &CameraSettings, film: &FilmSettings) -> Self {
        let followed = film.keyframes.iter().filter_map(|keyframe| keyframe.follow.as_ref()).chain(&camera.follow);
        let of_trace = film.trace.iter().flat_map(|trace| trace.camera.follow.iter().chain(&trace.camera.stand_at));
        let followed = followed.chain(&camera.stand_at).chain(of_trace);
        let mut emissions = light::share_out(bodies);
        let sample = Arc::new(BodySample::draw(bodies, present, &emissions, followed));
        light::scale_to_galaxies(&mut emissions, bodies, &sample);
        let attributes: Vec<Attributes> =
            (0..bodies.len()).into_par_iter().map(|row| attributes_of(row, bodies, &emissions, &sample)).collect();
        for Attributes { tags, .. } in &attributes {
            if let Some(stand_ins) = &mut emissions[(tags & 0xffff) as usize].stand_ins {
                stand_ins.counts[(tags >> 16 & 3) as usize] += 1;
            }
        }
        let start = Survey::of_bodies(sample.clone(), bodies);
        let light = sample.bodies.iter().filter(|body| body.is_light);
        let mut radii: Vec<f64> = light.map(|body| f64::from(attributes[body.row].tags >> 18 & 63)).collect();
        let radius_range =
            [(0.02, 0.0), (0.98, 1.0)].map(|(share, edge)| (quantile(&mut radii, share) + edge) as f32 / 64.0);
        Self {
            labels: bodies.units.into(),
            history: History { has_ages: false, began: bodies.time },
            populations: bodies.populations.clone(),
            offspring: offspring_of(&bodies.populations),
            emissions,
            attributes,
            sample,
            radius_range,
            start,
            atoms: None,
        }
    }

    /// The survey of the starting moment.
    pub fn start(&self) -> Survey {
        self.start.clone()
    }

    /// The typical surface brightness at the start, where all the light is 1.
    pub fn surface_brightness(&self) -> f64 {
        self.sample.surface_brightness
    }

    /// Whether the population with this index is drawn.
    pub fn is_shown(&self, look: &LookSettings, population: usize) -> bool {
        let chosen = self.populations.get(population).and_then(|population| look.shows(population));
        if look.style == Style::Map && look.map.quantity == MapQuantity::Gas {
            return chosen != Some(false)
                && self.populations.get(population).is_some_and(|it| it.kind == PopulationKind::Gas);
        }
        chosen.unwrap_or_else(|| self.emissions.get(population).is_some_and(|emission| emission.is_luminous))
    }

    /// The visibility under this name that would leave the picture as it is.
    pub fn visibility(&self, look: &LookSettings, name: &str) -> f64 {
        let mut own =
            (0..self.populations.len()).filter(|&it| LookSettings::brings_out(name, &self.populations[it])).peekable();
        let is_hidden = own.peek().is_some() && !own.any(|index| self.is_shown(look, index));
        look.visibility.get(name).copied().unwrap_or(if is_hidden { 0.0 } else { 1.0 })
    }

    /// The populations that are drawn.
    pub(super) fn shown(&self, look: &LookSettings) -> impl Iterator<Item = (&Population, &Emission)> {
        let all = self.populations.iter().zip(&self.emissions).enumerate();
        all.filter(|(index, _)| self.is_shown(look, *index)).map(|(_, shown)| shown)
    }

    fn has_any(&self, is_wanted: impl Fn(PopulationKind, &Emission) -> bool) -> bool {
        self.populations.iter().zip(&self.emissions).any(|(population, emission)| is_wanted(population.kind, emission))
    }

    pub(super) fn has_gas(&self) -> bool {
        self.has_any(|kind, emission| kind == PopulationKind::Gas && emission.mass > 0.0)
    }

    /// Whether there are stars for dust to be seen against. If not, gas is drawn as if it shone.
    pub(super) fn has_starlight(&self) -> bool {
        self.has_any(|kind, emission| is_stellar(kind) && kind != PopulationKind::Gas && emission.count > 0)
    }

    /// The style in use: never `Auto`, and never smooth light for a handful of bodies.
    pub fn style(&self, look: &LookSettings) -> Style {
        match (look.style, self.attributes.len()) {
            (Style::Auto | Style::Spheres, _) if self.has_atoms() => Style::Spheres,
            (Style::Spheres, _) => Style::Sprites,
            (Style::Auto, ENOUGH_FOR_PHOTO..) if self.has_starlight() && (self.has_gas() || self.history.has_ages) => {
                Style::Telescope
            }
            (Style::Auto, ENOUGH_FOR_PHOTO..) => Style::Photo,
            (Style::Auto, _) | (Style::Photo | Style::Telescope, ..=FEW_BODIES) => Style::Sprites,
            (style, _) => style,
        }
    }

    /// The speed at the top of the colours of speed.
    pub(super) fn high_speed(&self) -> f64 {
        1.4 * self.sample.high_speed
    }

    /// Whether any body would leave a trail.
    pub fn has_trails(&self) -> bool {
        !self.has_atoms() && (self.sample.is_few || !self.sample.names.is_empty())
    }

    /// What a menu can offer to follow: the centre, nothing, the galaxies and the named bodies.
    pub fn followable(&self) -> Vec<Follow> {
        let galaxies = self.sample.groups.iter().filter_map(|group| group.name.clone());
        let names = galaxies.chain(self.sample.names.iter().map(|(_, name)| name.clone()));
        [Follow::Center, Follow::None].into_iter().chain(names.map(Follow::Named)).collect()
    }

    /// Refuses settings that name something that these bodies do not have.
    pub fn check(&self, look: &LookSettings, camera: &CameraSettings) -> Result<(), SettingError> {
        self.check_atoms(look)?;
        self.check_names("look.show", &look.show)?;
        self.check_names("look.hide", &look.hide)?;
        self.check_names("look.visibility", look.visibility.keys())?;
        let has_gas = self.populations.iter().any(|population| population.kind == PopulationKind::Gas);
        if look.style == Style::Map && look.map.quantity == MapQuantity::Gas && !has_gas {
            return Err(SettingError::new(
                "look.map.quantity",
                "is `gas`, but these bodies have none; map their `density`",
            ));
        }
        super::map::given_range(self, look)?;
        camera.stand_at.iter().try_for_each(|body| self.check_follow("camera.stand_at", body))?;
        self.check_follow("camera.follow", &camera.followed())
    }

    /// Refuses keyframes that name something that these bodies do not have.
    pub fn check_film(&self, film: &FilmSettings) -> Result<(), SettingError> {
        (1..).zip(&film.keyframes).try_for_each(|(number, keyframe)| {
            let key = |name| format!("film.keyframes.{number}.{name}");
            keyframe.follow.iter().try_for_each(|follow| self.check_follow(&key("follow"), follow))?;
            self.check_names(&key("visibility"), keyframe.visibility.keys())
        })
    }

    fn check_names<'a>(&self, key: &str, names: impl IntoIterator<Item = &'a String>) -> Result<(), SettingError> {
        let is_known = |name: &str| {
            self.populations.iter().any(|population| LookSettings::closeness(name, population).is_some())
                || LookSettings::is_kind(name)
        };
        let known = || self.populations.iter().map(|population| population.name.as_str()).collect();
        names.into_iter().find(|name| !is_known(name)).map_or(Ok(()), |name| Err(unknown(key, name, known())))
    }

    /// Refuses to follow something that is not there.
    pub fn check_follow(&self, key: &str, follow: &Follow) -> Result<(), SettingError> {
        match follow {
            Follow::Body(row) if *row >= self.attributes.len() => {
                let count = self.attributes.len();
                Err(SettingError::new(key, format!("is {row}, but there are {count} bodies, counted from 0")))
            }
            Follow::Named(name) if self.sample.members(follow).is_empty() => {
                let galaxies = self.sample.groups.iter().filter_map(|group| group.name.as_deref());
                let bodies = self.sample.names.iter().map(|(_, name)| name.as_str());
                let populations = self.populations.iter().map(|population| population.name.as_str());
                let known = ["center", "none"].into_iter().chain(galaxies).chain(bodies).chain(populations);
                Err(unknown(key, name, known.collect()))
            }
            _ => Ok(()),
        }
    }
}

fn unknown(key: &str, name: &str, known: Vec<&str>) -> SettingError {
    let advice = match closest(name, known.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("there are {}", known[..known.len().min(12)].join(", ")),
    };
    SettingError::new(key, format!("names `{name}`, which these bodies do not have; {advice}"))
}

fn attributes_of(row: usize, bodies: &Bodies, emissions: &[Emission], sample: &BodySample) -> Attributes {
    let population = bodies.population_of[row];
    let emission = &emissions[usize::from(population)];
    let position = bodies.positions[row];
    let group = sample.group_of(usize::from(population), position);
    let (radius, activity) = sample.groups.get(group).map_or((0.0, 0), |group| {
        let offset = (position - group.center) / group.radius;
        // The half-light radius maps to the middle of the range, and infinity to its end.
        (1.0 - 1.0 / (offset.length() + 1.0), activity_at(offset))
    });
    let role = emission.role_of(bodies, row, sample, group);
    let weight = if emission.mass > 0.0 { bodies.masses[row] / emission.mass * emission.count as f64 } else { 1.0 };
    Attributes {
        weight: weight as f32,
        tags: u32::from(population)
            | (role as u32) << 16
            | ((radius * 64.0) as u32).min(63) << 18
            | (group as u32 % 16) << 24
            | activity << 28,
    }
}

/// A number from 0 to 15 that bodies which start close together share, so that star formation comes in patches.
fn activity_at(offset: DVec3) -> u32 {
    const PATCHES_PER_RADIUS: f64 = 7.0;
    let patch = (offset * PATCHES_PER_RADIUS).round().as_ivec3().as_uvec3();
    let stir = |hash: u32, cell: u32| (hash.rotate_left(15) ^ cell).wrapping_mul(0x9e37_79b1);
    [patch.x, patch.y, patch.z, 0].into_iter().fold(1941, stir) >> 28
}

/// Whether a kind gives light of its own, in proportion to its mass.
fn is_stellar(kind: PopulationKind) -> bool {
    use PopulationKind::{Bulge, Disc, Gas, Stars};
    matches!(kind, Disc | Bulge | Stars | Gas)
}
