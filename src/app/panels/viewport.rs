//! The pointer on the picture: it steers the camera, or works the tool that is open.

use egui::{PointerButton, Rect, Response, Sense, Ui};
use glam::DVec2;

use super::panes::{panes, to_dvec};
use super::side::SidePanel;
use super::workspace::Workspace;
use crate::app::action::{Action, Actions, CameraMove};
use crate::app::session::{Session, Shown};

const DEGREES_A_POINT: f64 = 0.3;
const DOUBLINGS_A_POINT: f64 = 1.0 / 220.0;

pub fn picture_id() -> egui::Id {
    egui::Id::unique("picture")
}

pub fn steer(
    ui: &mut Ui,
    area: Rect,
    workspace: &Workspace,
    side: &mut SidePanel,
    session: &Session,
    shown: &Shown,
    actions: &mut Actions,
) {
    let panes = panes(area, shown.status.runs.len());
    let is_shifted = ui.input(|input| input.modifiers.shift) && !ui.memory(|memory| memory.has_focus(picture_id()));
    let tool = side.tool(workspace, shown).filter(|_| !is_shifted);
    let response = sense(ui, area, panes[0], tool.is_some(), session, actions);
    if tool.is_some() && response.hovered() {
        ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
    }
    let mut moves = camera_moves(ui, &response, panes[0].width(), tool.is_some_and(|tool| tool.clicks() == 2));
    moves.retain(|movement| tool.is_none() || *movement != CameraMove::Frame);
    if workspace.shows_sketch(session) {
        moves.drain(..).for_each(|movement| side.designer.turn(&movement));
    }
    actions.extend(moves.into_iter().map(Action::Camera));
    actions.extend(side.tools.follow(ui, &response, tool, &panes, shown));
}

/// Asks for pictures of a pane's size, and listens to the pointer over the area.
pub fn sense(ui: &Ui, area: Rect, pane: Rect, takes_keys: bool, session: &Session, actions: &mut Actions) -> Response {
    let pixels = [pane.width(), pane.height()].map(|length| ((length * ui.pixels_per_point()).round() as u32).max(1));
    if pixels != session.pictures.size() {
        actions.push(Action::Resize(pixels));
    }
    let response =
        ui.interact(area, picture_id(), if takes_keys { Sense::click_and_drag() } else { Sense::CLICK | Sense::DRAG });
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Picture"));
    response
}

pub fn camera_moves(ui: &Ui, response: &Response, width: f32, has_tool: bool) -> Vec<CameraMove> {
    let mut moves = Vec::new();
    let drag = to_dvec(response.drag_delta());
    let (is_shifted, scroll, pinch) =
        ui.input(|input| (input.modifiers.shift, input.smooth_scroll_delta, input.zoom_delta()));
    let pan = |by: DVec2| CameraMove::Pan(by / f64::from(width.max(1.0)));
    // The first finger counts as a drag too, which would turn the camera during a pinch.
    if let Some(fingers) = ui.input(|input| input.multi_touch()).filter(|it| response.rect.contains(it.start_pos)) {
        return vec![CameraMove::Zoom(1.0 / f64::from(fingers.zoom_delta)), pan(to_dvec(fingers.translation_delta))];
    }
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
