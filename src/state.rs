//! All that changes as a run goes on, in double precision and in the user's units.

use glam::DVec3;

use crate::columns::Columns;

/// What a force's reference and an operator work on. `gpu::BodyBuffers` is its twin on the GPU.
#[derive(Clone, Debug, Default)]
pub struct State {
    pub positions: Vec<DVec3>,
    pub velocities: Vec<DVec3>,
    /// Whatever else the input brought, or a force or an operator declared.
    pub columns: Columns,
}
