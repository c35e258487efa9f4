//! GADGET's numbered particle types, which its binary and HDF5 files share, and our populations.

use std::ops::Range;

use super::contents::zeroed_bodies;
use super::{Problem, WriteOptions};
use crate::bodies::{Bodies, Population, PopulationKind};

const NAMES: [&str; 6] = ["gas", "halo", "disc", "bulge", "stars", "boundary"];

/// The name of the population that a GADGET particle type becomes.
pub fn type_name(number: usize) -> String {
    NAMES.get(number).map_or_else(|| format!("type{number}"), |&name| name.to_owned())
}

fn population(number: usize, count: u64, cosmological: bool) -> Population {
    let kind = match number {
        0 => PopulationKind::Gas,
        // Zoom simulations keep their coarse dark matter in the disc's and the bulge's types.
        2 if !cosmological => PopulationKind::Disc,
        3 if !cosmological => PopulationKind::Bulge,
        4 => PopulationKind::Stars,
        // The last type holds either a few black holes or a great many boundary particles.
        5 if count <= 100 => PopulationKind::BlackHole,
        _ => PopulationKind::Halo,
    };
    Population::new(type_name(number), kind)
}

/// The type, from 0 to 5, that a population is written as.
pub(super) fn type_of(population: &Population) -> usize {
    let named = NAMES.iter().position(|&name| name == population.name);
    named.unwrap_or(match population.kind {
        PopulationKind::Gas => 0,
        PopulationKind::Halo => 1,
        PopulationKind::Disc | PopulationKind::YoungStars | PopulationKind::Dust => 2,
        PopulationKind::Bulge => 3,
        PopulationKind::Stars => 4,
        PopulationKind::BlackHole | PopulationKind::Rigid => 5,
    })
}

/// Hands out rows so that the types come in ascending order, and each type's parts in theirs.
pub(super) struct Slots(Vec<usize>);

impl Slots {
    /// Makes room for `totals` bodies of each type, which the caller has checked against the files.
    pub fn allocate(totals: &[u64], cosmological: bool) -> Result<(Bodies, Self), Problem> {
        let mut bodies = zeroed_bodies(totals.iter().sum())?;
        let mut starts = Vec::new();
        let mut start = 0;
        for (number, &count) in totals.iter().enumerate() {
            starts.push(start);
            if count > 0 {
                let index = bodies.add_population(population(number, count, cosmological));
                bodies.population_of[start..][..count as usize].fill(index);
            }
            start += count as usize;
        }
        Ok((bodies, Self(starts)))
    }

    pub fn take(&mut self, number: usize, count: u64) -> Range<usize> {
        let start = self.0[number];
        self.0[number] += count as usize;
        start..self.0[number]
    }
}

/// The indices of the bodies in each of `N` groups, in their order.
pub(super) fn grouped<const N: usize>(bodies: &Bodies, group_of: impl Fn(&Population) -> usize) -> [Vec<usize>; N] {
    let groups: Vec<usize> = bodies.populations.iter().map(group_of).collect();
    let mut members = std::array::from_fn(|_| Vec::new());
    for (index, &population) in bodies.population_of.iter().enumerate() {
        members[groups[usize::from(population)]].push(index);
    }
    members
}

/// Whether writing group after group keeps the bodies' order.
pub(super) fn keeps_order(groups: &[Vec<usize>]) -> bool {
    groups.iter().flatten().is_sorted()
}

/// A body's id, or its row counted from one, since other codes cannot do without ids.
pub(super) fn id_of(bodies: &Bodies, index: usize) -> u64 {
    bodies.ids.as_ref().map_or(index as u64 + 1, |ids| ids[index])
}

/// One softening length for each type that has bodies: the largest among its populations.
pub(super) fn softenings(bodies: &Bodies, options: &WriteOptions) -> [Option<f64>; 6] {
    std::array::from_fn(|number| {
        let of_type = bodies.populations.iter().filter(|population| type_of(population) == number);
        of_type.filter_map(|population| options.softening_of(population)).reduce(f64::max)
    })
}

/// The side of a box about the origin that leaves the bodies room to spread.
pub fn roomy_box(bodies: &Bodies) -> f64 {
    let reach = bodies.positions.iter().map(|x| x.abs().max_element()).fold(0.0, f64::max);
    (8.0 * reach).min(f64::MAX)
}
