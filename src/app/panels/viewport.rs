//! The pointer on the picture: it steers the camera, or works the tool that is open.

use egui::{PointerButton, Rect, Response, Sense, Ui, Vec2};
use glam::DVec2;

use super::Panels;
use super::side::Section;
use crate::app::action::{Action, Actions, CameraMove};
use crate::app::session::{Session, Shown};

const DEGREES_A_POINT: f64 = 0.3;
const DOUBLINGS_A_POINT: f64 = 1.0 / 220.0;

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
pub fn size_of(pane: Rect) -> [u32; 2] {
    [pane.width(), pane.height()].map(|side| (side as u32).max(1))
}

impl Panels {
    pub(super) fn steer(&mut self, ui: &mut Ui, area: Rect, session: &Session, shown: &Shown, actions: &mut Actions) {
        let panes = panes(area, shown.status.runs.len());
        let pixels =
            [panes[0].width(), panes[0].height()].map(|side| ((side * ui.pixels_per_point()).round() as u32).max(1));
        if pixels != session.pictures.size() {
            actions.push(Action::Resize(pixels));
        }
        let response = ui.interact(area, egui::Id::unique("picture"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Picture"));
        let is_shifted = ui.input(|input| input.modifiers.shift);
        let tool = self.tool(shown).filter(|_| !is_shifted);
        if tool.is_some() && response.hovered() {
            ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
        }
        let mut moves = camera_moves(ui, &response, panes[0].width(), tool.is_some());
        if self.section == Some(Section::Design) {
            moves.drain(..).for_each(|movement| self.designer.turn(&movement));
        }
        actions.extend(moves.into_iter().map(Action::Camera));
        actions.extend(self.tools.follow_drag(ui, &response, tool, &panes, shown));
    }

    /// The section that has the left button, if any does.
    pub(super) fn tool(&self, shown: &Shown) -> Option<Section> {
        let of_lesson = self.lesson.is_tracing.then_some(Section::Trace);
        let open = self
            .section
            .filter(|&section| section == Section::Trace || (section == Section::Throw && shown.physics().is_some()));
        open.or(of_lesson)
    }
}

fn camera_moves(ui: &Ui, response: &Response, width: f32, has_tool: bool) -> Vec<CameraMove> {
    let mut moves = Vec::new();
    let drag = to_dvec(response.drag_delta());
    let (is_shifted, scroll, pinch) =
        ui.input(|input| (input.modifiers.shift, input.smooth_scroll_delta, input.zoom_delta()));
    let pan = |by: DVec2| CameraMove::Pan(by / f64::from(width.max(1.0)));
    if drag != DVec2::ZERO {
        if is_shifted || !response.dragged_by(PointerButton::Primary) {
            moves.push(pan(drag));
        } else if !has_tool {
            moves.push(CameraMove::Orbit(DVec2::new(-drag.x, drag.y) * DEGREES_A_POINT));
        }
    }
    if response.hovered() {
        let factor = (-f64::from(scroll.y) * DOUBLINGS_A_POINT).exp2() / f64::from(pinch);
        moves.extend((factor != 1.0).then_some(CameraMove::Zoom(factor)));
        // A trackpad's sideways swipe, or a wheel with Shift.
        moves.extend((scroll.x.abs() > scroll.y.abs()).then(|| pan(DVec2::X * f64::from(scroll.x))));
    }
    moves.extend(response.double_clicked().then_some(CameraMove::Frame));
    moves
}
