//! What the unit tests share.

use std::sync::{Mutex, OnceLock};

use proptest::test_runner::{Config, RngSeed};

use crate::gpu::{Gpu, GpuOptions};

/// Property tests that try the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1941), failure_persistence: None, ..Config::default() }
}

/// The device that all tests share. Without an adapter that can run every kernel they fail; they never skip.
pub fn gpu() -> Gpu {
    static SHARED: OnceLock<Gpu> = OnceLock::new();
    SHARED.get_or_init(own_gpu).clone()
}

/// A device for a test that destroys it.
pub fn own_gpu() -> Gpu {
    // NVIDIA's driver crashes when devices are created in parallel.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let gpu = Gpu::new(&GpuOptions::default()).unwrap();
    // The portable kernels would stand in for the others, whose tests would then pass without running them.
    assert!(gpu.subgroups().is_some(), "{} has no subgroups, which the tests need; Mesa's lavapipe has", gpu.name());
    gpu
}
