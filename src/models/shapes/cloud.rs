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
        /// A box of gas at rest, whose sides are `size`.
        GasBox = "gas-box",
        /// A uniform ball of gas at rest.
        GasBall = "gas-ball",
        /// A ball of gas at rest, whose density falls as 1/r.
        Evrard = "evrard",
    }
}

#[derive(Clone, Debug, PartialEq)]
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
                _ => random.in_ball(),
            };
            let motion = match self.model {
                CloudModel::Shell => place.cross(DVec3::Z),
                CloudModel::Random => random.in_ball(),
                _ => place,
            };
            (self.scale_radius * place, self.speed * motion)
        });
        rows.recenter();
    }
}
