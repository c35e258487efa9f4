//! The clouds of the classic CUDA `nbody` demo, which are far from equilibrium on purpose.
//!
//! The demo gives each body a unit mass. Here the total is fixed instead, so that the motion is the
//! same at any body count.

use glam::DVec3;

use crate::choice::choice;
use crate::models::rows::Rows;

choice! {
    /// How a cloud starts.
    pub enum CloudModel {
        /// A spinning shell, from 2.5 to 4 scale radii out.
        Shell = "shell",
        /// A ball with random velocities.
        Random = "random",
        /// A ball whose speeds grow with the distance from its centre.
        Expand = "expand",
    }
}

#[derive(Clone, Debug)]
pub struct CloudShape {
    pub model: CloudModel,
    pub scale_radius: f64,
    pub speed: f64,
}

impl CloudShape {
    pub fn draw(&self, rows: &mut Rows) {
        rows.fill(|_, _, random| {
            let place = match self.model {
                CloudModel::Shell => random.direction() * DVec3::from([(); 3].map(|()| 2.5 + 1.5 * random.uniform())),
                CloudModel::Random | CloudModel::Expand => random.in_ball(),
            };
            let motion = match self.model {
                CloudModel::Shell => place.cross(DVec3::Z),
                CloudModel::Random => random.in_ball(),
                CloudModel::Expand => place,
            };
            (self.scale_radius * place, self.speed * motion)
        });
        rows.recenter();
    }
}
