//! The one place where a device's failures are caught and turned into errors.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, Once, OnceLock};
use std::time::Duration;

use futures_util::FutureExt;

use super::device::lock;
use super::{Gpu, GpuError};

/// What the driver's callbacks have reported.
#[derive(Default)]
pub(super) struct Faults {
    lost: OnceLock<String>,
    uncaptured: Mutex<Option<GpuError>>,
    /// How many errors there have been.
    count: AtomicU32,
}

impl Faults {
    pub fn of(device: &wgpu::Device) -> Arc<Self> {
        let faults = Arc::new(Self::default());
        let seen = faults.clone();
        device.on_uncaptured_error(Arc::new(move |error| {
            seen.count.fetch_add(1, Ordering::Relaxed);
            // Later errors are only echoes of the first.
            lock(&seen.uncaptured).get_or_insert(error.into());
        }));
        let seen = faults.clone();
        device.set_device_lost_callback(move |reason, message| {
            seen.lost.get_or_init(|| if message.is_empty() { format!("{reason:?}").to_lowercase() } else { message });
        });
        faults
    }
}

impl Gpu {
    /// Whether the device is gone for good, so that a new one must be opened.
    pub(crate) fn is_lost(&self) -> bool {
        self.faults().lost.get().is_some()
    }

    /// As [`Gpu::is_lost`], after a failure: a loss first shows as refused commands, and is reported at the next poll.
    pub(crate) fn proves_lost(&self) -> bool {
        let briefly = wgpu::PollType::Wait { submission_index: None, timeout: Some(Duration::from_secs(1)) };
        let how = if self.is_polled { briefly } else { wgpu::PollType::Poll };
        self.catching_loss(|| self.device().poll(how)).is_err() || self.is_lost()
    }

    /// Takes the device for lost, and returns the error that says why.
    pub(super) fn give_up(&self) -> GpuError {
        GpuError::Lost(self.faults().lost.get_or_init(|| "it stopped answering".to_owned()).clone())
    }

    /// Takes the device for lost if more submissions are `missing` than it has refused aloud.
    pub(super) fn check_receipts(&self, missing: u32) -> Result<(), GpuError> {
        if missing > self.faults().count.load(Ordering::Relaxed) {
            self.faults().lost.get_or_init(|| "it dropped some of its work".to_owned());
        }
        self.check_not_lost()
    }

    fn check_not_lost(&self) -> Result<(), GpuError> {
        if self.is_lost() { Err(self.give_up()) } else { Ok(()) }
    }

    fn root_cause(&self, error: GpuError) -> GpuError {
        if self.proves_lost() { self.give_up() } else { error }
    }

    /// Reports a lost device, or the first error since the last check.
    pub(crate) fn check(&self) -> Result<(), GpuError> {
        self.check_not_lost()?;
        let uncaptured = lock(&self.faults().uncaptured).take();
        uncaptured.map_or(Ok(()), |error| Err(self.root_cause(error)))
    }

    /// Runs `create`, and returns any error that the device raised meanwhile. It never waits.
    ///
    /// A browser knows of errors only later, so there they show at the next wait or check.
    pub(crate) fn checked<T>(&self, create: impl FnOnce(&wgpu::Device) -> T) -> Result<T, GpuError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let filters: &[_] = if self.is_polled { &[Validation, Internal, OutOfMemory] } else { &[] };
        let scopes: Vec<_> = filters.iter().map(|&filter| self.device().push_error_scope(filter)).collect();
        let created = create(self.device());
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| scope.pop().now_or_never()?).collect();
        self.check_not_lost()?;
        errors.into_iter().next().map_or(Ok(created), |error| Err(self.root_cause(error.into())))
    }

    /// Makes one of the calls in which wgpu or egui-wgpu panics if the device is lost, and reports that as an error.
    ///
    /// Keep our own code out of `call`, or a fault in it would be blamed on the GPU.
    pub(crate) fn catching_loss<T>(&self, call: impl FnOnce() -> T) -> Result<T, GpuError> {
        self.check_not_lost()?;
        catch_quietly(call).ok_or_else(|| self.give_up())
    }
}

/// Catches a panic without its message reaching the user. Other panics print as before.
pub(super) fn catch_quietly<T>(work: impl FnOnce() -> T) -> Option<T> {
    thread_local!(static QUIET: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !QUIET.get() {
                usual(info);
            }
        }));
    });
    let outer = QUIET.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    QUIET.set(outer);
    outcome.ok()
}
