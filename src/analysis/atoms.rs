//! What is measured of atoms: their temperature, pressure and strain, how far they have wandered, and g(r).

use std::collections::BTreeMap;

use glam::DVec3;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Sample;
use super::chart::{Axis, Chart, Curve, Quantity};
use crate::bodies::Bodies;
use crate::domain::{Domain, Nearby};
use crate::simulation::{Diagnostics, SimulationError, System};
use crate::units::{Dimension, Units};

/// The displacements of this many atoms give their mean square to about one per cent.
const MOST_FOLLOWED: usize = 8192;
const MOST_CENTERS: usize = 4000;
/// More elements have too many pairs for one plot.
const MOST_PAIRED: usize = 3;
const BINS: usize = 160;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AtomSample {
    pub temperature: f64,
    /// Along x, y and z.
    pub pressures: DVec3,
    /// The part of their mean that comes from the forces. The rest comes from the motion.
    pub virial_pressure: f64,
    /// The box's true strain since the start.
    pub strain: DVec3,
    /// Less the drift of the whole, and what the strain alone would cause.
    pub mean_square_displacement: f64,
    pub supplied_energy: f64,
}

impl AtomSample {
    /// `None` unless the system is of atoms. The diagnostics are its own, of now.
    pub async fn of(system: &System, diagnostics: &Diagnostics) -> Result<Option<Self>, SimulationError> {
        let (first, Some(first_box)) = (system.first_bodies(), system.first_domain()) else { return Ok(None) };
        let (now_box, stride) =
            (Domain::of(&system.columns().await?).unwrap_or(first_box), first.len().div_ceil(MOST_FOLLOWED));
        let (before, now) =
            (Vec::from_iter(first.positions.iter().copied().step_by(stride)), system.every_nth_body(stride).await?);
        Ok(Self::new(diagnostics, first.units, [first_box, now_box], &before, &now.positions))
    }

    /// Some atoms were `before` in the first box, and are `now` in the other. With none, the displacement is NaN.
    pub fn new(
        diagnostics: &Diagnostics,
        units: Units,
        [first_box, now_box]: [Domain; 2],
        before: &[DVec3],
        now: &[DVec3],
    ) -> Option<Self> {
        let strained = now_box.edges * first_box.edges.inverse();
        let way = |(now, before): (&DVec3, &DVec3)| *now - now_box.origin - strained * (*before - first_box.origin);
        let ways = Vec::from_iter(now.iter().zip(before).map(way));
        let drift = ways.iter().sum::<DVec3>() / ways.len() as f64;
        let virial = diagnostics.virial_tensor[..3].iter().sum::<f64>();
        Some(Self {
            temperature: diagnostics.temperature?,
            pressures: DVec3::from_slice(&diagnostics.pressure?),
            virial_pressure: virial / (3.0 * now_box.volume()) * units.atomic().pressure,
            strain: DVec3::from([0, 1, 2].map(|axis| strained.col(axis)[axis].ln())),
            mean_square_displacement: ways.iter().map(|way| way.distance_squared(drift)).sum::<f64>()
                / ways.len() as f64,
            supplied_energy: diagnostics.supplied_energy?,
        })
    }

    pub fn pressure(&self) -> f64 {
        self.pressures.element_sum() / 3.0
    }
}

impl Chart {
    pub(super) fn stress_against_strain(samples: &[Sample]) -> Self {
        let atoms = || samples.iter().filter_map(|sample| sample.atoms);
        let axis = atoms().next_back().map_or(0, |last| last.strain.abs().max_position());
        let points = atoms().map(|it| [it.strain[axis], -it.pressures[axis]]).collect();
        let curves = vec![Curve { name: format!("along {}", ["x", "y", "z"][axis]), column: "stress".into(), points }];
        Self {
            title: "Stress and strain",
            x: Axis::new("strain", Quantity::Share),
            y: Axis::new("stress", Quantity::Pressure),
            curves,
        }
    }

    pub(super) fn of_pairs(curves: Vec<Curve>) -> Self {
        let (x, y) = (Axis::new("distance", Quantity::Plain(Dimension::Length)), Axis::new("g(r)", Quantity::Number));
        Self { title: "Radial distribution", x, y, curves }
    }

    /// The density at each distance from an atom, over the mean density of the box: of all, then by pair of elements.
    pub fn radial_distribution(bodies: &Bodies, domain: &Domain) -> Self {
        let range = 4.0 * crate::atoms::Packing::of(&bodies.positions, domain).spacing;
        let (nearby, width) = (Nearby::new(&bodies.positions, domain, range), range / BINS as f64);
        let points = |centers: &[usize], others: Option<(u16, usize)>| {
            let centers = Vec::from_iter(centers.iter().step_by(centers.len().div_ceil(MOST_CENTERS) | 1));
            let found = centers.par_iter().flat_map_iter(|&&row| nearby.distances(row));
            let found = found.filter(|&(other, _)| others.is_none_or(|(kind, _)| bodies.population_of[other] == kind));
            let mut counts = [0.0; BINS];
            for (_, distance) in found.collect::<Vec<_>>() {
                counts[((distance / width) as usize).min(BINS - 1)] += 1.0;
            }
            let density = others.map_or(bodies.len(), |(_, count)| count) as f64 / domain.volume();
            let point = |(bin, count): (usize, f64)| {
                let [inner, outer] = [bin, bin + 1].map(|edge| edge as f64 * width);
                let shell = 4.0 / 3.0 * std::f64::consts::PI * (outer.powi(3) - inner.powi(3));
                [0.5 * (inner + outer), count / (centers.len() as f64 * density * shell)]
            };
            Vec::from_iter(counts.into_iter().enumerate().map(point))
        };
        let all = Vec::from_iter(0..bodies.len());
        let mut curves = vec![Curve { name: "all".into(), column: "g".into(), points: points(&all, None) }];
        let mut kinds = BTreeMap::<u16, Vec<usize>>::new();
        all.into_iter().for_each(|row| kinds.entry(bodies.population_of[row]).or_default().push(row));
        if (2..=MOST_PAIRED).contains(&kinds.len()) {
            for (&first, own) in &kinds {
                for (&second, others) in kinds.range(first..) {
                    let [a, b] = [first, second].map(|kind| &bodies.populations[usize::from(kind)].name);
                    // The rarer are the centres, so that all of a few impurities count.
                    let points = match own.len() <= others.len() {
                        true => points(own, Some((second, others.len()))),
                        false => points(others, Some((first, own.len()))),
                    };
                    curves.push(Curve { name: format!("{a}–{b}"), column: format!("g {a}-{b}"), points });
                }
            }
        }
        Self::of_pairs(curves)
    }
}
