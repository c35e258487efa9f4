//! Whether single precision can hold a system: its seven digits must tell neighbours apart, and show each step.

use rayon::prelude::*;

use super::{Fix, Warning};
use crate::analysis::structure::name_of;
use crate::bodies::{Bodies, quantile};
use crate::settings::{Precision, SimulationSettings};
use crate::simulation::{MOST_IN_DOUBLE_PRECISION, System};
use crate::units::Dimension;

/// Up to this many bodies each matter. Of more, it is the typical one of a population, and any that has a name.
const INDIVIDUALS: usize = 64;
const PROBES_A_POPULATION: usize = 15;
const MOST_POPULATIONS: usize = 16;
const MOST_NEIGHBORS: usize = 8192;

pub fn warning(system: &System, bodies: &Bodies) -> Option<Warning> {
    let settings = system.settings();
    let frame = system.buffers().ok().filter(|_| settings.precision == Precision::Single)?.frame;
    let rounding =
        |row: usize| 0.5 * f64::from(f32::EPSILON) * (bodies.positions[row] - frame.center).abs().max_element();
    let massive: Vec<usize> = (0..bodies.len()).filter(|&row| bodies.masses[row] > 0.0).collect();
    let stride = massive.len().div_ceil(MOST_NEIGHBORS).max(1);
    let softening = |row: usize| settings.softening_of(bodies.population(row));
    let neighbors =
        Vec::from_iter(massive.iter().step_by(stride).map(|&row| (row, bodies.positions[row], softening(row))));
    // A body's rounding as a share of the distance to its nearest neighbour, and that distance.
    let blur = |&row: &usize| {
        let (here, own) = (bodies.positions[row], softening(row));
        let others = neighbors.iter().filter(|&&(other, ..)| other != row);
        let squares = others.map(|&(_, there, theirs)| here.distance_squared(there) + own.max(theirs).powi(2));
        let nearest = squares.filter(|&square| square > 0.0).fold(f64::INFINITY, f64::min).sqrt();
        // One far body sets the GPU's unit of length, and forces are lost far below that.
        (rounding(row).max(0.5 * f64::from(f32::EPSILON) * frame.length) / nearest, nearest, row)
    };
    let individuals: Vec<usize> = match bodies.len() {
        count @ ..=INDIVIDUALS => (0..count).collect(),
        _ => bodies.names.keys().copied().take(INDIVIDUALS).collect(),
    };
    let mut probes = vec![Vec::new(); bodies.populations.len().min(MOST_POPULATIONS)];
    for row in (0..bodies.len()).step_by(bodies.len().div_ceil(4096).max(1)) {
        probes.get_mut(usize::from(bodies.population_of[row])).into_iter().for_each(|rows| rows.push(row));
    }
    probes
        .iter_mut()
        .for_each(|rows| *rows = rows.iter().step_by(rows.len() / PROBES_A_POPULATION + 1).copied().collect());
    let typical = probes.par_iter().filter(|rows| !rows.is_empty()).map(|rows| {
        let mut blurs: Vec<_> = rows.iter().map(blur).collect();
        *blurs.select_nth_unstable_by(rows.len() / 2, |a, b| a.0.total_cmp(&b.0)).1
    });
    let lost = individuals.par_iter().map(blur).filter(|it| it.0 > 1e-3).chain(typical.filter(|it| it.0 > 1e-2));
    let length = |value| bodies.units.format(value, Dimension::Length);
    let explanation = match lost.collect::<Vec<_>>().into_iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((share, nearest, row)) => format!(
            "Single precision holds seven digits, so in a system this wide it places {} only to about {}, and the \
             nearest body is {} away. Their orbit cannot be trusted.",
            name_of(bodies, row),
            length(share * nearest),
            length(nearest)
        ),
        None => {
            let moves = probes
                .iter()
                .flatten()
                .map(|&row| bodies.velocities[row].length() * settings.shortest_step() / rounding(row));
            let mut moves: Vec<f64> = moves.filter(|share| share.is_normal()).collect();
            (!moves.is_empty() && quantile(&mut moves, 0.75) < 10.0).then(|| {
                "Single precision holds seven digits, and this step moves most bodies by no more than the last of \
                 them, so rounding decides their paths. A longer step would be more accurate."
                    .to_owned()
            })?
        }
    };
    let settings = SimulationSettings { precision: Precision::Double, ..settings.clone() };
    let fits = system.entered_bodies().len() <= MOST_IN_DOUBLE_PRECISION;
    let fix = fits.then(|| Fix { label: "Use double precision".into(), settings });
    Some(Warning { headline: "Single precision cannot hold this system".into(), explanation, fix })
}
