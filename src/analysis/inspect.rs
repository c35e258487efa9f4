//! Measuring one body, or those of a region.

use glam::DVec3;

use super::binding::{Well, galaxies_of, thinned};
use super::structure::{FEW, center, core};
use crate::bodies::{Bodies, quantile};
use crate::forces::FixedPotential;
use crate::gravity::ExactGravity;
use crate::settings::Physics;

/// A galaxy's well is found from about this many bodies.
const MOST_MEASURED: usize = 65_536;
/// An orbit is followed in steps of this share of the time in which it bends, and for at most so many.
const STEP_SHARE: f64 = 0.01;
const MOST_STEPS: usize = 20_000;

/// The path that a body would take if its host stayed as it is now, and were round.
#[derive(Clone, Debug, Default)]
pub struct Orbit {
    /// Where the host's centre is now, and so the path too.
    pub path: Vec<DVec3>,
    /// The least and the greatest distance from that centre; `None` if it does not come back.
    pub range: Option<[f64; 2]>,
    /// From one pericentre to the next.
    pub period: Option<f64>,
}

/// One body, in the bodies' units.
#[derive(Clone, Debug)]
pub struct BodyFacts {
    /// The galaxy or the body that holds it best; `None` for the fixed potentials, or for all the bodies as one.
    pub host: Option<String>,
    /// These three are relative to the host. The energy is per mass, in the host's gravity alone.
    pub distance: f64,
    pub speed: f64,
    pub energy: f64,
    /// Per mass, in the scene's own frame and the gravity of everything.
    pub total_energy: f64,
    /// From its own galaxy's centre.
    pub first_distance: f64,
    pub orbit: Orbit,
}

/// What a body is taken to orbit.
struct Host {
    name: Option<String>,
    well: Well,
    /// If it is the fixed potentials, which need not be round.
    fixed: Option<FixedPotential>,
}

impl Host {
    fn potential(&self, offset: DVec3) -> f64 {
        self.fixed.as_ref().map_or_else(|| self.well.potential(offset.length()), |fixed| fixed.at(offset).potential)
    }

    fn acceleration(&self, offset: DVec3) -> DVec3 {
        let round = || -self.well.pull(offset.length()) * offset.normalize_or_zero();
        self.fixed.as_ref().map_or_else(round, |fixed| fixed.at(offset).acceleration)
    }

    /// Leapfrog, until the distance has turned three times or has grown a hundredfold.
    fn orbit(&self, mut offset: DVec3, mut velocity: DVec3) -> Orbit {
        let (start, mut time) = (offset.length(), 0.0);
        let (mut path, mut turns) = (vec![offset], Vec::new());
        while path.len() < MOST_STEPS && turns.len() < 3 && offset.length() < 100.0 * start {
            let (radius, pull, before) = (offset.length(), self.acceleration(offset), offset.dot(velocity));
            let step = STEP_SHARE * (radius / pull.length()).sqrt().min(radius / velocity.length());
            if !step.is_normal() {
                break;
            }
            velocity += 0.5 * step * pull;
            offset += step * velocity;
            velocity += 0.5 * step * self.acceleration(offset);
            let after = offset.dot(velocity);
            turns.extend((before * after < 0.0).then(|| time + step * before / (before - after)));
            time += step;
            path.push(offset);
        }
        let period = turns.get(2).map(|last| last - turns[0]);
        let radii = || path.iter().map(|offset| offset.length());
        let range = period.map(|_| [radii().fold(f64::MAX, f64::min), radii().fold(0.0, f64::max)]);
        Orbit { path: path.into_iter().step_by(2).map(|offset| self.well.center + offset).collect(), range, period }
    }
}

fn hosts(bodies: &Bodies, row: usize, physics: &Physics) -> Vec<Host> {
    let host = |name, well| Host { name, well, fixed: None };
    let mut hosts = Vec::new();
    if bodies.len() <= FEW {
        let others = (0..bodies.len()).filter(|&other| other != row && bodies.masses[other] > 0.0);
        let name = |other: usize| Some(bodies.names.get(&other).cloned().unwrap_or(format!("body {other}")));
        hosts.extend(others.map(|other| host(name(other), Well::of_body(bodies, other, bodies.masses[row]))));
    } else {
        let sample = thinned(bodies, MOST_MEASURED);
        let of_galaxy = |name: Option<&str>| host(name.map(str::to_owned), Well::of(&sample, name, &physics.settings));
        hosts.extend(galaxies_of(&sample).into_iter().map(of_galaxy));
    }
    let fixed = FixedPotential::new(&physics.potentials, bodies.units);
    hosts.extend(fixed.map(|fixed| Host { fixed: Some(fixed), ..host(None, Well::default()) }));
    hosts
}

impl BodyFacts {
    /// `first` are the bodies as they started.
    pub fn of(bodies: &Bodies, first: &Bodies, row: usize, physics: &Physics) -> Self {
        let (position, velocity) = (bodies.positions[row], bodies.velocities[row]);
        let energy_in = |host: &Host| {
            0.5 * velocity.distance_squared(host.well.velocity) + host.potential(position - host.well.center)
        };
        // Of the hosts that it is bound to, it circles the one whose tide is strongest, as a moon does its planet.
        let rank = |host: &Host| {
            let offset = position - host.well.center;
            let tide = host.acceleration(offset).length() / offset.length();
            (tide > 0.0, energy_in(host) < 0.0, if tide > 0.0 { tide } else { 0.0 })
        };
        let best = hosts(bodies, row, physics).into_iter().max_by(|a, b| {
            let ((a_pulls, a_binds, a_tide), (b_pulls, b_binds, b_tide)) = (rank(a), rank(b));
            (a_pulls, a_binds).cmp(&(b_pulls, b_binds)).then(a_tide.total_cmp(&b_tide))
        });
        let host = best.unwrap_or(Host { name: None, well: Well::default(), fixed: None });
        let of_bodies = ExactGravity::new(bodies, &physics.settings).pulls_on(&[row], &bodies.positions)[0].potential;
        let fixed = FixedPotential::new(&physics.potentials, bodies.units).map_or(0.0, |it| it.at(position).potential);
        let home = center(first, &first.positions, &core(first, first.population(row).galaxy.as_deref()));
        let (offset, motion) = (position - host.well.center, velocity - host.well.velocity);
        Self {
            distance: offset.length(),
            speed: motion.length(),
            energy: energy_in(&host),
            total_energy: 0.5 * velocity.length_squared() + of_bodies + fixed,
            first_distance: first.positions[row].distance(home),
            orbit: host.orbit(offset, motion),
            host: host.name,
        }
    }
}

/// Some bodies together. Means are by mass, unless they are all tracers.
#[derive(Clone, Debug)]
pub struct RegionFacts {
    pub mass: f64,
    pub mean_speed: f64,
    /// Along the line of sight, and positive when receding.
    pub mean_velocity: f64,
    pub dispersion: f64,
    /// As they are seen: the width that holds half of them across their narrowest direction, over that across their widest.
    pub axis_ratio: f64,
}

impl RegionFacts {
    /// `axes` are the camera's. There must be some `rows`.
    pub fn of(bodies: &Bodies, rows: &[usize], axes: glam::DMat3) -> Self {
        let mass = rows.iter().fold(0.0, |mass, &row| mass + bodies.masses[row]);
        let weight = |row: usize| if mass > 0.0 { bodies.masses[row] / mass } else { 1.0 / rows.len() as f64 };
        let mean = |value: &dyn Fn(DVec3) -> f64| {
            rows.iter().map(|&row| weight(row) * value(bodies.velocities[row])).sum::<f64>()
        };
        let mean_velocity = mean(&|velocity| -velocity.dot(axes.z_axis));
        let width = |degrees: u32| {
            let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
            let along = |&row: &usize| bodies.positions[row].dot(cosine * axes.x_axis + sine * axes.y_axis);
            let mut places = Vec::from_iter(rows.iter().step_by((rows.len() / 8192) | 1).map(along));
            quantile(&mut places, 0.75) - quantile(&mut places, 0.25)
        };
        let widths = Vec::from_iter((0..180).step_by(2).map(width));
        Self {
            mass,
            mean_speed: mean(&DVec3::length),
            mean_velocity,
            dispersion: mean(&|velocity| (velocity.dot(axes.z_axis) + mean_velocity).powi(2)).sqrt(),
            axis_ratio: widths.iter().fold(f64::MAX, |a, &b| a.min(b)) / widths.iter().fold(0.0, |a: f64, &b| a.max(b)),
        }
    }
}
