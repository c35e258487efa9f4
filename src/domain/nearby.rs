//! The distances from an atom to those near it, on the CPU.

use glam::{BVec3, DVec3, IVec3};

use super::Domain;

/// Atoms sorted into cells.
pub struct Nearby {
    domain: Domain,
    range: f64,
    cells: IVec3,
    /// In fractions of the box, and wrapped.
    places: Vec<DVec3>,
    /// Each cell's first atom and each atom's next, plus one.
    firsts: Vec<u32>,
    nexts: Vec<u32>,
}

impl Nearby {
    pub fn new(positions: &[DVec3], domain: &Domain, range: f64) -> Self {
        let (inverse, periodic) = (domain.edges.inverse(), BVec3::from(domain.periodic));
        let place = |position: &DVec3| inverse * (*position - domain.origin);
        let places = Vec::from_iter(positions.iter().map(place).map(|it| DVec3::select(periodic, it.fract_gl(), it)));
        let cells = (domain.widths() / range).as_ivec3().clamp(IVec3::ONE, IVec3::splat(128));
        let mut nearby = Self {
            domain: *domain,
            range,
            cells,
            places,
            firsts: vec![0; cells.element_product() as usize],
            nexts: Vec::new(),
        };
        for row in 0..positions.len() {
            let cell = nearby.number(nearby.cell_of(row));
            nearby.nexts.push(std::mem::replace(&mut nearby.firsts[cell], row as u32 + 1));
        }
        nearby
    }

    /// Atoms beyond an open face count as in the cells at it.
    fn cell_of(&self, row: usize) -> IVec3 {
        (self.places[row] * self.cells.as_dvec3()).as_ivec3().clamp(IVec3::ZERO, self.cells - 1)
    }

    fn number(&self, cell: IVec3) -> usize {
        (cell.x + self.cells.x * (cell.y + self.cells.y * cell.z)) as usize
    }

    /// Whose each image within range is, and how far away, in no order.
    pub fn distances(&self, row: usize) -> Vec<(usize, f64)> {
        let (own, periodic, mut found) = (self.cell_of(row), BVec3::from(self.domain.periodic), Vec::new());
        let reach = (self.range / self.domain.widths()).ceil().as_ivec3().clamp(IVec3::ONE, IVec3::splat(8));
        let offsets = (-reach.x..=reach.x).flat_map(|x| (-reach.y..=reach.y).map(move |y| (x, y)));
        for cell in offsets.flat_map(|(x, y)| (-reach.z..=reach.z).map(move |z| own + IVec3::new(x, y, z))) {
            let image = cell.div_euclid(self.cells);
            if (image.cmpne(IVec3::ZERO) & !periodic).any() {
                continue;
            }
            let mut next = self.firsts[self.number(cell.rem_euclid(self.cells))];
            while let Some(other) = (next as usize).checked_sub(1) {
                let distance =
                    (self.domain.edges * (self.places[other] + image.as_dvec3() - self.places[row])).length();
                found.extend(
                    (distance < self.range && (other != row || image != IVec3::ZERO)).then_some((other, distance)),
                );
                next = self.nexts[other];
            }
        }
        found
    }
}
