//! Fewer bodies with the same mass.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::bodies::{Bodies, PopulationKind};
use crate::models::{Share, apportion};

/// `count` of the bodies, in their order, with each population's mass kept; and their rows.
///
/// Bodies that are named, rigid, or heavier than a thinned body would be are kept as they are. Of
/// the rest, one is picked at random from each even run of rows.
pub(super) fn subsample(bodies: &Bodies, count: usize, seed: u64) -> (Bodies, Vec<usize>) {
    let heavy = bodies.total_mass() / count as f64;
    let stands_out = |row: &usize| {
        bodies.masses[*row] > heavy
            || bodies.population(*row).kind == PopulationKind::Rigid
            || bodies.names.contains_key(row)
    };
    let mut kept: Vec<usize> = (0..bodies.len()).filter(stands_out).collect();
    kept.sort_by(|a, b| bodies.masses[*b].total_cmp(&bodies.masses[*a]));
    kept.truncate(count.saturating_sub(bodies.populations.len()).max(count / 2));
    kept.sort_unstable();

    let mut groups = vec![Vec::new(); bodies.populations.len()];
    for row in (0..bodies.len()).filter(|row| kept.binary_search(row).is_err()) {
        groups[usize::from(bodies.population_of[row])].push(row);
    }
    groups.retain(|rows| !rows.is_empty());
    let free = count - kept.len();
    let least = usize::from(groups.len() <= free);
    let share = |rows: &Vec<usize>| Share { given: None, weight: rows.len() as f64, least };
    let counts = apportion(free, &groups.iter().map(share).collect::<Vec<_>>());

    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mass_of = |rows: &[usize]| rows.iter().map(|&row| bodies.masses[row]).sum::<f64>();
    let mut picks: Vec<(usize, f64)> = kept.iter().map(|&row| (row, bodies.masses[row])).collect();
    for (rows, count) in groups.iter().zip(counts) {
        let pick = |run: usize| {
            // In a browser a `usize` has 32 bits, and these products would overflow it.
            let [start, end] = [run, run + 1].map(|run| run as u64 * rows.len() as u64 / count as u64);
            rows[(start + random.next_u64() % (end - start).max(1)) as usize]
        };
        let picked: Vec<usize> = (0..count).map(pick).collect();
        let (whole, part) = (mass_of(rows), mass_of(&picked));
        let mass = |row: usize| if part > 0.0 { bodies.masses[row] * (whole / part) } else { whole / count as f64 };
        picks.extend(picked.iter().map(|&row| (row, mass(row))));
    }
    picks.sort_unstable_by_key(|(row, _)| *row);

    let (rows, masses): (Vec<usize>, Vec<f64>) = picks.into_iter().unzip();
    let mut thinned = Bodies { masses, ..bodies.select(&rows) };
    // With fewer bodies than populations, those that remain carry the others' mass.
    let (whole, part) = (bodies.total_mass(), thinned.total_mass());
    if least == 0 {
        thinned.masses.iter_mut().for_each(|mass| *mass = if part > 0.0 { *mass * (whole / part) } else { heavy });
    }
    (thinned, rows)
}
