//! The few thousand bodies that stand for all of them when the camera and exposure are set.

use std::collections::BTreeSet;

use glam::DVec3;
use rayon::prelude::*;

use super::groups::{clump_centers, median_distance};
use super::{Emission, FEW_BODIES, Group, robust_center};
use crate::bodies::{Bodies, Population, PopulationKind, median_point, quantile};
use crate::settings::Follow;

/// Luminous bodies in a sample. A galaxy's centre is then steady to 1% of its radius.
const LUMINOUS_SAMPLE: usize = 8192;
/// Bodies sampled from all of the populations that give no light.
const DARK_SAMPLE: usize = 2048;

/// One body of the sample.
#[derive(Clone, Copy, Debug)]
pub(in crate::render) struct SampledBody {
    pub row: usize,
    pub population: usize,
    pub group: usize,
    pub mass: f64,
    /// Whether it was drawn to stand for an equal share of the light.
    pub is_light: bool,
}

/// The sample, and what it says of the starting state.
#[derive(Debug, Default)]
pub(in crate::render) struct BodySample {
    /// In order of row.
    pub bodies: Vec<SampledBody>,
    pub populations: Vec<Population>,
    pub groups: Vec<Group>,
    /// For each group, the places in `bodies` of those whose middle is its centre.
    pub cores: Vec<Vec<usize>>,
    /// The named bodies' places in `bodies`.
    pub names: Vec<(usize, String)>,
    /// Whether there are so few bodies that each one matters.
    pub is_few: bool,
    /// The light per area that is typical of where the light is, when all the light is 1.
    pub surface_brightness: f64,
    /// The speed that nine in ten luminous bodies are expected to stay under.
    pub high_speed: f64,
    /// Each population's group, where it names a galaxy.
    galaxy_of: Vec<Option<usize>>,
}

impl BodySample {
    /// Of the galaxies or other groups.
    pub fn largest_radius(&self) -> f64 {
        self.groups.iter().map(|group| group.radius).fold(f64::MIN_POSITIVE, f64::max)
    }

    pub(super) fn draw<'a>(
        bodies: &Bodies,
        present: usize,
        emissions: &[Emission],
        followed: impl Iterator<Item = &'a Follow>,
    ) -> Self {
        let row_of = |follow: &Follow| match follow {
            Follow::Body(row) => Some(*row).filter(|&row| row < bodies.len()),
            Follow::Named(name) => bodies.names.iter().find(|(_, own)| own.eq_ignore_ascii_case(name)).map(|n| *n.0),
            _ => None,
        };
        let tracked = bodies.names.keys().copied().take(FEW_BODIES).chain(followed.filter_map(row_of)).collect();
        let mut sample = Self {
            bodies: choose(bodies, present, emissions, &tracked),
            populations: bodies.populations.clone(),
            is_few: bodies.len() <= FEW_BODIES,
            ..Self::default()
        };
        let name_of = |(place, body): (usize, &SampledBody)| {
            Some((place, bodies.names.get(&body.row).filter(|_| tracked.contains(&body.row))?.clone()))
        };
        sample.names = sample.bodies.iter().enumerate().filter_map(name_of).collect();
        sample.find_groups(bodies);

        let light = || sample.bodies.iter().filter(|body| body.is_light);
        let points: Vec<DVec3> = light().map(|body| bodies.positions[body.row]).collect();
        let mut speeds: Vec<f64> = light().map(|body| bodies.velocities[body.row].length()).collect();
        sample.surface_brightness = typical_surface_density(&points).unwrap_or(1.0);
        // Bodies that start slowly will fall, and pass the speed of a circular orbit.
        let radius = median_distance(&points, median_point(&points));
        let luminous_mass: f64 =
            emissions.iter().filter(|emission| emission.is_luminous).map(|emission| emission.mass).sum();
        let circular = (0.5 * bodies.units.gravity() * luminous_mass / radius).sqrt();
        let speed = quantile(&mut speeds, 0.9);
        sample.high_speed =
            [speed.max(1.5 * circular), speed].into_iter().find(|speed| speed.is_normal()).unwrap_or(1.0);
        sample
    }

    fn find_groups(&mut self, bodies: &Bodies) {
        let galaxies = bodies.galaxies();
        let index_of = |name: &String| galaxies.iter().position(|galaxy| galaxy == name);
        self.galaxy_of = bodies.populations.iter().map(|p| p.galaxy.as_ref().and_then(index_of)).collect();
        let unnamed = self.bodies.iter().filter(|body| body.is_light && self.galaxy_of[body.population].is_none());
        let clumps = clump_centers(&unnamed.map(|body| bodies.positions[body.row]).collect::<Vec<_>>());
        let named = galaxies.iter().map(|name| (Some(name.to_string()), DVec3::ZERO));
        self.groups = (named.chain(clumps.into_iter().map(|center| (None, center))))
            .map(|(name, center)| Group { name, center, velocity: DVec3::ZERO, radius: 1.0 })
            .collect();
        for place in 0..self.bodies.len() {
            let SampledBody { row, population, .. } = self.bodies[place];
            self.bodies[place].group = self.group_of(population, bodies.positions[row]);
        }
        for index in 0..self.groups.len() {
            let rows: Vec<usize> = self.light_of(index).into_iter().map(|place| self.bodies[place].row).collect();
            let [points, velocities] =
                [&bodies.positions, &bodies.velocities].map(|all| rows.iter().map(|&row| all[row]).collect::<Vec<_>>());
            let group = &mut self.groups[index];
            group.center = robust_center(&points);
            group.velocity = velocities.iter().sum::<DVec3>() / rows.len().max(1) as f64;
            group.radius = median_distance(&points, group.center).max(f64::MIN_POSITIVE);
        }
        self.cores = (0..self.groups.len()).map(|group| self.core_of(group)).collect();
    }

    /// The group of a body of this population that started here.
    pub fn group_of(&self, population: usize, start: DVec3) -> usize {
        self.galaxy_of[population].unwrap_or_else(|| {
            let clumps = self.groups.iter().enumerate().filter(|(_, group)| group.name.is_none());
            let distances = clumps.map(|(index, group)| (index, group.center.distance_squared(start)));
            distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(self.groups.len(), |(index, _)| index)
        })
    }

    /// The places of a group's luminous bodies, or of all of its bodies if none shines.
    fn light_of(&self, group: usize) -> Vec<usize> {
        let luminous = self.places(|body| body.group == group && body.is_light);
        if luminous.is_empty() { self.places(|body| body.group == group) } else { luminous }
    }

    /// A group's rigid bodies if it has any, and otherwise its light.
    fn core_of(&self, group: usize) -> Vec<usize> {
        let is_rigid = |body: &SampledBody| self.populations[body.population].kind == PopulationKind::Rigid;
        let rigid = self.places(|body| body.group == group && is_rigid(body));
        if rigid.is_empty() { self.light_of(group) } else { rigid }
    }

    /// The places of the bodies that `follow` names; none if it names nothing here.
    pub fn members(&self, follow: &Follow) -> Vec<usize> {
        let name = match follow {
            Follow::Center | Follow::None => return self.places(|body| body.is_light),
            Follow::Body(row) => return self.places(|body| body.row == *row),
            Follow::Named(name) => name,
        };
        if let Some(group) = self.group_named(name) {
            self.light_of(group)
        } else if let Some((place, _)) = self.names.iter().find(|(_, own)| own.eq_ignore_ascii_case(name)) {
            vec![*place]
        } else {
            self.places(|body| self.populations[body.population].name.eq_ignore_ascii_case(name))
        }
    }

    pub fn group_named(&self, name: &str) -> Option<usize> {
        self.groups.iter().position(|group| group.name.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name)))
    }

    fn places(&self, chosen: impl Fn(&SampledBody) -> bool) -> Vec<usize> {
        (0..self.bodies.len()).filter(|&place| chosen(&self.bodies[place])).collect()
    }
}

/// Takes bodies at even steps through each population, as many as its share of the light.
fn choose(bodies: &Bodies, present: usize, emissions: &[Emission], tracked: &BTreeSet<usize>) -> Vec<SampledBody> {
    let unlit = emissions.iter().filter(|emission| emission.light == 0.0).count().max(1);
    let wanted = |emission: &Emission| match emission.light {
        _ if bodies.len() <= LUMINOUS_SAMPLE => emission.count,
        0.0 => DARK_SAMPLE.div_ceil(unlit).min(emission.count),
        light => ((light * LUMINOUS_SAMPLE as f64).ceil() as usize).min(emission.count),
    };
    let wanted: Vec<usize> = emissions.iter().map(wanted).collect();
    // For each population: the bodies passed, the bodies taken, and the next one to take.
    let mut progress = vec![(0, 0, 0); emissions.len()];
    let mut next_tracked = tracked.iter().peekable();
    let mut chosen = Vec::new();
    for (row, population) in bodies.population_of.iter().map(|&index| usize::from(index)).enumerate() {
        let (passed, taken, next) = &mut progress[population];
        let is_drawn = row < present && *passed >= *next && *taken < wanted[population];
        *passed += 1;
        if is_drawn {
            *taken += 1;
            // The golden ratio moves each pick within its step, past any pattern in the file's order.
            let place = *taken as f64 + (*taken as f64 * 0.618_033_988_749_895).fract();
            *next = (place * (emissions[population].count as f64 / wanted[population] as f64)) as usize;
        }
        if next_tracked.next_if_eq(&&row).is_some() || is_drawn {
            let is_light = is_drawn && emissions[population].light > 0.0;
            chosen.push(SampledBody { row, population, group: 0, mass: bodies.masses[row], is_light });
        }
    }
    chosen
}

/// The geometric mean over `points` of the share of them per area nearby; `None` if they coincide.
///
/// "Nearby" is a fixed share of the points and not a fixed number, so the count does not matter.
pub(super) fn typical_surface_density(points: &[DVec3]) -> Option<f64> {
    const NEARBY: usize = 16;
    let others: Vec<DVec3> = points.iter().copied().step_by(points.len().div_ceil(2048).max(1)).collect();
    let rank = others.len().div_ceil(NEARBY).min(others.len().checked_sub(1)?);
    let log_area = |point: &DVec3| {
        let mut distances: Vec<f64> = others.iter().map(|other| other.distance_squared(*point)).collect();
        (std::f64::consts::PI * *distances.select_nth_unstable_by(rank, f64::total_cmp).1).ln()
    };
    let logs: Vec<f64> = points.par_iter().step_by(2).map(log_area).filter(|log| log.is_finite()).collect();
    let mean_area = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
    Some(rank as f64 / others.len() as f64 / mean_area).filter(|density| density.is_normal())
}
