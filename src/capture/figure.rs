//! The frame that makes a map into a figure: white margins, labelled axes and a colour bar.

use glam::{DVec3, UVec2, Vec2, Vec3};

use super::lettering::{Shape, Text, typeset};
use super::overlay::{Area, Overlay};
use crate::render::{Cut, Legend, Shot, linear_ticks};
use crate::settings::Follow;
use crate::units::{Dimension, UnitLabels};

/// The margins at the top left and the bottom right, in hundredths of a figure's shorter side.
const MARGINS: [Vec2; 2] = [Vec2::new(13.0, 5.0), Vec2::new(22.0, 10.0)];
/// A picture with a shorter side than this has no room for margins, and is the bare map.
const SMALLEST: u32 = 200;

/// A map's place in a figure.
pub(super) struct Figure {
    whole: Area,
    pub map: Area,
    unit: f32,
}

impl Figure {
    /// The layout of a figure that fills `whole`, if there is room for one.
    pub fn new(whole: Area) -> Option<Self> {
        let unit = (whole.size.y as f32).min(whole.size.x as f32 / 1.2) / 100.0;
        let [before, after] = MARGINS.map(|margin| (margin * unit).round().as_uvec2());
        let map = Area { corner: whole.corner + before, size: whole.size.saturating_sub(before + after) };
        (whole.size.cmpge(UVec2::splat(SMALLEST)).all()).then_some(Self { whole, map, unit })
    }

    fn rule(&self, overlay: &mut Overlay, from: Vec2, to: Vec2) {
        let half = (0.17 * self.unit).round().max(1.0) / 2.0;
        let [from, to] = [from.min(to), from.max(to)].map(Vec2::round);
        overlay.add(Shape::Box { from: from - half + 0.25, to: to + half + 0.25 }, Vec3::ZERO, 1.0);
    }

    fn outline(&self, overlay: &mut Overlay, from: Vec2, to: Vec2) {
        for corner in [Vec2::new(from.x, to.y), Vec2::new(to.x, from.y)] {
            self.rule(overlay, from, corner);
            self.rule(overlay, corner, to);
        }
    }

    fn write(&self, overlay: &mut Overlay, words: &str, anchor: Vec2, align: f32, is_turned: bool) {
        let text = Text { is_turned, ..overlay.text(&typeset(words), anchor, align, 3.1 * self.unit) };
        overlay.add(Shape::Text(text), Vec3::ZERO, 1.0);
    }

    /// Paints everything but the map itself. `notes` go above its left and right ends.
    pub fn frame(&self, overlay: &mut Overlay, shot: &Shot, units: &UnitLabels, legend: &Legend, notes: [&str; 2]) {
        let (whole, map, unit) = (self.whole, self.map, self.unit);
        let (outer, inner) = ([whole.at(0.0, 0.0), whole.at(1.0, 1.0)], [map.at(0.0, 0.0), map.at(1.0, 1.0)]);
        for (outer_corner, inner_corner, opposite) in [(outer[0], inner[0], outer[1]), (outer[1], inner[1], outer[0])] {
            for to in [Vec2::new(inner_corner.x, opposite.y), Vec2::new(opposite.x, inner_corner.y)] {
                overlay.add(Shape::Box { from: outer_corner, to }, Vec3::ONE, 1.0);
            }
        }
        self.outline(overlay, inner[0], inner[1]);
        self.axes(overlay, shot, units, legend.cut);
        self.write(overlay, notes[0], inner[0] - Vec2::Y * 1.4 * unit, 0.0, false);
        self.write(overlay, notes[1], map.at(1.0, 0.0) - Vec2::Y * 1.4 * unit, 1.0, false);

        let (foot, up, across) =
            (inner[1] + Vec2::X * 2.5 * unit, Vec2::NEG_Y * map.size.y as f32, Vec2::X * 3.0 * unit);
        overlay.gradient(legend, foot, up, across);
        self.outline(overlay, foot, foot + up + across);
        for (place, words) in legend.ticks() {
            let tick = foot + across + up * place as f32;
            self.rule(overlay, tick, tick + Vec2::X * 0.9 * unit);
            self.write(overlay, &words, tick + unit * Vec2::new(1.5, 0.95), 0.0, false);
        }
        self.write(overlay, &legend.title, foot + 0.5 * up + Vec2::X * 16.5 * unit, 0.5, true);
    }

    fn axes(&self, overlay: &mut Overlay, Shot { camera, look, .. }: &Shot, units: &UnitLabels, cut: Option<Cut>) {
        let (map, unit, directions) = (self.map, self.unit, camera.axes());
        let on_sky = look.arcseconds_a_length().map(|factor| ("arcsec".to_owned(), factor));
        let length = on_sky.or_else(|| units.readable_unit(camera.width, Dimension::Length));
        let factor = length.as_ref().map_or(1.0, |(_, factor)| *factor);
        let range = |direction: DVec3, extent: f64| {
            [-0.5, 0.5].map(|end| (camera.offset.dot(direction) + end * extent) * factor)
        };
        let title = |direction: DVec3, tilted: &str| {
            let axis = DVec3::AXES.iter().zip(["x", "y", "z"]).find(|(axis, _)| axis.dot(direction) > 0.999_999);
            // What is followed is at the origin, so the axes show offsets from it.
            let name = format!(
                "{}{}",
                if camera.follow == Follow::None { "" } else { "Δ" },
                axis.map_or(tilted, |axis| axis.1)
            );
            length.as_ref().map_or(name.clone(), |(unit, _)| format!("{name} ({unit})"))
        };
        for (place, words) in linear_ticks(range(directions.x_axis, camera.width)) {
            let tick = map.at(place as f32, 1.0);
            self.rule(overlay, tick, tick + Vec2::Y * 0.9 * unit);
            self.write(overlay, &words, tick + Vec2::Y * 3.9 * unit, 0.5, false);
        }
        let (y_range, y_title) =
            match cut.map(|cut| (cut.top_speed, units.readable_unit(cut.top_speed, Dimension::Speed))) {
                Some((top, Some((name, factor)))) => {
                    ([-top * factor, top * factor], format!("Line-of-sight velocity ({name})"))
                }
                Some((top, None)) => ([-top, top], "Line-of-sight velocity".into()),
                None => (range(directions.y_axis, camera.width / map.aspect()), title(directions.y_axis, "y’")),
            };
        for (place, words) in linear_ticks(y_range) {
            let tick = map.at(0.0, 1.0 - place as f32);
            self.rule(overlay, tick, tick - Vec2::X * 0.9 * unit);
            self.write(overlay, &words, tick + unit * Vec2::new(-1.5, 0.95), 1.0, false);
        }
        self.write(overlay, &title(directions.x_axis, "x’"), map.at(0.5, 1.0) + Vec2::Y * 8.2 * unit, 0.5, false);
        self.write(overlay, &y_title, map.at(0.0, 0.5) - Vec2::X * 9.3 * unit, 0.5, true);
    }
}
