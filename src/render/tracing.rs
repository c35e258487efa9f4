//! Finding the bodies inside an outline that was drawn on a picture.

use glam::DVec2;
use rayon::prelude::*;

use super::{Camera, Subject, Survey};
use crate::bodies::Bodies;
use crate::settings::{LookSettings, Trace};

/// The height in pixels of the picture that the bodies are placed in. Only its shape matters.
const HEIGHT: f64 = 100_000.0;

/// Whether a ray from `point` crosses the closed outline an odd number of times.
fn encloses(outline: &[DVec2], point: DVec2) -> bool {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    let crosses = |(a, b): &(&DVec2, &DVec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    edges.filter(crosses).count() % 2 == 1
}

impl Subject {
    /// The rows of the shown bodies inside a trace's outline. The survey is of its moment, and the bodies within a step of that.
    pub fn traced_rows(&self, trace: &Trace, look: &LookSettings, bodies: &Bodies, survey: &Survey) -> Vec<usize> {
        let camera = Camera::new(&trace.camera, survey, trace.aspect).placed();
        let size = DVec2::new(trace.aspect * HEIGHT, HEIGHT).round();
        let outline = Vec::from_iter(trace.outline.iter().map(|&point| DVec2::from(point) * size));
        let is_seen = |(index, population)| self.is_shown(look, index) && look.strength(population) > 0.0;
        let shown = Vec::from_iter(self.populations.iter().enumerate().map(is_seen));
        let is_inside = |&row: &usize| {
            let position = bodies.positions[row] + (survey.time() - bodies.time) * bodies.velocities[row];
            shown[usize::from(bodies.population_of[row])]
                && camera.project(position, size.as_uvec2().into()).is_some_and(|pixel| encloses(&outline, pixel))
        };
        (0..bodies.len()).into_par_iter().filter(is_inside).collect()
    }
}
