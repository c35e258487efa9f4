//! Which bodies are gas, and which populations their stars join.

use crate::bodies::{Bodies, Population, PopulationKind};

fn is_gas(bodies: &Bodies, row: usize) -> bool {
    bodies.population(row).kind == PopulationKind::Gas && bodies.masses[row] > 0.0
}

/// The bodies that are gas. Without mass there is no density, so tracers are left out.
pub fn rows_of_gas(bodies: &Bodies) -> impl Iterator<Item = usize> {
    let has_any = bodies.populations.iter().any(|population| population.kind == PopulationKind::Gas);
    (0..if has_any { bodies.len() } else { 0 }).filter(|&row| is_gas(bodies, row))
}

pub fn has_gas(bodies: &Bodies) -> bool {
    rows_of_gas(bodies).next().is_some()
}

/// A star keeps its gas's softening, so that forming it changes no force.
fn stars_of(gas: &Population) -> Population {
    let name = gas.name.strip_suffix("gas").map_or_else(|| format!("{} ", gas.name), str::to_owned) + "new stars";
    Population { name, kind: PopulationKind::Stars, ..gas.clone() }
}

/// For each population, the one that its stars join: itself, unless it is gas and has been given one.
pub fn offspring_of(populations: &[Population]) -> Vec<u16> {
    let place = |(index, own): (usize, &Population)| {
        let stars = (own.kind == PopulationKind::Gas).then(|| stars_of(own).name);
        stars.and_then(|stars| populations.iter().position(|other| other.name == stars)).unwrap_or(index) as u16
    };
    populations.iter().enumerate().map(place).collect()
}

/// Gives each population of gas an empty one for its stars, if it has none.
pub fn add_offspring(bodies: &mut Bodies) {
    for (index, offspring) in offspring_of(&bodies.populations).into_iter().enumerate() {
        if bodies.populations[index].kind == PopulationKind::Gas && usize::from(offspring) == index {
            bodies.add_population(stars_of(&bodies.populations[index]));
        }
    }
}
