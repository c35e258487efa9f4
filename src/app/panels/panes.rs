//! Where each run's picture lies in the window, and where a point of the scene lies in that.

use egui::{Pos2, Rect, Vec2, vec2};
use glam::{DVec2, DVec3};

use crate::render::Camera;

pub fn to_dvec(vector: Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

/// The area less the strip in which the runs of a comparison are named.
pub fn below_labels(area: Rect, runs: usize) -> Rect {
    area.with_min_y((area.top() + if runs > 1 { 30.0 } else { 0.0 }).min(area.bottom()))
}

/// The place of each run's picture, from left to right.
pub fn panes(area: Rect, runs: usize) -> Vec<Rect> {
    let area = below_labels(area, runs);
    let size = Vec2::new((area.width() / runs as f32).floor(), area.height());
    (0..runs).map(|run| Rect::from_min_size(area.min + Vec2::X * size.x * run as f32, size)).collect()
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
