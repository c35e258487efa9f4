//! An open device, and the one place where its failures are caught.

use std::cell::Cell;
use std::collections::HashMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, Once, OnceLock, PoisonError};
use std::time::Duration;

use super::adapter::{self, AdapterClass, Subgroups};
use super::{GpuError, Pipeline};

/// Which adapter to open.
#[derive(Clone, Debug, Default)]
pub struct GpuOptions {
    /// A part of the adapter's name or back end; `None` takes the strongest.
    pub adapter: Option<String>,
}

/// What the driver's callbacks have reported.
#[derive(Default)]
struct Faults {
    lost: OnceLock<String>,
    uncaptured: Mutex<Option<GpuError>>,
}

struct Shared {
    #[cfg(test)]
    instance: wgpu::Instance,
    adapter: wgpu::Adapter,
    info: wgpu::AdapterInfo,
    limits: wgpu::Limits,
    device: wgpu::Device,
    queue: wgpu::Queue,
    faults: Arc<Faults>,
    submitting: Mutex<()>,
    pipelines: Mutex<HashMap<(String, bool), Pipeline>>,
}

/// An open GPU. Clones are cheap and share the device.
#[derive(Clone)]
pub struct Gpu {
    shared: Arc<Shared>,
    subgroups: Option<Subgroups>,
    pub(super) checks_every_shader: bool,
    /// Text to find in every shader, and what to put in its place.
    pub(super) sabotage: Option<(&'static str, &'static str)>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Gpu {
    /// Opens an adapter for work without a window.
    pub fn new(options: &GpuOptions) -> Result<Self, GpuError> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags = wgpu::InstanceFlags::empty();
        let descriptor = descriptor.with_env();
        Self::open(wgpu::Instance::new(descriptor), None, options)
    }

    /// Opens an adapter that can draw to `surface`.
    pub(crate) fn for_surface(
        instance: wgpu::Instance,
        surface: &wgpu::Surface<'_>,
        options: &GpuOptions,
    ) -> Result<Self, GpuError> {
        Self::open(instance, Some(surface), options)
    }

    fn open(
        instance: wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        options: &GpuOptions,
    ) -> Result<Self, GpuError> {
        use wgpu::Features as F;
        let adapter = adapter::choose(&instance, surface, options.adapter.as_deref())?;
        let (info, limits) = (adapter.get_info(), adapter.limits());
        let welcome = F::SUBGROUP | F::TIMESTAMP_QUERY | F::FLOAT32_BLENDABLE | F::FLOAT32_FILTERABLE;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & welcome,
            required_limits: limits.clone(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| GpuError::Refused { adapter: adapter::describe(&info), reason: error.to_string() })?;

        let faults = Arc::new(Faults::default());
        let seen = faults.clone();
        device.on_uncaptured_error(Arc::new(move |error| {
            // Later errors are only echoes of the first.
            lock(&seen.uncaptured).get_or_insert(error.into());
        }));
        let seen = faults.clone();
        device.set_device_lost_callback(move |reason, message| {
            seen.lost.get_or_init(|| if message.is_empty() { format!("{reason:?}").to_lowercase() } else { message });
        });

        let subgroups = Subgroups::of(&adapter);
        let shared = Shared {
            #[cfg(test)]
            instance,
            adapter,
            info,
            limits,
            device,
            queue,
            faults,
            submitting: Mutex::default(),
            pipelines: Mutex::default(),
        };
        Ok(Self { shared: Arc::new(shared), subgroups, checks_every_shader: false, sabotage: None })
    }

    /// The adapter's name and back end.
    pub fn name(&self) -> String {
        adapter::describe(&self.shared.info)
    }

    /// The driver's name and version.
    pub fn driver(&self) -> String {
        format!("{} {}", self.shared.info.driver, self.shared.info.driver_info).trim().to_owned()
    }

    #[cfg(test)]
    pub(crate) fn instance(&self) -> &wgpu::Instance {
        &self.shared.instance
    }

    pub(crate) fn adapter(&self) -> &wgpu::Adapter {
        &self.shared.adapter
    }

    pub(crate) fn device(&self) -> &wgpu::Device {
        &self.shared.device
    }

    pub(crate) fn queue(&self) -> &wgpu::Queue {
        &self.shared.queue
    }

    pub(crate) fn limits(&self) -> &wgpu::Limits {
        &self.shared.limits
    }

    pub(crate) fn class(&self) -> AdapterClass {
        AdapterClass::of(&self.shared.info)
    }

    /// `None` where kernels must do without subgroups.
    pub(crate) fn subgroups(&self) -> Option<Subgroups> {
        self.subgroups
    }

    /// The same device, on which only portable kernels are chosen.
    pub(crate) fn without_subgroups(&self) -> Self {
        Self { subgroups: None, ..self.clone() }
    }

    /// The same device, with bounds checks kept even in trusted shaders.
    #[cfg(test)]
    pub(crate) fn with_runtime_checks(&self) -> Self {
        Self { checks_every_shader: true, ..self.clone() }
    }

    /// The same device with `right` replaced by `wrong` in its shaders, to show that checks can fail.
    #[cfg(test)]
    pub(crate) fn sabotaged(&self, right: &'static str, wrong: &'static str) -> Self {
        Self { sabotage: Some((right, wrong)), ..self.clone() }
    }

    /// The bytes in buffers and textures now, if the back end keeps count.
    pub(crate) fn allocated_bytes(&self) -> Option<u64> {
        self.device().generate_allocator_report().map(|report| report.total_allocated_bytes)
    }

    pub(super) fn pipelines(&self) -> MutexGuard<'_, HashMap<(String, bool), Pipeline>> {
        lock(&self.shared.pipelines)
    }

    /// Whether the device is gone for good, so that a new one must be opened.
    pub(crate) fn is_lost(&self) -> bool {
        self.shared.faults.lost.get().is_some()
    }

    fn check_not_lost(&self) -> Result<(), GpuError> {
        self.shared.faults.lost.get().map_or(Ok(()), |reason| Err(GpuError::Lost(reason.clone())))
    }

    /// Reports a lost device, or the first error since the last check.
    pub(crate) fn check(&self) -> Result<(), GpuError> {
        self.check_not_lost()?;
        let uncaptured = lock(&self.shared.faults.uncaptured).take();
        uncaptured.map_or(Ok(()), |error| Err(self.root_cause(error)))
    }

    /// A lost device first shows as refused commands, and is only reported at the next poll.
    fn root_cause(&self, error: GpuError) -> GpuError {
        let briefly = wgpu::PollType::Wait { submission_index: None, timeout: Some(Duration::from_secs(1)) };
        self.surviving(|| self.device().poll(briefly)).and_then(|_| self.check_not_lost()).err().unwrap_or(error)
    }

    /// Runs `create` and returns any error that the device raised meanwhile.
    pub(crate) fn guarded<T>(&self, create: impl FnOnce(&wgpu::Device) -> T) -> Result<T, GpuError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Validation, Internal, OutOfMemory].map(|filter| self.device().push_error_scope(filter));
        let created = create(self.device());
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        self.check_not_lost()?;
        errors.into_iter().next().map_or(Ok(created), |error| Err(self.root_cause(error.into())))
    }

    /// Submissions are short, so a GPU that is silent for this long has hung. A busy CPU may just be slow.
    fn patience(&self) -> Option<Duration> {
        (self.class() != AdapterClass::Software).then_some(Duration::from_secs(60))
    }

    fn give_up(&self) -> GpuError {
        GpuError::Lost(self.shared.faults.lost.get_or_init(|| "it stopped answering".to_owned()).clone())
    }

    /// Blocks until everything submitted so far has finished.
    pub(crate) fn wait(&self) -> Result<(), GpuError> {
        self.poll(wgpu::PollType::Wait { submission_index: None, timeout: self.patience() })
    }

    /// Blocks until one submission has finished.
    pub(crate) fn wait_for(&self, submission: wgpu::SubmissionIndex) -> Result<(), GpuError> {
        self.poll(wgpu::PollType::Wait { submission_index: Some(submission), timeout: self.patience() })
    }

    /// `Device::poll`, which panics on a lost device, turned into an error.
    pub(crate) fn poll(&self, how: wgpu::PollType) -> Result<(), GpuError> {
        let status = self.surviving(|| self.device().poll(how))?;
        self.check()?;
        status.map(drop).map_err(|error| match error {
            wgpu::PollError::Timeout => self.give_up(),
            other => GpuError::Rejected(other.to_string()),
        })
    }

    /// Runs `work`, which may panic if the device is lost, and reports that as an error.
    pub(crate) fn surviving<T>(&self, work: impl FnOnce() -> T) -> Result<T, GpuError> {
        self.check_not_lost()?;
        catch_quietly(work).ok_or_else(|| self.give_up())
    }

    /// Submits without waiting. Errors show at the next wait or check.
    pub(crate) fn submit(&self, encoder: wgpu::CommandEncoder) -> wgpu::SubmissionIndex {
        let commands = encoder.finish();
        let _turn = lock(&self.shared.submitting);
        self.queue().submit([commands])
    }

    /// Runs `work` while no other thread submits, as configuring a surface requires.
    pub(crate) fn alone<T>(&self, work: impl FnOnce(&wgpu::Device) -> T) -> Result<T, GpuError> {
        let _turn = lock(&self.shared.submitting);
        self.surviving(|| self.guarded(work))?
    }
}

/// Catches a panic without its message reaching the user. Other panics print as before.
fn catch_quietly<T>(work: impl FnOnce() -> T) -> Option<T> {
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
