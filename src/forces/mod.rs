//! What accelerates the bodies.
//!
//! To add a force, write a module with its [`Force`] and a `select` function, and name it in `forces!` below.

mod rigid;
mod sum;

use std::sync::Arc;

use wgpu::Buffer;

pub use crate::gravity::Pull;
pub use fixed::FixedPotential;
pub use sum::{ForceSum, PlannedSum, TotalPull};

use crate::bodies::Bodies;
use crate::columns::Column;
use crate::gas::Hydrodynamics;
use crate::gpu::{Active, BodyBuffers, Field, Gpu, GpuError, Scales};
use crate::gravity::Gravity;
use crate::settings::Physics;
use crate::state::State;

macro_rules! forces {
    ($($module:ident),* $(,)?) => {
        $(mod $module;)*

        /// The forces that `physics` asks for, in the order in which they are summed.
        pub fn select(bodies: &Arc<Bodies>, physics: &Physics) -> Vec<Box<dyn Force>> {
            [$($module::select(bodies, physics)),*].into_iter().flatten().collect()
        }

        /// Every variant of this module's shaders.
        #[cfg(test)]
        pub fn shader_variants() -> Vec<crate::gpu::Shader> {
            [vec![rigid::shader(), sum::shader()], $($module::shader_variants()),*].concat()
        }
    };
}

forces!(gravity, fixed, hydrodynamics);

/// One kind of force, on one set of bodies.
pub trait Force: Send {
    /// Plans the GPU's work, which reads the target's buffers afresh each time that it runs.
    fn plan(&self, gpu: &Gpu, target: Target) -> Result<Plan, GpuError>;

    /// The pull on the bodies at `rows`, in double precision. It checks the GPU, and runs `--precision double`.
    fn reference(&self, state: &State, rows: &[usize]) -> Vec<Pull>;

    /// Whether it acts from outside. A force between bodies sums to zero, and each pair shares its energy.
    fn is_external(&self) -> bool {
        false
    }

    /// Whether it can be found again from the state between two steps. If not, the accelerations are kept as a column of the state.
    fn is_positional(&self) -> bool {
        true
    }

    /// The columns that it needs in the state. One that the input lacks starts at zero.
    fn columns(&self) -> &'static [&'static Column] {
        &[]
    }

    /// The least units of length and speed that suit it on the GPU, where the bodies' own may be far too small.
    fn scales(&self) -> Scales {
        Scales::default()
    }
}

/// What a force works on.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub buffers: &'a BodyBuffers,
    /// Where to find the active bodies, in a run with block steps.
    pub active: Option<&'a Active>,
    /// The sum of the forces before it, if there are several. A force on few bodies adds to this, and makes it its field.
    pub total: Option<&'a Buffer>,
}

/// A force's work on the GPU, in the units of the buffers' frame.
pub struct Plan {
    pub accelerations: Field,
    /// Work that finds only the active bodies' accelerations, if that is worth having. Otherwise a substep finds all.
    pub of_active: Option<Field>,
    /// Potentials, in x, one slot a body. They are found only when asked for, after the accelerations.
    pub potentials: Option<Field>,
    /// The solver behind the fields, if this is gravity.
    pub solver: Option<Gravity>,
    /// The same, if this is the gas's pressure.
    pub gas: Option<Hydrodynamics>,
}

impl Plan {
    /// Accelerations, and nothing else.
    pub fn new(accelerations: Field) -> Self {
        Self { accelerations, of_active: None, potentials: None, solver: None, gas: None }
    }
}
