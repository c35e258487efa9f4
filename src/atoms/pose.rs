//! A copy of the atoms as bodies, for the renderer.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::{Geometry, Plan, typed};
use crate::gpu::{BodyBuffers, Gpu, GpuError, Groups, Shader, shader};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Pose {
    middle: Vec3,
    ahead: f32,
    owed: f32,
    length: f32,
    mass: f32,
    padding: u32,
}

pub(super) fn shaders() -> [Shader; 2] {
    [shader!("atoms/pose"), shader!("atoms/label")].map(typed)
}

impl Plan {
    /// Adds each atom's energy and stress to a copy that has been posed. It costs a pass over the lists.
    pub fn label(&self, gpu: &Gpu, drawn: &BodyBuffers) -> Result<(), GpuError> {
        let buffers = [&self.lists.layout, &self.lists.slots, &self.lists.spare_tallies, &drawn.velocities];
        let label = gpu.kernel(&shaders()[1])?.dispatch(gpu, &buffers, Groups::covering(self.state.count, 256))?;
        gpu.enqueue([&self.forces.tally, &label])
    }

    /// `drawn` is centred on the box, and has the user's unit of speed. `inertia` makes its masses' m v² an energy.
    pub fn pose(
        &self,
        gpu: &Gpu,
        geometry: &Geometry,
        drawn: &BodyBuffers,
        inertia: f64,
        [owed, ahead]: [f64; 2],
    ) -> Result<(), GpuError> {
        let pose = Pose {
            middle: (0.5 / geometry.lengthening).as_vec3(),
            ahead: ahead as f32,
            owed: owed as f32,
            length: drawn.frame.length as f32,
            mass: (drawn.frame.mass * inertia) as f32,
            padding: 0,
        };
        let (pose, state, lists) = (gpu.uniform("pose", &pose)?, &self.state, &self.lists);
        let buffers = [
            &[&lists.layout, &lists.grid, &pose, &state.places, &state.velocities, &state.anchors, &state.images][..],
            &[&lists.slots, &self.forces.forces, &drawn.positions, &drawn.velocities],
        ];
        gpu.enqueue([&gpu.kernel(&shaders()[0])?.dispatch(
            gpu,
            &buffers.concat(),
            Groups::covering(state.count, 256),
        )?])
    }
}

#[test]
fn a_pose_matches_its_wgsl_layout() {
    crate::gpu::layout::assert_layout!(shaders()[0], Pose { middle, ahead, owed, length, mass });
}
