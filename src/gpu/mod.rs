//! The device, shader assembly, submission, read-back, scan and sort.
//!
//! Work is planned once as a list of [`Dispatch`]es and run as often as needed. Only read-back
//! and back-pressure wait, and both are futures; see `queue`.

mod active;
mod adapter;
#[cfg(not(target_family = "wasm"))]
mod backends;
mod body_buffers;
mod buffers;
mod device;
mod dispatch;
mod error;
mod faults;
mod field;
mod frame;
mod gate;
#[cfg(test)]
pub mod layout;
mod profile;
mod queue;
pub mod random;
mod receipts;
#[cfg(test)]
mod sabotage;
mod scan;
mod scratch;
mod shader;
mod sort;
mod spatial_sort;

pub use active::Active;
pub use adapter::AdapterClass;
#[cfg(not(target_family = "wasm"))]
pub use backends::with_instance;
pub use body_buffers::BodyBuffers;
pub use device::{Gpu, GpuOptions};
pub use dispatch::{Dispatch, Groups, Pipeline};
pub use error::GpuError;
pub use field::{Field, SCRATCH_BYTES};
pub use frame::{Frame, Scales};
pub use gate::gated;
pub use profile::StageTime;
pub use queue::Submission;
pub use scan::scan;
pub use shader::Shader;
pub(crate) use shader::shader;
pub use sort::sort_pairs;
pub use spatial_sort::{SpatialOrder, SpatialSort, Tiers};

/// Every variant of this module's shaders.
#[cfg(test)]
pub fn shader_variants() -> Vec<Shader> {
    let gathers = [false, true].map(field::gather_shader);
    [
        &gathers[..],
        &[receipts::receipt_shader(), gate::gate_shader()],
        &scan::shaders(),
        &sort::shaders(),
        &spatial_sort::shaders(false, false),
        &spatial_sort::shaders(true, true),
    ]
    .concat()
}
