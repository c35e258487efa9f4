//! Every body that a series shows: those of the first snapshot, and then those of the last that were born later.

use crate::bodies::{Bodies, Population, PopulationKind};
use crate::gas::add_offspring;

/// What the last snapshot adds to the first.
#[derive(Debug, Default)]
pub struct Latecomers {
    /// As they are in the last snapshot.
    bodies: Bodies,
    /// Whether any of the first snapshot's gas is gas no longer.
    has_new_stars: bool,
}

impl Latecomers {
    /// `rows` says where each of the `last` bodies is among the `first`.
    pub fn find(first: &Bodies, last: &Bodies, rows: &[Option<usize>]) -> Self {
        let is_gas = |bodies: &Bodies, row| bodies.population(row).kind == PopulationKind::Gas;
        let has_new_stars =
            rows.iter().zip(0..).any(|(row, own)| row.is_some_and(|row| is_gas(first, row) && !is_gas(last, own)));
        let mut bodies = last.select(&Vec::from_iter((0..last.len()).filter(|&own| rows[own].is_none())));
        let renamed = |own: &Population| Population { name: format!("later {}", own.name), ..own.clone() };
        let mut used = bodies.population_of.clone();
        used.sort_unstable();
        used.dedup();
        bodies.populations = used.iter().map(|&index| renamed(&last.populations[usize::from(index)])).collect();
        bodies.population_of.iter_mut().for_each(|index| *index = used.partition_point(|used| used < index) as u16);
        Self { bodies, has_new_stars }
    }

    /// `first` with them after it, under their own ids. `None` if that changes nothing.
    pub fn after(&self, first: &Bodies) -> Option<Bodies> {
        let mut all = (self.has_new_stars || !self.bodies.is_empty()).then(|| first.clone())?;
        let ids = all.ids.take().zip(self.bodies.ids.as_ref()).map(|(ids, later)| [&ids[..], later].concat());
        all.append(self.bodies.clone());
        all.ids = ids;
        if self.has_new_stars {
            add_offspring(&mut all);
        }
        Some(all)
    }
}
