//! Picking bodies by an outline drawn on the picture.

use glam::DVec2;

use crate::render::Camera;
use crate::run::RunError;
use crate::settings::LookSettings;
use crate::timeline::{Timeline, Watched};

/// An outline drawn on one run's picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Lasso {
    pub run: usize,
    /// In the pixels of a picture of `size`.
    pub outline: Vec<DVec2>,
    pub size: [u32; 2],
}

impl Lasso {
    /// The rows of the bodies that can be seen inside it.
    pub(super) async fn select(
        &self,
        timeline: &mut Timeline,
        camera: &Camera,
        look: &LookSettings,
    ) -> Result<Vec<usize>, RunError> {
        let status = timeline.status(Watched::default(), false).await?;
        let Some((seen, logged)) = status.runs.get(self.run).zip(timeline.runs.get(self.run)) else {
            return Ok(Vec::new());
        };
        let bodies = logged.run.bodies().await?;
        let shown = Vec::from_iter((0..seen.bodies.populations.len()).map(|index| seen.subject.is_shown(look, index)));
        let is_inside = |&index: &usize| {
            let position = bodies.positions[index] + (timeline.clock - bodies.time) * bodies.velocities[index];
            shown[usize::from(bodies.population_of[index])]
                && camera.project(position, self.size).is_some_and(|pixel| self.encloses(pixel))
        };
        Ok((0..bodies.len()).filter(is_inside).collect())
    }

    /// Whether a ray from `point` crosses the closed outline an odd number of times.
    fn encloses(&self, point: DVec2) -> bool {
        let edges = self.outline.iter().zip(self.outline.iter().cycle().skip(1));
        let crosses = |(a, b): &(&DVec2, &DVec2)| {
            (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        edges.filter(crosses).count() % 2 == 1
    }
}
