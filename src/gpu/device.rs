//! An open device.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::adapter::{self, AdapterClass, Subgroups};
use super::faults::Faults;
use super::receipts::Receipts;
#[cfg(test)]
use super::sabotage::Sabotage;
use super::scratch::Scratch;
use super::shader::ShaderKey;
use super::{GpuError, Pipeline};

/// Which adapter to open.
#[derive(Clone, Debug, Default)]
pub struct GpuOptions {
    /// A part of the adapter's name or back end; `None` takes the strongest.
    pub adapter: Option<String>,
}

struct Shared {
    #[cfg(any(test, target_family = "wasm"))]
    instance: wgpu::Instance,
    adapter: wgpu::Adapter,
    info: wgpu::AdapterInfo,
    limits: wgpu::Limits,
    device: wgpu::Device,
    queue: wgpu::Queue,
    faults: Arc<Faults>,
    receipts: OnceLock<Receipts>,
    submitting: Mutex<()>,
    pipelines: Mutex<HashMap<ShaderKey, Pipeline>>,
}

/// An open GPU. Clones are cheap and share the device.
#[derive(Clone)]
pub struct Gpu {
    shared: Arc<Shared>,
    class: AdapterClass,
    subgroups: Option<Subgroups>,
    pub(super) checks_every_shader: bool,
    pub(super) scratch: Option<Scratch>,
    /// Whether the device calls back only when it is polled, as everywhere but in a browser.
    pub(super) is_polled: bool,
    #[cfg(test)]
    pub(super) sabotage: Option<Arc<Sabotage>>,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Gpu {
    /// Opens an adapter for work without a window.
    #[cfg(not(target_family = "wasm"))]
    pub fn new(options: &GpuOptions) -> Result<Self, GpuError> {
        let describe = wgpu::InstanceDescriptor::new_without_display_handle;
        super::with_instance(describe, |instance| pollster::block_on(Self::open(instance, None, options)))
    }

    /// Opens an adapter, which can draw to `surface` if one is given.
    pub(crate) async fn open(
        instance: wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        options: &GpuOptions,
    ) -> Result<Self, GpuError> {
        use wgpu::Features as F;
        let adapter = adapter::choose(&instance, surface, options.adapter.as_deref()).await?;
        let (info, limits) = (adapter.get_info(), adapter.limits());
        let wanted = F::SUBGROUP | F::TIMESTAMP_QUERY | F::FLOAT32_BLENDABLE | F::FLOAT32_FILTERABLE;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wanted,
            required_limits: limits.clone(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = adapter
            .request_device(&descriptor)
            .await
            .map_err(|error| GpuError::Refused { adapter: adapter::describe(&info), reason: error.to_string() })?;

        let faults = Faults::of(&device);
        let subgroups = Subgroups::of(&adapter);
        let shared = Shared {
            #[cfg(any(test, target_family = "wasm"))]
            instance,
            adapter,
            info,
            limits,
            device,
            queue,
            faults,
            receipts: OnceLock::new(),
            submitting: Mutex::default(),
            pipelines: Mutex::default(),
        };
        let gpu = Self {
            class: AdapterClass::of(&shared.info),
            shared: Arc::new(shared),
            subgroups,
            checks_every_shader: false,
            scratch: None,
            is_polled: !cfg!(target_family = "wasm"),
            #[cfg(test)]
            sabotage: None,
        };
        let receipts = Receipts::new(&gpu)?;
        gpu.shared.receipts.get_or_init(|| receipts);
        Ok(gpu)
    }

    /// The adapter's name and back end.
    pub fn name(&self) -> String {
        adapter::describe(&self.shared.info)
    }

    /// The driver's name and version.
    pub fn driver(&self) -> String {
        format!("{} {}", self.shared.info.driver, self.shared.info.driver_info).trim().to_owned()
    }

    #[cfg(any(test, target_family = "wasm"))]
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
        self.class
    }

    /// The same device, with the kernels' shapes that are chosen for another kind.
    #[cfg(test)]
    pub(crate) fn as_if(&self, class: AdapterClass) -> Self {
        Self { class, ..self.clone() }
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

    /// The same device as a browser gives it: no call waits, and futures yield until someone else polls.
    #[cfg(test)]
    pub(crate) fn as_in_a_browser(&self) -> Self {
        Self { is_polled: false, subgroups: None, ..self.clone() }
    }

    /// The bytes in buffers and textures now, if the back end keeps count.
    pub(crate) fn allocated_bytes(&self) -> Option<u64> {
        self.device().generate_allocator_report().map(|report| report.total_allocated_bytes)
    }

    pub(super) fn pipelines(&self) -> MutexGuard<'_, HashMap<ShaderKey, Pipeline>> {
        lock(&self.shared.pipelines)
    }

    /// `None` only while the device is being opened.
    pub(super) fn receipts(&self) -> Option<&Receipts> {
        self.shared.receipts.get()
    }

    pub(super) fn faults(&self) -> &Faults {
        &self.shared.faults
    }

    /// Runs `work` while no other thread submits, as configuring a surface requires.
    pub(crate) fn in_turn<T>(&self, work: impl FnOnce() -> T) -> T {
        let _turn = lock(&self.shared.submitting);
        work()
    }
}
