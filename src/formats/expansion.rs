//! What a header says of the expansion of the universe.

use crate::units::Cosmology;

/// It counts only if the file turns out to be cosmological, which a parameter file may be the first to say.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Expansion {
    pub scale_factor: Option<f64>,
    pub is_per_h: bool,
    pub speed_prefix: &'static str,
}

impl Expansion {
    /// In GADGET's conventions, where a cosmological run's time is its scale factor.
    pub fn of_gadget(time: f64, redshift: Option<f64>, hubble: f64) -> Self {
        let of_redshift = redshift.map_or(time, |redshift| 1.0 / (1.0 + redshift));
        // An isolated run often has a box and a density left over in its parameters, but its redshift stays at zero.
        let scale_factor =
            if (time / of_redshift - 1.0).abs() < 1e-3 { Some(time) } else { Some(of_redshift).filter(|&a| a != 1.0) };
        Self { scale_factor, is_per_h: hubble > 0.0 && hubble != 1.0, speed_prefix: "√a " }
    }

    pub fn cosmology(self, time: f64) -> Option<Cosmology> {
        let scale_factor = self.scale_factor.filter(|a| a.is_normal() && *a > 0.0)?;
        Some(Cosmology { epochs: vec![[time, scale_factor]], is_per_h: self.is_per_h, speed_prefix: self.speed_prefix })
    }
}

#[test]
fn a_time_is_a_scale_factor_only_where_the_redshift_agrees() {
    let cases = [(0.5, Some(1.0)), (0.5, None), (7.0, Some(3.0)), (1.0, Some(0.0)), (0.5, Some(0.0)), (0.0, None)];
    let found = cases.map(|(time, z)| Some(Expansion::of_gadget(time, z, 0.7).cosmology(time)?.epochs[0][1]));
    assert_eq!(found, [Some(0.5), Some(0.5), Some(0.25), Some(1.0), None, None]);
}
