//! A cluster beside something far heavier, whose own energy is lost in the total.

use super::{Fix, Warning};
use crate::analysis::structure::{FEW, center, members};
use crate::bodies::{Bodies, Population, quantile};
use crate::settings::Physics;
use crate::units::Dimension;

/// A leapfrog step of this share of the dynamical time misses a star's energy by about 1%.
const LONGEST_STEP: f64 = 0.35;
const MOST_CHECKED: usize = 16;

/// Warns if the step is too long for the orbits inside a light, self-bound population.
pub fn warning(bodies: &Bodies, physics: &Physics) -> Option<Warning> {
    let (settings, total) = (&physics.settings, bodies.total_mass());
    let dynamical_time = |population: &Population| {
        let rows = members(bodies, |other| std::ptr::eq(other, population));
        let mass: f64 = rows.iter().map(|&row| bodies.masses[row]).sum();
        let is_hidden = mass < 0.01 * total || !physics.potentials.is_empty();
        let rows = Some(rows).filter(|rows| is_hidden && mass > 0.0 && rows.len() > FEW)?;
        let middle = center(bodies, &bodies.positions, &rows);
        let radius = quantile(&mut Vec::from_iter(rows.iter().map(|&row| bodies.positions[row].distance(middle))), 0.5);
        Some((
            population.name.clone(),
            (radius.hypot(settings.softening_of(population)).powi(3) / (bodies.units.gravity() * mass)).sqrt(),
        ))
    };
    let times = bodies.populations.iter().take(MOST_CHECKED).filter_map(dynamical_time);
    let (name, time) =
        times.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, time)| settings.shortest_step() > LONGEST_STEP * time)?;
    Some(Warning {
        headline: format!("The step is too long for {name}"),
        explanation: format!(
            "The bodies of {name} cross it in about {}, which a step of {} cannot follow. The total energy does not show \
             this, as they are so small a part of it.",
            bodies.units.format(time, Dimension::Time),
            bodies.units.format(settings.shortest_step(), Dimension::Time)
        ),
        fix: Fix::of_step(0.1 * time, settings, bodies.units),
    })
}
