//! Which bodies need their forces in a substep. Only the GPU knows, so a force plans for any of them.

use wgpu::{Buffer, BufferUsages as Usage};

use super::{Gpu, GpuError, Shader, shader};

/// Room for the `Tick` of `shaders/gpu/active.wgsl`, which the host never reads.
type Tick = [u32; 12];

#[derive(Clone)]
pub struct Active {
    /// `u32`: each body's level.
    pub levels: Buffer,
    /// A `Tick`. A shader that is short of storage buffers may bind it as a uniform.
    pub tick: Buffer,
}

impl Active {
    /// Some body's step ends at this tick.
    pub const ANY: u32 = 1;
    /// What a force keeps from one substep to the next, such as a tree's shape, is to be made again.
    pub const REBUILD: u32 = 2;
    /// It is only to follow the bodies.
    pub const REFIT: u32 = 4;
    /// Whether or not the active bodies are enough to keep the GPU busy.
    pub const MANY: u32 = 8;
    pub const FEW: u32 = 16;

    pub fn new(gpu: &Gpu, count: u32) -> Result<Self, GpuError> {
        let tick = gpu.allocate("tick", size_of::<Tick>() as u64, Usage::STORAGE | Usage::UNIFORM)?;
        Ok(Self { levels: gpu.scratch::<u32>("levels", count as usize)?, tick })
    }

    /// Gives `shader` the declaration of a `Tick`.
    pub fn declared_in(shader: Shader) -> Shader {
        shader
            .with(shader!("gpu/active"))
            .constant("ANY_ACTIVE", Self::ANY)
            .constant("REBUILD", Self::REBUILD)
            .constant("REFIT", Self::REFIT)
            .constant("MANY_ACTIVE", Self::MANY)
            .constant("FEW_ACTIVE", Self::FEW)
    }
}

#[test]
fn a_tick_has_room() {
    let shader = Active::declared_in(super::gate::gate_shader());
    assert_eq!(super::layout::of_struct(&shader, "Tick").0, size_of::<Tick>());
}
