//! Scan and sort. Their error is the number of items out of place.

use super::{Trial, Trouble};
use crate::gpu::{self, Gpu};

/// Odd, and long enough for the scan to take several dispatches.
const COUNT: u32 = 20_011;

fn scrambled() -> Vec<u32> {
    (0..COUNT).map(|index| (index / 2).wrapping_mul(2_654_435_761)).collect()
}

fn misplaced(found: &[u32], expected: &[u32]) -> f64 {
    found.iter().zip(expected).filter(|(found, expected)| found != expected).count() as f64
}

async fn scan(gpu: &Gpu) -> Result<f64, Trouble> {
    let values: Vec<u32> = scrambled().iter().map(|value| value >> 24).collect();
    let buffer = gpu.upload("values", &values)?;
    gpu.enqueue(&gpu::scan(gpu, &buffer, &gpu.buffer::<u32>("total", 1)?, COUNT)?)?;
    let expected: Vec<u32> = values.iter().scan(0, |sum, value| Some(std::mem::replace(sum, *sum + value))).collect();
    Ok(misplaced(&gpu.read(&buffer, values.len()).await?, &expected))
}

async fn sort(gpu: &Gpu) -> Result<f64, Trouble> {
    let keys = scrambled();
    let mut order: Vec<u32> = (0..COUNT).collect();
    let values = gpu.upload("values", &order)?;
    gpu.enqueue(&gpu::sort_pairs(gpu, &gpu.upload("keys", &keys)?, &values, COUNT)?)?;
    order.sort_by_key(|&index| keys[index as usize]);
    Ok(misplaced(&gpu.read(&values, keys.len()).await?, &order))
}

pub(super) fn trials(gpu: &Gpu) -> Vec<Trial> {
    let (for_scan, for_sort) = (gpu.clone(), gpu.clone());
    vec![
        Trial::new("scan", 0.0, async move || scan(&for_scan).await),
        Trial::new("sort", 0.0, async move || sort(&for_sort).await),
    ]
}
