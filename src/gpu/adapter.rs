//! Choosing an adapter, and the few facts about it that kernels are chosen by.

use wgpu::{Adapter, AdapterInfo, Backend, DeviceType};

use super::GpuError;

/// Roughly how strong an adapter is. Choices rest on this and never on timing, so runs repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AdapterClass {
    /// A driver that runs on the CPU.
    Software,
    /// A GPU that shares the CPU's memory.
    Integrated,
    /// A graphics card.
    Discrete,
}

impl AdapterClass {
    pub(super) fn of(info: &AdapterInfo) -> Self {
        match info.device_type {
            DeviceType::Cpu => Self::Software,
            DeviceType::DiscreteGpu => Self::Discrete,
            _ => Self::Integrated,
        }
    }

    /// The pair interactions that a weak member of the class sums in about 50 ms.
    /// Windows resets a GPU that is busy for two seconds, and the window must get its turn.
    pub(crate) fn submission_budget(self) -> f64 {
        match self {
            Self::Software => 2e7,
            Self::Integrated => 1.5e9,
            Self::Discrete => 2e10,
        }
    }
}

/// The range of an adapter's subgroup sizes. The driver may choose anew for each pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subgroups {
    pub smallest: u32,
    pub largest: u32,
}

impl Subgroups {
    pub(super) fn of(adapter: &Adapter) -> Option<Self> {
        let info = adapter.get_info();
        // Metal reports a range that covers every Mac, but Apple's own GPUs always use 32.
        let is_apple = info.backend == Backend::Metal && info.name.starts_with("Apple");
        let (smallest, largest) = if is_apple { (32, 32) } else { (info.subgroup_min_size, info.subgroup_max_size) };
        let usable = adapter.features().contains(wgpu::Features::SUBGROUP) && smallest >= 4;
        usable.then_some(Self { smallest, largest })
    }
}

pub(super) fn describe(info: &AdapterInfo) -> String {
    match (info.backend, AdapterClass::of(info)) {
        // Browsers keep the name to themselves.
        (Backend::BrowserWebGpu, AdapterClass::Software) => "the browser's software adapter (WebGPU)".into(),
        (Backend::BrowserWebGpu, _) => "the browser's GPU (WebGPU)".into(),
        (backend, _) => format!("{} ({backend:?})", info.name),
    }
}

/// wgpu asks for OpenGL 3.3. NVIDIA's driver gives just that, and lists compute shaders that it cannot then compile.
fn is_old_opengl(backend: Backend, version: &str) -> bool {
    backend == Backend::Gl && ("1".."4.3").contains(&version)
}

/// The strongest adapter whose description contains `wanted` and that can draw to `surface`.
pub(super) async fn choose(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface<'_>>,
    wanted: Option<&str>,
) -> Result<Adapter, GpuError> {
    if cfg!(target_family = "wasm") {
        // A browser lists none, and of a laptop's two it gives the weaker unless it is asked.
        let strongest = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        return instance.request_adapter(&strongest).await.map_err(|_| GpuError::NoAdapter);
    }
    let mut adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
    adapters.retain(|adapter| {
        let info = adapter.get_info();
        adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
            && !is_old_opengl(info.backend, &info.driver_info)
            && surface.is_none_or(|surface| adapter.is_surface_supported(surface))
    });
    adapters.sort_by_key(|adapter| {
        let info = adapter.get_info();
        (std::cmp::Reverse(AdapterClass::of(&info)), info.backend == Backend::Gl, info.backend == Backend::Dx12)
    });
    let found: Vec<String> = adapters.iter().map(|adapter| describe(&adapter.get_info())).collect();
    let wanted = wanted.unwrap_or_default();
    match found.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())) {
        Some(index) => Ok(adapters.swap_remove(index)),
        None if found.is_empty() => Err(GpuError::NoAdapter),
        None => Err(GpuError::UnknownAdapter { wanted: wanted.to_owned(), found }),
    }
}

#[test]
fn opengl_without_compute_shaders_is_passed_over() {
    assert!(is_old_opengl(Backend::Gl, "3.3.0 NVIDIA 580.178.04"));
    assert!(!is_old_opengl(Backend::Vulkan, "3.3.0"));
    for version in ["4.3.0", "4.5 (Core Profile) Mesa 22.3.6", "OpenGL ES 3.2 Mesa 25.0", ""] {
        assert!(!is_old_opengl(Backend::Gl, version), "{version}");
    }
}
