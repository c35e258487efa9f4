//! The picture itself, and what is drawn over it: names, the scale bar, the colour bar and the tree's cells.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, Vec2, pos2, vec2};
use glam::DVec3;

use super::drawing::{INK, MARGIN, caption, scale_bar};
use super::panes::{LABEL_HEIGHT, panes, place_of, size_in_points};
use super::side::SidePanel;
use super::workspace::Workspace;
use super::{measure, photograph};
use crate::app::picture::PictureIds;
use crate::app::session::{Session, Shown};
use crate::app::widgets::theme;
use crate::gravity::Cell;
use crate::render::{self, Camera, Legend};
use crate::units::Dimension;

pub fn paint(painter: &Painter, workspace: &Workspace, side: &SidePanel, session: &Session, pictures: PictureIds) {
    let area = painter.clip_rect();
    let Some(shown) = session.shown.as_ref().filter(|_| area.is_positive()) else { return };
    if workspace.shows_sketch(session) {
        return side.designer.paint(painter, shown);
    }
    let panes = panes(area, shown.status.runs.len());
    for (index, (&pane, picture)) in panes.iter().zip(pictures).enumerate() {
        if let Some(label) = shown.label(index) {
            let size = (1.7 * pane.width() / label.chars().count() as f32).clamp(9.0, 16.0);
            let middle = pane.center_top() - Vec2::Y * 0.5 * LABEL_HEIGHT;
            painter.text(middle, Align2::CENTER_CENTER, label, FontId::proportional(size), theme::line_color(index));
        }
        let inside = painter.with_clip_rect(pane);
        let tint = photograph::paint(&inside, workspace, session, shown.camera_for(index, size_in_points(pane)).width);
        inside.image(picture, pane, Rect::from_min_size(Pos2::ZERO, Vec2::ONE), tint);
        annotate(&inside, workspace, index, shown);
        session
            .lab
            .measurement
            .iter()
            .filter(|it| it.run == index && workspace.instrument.is_some())
            .for_each(|it| measure::paint(&inside, it, shown));
        let (top, rule) = (pane.top() - LABEL_HEIGHT, Stroke::new(2.0, theme::RULE));
        if pane.left() > area.left() {
            painter.vline(pane.left(), top..=pane.bottom(), rule);
        }
        if top > area.top() + 1.0 {
            painter.hline(area.x_range(), top, rule);
        }
    }
    let camera = shown.camera_for(0, size_in_points(panes[0]));
    if camera.has_scale() {
        let first_eye =
            Rect::from_min_size(panes[0].min, panes[0].size() / Vec2::from(camera.stereo.grid().map(|it| it as f32)));
        scale_bar(painter, first_eye, &camera, &shown.scene.unit_labels());
    }
    if workspace.presenting {
        let clock = shown.scene.unit_labels().moment(shown.status.clock);
        caption(painter, pos2(area.right() - MARGIN, panes[0].top() + MARGIN), Align2::RIGHT_TOP, &clock, 22.0, INK);
        if let Some(bookmark) = session.bookmark_reached().filter(|bookmark| bookmark.time == shown.status.clock) {
            caption(
                painter,
                area.center_bottom() - vec2(0.0, MARGIN),
                Align2::CENTER_BOTTOM,
                &bookmark.name,
                22.0,
                INK,
            );
        }
    }
    side.tools.paint(painter, side.tool(workspace, shown), &panes, shown);
    if painter.ctx().input(|input| !input.raw.hovered_files.is_empty()) {
        painter.rect_filled(area, 0.0, Color32::from_black_alpha(170));
        caption(painter, area.center(), Align2::CENTER_CENTER, "Drop it here to open it", 24.0, INK);
    }
}

fn annotate(painter: &Painter, workspace: &Workspace, index: usize, shown: &Shown) {
    let (pane, run) = (painter.clip_rect(), &shown.status.runs[index]);
    let camera = shown.camera_for(index, size_in_points(pane));
    let shot = shown.shot(index, &camera);
    run.measured
        .tree_cells
        .iter()
        .filter(|cell| workspace.shows_cells && cell.is_innermost)
        .for_each(|cell| outline_cell(painter, &camera, cell));
    for label in render::labels(&shot, size_in_points(pane)) {
        let place = pane.min + vec2(label.position.x as f32, label.position.y as f32);
        if label.needs_ring {
            painter.circle_stroke(place, 5.0, Stroke::new(1.2, INK));
        }
        // A name stands on the side of its body that has room for it.
        let width = painter.layout_no_wrap(label.text.clone(), FontId::proportional(13.0), INK).size().x;
        let left = if place.x + width + 10.0 < pane.right() { place.x + 8.0 } else { place.x - 8.0 - width };
        if pane.contains(place) {
            caption(
                painter,
                pos2(left.max(pane.left() + 2.0), place.y - 5.0),
                Align2::LEFT_BOTTOM,
                &label.text,
                13.0,
                INK,
            );
        }
    }
    if let Some(legend) =
        Legend::new(&run.subject, &shot).filter(|_| index + 1 == shown.status.runs.len() || shown.is_map())
    {
        color_bar(painter, &legend);
        if let Some(cut) = legend.cut {
            let speed = shown.scene.unit_labels().format(cut.top_speed, Dimension::Speed);
            caption(
                painter,
                pane.center_top() + Vec2::Y * 4.0,
                Align2::CENTER_TOP,
                &format!("receding at {speed}"),
                13.0,
                INK,
            );
            painter.extend(egui::Shape::dashed_line(
                &[pane.left_center(), pane.right_center()],
                Stroke::new(1.0, theme::QUIET),
                3.0,
                6.0,
            ));
        }
    }
}

fn color_bar(painter: &Painter, legend: &Legend) {
    const BANDS: u16 = 64;
    let pane = painter.clip_rect();
    let corner = pane.right_bottom() - vec2(MARGIN + 10.0, MARGIN + 12.0);
    let bar = Rect::from_two_pos(corner, corner - vec2((0.45 * pane.width()).min(260.0), 9.0));
    let across = |fraction: f64| egui::lerp(bar.x_range(), fraction as f32);
    let mut mesh = egui::Mesh::default();
    for band in 0..BANDS {
        let [from, to] = [band, band + 1].map(|edge| f64::from(edge) / f64::from(BANDS));
        let [red, green, blue] = legend.color(0.5 * (from + to));
        mesh.add_colored_rect(
            Rect::from_x_y_ranges(across(from)..=across(to), bar.y_range()),
            Color32::from_rgb(red, green, blue),
        );
    }
    painter.add(mesh);
    caption(painter, bar.center_top() - Vec2::Y * 4.0, Align2::CENTER_BOTTOM, &legend.title, 12.0, INK);
    let ticks = legend.ticks();
    let widest = ticks.iter().map(|(_, text)| 7.0 * text.chars().count() as f32 + 8.0).fold(0.0, f32::max);
    for (fraction, text) in ticks.iter().step_by((ticks.len() as f32 * widest / bar.width().max(1.0)) as usize + 1) {
        painter.vline(across(*fraction), bar.bottom()..=bar.bottom() + 3.0, Stroke::new(1.0, INK));
        caption(painter, pos2(across(*fraction), bar.bottom() + 4.0), Align2::CENTER_TOP, text, 12.0, INK);
    }
}

fn outline_cell(painter: &Painter, camera: &Camera, cell: &Cell) {
    // Corner k lies on the high side of the axes whose bits are set in k.
    let corner = |k: usize| DVec3::select(glam::BVec3::new(k & 1 != 0, k & 2 != 0, k & 4 != 0), cell.high, cell.low);
    let corners: [_; 8] = std::array::from_fn(|k| place_of(camera, painter.clip_rect(), corner(k)));
    // The outskirts' huge cells lie in front of all the others, so they are drawn faintly.
    let share_of_width = cell.low.distance(cell.high) / camera.width;
    let stroke = Stroke::new(1.0, theme::LINES[2].gamma_multiply((0.05 / share_of_width).min(0.25) as f32));
    for (from, axis) in
        (0..8).flat_map(|from| [1, 2, 4].map(|axis| (from, axis))).filter(|(from, axis)| from & axis == 0)
    {
        if let (Some(from), Some(to)) = (corners[from], corners[from | axis]) {
            painter.line_segment([from, to], stroke);
        }
    }
}
