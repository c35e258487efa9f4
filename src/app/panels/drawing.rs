//! Marks that can be read on any picture.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, Vec2, vec2};

use crate::render::{self, Camera};
use crate::units::UnitLabels;

pub const MARGIN: f32 = 16.0;
pub const INK: Color32 = Color32::from_rgb(225, 229, 237);

/// Text with a dark edge, which can be read on any picture.
pub fn caption(painter: &Painter, place: Pos2, anchor: Align2, text: &str, size: f32, color: Color32) {
    for offset in [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0)] {
        painter.text(place + offset, anchor, text, FontId::proportional(size), Color32::from_black_alpha(150));
    }
    painter.text(place, anchor, text, FontId::proportional(size), color);
}

pub fn arrow(painter: &Painter, from: Pos2, to: Pos2, stroke: Stroke) {
    let back = (from - to).normalized() * (0.4 * from.distance(to)).min(10.0);
    painter.line_segment([from, to], stroke);
    painter.line(vec![to + back + 0.5 * back.rot90(), to, to + back - 0.5 * back.rot90()], stroke);
}

pub fn scale_bar(painter: &Painter, pane: Rect, camera: &Camera, units: &UnitLabels) {
    let (share, text) = render::scale_bar(camera, units);
    let start = pane.left_bottom() + vec2(MARGIN, -MARGIN);
    let end = start + Vec2::X * share as f32 * pane.width();
    let bar = vec![start - Vec2::Y * 4.0, start, end, end - Vec2::Y * 4.0];
    painter.line(bar.clone(), Stroke::new(3.5, Color32::from_black_alpha(150)));
    painter.line(bar, Stroke::new(1.5, INK));
    caption(painter, start.lerp(end, 0.5) - Vec2::Y * 5.0, Align2::CENTER_BOTTOM, &text, 13.0, INK);
}
