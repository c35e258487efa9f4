//! How much of a disc is left in each population.
//!
//! A real merger uses up its gas and leaves a red galaxy with little dust. Tracers know nothing of
//! that, and would wrap the remnant in blue haze. So they are aged as their orbits fall out of line.

use glam::DVec3;

use super::Survey;

/// The share of angular momenta that line up in a merger's remnant, and in a disc that is only disturbed.
const SCRAMBLED: f64 = 0.35;
const ORDERLY: f64 = 0.75;
/// Even a remnant keeps a few dust lanes and young clusters.
const LEAST_YOUTH: f64 = 0.12;
/// This is found for every frame, and a part of a large sample is enough.
const ENOUGH_BODIES: usize = 2500;

/// For each population: 1 while it turns as a disc, falling to [`LEAST_YOUTH`] as it becomes a swarm.
pub(super) fn by_population(survey: &Survey) -> Vec<f64> {
    let sample = survey.sample();
    // For each population and group: the weighted sum of the spins' directions, and of the weights.
    let mut spins: Vec<Vec<(usize, DVec3, f64)>> = vec![Vec::new(); sample.populations.len()];
    for (body, position, velocity) in
        (0..sample.bodies.len()).step_by(sample.bodies.len() / ENOUGH_BODIES + 1).map(|place| survey.body(place))
    {
        let Some(group) = sample.groups.get(body.group) else { continue };
        let (center, drift) = survey.motion_of(body.group);
        let offset = position - center;
        let Some(spin) = offset.cross(velocity - drift).try_normalize() else { continue };
        // Tails follow the galaxies' orbit, and say nothing of the disc that they left.
        let weight = 1.0 / (1.0 + (offset / (2.0 * group.radius)).length_squared().powi(2));
        let spins = &mut spins[body.population];
        match spins.iter_mut().find(|(group, ..)| *group == body.group) {
            Some((_, sum, weights)) => (*sum, *weights) = (*sum + weight * spin, *weights + weight),
            None => spins.push((body.group, weight * spin, weight)),
        }
    }
    let alignment = |spins: &Vec<(usize, DVec3, f64)>| {
        spins.iter().map(|(_, sum, _)| sum.length()).sum::<f64>()
            / spins.iter().map(|(.., weights)| weights).sum::<f64>()
    };
    spins.iter().map(alignment).map(youth_at).collect()
}

fn youth_at(alignment: f64) -> f64 {
    // Bodies at rest have no alignment to judge by.
    let along =
        if alignment.is_nan() { 1.0 } else { ((alignment - SCRAMBLED) / (ORDERLY - SCRAMBLED)).clamp(0.0, 1.0) };
    LEAST_YOUTH + (1.0 - LEAST_YOUTH) * along * along * (3.0 - 2.0 * along)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::fixed_view::ball;
    use crate::render::Subject;

    #[test]
    fn a_disc_is_young_and_a_swarm_is_old() {
        let youth = |velocity_at: fn(usize, DVec3) -> DVec3| {
            let mut bodies = ball(4000, DVec3::ZERO, DVec3::ZERO);
            bodies.positions.iter_mut().for_each(|position| position.z *= 0.1);
            bodies.velocities = bodies.positions.iter().enumerate().map(|(row, &at)| velocity_at(row, at)).collect();
            by_population(&Subject::new(&bodies, &Default::default(), &Default::default()).start())[0]
        };
        assert_eq!(youth(|_, at| DVec3::Z.cross(at) + DVec3::X * 5.0), 1.0);
        assert_eq!(
            youth(|row, at| DVec3::AXES[row % 3].cross(at) * if row / 100 % 2 == 0 { 1.0 } else { -1.0 }),
            LEAST_YOUTH
        );
        assert_eq!(youth(|_, _| DVec3::ZERO), 1.0);
    }
}
