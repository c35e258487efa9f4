//! Velocities in a warm disc's plane, from a distribution function that is truly steady.
//!
//! Gaussians with the moments of the Jeans equations are right only on average. Near the hot centre
//! they set off a ring that crosses the whole disc with a tenth of its density. Dehnen's (1999)
//! f = A exp[Ω(L − L_c)/σ²] depends on energy and angular momentum alone, so it cannot change: A, Ω,
//! L_c and σ are those of the circular orbit with the body's energy. A is fitted until the surface
//! density is exponential, and σ until Toomre's Q is the one asked for.

use std::f64::consts::{PI, TAU};

use rayon::prelude::*;

use super::field::DiscField;
use super::shape::{DiscShape, EDGE, Q_RADIUS};
use crate::models::radial::{interpolate, invert, running_sum, split};
use crate::models::random::Random;

/// Radii, and speeds at each.
const ROWS: usize = 160;
const SPEEDS: usize = 96;
/// The least dispersion that the tables resolve, over the circular speed.
const COLDEST: f64 = 0.01;

/// The circular orbits of the disc's bodies, in the radial pull averaged over its thickness.
struct CircularOrbits {
    scale_radius: f64,
    speeds: Vec<f64>,
    potentials: Vec<f64>,
    energies: Vec<f64>,
}

impl CircularOrbits {
    /// Even steps of ln R, from this many scale radii out to 16.
    const FIRST: f64 = 1e-4;
    const STEP: f64 = 0.002;
    const NODES: usize = 6000;

    fn new(disc: &DiscShape, field: &DiscField) -> Self {
        let heights: [f64; 16] = std::array::from_fn(|slice| disc.scale_height * ((slice as f64 + 0.5) / 16.0).atanh());
        let speed_squared = |node: usize| {
            let radius = disc.scale_radius * Self::FIRST * (node as f64 * Self::STEP).exp();
            radius * heights.iter().map(|&z| field.radial_pull(radius, z)).sum::<f64>() / 16.0
        };
        let squares: Vec<f64> = (0..Self::NODES).into_par_iter().map(speed_squared).collect();
        let rises = squares.windows(2).map(|pair| 0.5 * (pair[0] + pair[1]) * Self::STEP);
        let potentials: Vec<f64> = std::iter::once(0.0).chain(running_sum(rises)).collect();
        let energies = potentials.iter().zip(&squares).map(|(potential, square)| potential + 0.5 * square).collect();
        Self {
            scale_radius: disc.scale_radius,
            speeds: squares.iter().map(|square| square.sqrt()).collect(),
            potentials,
            energies,
        }
    }

    fn place(&self, radius: f64) -> f64 {
        (radius / (self.scale_radius * Self::FIRST)).ln() / Self::STEP
    }

    fn speed(&self, radius: f64) -> f64 {
        interpolate(&self.speeds, self.place(radius))
    }

    /// The radius and the speed of the circular orbit with this energy.
    fn with_energy(&self, energy: f64) -> (f64, f64) {
        let place = invert(&self.energies, energy);
        (self.scale_radius * Self::FIRST * (place * Self::STEP).exp(), interpolate(&self.speeds, place))
    }
}

/// The bodies at one radius with one speed.
#[derive(Clone, Copy)]
struct SpeedBin {
    /// Over the circular speed there.
    speed: f64,
    /// Their angle ψ from the circle is distributed as exp(k cos ψ). This is k.
    alignment: f64,
    /// The row of the circular orbit with their energy.
    guiding_row: f64,
    /// Their part in the surface density, over the exponential's there.
    weight: f64,
    /// The mean of sin²ψ.
    radial_part: f64,
}

/// The distribution of velocities at each radius.
pub struct VelocityDistribution {
    circles: CircularOrbits,
    /// For each row, the mean of v_φ² over the circular speed squared.
    rotations: Vec<f64>,
    rows: Vec<Vec<SpeedBin>>,
    /// For each row, the weight below each bin.
    cumulative: Vec<Vec<f64>>,
}

/// Rows crowd toward the centre. Radii here are in scale radii.
fn row_radius(row: usize) -> f64 {
    EDGE * ((row as f64 + 0.5) / ROWS as f64).powi(2)
}

fn row_at(radius: f64) -> f64 {
    (radius / EDGE).sqrt() * ROWS as f64 - 0.5
}

impl VelocityDistribution {
    /// `None` if no disc with this radial dispersion at [`Q_RADIUS`] is steady.
    pub fn new(disc: &DiscShape, field: &DiscField, dispersion: f64) -> Option<Self> {
        let circles = CircularOrbits::new(disc, field);
        let wanted = dispersion.max(COLDEST * circles.speed(Q_RADIUS * disc.scale_radius));
        let mut trial = wanted;
        for _ in 0..6 {
            let mut rows: Vec<Vec<SpeedBin>> =
                (0..ROWS).into_par_iter().map(|row| speed_bins(&circles, row, trial)).collect();
            let misfit = fit_surface_density(&mut rows);
            let (row, _) = split(row_at(Q_RADIUS) + 0.5, ROWS);
            let circular = circles.speed(row_radius(row) * disc.scale_radius);
            let found = circular * mean(&rows[row], |bin| bin.speed.powi(2) * bin.radial_part).sqrt();
            if (found / wanted - 1.0).abs() < 0.01 {
                let below = |row: &Vec<SpeedBin>| {
                    std::iter::once(0.0).chain(running_sum(row.iter().map(|bin| bin.weight))).collect()
                };
                let rotations =
                    rows.iter().map(|row| mean(row, |bin| bin.speed.powi(2) * (1.0 - bin.radial_part))).collect();
                let cumulative = rows.iter().map(below).collect();
                return (misfit < 0.03).then_some(Self { circles, rotations, rows, cumulative });
            }
            trial *= wanted / found;
        }
        None
    }

    /// A radial and an azimuthal speed, for a body that feels this radial `pull` at its height.
    pub fn draw(&self, radius: f64, pull: f64, random: &mut Random) -> (f64, f64) {
        let row = ((row_at(radius / self.circles.scale_radius) + random.uniform()) as usize).min(ROWS - 1);
        let (bins, cumulative) = (&self.rows[row], &self.cumulative[row]);
        let place = invert(cumulative, random.uniform() * cumulative[SPEEDS]);
        let bin = bins[(place as usize).min(SPEEDS - 1)];
        let speed = bins[0].speed + (place - 0.5) * (bins[1].speed - bins[0].speed);
        let (sin, cos) = von_mises(bin.alignment, random).sin_cos();
        // The pull weakens away from the plane, and the rotation with it.
        let circular = self.circles.speed(radius);
        let spin = (1.0 + (radius * pull / (circular * circular) - 1.0) / self.rotations[row]).max(0.0).sqrt();
        (circular * speed * sin, circular * speed * cos * spin)
    }
}

fn total(row: &[SpeedBin]) -> f64 {
    row.iter().map(|bin| bin.weight).sum()
}

fn mean(row: &[SpeedBin], value: impl Fn(&SpeedBin) -> f64) -> f64 {
    row.iter().map(|bin| bin.weight * value(bin)).sum::<f64>() / total(row)
}

/// One row, with the A that would be right for a cold disc. `dispersion` is σ at [`Q_RADIUS`].
fn speed_bins(circles: &CircularOrbits, row: usize, dispersion: f64) -> Vec<SpeedBin> {
    let scale = circles.scale_radius;
    let sigma = |radius: f64, speed: f64| (dispersion * (0.5 * (Q_RADIUS - radius / scale)).exp()).max(COLDEST * speed);
    let radius = scale * row_radius(row);
    let [circular, potential] =
        [&circles.speeds, &circles.potentials].map(|table| interpolate(table, circles.place(radius)));
    let reach = 6.0 * sigma(radius, circular);
    let slowest = (circular - reach).max(0.0);
    let step = (circular + reach - slowest) / SPEEDS as f64;
    let bin = |index: usize| {
        let speed = slowest + (index as f64 + 0.5) * step;
        let (guiding, guiding_speed) = circles.with_energy(potential + 0.5 * speed * speed);
        let variance = sigma(guiding, guiding_speed).powi(2);
        let alignment = guiding_speed / guiding * radius * speed / variance;
        let (arc, radial_part) = von_mises_moments(alignment);
        let exponent = (alignment - guiding_speed * guiding_speed / variance).min(0.0) + (radius - guiding) / scale;
        let weight =
            if guiding < 1.5 * EDGE * scale { exponent.exp() * arc * speed * step / (TAU * variance) } else { 0.0 };
        SpeedBin { speed: speed / circular, alignment, guiding_row: row_at(guiding / scale), weight, radial_part }
    };
    (0..SPEEDS).map(bin).collect()
}

/// Adjusts A by Richardson and Lucy's iteration, and returns the fraction of the mass still out of place.
fn fit_surface_density(rows: &mut [Vec<SpeedBin>]) -> f64 {
    let masses: Vec<f64> = (0..ROWS).map(|row| row_radius(row).powf(1.5) * (-row_radius(row)).exp()).collect();
    for _ in 0..40 {
        let (mut wanted, mut present) = ([f64::MIN_POSITIVE; ROWS], [f64::MIN_POSITIVE; ROWS]);
        for (row, mass) in rows.iter().zip(&masses) {
            let shortfall = 1.0 / total(row).max(f64::MIN_POSITIVE);
            for bin in row {
                let (guiding, along) = split(bin.guiding_row, ROWS);
                for (guiding, part) in [(guiding, 1.0 - along), (guiding + 1, along)] {
                    present[guiding] += part * mass * bin.weight;
                    wanted[guiding] += part * mass * bin.weight * shortfall;
                }
            }
        }
        let factors: [f64; ROWS] = std::array::from_fn(|guiding| wanted[guiding] / present[guiding]);
        rows.iter_mut().flatten().for_each(|bin| bin.weight *= interpolate(&factors, bin.guiding_row));
    }
    rows.iter().zip(&masses).map(|(row, mass)| mass * (total(row) - 1.0).abs()).sum::<f64>()
        / masses.iter().sum::<f64>()
}

/// The integral of exp(k(cos ψ − 1)) round the circle, and the mean of sin²ψ under it.
fn von_mises_moments(k: f64) -> (f64, f64) {
    const POINTS: u32 = 12;
    let step = (7.0 / k.sqrt()).min(PI) / f64::from(POINTS);
    let (mut sum, mut sines) = (0.0, 0.0);
    for point in 0..POINTS {
        let cos = ((f64::from(point) + 0.5) * step).cos();
        let density = (k * (cos - 1.0)).exp();
        (sum, sines) = (sum + density, sines + density * (1.0 - cos * cos));
    }
    (2.0 * step * sum, sines / sum)
}

/// An angle distributed as exp(k cos ψ), by rejection under a flat or a Gaussian lid.
fn von_mises(k: f64, random: &mut Random) -> f64 {
    loop {
        let deviate = if k < 1.0 { 0.0 } else { random.normal() };
        let angle = if k < 1.0 { random.angle() - PI } else { deviate * PI / (2.0 * k.sqrt()) };
        // Written so that a k that is not a number ends the loop too.
        let is_rejected = angle.abs() > PI || random.uniform().ln() > k * (angle.cos() - 1.0) + 0.5 * deviate * deviate;
        if !is_rejected {
            return angle;
        }
    }
}
