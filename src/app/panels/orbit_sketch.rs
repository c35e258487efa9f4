//! The designer's drawing: the orbit that two point masses would follow, and each disc with its sense of turning.

use std::f64::consts::TAU;

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, vec2};
use glam::DVec3;

use super::drawing::{arrow, caption, scale_bar};
use super::panes::place_of;
use crate::app::widgets::theme;
use crate::models::{EncounterPlan, GalaxyPlan};
use crate::render::Camera;
use crate::settings::Style;
use crate::units::{Dimension, Units};

struct Sketch<'a> {
    painter: &'a Painter,
    camera: Camera,
}

/// Of `camera` only the angles are kept.
pub fn paint(painter: &Painter, plan: Result<&EncounterPlan, &String>, units: Units, camera: Camera, zoom: f64) {
    let area = painter.clip_rect();
    painter.rect_filled(area, 0.0, theme::SUNKEN);
    let Ok(plan) = plan else {
        return caption(painter, area.center(), Align2::CENTER_CENTER, "There is no such orbit.", 18.0, theme::ALARM);
    };
    let reach = plan.galaxies.iter().map(|galaxy| galaxy.position.length() + galaxy.disc_radius).fold(0.0, f64::max);
    let mut camera = camera.for_style(Style::Map);
    (camera.anchor, camera.offset) = (DVec3::ZERO, DVec3::ZERO);
    camera.width = 2.3 * reach * zoom * f64::from(area.aspect_ratio()).max(1.0);
    let sketch = Sketch { painter, camera };
    sketch.plane(reach);
    sketch.pericenter(plan);
    let mut first_label = None;
    for ((galaxy, name), color) in plan.galaxies.iter().zip(["A", "B"]).zip(theme::PAIR) {
        first_label = Some(sketch.galaxy(galaxy, name, color, units, reach, first_label));
    }
    scale_bar(painter, area, &sketch.camera, &units.into());
    let closest = units.format(plan.time_to_pericenter, Dimension::Time);
    let hint = &format!("The orbit of two point masses. Drag to turn it.\nClosest (dashed) after {closest}.");
    caption(painter, area.left_top() + vec2(16.0, 14.0), Align2::LEFT_TOP, hint, 13.0, theme::QUIET);
}

impl Sketch<'_> {
    fn at(&self, point: DVec3) -> Pos2 {
        place_of(&self.camera, self.painter.clip_rect(), point).unwrap_or_default()
    }

    fn ring(&self, center: DVec3, axis: DVec3, radius: f64) -> Vec<Pos2> {
        let x = axis.any_orthonormal_vector();
        let angles = (0..72).map(|step| f64::from(step) / 72.0 * TAU);
        angles.map(|angle| self.at(center + radius * (x * angle.cos() + axis.cross(x) * angle.sin()))).collect()
    }

    /// Faint rings in the plane of the orbit, so that the eye can tell how it is tilted.
    fn plane(&self, reach: f64) {
        let stroke = Stroke::new(1.0, theme::RULE.gamma_multiply(0.6));
        for share in [0.35, 0.7, 1.05] {
            self.painter.add(Shape::closed_line(self.ring(DVec3::ZERO, DVec3::Z, share * reach), stroke));
        }
    }

    fn pericenter(&self, plan: &EncounterPlan) {
        let pairs = plan.galaxies[0].path.iter().zip(&plan.galaxies[1].path);
        let Some((&a, &b)) = pairs.min_by(|p, q| p.0.distance(*p.1).total_cmp(&q.0.distance(*q.1))) else { return };
        let ends = [self.at(a), self.at(b)];
        self.painter.extend(Shape::dashed_line(&ends, Stroke::new(1.2, theme::TEXT), 4.0, 3.0));
        self.painter
            .extend(ends.into_iter().zip(theme::PAIR).map(|(end, color)| Shape::circle_filled(end, 3.5, color)));
    }

    /// Returns the place of its label, which keeps clear of the `other`.
    fn galaxy(
        &self,
        galaxy: &GalaxyPlan,
        name: &str,
        color: Color32,
        units: Units,
        reach: f64,
        other: Option<Rect>,
    ) -> Rect {
        let (painter, center) = (self.painter, self.at(galaxy.position));
        painter.line(
            galaxy.path.iter().map(|&point| self.at(point)).collect(),
            Stroke::new(1.5, color.gamma_multiply(0.6)),
        );
        let spin = galaxy.spin.try_normalize().unwrap_or(DVec3::Z);
        let rim = self.ring(galaxy.position, spin, galaxy.disc_radius);
        let mut disc = egui::Mesh::default();
        disc.colored_vertex(center, color.gamma_multiply(0.75));
        for (index, &point) in (1..).zip(&rim) {
            disc.colored_vertex(point, color.gamma_multiply(0.1));
            disc.add_triangle(0, index, index % rim.len() as u32 + 1);
        }
        painter.add(disc);
        let stroke = Stroke::new(1.5, color);
        rim.chunks(24).for_each(|arc| arrow(painter, arc[0], arc[3], stroke));
        let lowest = rim.iter().map(|point| point.y).fold(center.y, f32::max);
        let highest = rim.iter().map(|point| point.y).fold(center.y, f32::min);
        painter.add(Shape::closed_line(rim, stroke));
        arrow(painter, center, self.at(galaxy.position + spin * galaxy.disc_radius), Stroke::new(1.2, theme::TEXT));
        let heading = galaxy.velocity.normalize_or_zero() * (galaxy.disc_radius + 0.12 * reach);
        arrow(painter, center, self.at(galaxy.position + heading), Stroke::new(2.5, color));
        let (mass, speed) =
            (units.format(galaxy.mass, Dimension::Mass), units.format(galaxy.velocity.length(), Dimension::Speed));
        let text = format!("{name}: {mass}, {speed}");
        let size = painter.layout_no_wrap(text.clone(), FontId::proportional(14.0), color).size();
        let below = Align2::CENTER_TOP.anchor_size(Pos2::new(center.x, lowest + 8.0), size);
        let above = Align2::CENTER_BOTTOM.anchor_size(Pos2::new(center.x, highest - 8.0), size);
        // The orbits crowd round the centre of mass.
        let [outer, inner] = if center.y < self.at(DVec3::ZERO).y { [above, below] } else { [below, above] };
        let place = if other.is_some_and(|other| other.expand(4.0).intersects(outer)) { inner } else { outer };
        // A label at the edge slides into view.
        let area = painter.clip_rect().shrink(6.0);
        let place =
            place.translate(vec2((area.left() - place.left()).max(0.0) + (area.right() - place.right()).min(0.0), 0.0));
        caption(painter, place.left_top(), Align2::LEFT_TOP, &text, 14.0, color);
        place
    }
}
