//! A small picture in each look, against sums on the CPU.

use super::Trial;
use crate::gpu::Gpu;

/// Each look has its own tolerance, so the error here is the worst look's share of its own.
pub(super) fn trials(gpu: &Gpu) -> Vec<Trial> {
    let gpu = gpu.clone();
    vec![Trial::new("a picture in each look, as a share of its tolerance", 1.0, move || {
        let checks = crate::render::check_pictures(&gpu)?;
        match checks.iter().find(|check| check.error.is_nan() || check.error > check.tolerance) {
            Some(check) => Err(format!("{} is off by {:.1e}", check.name, check.error).into()),
            None => Ok(checks.iter().map(|check| check.error / check.tolerance).fold(0.0, f64::max)),
        }
    })]
}
