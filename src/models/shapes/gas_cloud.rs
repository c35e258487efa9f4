//! Gas at rest on a lattice, for the classic tests of hydrodynamics. Random places would make false pressure.

use std::f64::consts::PI;

use glam::DVec3;

use crate::gas::KERNEL_SPACINGS;
use crate::models::rows::Rows;

#[derive(Clone, Debug, PartialEq)]
pub enum GasForm {
    /// A box with these sides. It is filled from the left, or else from the right, where the last layer is ragged.
    Block { size: DVec3, starts_left: bool },
    /// A ball whose density falls as this power of the radius.
    Ball { radius: f64, slope: f64 },
}

#[derive(Clone, Debug, PartialEq)]
pub struct GasCloudShape {
    pub form: GasForm,
    pub internal_energy: f64,
    /// All the heat that is added at the centre.
    pub blast_energy: f64,
}

/// One layer of a body-centred cubic lattice whose cells have a side of 1, centred on the x axis.
fn layer(number: i64, [rows, columns]: [i64; 2]) -> impl Iterator<Item = DVec3> {
    let shift = 0.25 + 0.5 * number.rem_euclid(2) as f64;
    let along = move |index: i64, count: i64| index as f64 + shift - 0.5 * count as f64;
    (0..rows * columns)
        .map(move |site| DVec3::new(0.25 + 0.5 * number as f64, along(site % rows, rows), along(site / rows, columns)))
}

impl GasCloudShape {
    fn volume(&self) -> f64 {
        match self.form {
            GasForm::Block { size, .. } => size.element_product(),
            GasForm::Ball { radius, .. } => 4.0 / 3.0 * PI * radius.powi(3),
        }
    }

    fn sites(&self, count: usize) -> Vec<DVec3> {
        let cell = (2.0 * self.volume() / count as f64).cbrt();
        match self.form {
            GasForm::Block { size, starts_left } => {
                let cells = [size.y, size.z].map(|side| (side / cell).round().clamp(1.0, count as f64) as i64);
                let turn = DVec3::new(if starts_left { 1.0 } else { -1.0 }, 1.0, 1.0);
                let sites = (0..).flat_map(|number| layer(number, cells)).take(count);
                sites.map(|site| turn * (cell * site - 0.5 * size.x * DVec3::X)).collect()
            }
            GasForm::Ball { radius, slope } => {
                let reach = (radius / cell).ceil() as i64 + 1;
                let all = (-2 * reach..2 * reach).flat_map(|number| layer(number, [2 * reach; 2]));
                let mut sites = Vec::from_iter(all.filter(|site| site.length() < reach as f64));
                sites.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
                let stretched =
                    |site: &DVec3| cell * site * (cell * site.length() / radius).powf(slope / (3.0 - slope));
                sites.iter().take(count).map(stretched).collect()
            }
        }
    }

    pub fn draw(&self, rows: &mut Rows) {
        let sites = self.sites(rows.len());
        rows.positions.iter_mut().zip(sites).for_each(|(position, site)| *position = site);
    }

    /// The internal energies of equal particles that together have `mass`, at these distances from the centre.
    pub fn energies(&self, mass: f64, distances: &[f64]) -> Vec<f64> {
        // A blast starts within one kernel of the centre.
        let reach = KERNEL_SPACINGS * (self.volume() / distances.len() as f64).cbrt();
        let weight = |distance: &f64| (1.0 - (distance / reach).powi(2)).max(0.0).powi(3);
        let weights = distances.iter().map(weight).sum::<f64>().max(f64::MIN_POSITIVE);
        let of_blast = self.blast_energy / mass * distances.len() as f64;
        distances.iter().map(|distance| self.internal_energy + of_blast * (weight(distance) / weights)).collect()
    }
}
