//! What the unit tests share.

use std::sync::{Mutex, OnceLock};

use proptest::test_runner::{Config, RngSeed};

use crate::gpu::{Gpu, GpuOptions};

/// Property tests that try the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1941), failure_persistence: None, ..Config::default() }
}

/// The device that all tests share. Without an adapter they fail; they never skip.
pub fn gpu() -> Gpu {
    static SHARED: OnceLock<Gpu> = OnceLock::new();
    SHARED.get_or_init(own_gpu).clone()
}

/// A device for a test that destroys it.
pub fn own_gpu() -> Gpu {
    // NVIDIA's driver crashes when devices are created in parallel.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    Gpu::new(&GpuOptions::default()).unwrap()
}
