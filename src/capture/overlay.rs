//! The words on a picture: names, title, captions, clock, scale bar and colour bar.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3};

use super::fonts::{Fonts, Line};
use super::lettering::{Mark, Shape, Text, typeset};
use super::props::Emblem;
use crate::render::{Camera, Label, Legend, scale_bar};
use crate::settings::{CAPTION_SIZE, FilmSettings, Logo, TITLE_SIZE};
use crate::units::{Dimension, UnitLabels, significant};

const INK: Vec3 = Vec3::new(0.94, 0.95, 0.97);
/// Seconds that words take to fade in or out.
const FADE: f64 = 0.5;

/// A rectangle of a picture, in pixels.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Area {
    /// The point at these fractions of the width and height.
    pub fn at(self, across: f32, down: f32) -> Vec2 {
        self.corner.as_vec2() + self.size.as_vec2() * Vec2::new(across, down)
    }

    pub fn aspect(self) -> f64 {
        f64::from(self.size.x) / f64::from(self.size.y)
    }
}

/// The marks of one frame, in the order that they are painted.
pub(super) struct Overlay {
    pub marks: Vec<Mark>,
    /// A hundredth of the picture's height, or less in a narrow one. All sizes are given in it.
    pub unit: f32,
    pub fonts: Fonts,
}

/// How much of something that is shown from `from` to `to` is seen at `second`.
fn opacity(second: f64, from: f64, to: f64) -> f32 {
    ((second - from).min(to - second) / FADE.min((to - from) / 4.0)).clamp(0.0, 1.0) as f32
}

impl Overlay {
    /// For a picture of this size, which is a preview `shrink` times as large as the real one.
    pub fn new(size: UVec2, shrink: f32, fonts: &Fonts) -> Self {
        // Small pictures get larger letters, or they could not be read.
        let unit = (size.y as f32).min(0.85 * size.x as f32) / 100.0;
        Self { marks: Vec::new(), unit: unit.max((unit * 5.0 * shrink).sqrt()), fonts: fonts.clone() }
    }

    pub fn text(&self, words: &str, anchor: Vec2, align: f32, size: f32) -> Text {
        Text::new(self.fonts.line(words, size), anchor, align)
    }

    pub fn add(&mut self, shape: Shape, color: Vec3, opacity: f32) {
        self.marks.push(Mark { shape, color, opacity });
    }

    /// Light text with a dark edge, which can be read over anything.
    fn write(&mut self, text: Text, opacity: f32) {
        if opacity > 0.0 {
            let edge = (0.04 * text.line.size).max(1.0);
            for offset in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
                let shadow = Text { anchor: text.anchor + edge * offset, ..text.clone() };
                self.add(Shape::Text(shadow), Vec3::ZERO, 0.7 * opacity);
            }
            self.add(Shape::Text(text), INK, opacity);
        }
    }

    pub fn names(&mut self, area: Area, labels: Vec<Label>) {
        let (unit, size) = (self.unit, 2.7 * self.unit);
        for label in labels {
            let center = area.at(0.0, 0.0) + label.position.as_vec2();
            if label.needs_ring {
                for (thickness, color, opacity) in [(0.4, Vec3::ZERO, 0.6), (0.18, INK, 1.0)] {
                    self.add(Shape::Ring { center, radius: 0.7 * unit, thickness: thickness * unit }, color, opacity);
                }
            }
            let line = self.fonts.line(&label.text, size);
            let fits = center.x + 1.4 * unit + line.width < area.at(1.0, 0.0).x;
            let anchor = center + unit * Vec2::new(if fits { 1.4 } else { -1.4 }, -1.0);
            let text = Text::new(line, anchor, if fits { 0.0 } else { 1.0 });
            self.write(text.clone(), 1.0);
            // A name often lies over a bright disc, where it needs heavier strokes.
            self.add(Shape::Text(Text { anchor: anchor + Vec2::X * (0.03 * size).round(), ..text }), INK, 1.0);
        }
    }

    /// Names one run of a comparison, and rules it off from those before.
    pub fn heading(&mut self, area: Area, words: &str) {
        let size = 3.4 * self.unit;
        for (line, words) in (0..).zip(self.fonts.wrap(words, size, 0.9 * area.size.x as f32)) {
            let anchor = area.at(0.5, 0.0) + Vec2::Y * size * (1.8 + 1.2 * line as f32);
            self.write(Text::new(words, anchor, 0.5), 1.0);
        }
        if area.corner.y > 0 {
            self.add(
                Shape::Box { from: area.at(0.0, 0.0), to: area.at(1.0, 0.0) + Vec2::Y * 0.15 * self.unit },
                INK,
                0.35,
            );
        }
        if area.corner.x > 0 {
            self.add(
                Shape::Box { from: area.at(0.0, 0.0), to: area.at(0.0, 1.0) + Vec2::X * 0.15 * self.unit },
                INK,
                0.35,
            );
        }
    }

    /// The width that lines may have about a place, which the picture's edges bound.
    fn room_at(&self, area: Area, [across, _]: [f64; 2]) -> f32 {
        (2.0 * across.min(1.0 - across) as f32 - 0.06).clamp(0.3, 0.8) * area.size.x as f32
    }

    /// Centres lines on a place, as far as they stay inside the picture.
    fn write_at(&mut self, area: Area, place: [f64; 2], lines: Vec<Line>, opacity: f32) {
        let add = |block: Vec2, line: &Line| Vec2::new(block.x.max(line.width), block.y + 1.25 * line.size);
        let half = 0.5 * lines.iter().fold(Vec2::ZERO, add);
        let middle =
            area.at(place[0] as f32, place[1] as f32).min(area.at(1.0, 1.0) - half).max(area.at(0.0, 0.0) + half);
        let mut top = middle - Vec2::Y * half.y;
        for line in lines {
            let baseline = top + Vec2::Y * 0.92 * line.size;
            top.y += 1.25 * line.size;
            self.write(Text::new(line, baseline, 0.5), opacity);
        }
    }

    /// The title at one second of a film, or on a still.
    pub fn title(&mut self, area: Area, film: &FilmSettings, second: Option<f64>, below_headings: bool) {
        let shown = second.map_or(1.0, |second| opacity(second, -FADE, film.title_end()));
        let (unit, largest) = (self.unit, self.unit * film.title_size.unwrap_or(TITLE_SIZE) as f32);
        let room = film.title_place.map_or(area.size.x as f32 - 10.0 * unit, |place| self.room_at(area, place));
        let paragraphs = film.title.iter().filter(|_| shown > 0.0).flat_map(|title| title.lines()).enumerate();
        let wrap = |(index, text)| self.fonts.wrap(text, if index == 0 { largest } else { largest * 3.2 / 6.0 }, room);
        let lines: Vec<Line> = paragraphs.flat_map(wrap).collect();
        if let Some(place) = film.title_place {
            return self.write_at(area, place, lines, shown);
        }
        let mut anchor = area.at(0.0, 0.0) + unit * Vec2::new(5.0, if below_headings { 9.0 } else { 3.0 });
        for line in lines {
            anchor.y += line.size * if line.size == largest { 1.2 } else { 1.45 };
            self.write(Text::new(line, anchor, 0.0), shown);
        }
    }

    /// The captions at one second of a film. A still has none.
    pub fn captions(&mut self, area: Area, film: &FilmSettings, second: Option<f64>) {
        let mut anchor = area.at(0.5, 1.0) - Vec2::Y * 10.0 * self.unit;
        let shown = film.captions.iter().rev().filter_map(|it| Some((it, opacity(second?, it.from, it.to))));
        for (caption, shown) in shown.filter(|(_, shown)| *shown > 0.0) {
            let size = self.unit * caption.size.unwrap_or(CAPTION_SIZE) as f32;
            let lines = self.fonts.wrap(&caption.text, size, self.room_at(area, caption.place.unwrap_or([0.5; 2])));
            match caption.place {
                Some(place) => self.write_at(area, place, lines, shown),
                None => lines.into_iter().rev().for_each(|line| {
                    self.write(Text::new(line, anchor, 0.5), shown);
                    anchor.y -= 1.25 * size;
                }),
            }
        }
    }

    pub fn logo(&mut self, area: Area, logo: &Logo, emblem: &Arc<Emblem>) {
        let height = (self.unit * logo.size() as f32).min(area.size.x as f32 / emblem.aspect());
        let half = 0.5 * height * Vec2::new(emblem.aspect(), 1.0);
        let in_corner = area.at(1.0, 0.0) + (half + 4.0 * self.unit) * Vec2::new(-1.0, 1.0);
        let middle = logo.place.map_or(in_corner, |place| area.at(place[0] as f32, place[1] as f32));
        let middle = middle.min(area.at(1.0, 1.0) - half).max(area.at(0.0, 0.0) + half);
        self.add(Shape::Logo { emblem: emblem.clone(), from: middle - half, to: middle + half }, INK, 1.0);
    }

    pub fn clock(&mut self, area: Area, words: &str) {
        let anchor = area.at(0.0, 1.0) + self.unit * Vec2::new(5.0, -4.0);
        self.write(self.text(&typeset(words), anchor, 0.0, 3.0 * self.unit), 0.85);
    }

    /// A scale bar in the corner of `area`, which is as wide as the camera's picture.
    pub fn scale_bar(&mut self, area: Area, camera: &Camera, units: &UnitLabels) {
        let (share, words) = scale_bar(camera, units);
        let end = area.at(1.0, 1.0) - self.unit * Vec2::new(5.0, 4.0);
        let start = end - Vec2::new(share as f32 * area.size.x as f32, 0.2 * self.unit);
        self.add(Shape::Box { from: start, to: end }, INK, 0.85);
        self.write(self.text(&typeset(&words), end - Vec2::Y * 1.3 * self.unit, 1.0, 2.6 * self.unit), 0.85);
    }

    /// A small colour bar in the top right corner.
    pub fn legend(&mut self, area: Area, legend: &Legend) {
        let unit = self.unit;
        let (start, length) = (area.at(1.0, 0.0) + unit * Vec2::new(-35.0, 12.0), 30.0 * unit);
        let (from, to) = (start - unit * Vec2::new(2.5, 4.0), start + Vec2::new(length + 2.5 * unit, 5.0 * unit));
        self.add(Shape::Box { from, to }, Vec3::ZERO, 0.7);
        self.gradient(legend, start, Vec2::X * length, Vec2::Y * 1.2 * unit);
        self.write(self.text(&typeset(&legend.title), start - Vec2::Y * unit, 0.0, 2.3 * unit), 0.9);
        let ticks = legend.ticks();
        for (place, words) in ticks.iter().step_by(ticks.len() / 6 + 1) {
            let anchor = start + Vec2::new(*place as f32 * length, 3.6 * unit);
            self.write(self.text(&typeset(words), anchor, 0.5, 2.1 * unit), 0.9);
        }
    }

    /// A legend's colours from `start`, rising `along` one direction and spread `across` the other.
    pub fn gradient(&mut self, legend: &Legend, start: Vec2, along: Vec2, across: Vec2) {
        for step in 0..=255u8 {
            let color = Vec3::from(legend.color(f64::from(step) / 255.0).map(f32::from)) / 255.0;
            let [from, to] = [0.0, 1.0].map(|end| start + along * (f32::from(step) + end) / 256.0);
            self.add(Shape::Box { from, to: to + across }, color, 1.0);
        }
    }
}

/// The time in one unit and to one decimal place for a whole film, which ends at `last`, so that it does not jump about.
pub(super) fn clock_text(time: f64, last: f64, units: &UnitLabels) -> String {
    if let Some(epoch) = units.epoch(time) {
        return epoch;
    }
    let unit = units.readable_unit(last, Dimension::Time);
    let factor = unit.as_ref().map_or(1.0, |(_, factor)| *factor);
    let number = match (last * factor).abs().log10().floor() {
        power @ -3.0..6.0 => format!("{:.*}", (2.0 - power).max(0.0) as usize, time * factor),
        _ => significant(time * factor, 3),
    };
    unit.map_or(format!("t = {number}"), |(unit, _)| format!("{number} {unit}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::Units;

    #[test]
    fn the_clock_keeps_one_unit_through_a_film() {
        assert_eq!(clock_text(20.0, 8000.0, &Units::GALACTIC.into()), "0.02 Gyr");
        assert_eq!(clock_text(20.4, 700.0, &Units::GALACTIC.into()), "20 Myr");
        assert_eq!(clock_text(1.5, 20.0, &Units::NBODY.into()), "t = 1.5");
        assert_eq!(clock_text(0.0, 0.0, &Units::GADGET.into()), "0 Myr");
    }
}
