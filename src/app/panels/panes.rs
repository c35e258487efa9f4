//! Where each run's picture lies in the window, and where a point of the scene lies in that.

use egui::{Pos2, Rect, Vec2, vec2};
use glam::{DVec2, DVec3};

use crate::render::Camera;
use crate::settings::pane_grid;

pub fn to_dvec(vector: Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

/// The height of the strip above each row of panes, in which the runs of a comparison are named.
pub const LABEL_HEIGHT: f32 = 26.0;

/// The area less the first such strip.
pub fn below_labels(area: Rect, runs: usize) -> Rect {
    area.with_min_y((area.top() + if runs > 1 { LABEL_HEIGHT } else { 0.0 }).min(area.bottom()))
}

/// The place of each run's picture, in rows.
pub fn panes(area: Rect, runs: usize) -> Vec<Rect> {
    let [across, down] = pane_grid(runs);
    let size = (area.size() / vec2(across as f32, down as f32)).floor();
    let cell =
        |run: u32| Rect::from_min_size(area.min + size * vec2((run % across) as f32, (run / across) as f32), size);
    (0..runs as u32).map(|run| below_labels(cell(run), runs)).collect()
}

/// A pane's size in whole points, which serves a camera as well as its size in pixels does.
pub fn size_in_points(pane: Rect) -> [u32; 2] {
    [pane.width(), pane.height()].map(|side| (side as u32).max(1))
}

/// Where a point of the scene falls in a pane; `None` if it is behind the camera.
pub fn place_of(camera: &Camera, pane: Rect, point: DVec3) -> Option<Pos2> {
    let pixel = camera.project(point, size_in_points(pane)).filter(|pixel| pixel.abs().max_element() < 1e6)?;
    Some(pane.min + vec2(pixel.x as f32, pixel.y as f32))
}
