//! Which of a galaxy's stars it still holds.
//!
//! A star is bound if it moves slower, relative to its galaxy's centre, than it must to escape that galaxy's own bound
//! mass. That mass is taken to lie in shells round the centre, so the cost is that of a sort.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::structure::{FEW, center, core, is_in, members};
use crate::bodies::{Bodies, PopulationKind, median_point};
use crate::settings::SimulationSettings;

/// Galaxies past these have no bound fraction.
pub const MOST_GALAXIES: usize = 6;
/// Taking the unbound bodies out frees a few more, and after this many rounds hardly any.
const ROUNDS: usize = 6;
/// The fewest stars whose mean is a centre.
const FEWEST_IN_CORE: usize = 64;

/// How close two galaxies must stay, and for how long, to have merged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MergerScale {
    /// The smaller of their stellar half-mass radii.
    pub radius: f64,
    /// The time to cross that sphere at the speed of a circular orbit round it.
    pub crossing_time: f64,
}

/// What is measured of each galaxy by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    /// The share of its stars that are bound; `None` for one that has no stars.
    pub fractions: [Option<f64>; MOST_GALAXIES],
    /// Of the first two.
    pub merger_scale: Option<MergerScale>,
}

impl Binding {
    /// Measures about `most` of the bodies. With no galaxy named, they all count as one.
    pub fn of(bodies: &Bodies, settings: &SimulationSettings, most: usize) -> Self {
        let (bodies, mut binding) = (&thinned(bodies, most), Self::default());
        let galaxies = galaxies_of(bodies);
        for (index, &galaxy) in galaxies.iter().enumerate() {
            let well = Well::of(bodies, galaxy, settings);
            binding.fractions[index] = well.bound_fraction();
            let scale = well.merger_scale().filter(|_| index < 2 && galaxies.len() > 1);
            binding.merger_scale =
                scale.into_iter().chain(binding.merger_scale).min_by(|a, b| a.radius.total_cmp(&b.radius));
        }
        binding
    }

    /// What the fractions are of, in their order.
    pub fn names(bodies: &Bodies) -> Vec<String> {
        galaxies_of(bodies).into_iter().map(|name| name.unwrap_or("all").to_owned()).collect()
    }
}

pub(super) fn galaxies_of(bodies: &Bodies) -> Vec<Option<&str>> {
    let named = Vec::from_iter(bodies.galaxies().into_iter().take(MOST_GALAXIES).map(Some));
    if named.is_empty() { vec![None] } else { named }
}

fn is_point(kind: PopulationKind) -> bool {
    matches!(kind, PopulationKind::Rigid | PopulationKind::BlackHole)
}

/// About `most` bodies, which carry the mass of the rest, and every point mass.
pub(super) fn thinned(bodies: &Bodies, most: usize) -> Bodies {
    // An odd stride does not fall into step with bodies that were made in mirrored pairs.
    let stride = bodies.len().div_ceil(most) | 1;
    let is_single = |row: usize| is_point(bodies.population(row).kind) || bodies.names.contains_key(&row);
    let rows = Vec::from_iter((0..bodies.len()).filter(|&row| row % stride == 0 || is_single(row)));
    let mut sample = bodies.select(&rows);
    sample.masses.iter_mut().zip(rows).filter(|(_, row)| !is_single(*row)).for_each(|(mass, _)| *mass *= stride as f64);
    sample
}

/// The position and the velocity of the thickest part of these bodies, which a long tail does not move.
fn densest(bodies: &Bodies, mut rows: Vec<usize>) -> (DVec3, DVec3) {
    if rows.len() <= FEW {
        return (center(bodies, &bodies.positions, &rows), center(bodies, &bodies.velocities, &rows));
    }
    let mean =
        |values: &[DVec3], rows: &[usize]| rows.iter().map(|&row| values[row]).sum::<DVec3>() / rows.len() as f64;
    let mut middle = median_point(&Vec::from_iter(rows.iter().map(|&row| bodies.positions[row])));
    for _ in 0..2 {
        let kept = (rows.len() / 2).max(FEWEST_IN_CORE).min(rows.len());
        let distance = |&row: &usize| bodies.positions[row].distance_squared(middle);
        rows.select_nth_unstable_by(kept - 1, |a, b| distance(a).total_cmp(&distance(b)));
        rows.truncate(kept);
        middle = mean(&bodies.positions, &rows);
    }
    (middle, mean(&bodies.velocities, &rows))
}

struct Shell {
    radius: f64,
    /// One over the softened radius.
    nearness: f64,
    /// G m.
    strength: f64,
    /// Its energy per mass, but for the other shells.
    energy: f64,
    /// What it counts for among the stars; zero if it is none.
    share: f64,
    is_bound: bool,
    /// G m of the bound shells inside it, and G m / r of it and those outside.
    inside: f64,
    outside: f64,
}

/// One galaxy's gravity, as if it were round.
#[derive(Default)]
pub(super) struct Well {
    pub center: DVec3,
    pub velocity: DVec3,
    softening: f64,
    /// G m and the squared softening of each mass that sits at the centre.
    points: Vec<(f64, f64)>,
    /// Outwards.
    shells: Vec<Shell>,
}

impl Well {
    /// That of a single body, as another of this mass feels it.
    pub fn of_body(bodies: &Bodies, row: usize, other_mass: f64) -> Self {
        let points = vec![(bodies.units.gravity() * (bodies.masses[row] + other_mass), 0.0)];
        Self { center: bodies.positions[row], velocity: bodies.velocities[row], points, ..Self::default() }
    }

    pub fn of(bodies: &Bodies, galaxy: Option<&str>, settings: &SimulationSettings) -> Self {
        use PopulationKind::{Bulge, Disc, Stars, YoungStars};
        let (gravity, all) = (bodies.units.gravity(), members(bodies, |population| is_in(population, galaxy)));
        let are_few = all.iter().filter(|&&row| bodies.masses[row] > 0.0).count() <= FEW;
        let is_central = |&row: &usize| is_point(bodies.population(row).kind) || (are_few && bodies.masses[row] > 0.0);
        let (central, others): (Vec<usize>, Vec<usize>) = all.into_iter().partition(is_central);
        let softening_of = |row: usize| settings.softening_of(bodies.population(row));
        let softening = others.iter().map(|&row| softening_of(row)).reduce(f64::min).unwrap_or(0.0);
        let point = |row: usize| (gravity * bodies.masses[row], 0.5 * (softening_of(row).powi(2) + softening.powi(2)));
        let (center, velocity) = densest(bodies, core(bodies, galaxy));
        let mut well =
            Self { center, velocity, softening, points: central.into_iter().map(point).collect(), shells: Vec::new() };

        let is_star = |row: usize| matches!(bodies.population(row).kind, Disc | Bulge | Stars | YoungStars);
        // Around point masses and rigid galaxies every star is a tracer, and they then count alike.
        let have_mass = others.iter().any(|&row| is_star(row) && bodies.masses[row] > 0.0);
        let shell = |row: usize| {
            let (radius, mass) = (bodies.positions[row].distance(center), bodies.masses[row]);
            Shell {
                radius,
                nearness: well.nearness(radius),
                strength: gravity * mass,
                energy: 0.5 * bodies.velocities[row].distance_squared(velocity) + well.potential(radius),
                share: f64::from(is_star(row)) * if have_mass { mass } else { 1.0 },
                is_bound: true,
                inside: 0.0,
                outside: 0.0,
            }
        };
        well.shells = others.into_iter().map(shell).collect();
        well.shells.sort_unstable_by(|a, b| a.radius.total_cmp(&b.radius));
        (0..ROUNDS).for_each(|_| well.unbind());
        well
    }

    fn nearness(&self, radius: f64) -> f64 {
        radius.hypot(self.softening).max(1e-100).recip()
    }

    /// Sums the bound shells' gravity, and lets go of those that are too fast for it.
    fn unbind(&mut self) {
        let (mut inside, mut outside) = (0.0, 0.0);
        for shell in &mut self.shells {
            shell.inside = inside;
            inside += f64::from(shell.is_bound) * shell.strength;
        }
        for shell in self.shells.iter_mut().rev() {
            let depth = shell.inside * shell.nearness + outside;
            outside += f64::from(shell.is_bound) * shell.strength * shell.nearness;
            (shell.outside, shell.is_bound) = (outside, shell.is_bound && shell.energy < depth);
        }
    }

    /// G m of the shells within a radius, and G m / r of those beyond.
    fn split_at(&self, radius: f64) -> (f64, f64) {
        match self.shells.get(self.shells.partition_point(|shell| shell.radius < radius)) {
            Some(next) => (next.inside, next.outside),
            None => {
                (self.shells.last().map_or(0.0, |last| last.inside + f64::from(last.is_bound) * last.strength), 0.0)
            }
        }
    }

    pub fn potential(&self, radius: f64) -> f64 {
        let (inside, outside) = self.split_at(radius);
        let of_points = self.points.iter().map(|(strength, squared)| strength / (radius * radius + squared).sqrt());
        -(inside * self.nearness(radius) + outside + of_points.sum::<f64>())
    }

    /// The inward acceleration.
    pub fn pull(&self, radius: f64) -> f64 {
        let of_points = self.points.iter().map(|(strength, squared)| strength / (radius * radius + squared).powf(1.5));
        radius * (self.split_at(radius).0 * self.nearness(radius).powi(3) + of_points.sum::<f64>())
    }

    fn stars(&self) -> Option<f64> {
        Some(self.shells.iter().map(|shell| shell.share).sum()).filter(|&total| total > 0.0)
    }

    fn bound_fraction(&self) -> Option<f64> {
        Some(self.shells.iter().fold(0.0, |sum, shell| sum + f64::from(shell.is_bound) * shell.share) / self.stars()?)
    }

    fn merger_scale(&self) -> Option<MergerScale> {
        let mut left = 0.5 * self.stars()?;
        let is_past_half = |shell: &&Shell| {
            left -= shell.share;
            left <= 0.0
        };
        let radius = self.shells.iter().find(is_past_half)?.radius;
        let crossing_time = 2.0 * (radius / self.pull(radius)).sqrt();
        crossing_time.is_normal().then_some(MergerScale { radius, crossing_time })
    }
}
