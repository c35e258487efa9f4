//! The forces and operators of one run, and the columns that they need.

use std::sync::Arc;

use super::levels::Levels;
use crate::bodies::Bodies;
use crate::columns::{Column, Columns, POPULATION, Values};
use crate::forces::{self, ForceSum};
use crate::operators::{self, Operator};
use crate::settings::Physics;

/// Makes the laws of a run. Tests give their own in place of [`Laws::select`].
pub(super) type Selection = fn(&Arc<Bodies>, &Physics) -> Laws;

pub(super) struct Laws {
    pub forces: ForceSum,
    pub operators: Vec<Box<dyn Operator>>,
    pub levels: Option<Levels>,
}

impl Laws {
    pub fn select(bodies: &Arc<Bodies>, physics: &Physics) -> Self {
        let forces = ForceSum::new(bodies, forces::select(bodies, physics));
        Self { forces, operators: operators::select(bodies, physics), levels: Levels::of(bodies, physics) }
    }

    pub fn columns(&self) -> Vec<&'static Column> {
        self.forces.columns().chain(self.operators.iter().flat_map(|operator| operator.columns()).copied()).collect()
    }

    /// The columns that a run of `bodies` starts with: those that came with them, and any more that the laws need.
    pub fn first_columns(&self, bodies: &Bodies, given: &Columns) -> Columns {
        let mut columns = given.clone();
        for column in self.columns().into_iter().filter(|column| given.get(column).is_none()) {
            let values = match *column == POPULATION {
                true => Values::Integers(bodies.population_of.iter().copied().map(u32::from).collect()),
                false => Values::zeros(column.element, column.rows(bodies.len())),
            };
            columns.set(column, values);
        }
        columns
    }
}
