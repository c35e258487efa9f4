//! The box that atoms live in. It travels with their columns, as numbers of the whole run.

mod nearby;

use glam::{BVec3, DMat3, DVec3};
use serde::{Deserialize, Serialize};

use crate::columns::{Column, Columns, Element, Extent, POSITION, Values};

pub use nearby::Nearby;

const fn of_run(name: &'static str, element: Element) -> Column {
    Column { extent: Extent::WholeRun, ..Column::unlisted(name, element, POSITION.powers) }
}

/// The corner, the three edges, and a bit for each edge that is periodic.
pub const COLUMNS: [&Column; 5] = [
    &of_run("box_origin", Element::Vector),
    &of_run("box_a", Element::Vector),
    &of_run("box_b", Element::Vector),
    &of_run("box_c", Element::Vector),
    &of_run("box_periodic", Element::Integer),
];

/// A parallelepiped. Along an edge that is not periodic, atoms may leave it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Domain {
    pub origin: DVec3,
    /// An edge in each column.
    pub edges: DMat3,
    pub periodic: [bool; 3],
}

impl Domain {
    pub fn of(columns: &Columns) -> Option<Self> {
        let vector = |index: usize| match columns.get(COLUMNS[index])? {
            Values::Vectors(values) => values.first().copied(),
            _ => None,
        };
        let Values::Integers(bits) = columns.get(COLUMNS[4])? else { return None };
        let bits = *bits.first()?;
        let edges = DMat3::from_cols(vector(1)?, vector(2)?, vector(3)?);
        Some(Self { origin: vector(0)?, edges, periodic: [0, 1, 2].map(|axis| bits >> axis & 1 == 1) })
    }

    pub fn store(&self, columns: &mut Columns) {
        let vectors = [self.origin, self.edges.x_axis, self.edges.y_axis, self.edges.z_axis];
        COLUMNS.into_iter().zip(vectors).for_each(|(column, it)| columns.set(column, Values::Vectors(vec![it])));
        columns.set(COLUMNS[4], Values::Integers(vec![BVec3::from(self.periodic).bitmask()]));
    }

    /// An open box round `positions`, with a unit of length to spare on each side.
    pub fn around(positions: &[DVec3]) -> Self {
        let [low, high] =
            [DVec3::min, DVec3::max].map(|pick| positions.iter().copied().reduce(pick).unwrap_or_default());
        Self { origin: low - 1.0, edges: DMat3::from_diagonal(high - low + 2.0), periodic: [false; 3] }
    }

    /// Whether any edge lies off its axis.
    pub fn is_tilted(&self) -> bool {
        self.edges != DMat3::from_diagonal(self.edges.diagonal())
    }

    pub fn volume(&self) -> f64 {
        self.edges.determinant().abs()
    }

    pub fn center(&self) -> DVec3 {
        self.origin + self.edges * DVec3::splat(0.5)
    }

    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|corner| {
            self.origin + self.edges * DVec3::from([1, 2, 4].map(|bit| corner & bit != 0).map(f64::from))
        })
    }

    /// The distances between opposite faces.
    pub fn widths(&self) -> DVec3 {
        let inverse = self.edges.inverse();
        DVec3::from([0, 1, 2].map(|axis| inverse.row(axis).length_recip()))
    }

    /// Whether it has a volume, and sizes that 32-bit numbers can work with.
    pub fn is_sound(&self) -> bool {
        let is_sized = |length: f64| (1e-6..=1e9).contains(&length);
        self.origin.abs().cmple(DVec3::splat(1e9)).all()
            && self.volume() > 0.0
            && (0..3).all(|axis| is_sized(self.edges.col(axis).length()) && is_sized(self.widths()[axis]))
    }

    /// Scaled about its centre, by a factor along each of x, y and z.
    pub fn scaled(&self, factors: DVec3) -> Self {
        let origin = self.origin + (1.0 - factors) * (self.center() - self.origin);
        Self { origin, edges: DMat3::from_diagonal(factors) * self.edges, ..*self }
    }

    /// Gives each position's image inside the periodic faces, and how many boxes away the position is.
    pub fn wrapper(&self) -> impl Fn(DVec3) -> (DVec3, DVec3) + use<> {
        let (Self { origin, edges, periodic }, inverse) = (*self, self.edges.inverse());
        move |position| {
            let image = DVec3::select(periodic.into(), (inverse * (position - origin)).floor(), DVec3::ZERO);
            (position - edges * image, image)
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn wrapping_moves_by_whole_periodic_edges_into_the_box(
            tilt in prop::array::uniform3(-4.0..4.0), place in prop::array::uniform3(-90.0..90.0), periodic: [bool; 3],
        ) {
            let edges = DMat3::from_cols_array(&[9.0, 0.0, 0.0, tilt[0], 7.0, 0.0, tilt[1], tilt[2], 5.0]);
            let (domain, mut columns) = (Domain { origin: DVec3::splat(-2.0), edges, periodic }, Columns::default());
            domain.store(&mut columns);
            prop_assert_eq!(Domain::of(&columns), Some(domain));
            let (inside, image) = domain.wrapper()(place.into());
            prop_assert!((inside + edges * image).distance(place.into()) < 1e-9);
            let fraction = edges.inverse() * (inside - domain.origin);
            for axis in 0..3 {
                let is_right = if periodic[axis] { (-1e-9..1.0).contains(&fraction[axis]) } else { image[axis] == 0.0 };
                prop_assert!(is_right);
            }
        }
    }
}
