//! Starting wgpu's back ends, OpenGL last.

use wgpu::{Backends, Instance, InstanceDescriptor};

use super::faults::catch_quietly;

/// Tries `open` without OpenGL, and only if that fails, with it: merely starting EGL can panic, as it does where
/// NVIDIA's cannot serve the X display.
pub fn with_instance<T, E>(
    describe: impl Fn() -> InstanceDescriptor,
    open: impl Fn(Instance) -> Result<T, E>,
) -> Result<T, E> {
    let start = |backends: Backends| {
        let mut descriptor = describe();
        descriptor.flags = wgpu::InstanceFlags::empty();
        // Windows would page video memory out, and crawl, where others say that it is full.
        descriptor.memory_budget_thresholds.for_resource_creation = cfg!(windows).then_some(95);
        descriptor = descriptor.with_env();
        descriptor.backends &= backends;
        Instance::new(descriptor)
    };
    opengl_last(start, open)
}

fn opengl_last<I, T, E>(start: impl Fn(Backends) -> I, open: impl Fn(I) -> Result<T, E>) -> Result<T, E> {
    open(start(!Backends::GL)).or_else(|refusal| catch_quietly(|| open(start(Backends::all()))).unwrap_or(Err(refusal)))
}

#[test]
fn opengl_is_started_only_when_nothing_else_serves_and_may_panic() {
    let with_broken_egl = |backends: Backends| assert!(!backends.contains(Backends::GL), "an unwrap in EGL");
    assert_eq!(opengl_last(with_broken_egl, |()| Ok::<_, ()>("Vulkan")), Ok("Vulkan"));
    assert_eq!(opengl_last(with_broken_egl, |()| Err::<(), _>("no adapter")), Err("no adapter"));
    let only_opengl = |backends: Backends| backends.contains(Backends::GL).then_some("OpenGL").ok_or(());
    assert_eq!(opengl_last(|backends| backends, only_opengl), Ok("OpenGL"));
}
