//! Where the galaxies are, and how large the system is.
//!
//! A centre here is the median of each coordinate, because tidal tails and escapers drag a mean.

use glam::DVec3;
use rayon::prelude::*;

use crate::bodies::{Bodies, Population, PopulationKind, median_point};

/// Up to this many bodies are individuals, such as planets, and not a sample of something smooth.
pub(super) const FEW: usize = 32;

/// Measurements that need the bodies' positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Structure {
    /// Between the first two galaxies or, among a few bodies, the two heaviest.
    pub separation: Option<f64>,
    /// The radii that hold 10, 50 and 90% of the mass.
    pub lagrangian_radii: [f64; 3],
}

impl Structure {
    /// Measures `bodies`.
    pub fn of(bodies: &Bodies) -> Self {
        Self { separation: separation(bodies), lagrangian_radii: lagrangian_radii(bodies) }
    }
}

/// The indices of the bodies whose population passes `test`.
pub(super) fn members(bodies: &Bodies, test: impl Fn(&Population) -> bool) -> Vec<usize> {
    let passes: Vec<bool> = bodies.populations.iter().map(test).collect();
    (0..bodies.len()).filter(|&index| passes[usize::from(bodies.population_of[index])]).collect()
}

/// The bodies that mark a galaxy's centre: its few point masses, or else its old stars, or else all.
pub(super) fn core(bodies: &Bodies, galaxy: Option<&str>) -> Vec<usize> {
    use PopulationKind::{Bulge, Disc, Stars};
    let mut massive = members(bodies, |population| is_in(population, galaxy));
    massive.retain(|&index| bodies.masses[index] > 0.0);
    if (1..=FEW).contains(&massive.len()) {
        return massive;
    }
    let stars = members(bodies, |p| is_in(p, galaxy) && matches!(p.kind, Disc | Bulge | Stars));
    if stars.is_empty() { members(bodies, |population| is_in(population, galaxy)) } else { stars }
}

/// A body's own name, or else its number, which counts from 1 as a scene's keys do.
pub(super) fn name_of(bodies: &Bodies, row: usize) -> String {
    bodies.names.get(&row).cloned().unwrap_or_else(|| format!("body {}", row + 1))
}

/// With no galaxy named, every population is in.
pub(super) fn is_in(population: &Population, galaxy: Option<&str>) -> bool {
    galaxy.is_none() || population.galaxy.as_deref() == galaxy
}

/// The centre of some bodies' positions or velocities. A few bodies have no useful median.
pub(super) fn center(bodies: &Bodies, values: &[DVec3], members: &[usize]) -> DVec3 {
    let mass: f64 = members.iter().map(|&index| bodies.masses[index]).sum();
    if members.len() <= FEW && mass > 0.0 {
        return members.iter().map(|&index| bodies.masses[index] / mass * values[index]).sum();
    }
    median_point(&members.iter().map(|&index| values[index]).collect::<Vec<_>>())
}

pub fn separation(bodies: &Bodies) -> Option<f64> {
    if let [first, second, ..] = bodies.galaxies()[..] {
        let locate = |galaxy| center(bodies, &bodies.positions, &core(bodies, Some(galaxy)));
        let (first, second) = rayon::join(|| locate(first), || locate(second));
        return Some(first.distance(second));
    }
    let mut heaviest: Vec<usize> = (2..=FEW).contains(&bodies.len()).then(|| (0..bodies.len()).collect())?;
    heaviest.sort_by(|&a, &b| bodies.masses[b].total_cmp(&bodies.masses[a]));
    Some(bodies.positions[heaviest[0]].distance(bodies.positions[heaviest[1]]))
}

fn lagrangian_radii(bodies: &Bodies) -> [f64; 3] {
    let mut counted = members(bodies, |p| !matches!(p.kind, PopulationKind::Rigid | PopulationKind::BlackHole));
    if counted.is_empty() {
        counted.extend(0..bodies.len());
    }
    // Around point masses and rigid galaxies every star is a tracer, and they then count alike.
    let has_mass = counted.iter().any(|&index| bodies.masses[index] > 0.0);
    counted.retain(|&index| !has_mass || bodies.masses[index] > 0.0);
    let middle = center(bodies, &bodies.positions, &counted);
    let shell =
        |&index: &usize| (bodies.positions[index].distance(middle), if has_mass { bodies.masses[index] } else { 1.0 });
    let mut shells: Vec<(f64, f64)> = counted.par_iter().map(shell).collect();
    shells.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut enclosed = 0.0;
    for (_, mass) in &mut shells {
        enclosed += *mass;
        *mass = enclosed;
    }
    [0.1, 0.5, 0.9].map(|share| {
        shells.get(shells.partition_point(|shell| shell.1 < share * enclosed)).map_or(0.0, |shell| shell.0)
    })
}
