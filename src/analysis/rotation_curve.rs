//! A galaxy's rotation curve, and each component's part in it.
//!
//! The circular speed is √(R × inward pull), with the pull summed over the bodies at points round
//! rings in the disc's plane. √(GM(<R)/R) would be simpler, but is 15% low for a disc.

use std::f64::consts::TAU;

use glam::DVec3;
use rayon::prelude::*;

use super::structure::{FEW, center, core, is_in, members};
use super::{Chart, Curve};
use crate::bodies::{Bodies, Population, PopulationKind, quantile};
use crate::forces::FixedPotential;
use crate::settings::Physics;

const RINGS: usize = 40;
const POINTS_ON_RING: usize = 12;
/// A larger population is thinned to about this many sources.
const MOST_SOURCES: usize = 20_000;
/// Softening as a share of the ring's radius. It lowers the speed by 0.1%, and stills the graininess.
const SMOOTHING: f64 = 0.04;

/// With fewer bodies than this among the rings, a halo's curve is smoothed.
const SPARSE: usize = 1500;

/// A disc's centre and axis.
struct Disc {
    center: DVec3,
    axis: DVec3,
    /// Each star's radius in the plane, and its speed round the axis.
    stars: Vec<(f64, f64)>,
}

impl Disc {
    fn of(bodies: &Bodies, galaxy: Option<&str>) -> Self {
        let core = core(bodies, galaxy);
        let (center, velocity) = (center(bodies, &bodies.positions, &core), center(bodies, &bodies.velocities, &core));
        let mut stars = members(bodies, |p| is_in(p, galaxy) && p.kind == PopulationKind::Disc);
        if stars.is_empty() {
            stars = members(bodies, |p| is_in(p, galaxy) && p.kind != PopulationKind::Rigid);
        }
        let relative =
            || stars.iter().map(|&index| (bodies.positions[index] - center, bodies.velocities[index] - velocity));
        // Each star has one vote, so that a long tail does not tilt the plane.
        let axis = relative().map(|(x, v)| x.cross(v).normalize_or_zero()).sum::<DVec3>().normalize_or(DVec3::Z);
        let orbit = |(x, v): (DVec3, DVec3)| {
            let along = axis.cross(x);
            (along.length(), along.normalize_or_zero().dot(v))
        };
        Self { center, axis, stars: relative().map(orbit).collect() }
    }

    /// The square of the circular speed at a radius, given the `inward` pull for a point and the way outward there.
    fn speed_squared_under(&self, radius: f64, inward: impl Fn(DVec3, DVec3) -> f64) -> f64 {
        let (first, second) = self.axis.any_orthonormal_pair();
        let pull = |point: usize| {
            let (sine, cosine) = (TAU * (point as f64 + 0.5) / POINTS_ON_RING as f64).sin_cos();
            let outward = cosine * first + sine * second;
            inward(self.center + radius * outward, outward)
        };
        radius * (0..POINTS_ON_RING).map(pull).sum::<f64>() / POINTS_ON_RING as f64
    }

    /// The square of the circular speed that `sources` give at a radius, for G = 1.
    fn speed_squared(&self, radius: f64, sources: &[(DVec3, f64)], softening: f64) -> f64 {
        let smoothing = if sources.len() > FEW { SMOOTHING * radius } else { 0.0 };
        let softening_squared = softening.max(smoothing).powi(2);
        self.speed_squared_under(radius, |point, outward| {
            let inward = |&(position, mass): &(DVec3, f64)| {
                let offset = point - position;
                let squared = offset.length_squared() + softening_squared;
                mass * offset.dot(outward) / (squared * squared.sqrt())
            };
            sources.iter().map(inward).sum()
        })
    }

    /// The stars' own mean speed, in each ring that has enough of them.
    fn measured(&self, spacing: f64) -> Vec<[f64; 2]> {
        let mut rings = [(0.0, 0.0); RINGS + 1];
        for &(radius, speed) in &self.stars {
            if let Some((sum, count)) = rings.get_mut((radius / spacing).round() as usize) {
                (*sum, *count) = (*sum + speed, *count + 1.0);
            }
        }
        let filled = rings.iter().enumerate().skip(1).filter(|(_, (_, count))| *count >= 10.0);
        filled.map(|(ring, (sum, count))| [ring as f64 * spacing, sum / count]).collect()
    }
}

/// A halo with so few bodies among the rings that each would put a step in its curve. It is taken to be round.
struct SparseHalo {
    /// The logarithms of each body's radius and of the mass within it, outwards.
    profile: Vec<[f64; 2]>,
}

impl SparseHalo {
    fn of(population: &Population, sources: &[(DVec3, f64)], center: DVec3, reach: f64) -> Option<Self> {
        let mut shells: Vec<_> = sources.iter().map(|&(position, mass)| (position.distance(center), mass)).collect();
        shells.retain(|&(radius, _)| radius > 0.0);
        shells.sort_by(|a, b| a.0.total_cmp(&b.0));
        let inside = shells.partition_point(|&(radius, _)| radius < reach);
        let mut enclosed = 0.0;
        let point = |(radius, mass): (f64, f64)| {
            enclosed += mass;
            [radius.ln(), (enclosed - 0.5 * mass).ln()]
        };
        let is_sparse = population.kind == PopulationKind::Halo && sources.len() > FEW && (8..SPARSE).contains(&inside);
        is_sparse.then(|| Self { profile: shells.into_iter().map(point).collect() })
    }

    /// From a power law that is fitted about this radius, or about the tenth body if that is further out.
    fn mass_within(&self, radius: f64) -> f64 {
        let about = radius.ln().max(self.profile[self.profile.len().min(10) - 1][0]);
        let [mut weights, mut x, mut y, mut xx, mut xy] = [0.0; 5];
        for (count, &[r, m]) in (1..).zip(&self.profile) {
            let (offset, weight) =
                (r - about, f64::from(count).sqrt().recip() * (-0.5 * ((r - about) / 0.35).powi(2)).exp());
            [weights, x, y, xx, xy] = [
                weights + weight,
                x + weight * offset,
                y + weight * m,
                xx + weight * offset * offset,
                xy + weight * offset * m,
            ];
        }
        let slope = ((weights * xy - x * y) / (weights * xx - x * x)).clamp(0.0, 3.0);
        let mass = ((y - slope * x) / weights + slope * (radius.ln() - about)).exp();
        if mass.is_finite() {
            mass
        } else {
            self.profile.iter().rfind(|point| point[0] < about).map_or(0.0, |point| point[1].exp())
        }
    }
}

/// An even sample of a population's massive bodies that keeps its whole mass.
fn sources(bodies: &Bodies, population: &Population) -> Vec<(DVec3, f64)> {
    let mut all = members(bodies, |other| other.name == population.name);
    all.retain(|&index| bodies.masses[index] > 0.0);
    // An odd stride does not fall into step with bodies that were made in mirrored pairs.
    let sample = || all.iter().step_by(all.len().div_ceil(MOST_SOURCES) | 1);
    let factor = all.iter().map(|&index| bodies.masses[index]).sum::<f64>()
        / sample().map(|&index| bodies.masses[index]).sum::<f64>();
    sample().map(|&index| (bodies.positions[index], factor * bodies.masses[index])).collect()
}

impl Chart {
    /// The rotation curve of the first galaxy, or of all the bodies if no galaxy is named.
    ///
    /// Fixed potentials count as one more component. For a galaxy away from their centre, that is their tide.
    pub fn rotation_curve(bodies: &Bodies, physics: &Physics) -> Self {
        Self::rotation_curve_named(bodies, physics, None)
    }

    /// The same for the screen, where the masses that make up a rigid galaxy are one component.
    pub fn plain_rotation_curve(bodies: &Bodies, physics: &Physics) -> Self {
        Self::rotation_curve_named(bodies, physics, Some("rigid mass"))
    }

    fn rotation_curve_named(bodies: &Bodies, physics: &Physics, rigid_name: Option<&str>) -> Self {
        let galaxy = bodies.galaxies().first().copied();
        let disc = Disc::of(bodies, galaxy);
        let reach = 2.0 * quantile(&mut disc.stars.iter().map(|star| star.0).collect::<Vec<_>>(), 0.9);
        if !reach.is_normal() {
            return Self::of_rotation(Vec::new());
        }
        let spacing = reach / RINGS as f64;
        let radii: Vec<f64> = (1..=RINGS).map(|ring| ring as f64 * spacing).collect();
        let mut components: Vec<(&str, Vec<f64>)> = Vec::new();
        for population in bodies.populations.iter().filter(|population| is_in(population, galaxy)) {
            let sources = sources(bodies, population);
            // As a tracer without softening of its own would feel it.
            let rigid = if population.kind == PopulationKind::Rigid { 0.5_f64.sqrt() } else { 1.0 };
            let softening = rigid * physics.settings.softening_of(population);
            let sparse_halo = SparseHalo::of(population, &sources, disc.center, reach);
            let square = |&r: &f64| {
                sparse_halo
                    .as_ref()
                    .map_or_else(|| disc.speed_squared(r, &sources, softening), |halo| halo.mass_within(r) / r)
            };
            let squares: Vec<f64> = radii.par_iter().map(|r| bodies.units.gravity() * square(r)).collect();
            let name = galaxy.and_then(|galaxy| population.name.strip_prefix(galaxy)).map(str::trim);
            let shared_name = rigid_name.filter(|_| population.kind == PopulationKind::Rigid);
            match components.iter_mut().find(|(name, _)| Some(*name) == shared_name) {
                Some((_, sums)) => sums.iter_mut().zip(squares).for_each(|(sum, square)| *sum += square),
                None if sources.is_empty() => {}
                None => components
                    .push((shared_name.or(name.filter(|name| !name.is_empty())).unwrap_or(&population.name), squares)),
            }
        }
        if let Some(fixed) = FixedPotential::new(&physics.potentials, bodies.units) {
            let inward = |point, outward: DVec3| -fixed.at(point).acceleration.dot(outward);
            components.push(("fixed potential", radii.iter().map(|&r| disc.speed_squared_under(r, inward)).collect()));
        }
        let total = (0..RINGS).map(|ring| components.iter().map(|(_, squares)| squares[ring]).sum()).collect();
        if components.len() == 1 {
            components.clear();
        }
        let curve = |name: &str, points| Curve { name: name.to_owned(), column: name.replace(' ', "_"), points };
        let speeds =
            |squares: Vec<f64>| radii.iter().zip(squares).map(|(&r, square)| [r, square.max(0.0).sqrt()]).collect();
        let mut curves: Vec<Curve> = [("total", total)]
            .into_iter()
            .chain(components)
            .map(|(name, squares)| curve(name, speeds(squares)))
            .collect();
        curves.extend(Some(curve("measured", disc.measured(spacing))).filter(|curve| !curve.points.is_empty()));
        Self::of_rotation(curves)
    }
}
