//! The camera's path round the bodies as they are now, from above and from the side. It cannot see that itself.

use egui::{Align2, Color32, FontId, Painter, Rect, Stroke, Vec2, vec2};
use glam::DVec3;

use crate::app::panels::drawing::{MARGIN, arrow};
use crate::app::session::{Shown, Studio};
use crate::app::widgets::theme;
use crate::settings::Track;

const POINTS: u32 = 160;
const DOTS: usize = 500;

pub fn paint(painter: &Painter, shown: &Shown, studio: &Studio) {
    let (area, film, survey) = (painter.clip_rect(), &shown.scene.film, &shown.first().survey);
    let position = |second| studio.directions[0].camera(second, survey).position();
    let path = Vec::from_iter((0..=POINTS).map(|step| position(film.length() * f64::from(step) / f64::from(POINTS))));
    let keys = Vec::from_iter(film.keys(Track::Camera).map(|key| position(key.second)));
    let (lights, target) = (Vec::from_iter(survey.lights()), shown.camera.target());
    let (low, high) = path.iter().fold((target, target), |(low, high), &point| (low.min(point), high.max(point)));
    let (middle, extent) = (0.5 * (low + high), 1.3 * (high - low).max_element());
    if !extent.is_normal() {
        return;
    }
    let side = (0.42 * area.height()).min(0.3 * area.width()).min(220.0);
    for (index, (name, up)) in [("From above", DVec3::Y), ("From the side", DVec3::Z)].into_iter().enumerate() {
        let rect = Rect::from_min_size(
            area.min + Vec2::splat(MARGIN) + Vec2::Y * index as f32 * (side + 6.0),
            Vec2::splat(side),
        );
        painter.rect(
            rect,
            6.0,
            Color32::from_black_alpha(215),
            Stroke::new(1.0, theme::RULE),
            egui::StrokeKind::Outside,
        );
        let painter = painter.with_clip_rect(rect);
        let place = |point: DVec3| {
            let seen = (point - middle) / extent;
            rect.center() + side * vec2(seen.x as f32, -seen.dot(up) as f32)
        };
        for &light in lights.iter().step_by(lights.len() / DOTS + 1) {
            painter.circle_filled(place(light), 0.8, theme::WARM.gamma_multiply(0.6));
        }
        painter.line(path.iter().map(|&point| place(point)).collect(), Stroke::new(1.5, theme::ACCENT));
        keys.iter()
            .for_each(|&key| _ = painter.circle(place(key), 3.0, theme::SUNKEN, Stroke::new(1.5, theme::ACCENT)));
        let now = place(shown.camera.position());
        arrow(&painter, now, now + 22.0 * (place(target) - now).normalized(), Stroke::new(1.5, theme::ALARM));
        painter.circle_filled(now, 4.0, theme::ALARM);
        painter.text(rect.min + vec2(7.0, 5.0), Align2::LEFT_TOP, name, FontId::proportional(11.0), theme::QUIET);
    }
}
