//! What changes the state between steps.
//!
//! To add an operator, write a module with its [`Operator`] and a `select` function, and name it in `operators!` below.

mod clock;

use std::sync::Arc;

pub use clock::{GpuClock, StepTime};

use crate::bodies::Bodies;
use crate::columns::Column;
use crate::gpu::{BodyBuffers, Dispatch, Gpu, GpuError};
use crate::settings::Physics;
use crate::state::State;

macro_rules! operators {
    ($($module:ident),* $(,)?) => {
        $(mod $module;)*

        /// The operators that `physics` asks for, in the order in which they act.
        pub fn select(bodies: &Arc<Bodies>, physics: &Physics) -> Vec<Box<dyn Operator>> {
            [$($module::select(bodies, physics)),*].into_iter().flatten().collect()
        }

        /// Every variant of this module's shaders.
        #[cfg(test)]
        pub fn shader_variants() -> Vec<crate::gpu::Shader> {
            [vec![clock::count_shader()], $($module::shader_variants()),*].concat()
        }
    };
}

operators!(damping, star_formation);

/// A change made before each step, when positions and velocities are at the same time.
///
/// The forces are not found again after it. `dt` is the length of the step to come: negative in a run that goes
/// backwards, and short in one that is only looked at. Whatever it must remember goes in a column.
pub trait Operator: Send {
    /// Plans the change on the GPU.
    fn plan(&self, gpu: &Gpu, buffers: &BodyBuffers, clock: &GpuClock, dt: f64) -> Result<Vec<Dispatch>, GpuError>;

    /// Makes the change in double precision. It checks the GPU, and runs `--precision double`.
    fn apply(&self, state: &mut State, now: StepTime, dt: f64);

    /// The columns that it needs in the state. One that the input lacks starts at zero.
    fn columns(&self) -> &'static [&'static Column] {
        &[]
    }

    /// Whether its plan binds the clock, which otherwise stands still.
    fn reads_clock(&self) -> bool {
        false
    }
}
