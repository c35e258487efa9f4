//! Text, boxes, rings, lines and pictures, painted onto a finished picture.

use std::sync::Arc;

use ab_glyph::{Font, point};
use glam::{Vec2, Vec3};

use super::fonts::{Line, SUPERSCRIPTS};
use super::image::Image;
use super::overlay::Area;
use super::placard::Placard;
use super::props::Emblem;
use crate::photograph::Backdrop;

/// One thing to paint. Places and sizes are in pixels.
#[derive(Clone, Debug)]
pub struct Mark {
    pub(super) shape: Shape,
    /// sRGB, from 0 to 1.
    pub color: Vec3,
    pub opacity: f32,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Text(Text),
    Box {
        from: Vec2,
        to: Vec2,
    },
    Ring {
        center: Vec2,
        radius: f32,
        thickness: f32,
    },
    Stroke {
        from: Vec2,
        to: Vec2,
        thickness: f32,
    },
    /// These three have colours of their own. `width` is the length across the area.
    Backdrop {
        backdrop: Backdrop,
        area: Area,
        width: f64,
    },
    Logo {
        emblem: Arc<Emblem>,
        from: Vec2,
        to: Vec2,
    },
    Placard(Box<Placard>),
}

/// One line of text.
#[derive(Clone, Debug)]
pub(super) struct Text {
    pub line: Line,
    /// A point on the baseline.
    pub anchor: Vec2,
    /// How far along the line the anchor is: 0 at its start and 1 at its end.
    pub align: f32,
    /// Whether it reads upwards.
    pub is_turned: bool,
}

impl Text {
    pub fn new(line: Line, anchor: Vec2, align: f32) -> Self {
        Self { line, anchor, align, is_turned: false }
    }

    fn draw(&self, cover: &mut impl FnMut(i32, i32, f32)) {
        let anchor = self.anchor.round().as_ivec2();
        let mut ink = |along: i32, down: i32, coverage: f32| {
            let (x, y) = if self.is_turned { (down, -along) } else { (along, down) };
            // The font is a light one, and this gives its strokes some weight.
            cover(anchor.x + x, anchor.y + y, coverage.clamp(0.0, 1.0).powf(0.7));
        };
        let (start, size) = (Vec2::NEG_X * self.align * self.line.width, self.line.size);
        for glyph in &self.line.glyphs {
            let place = start + glyph.place;
            let Some((font, id, scale)) = &glyph.outline else {
                let center = place + size * Vec2::new(0.22, -0.02);
                ring(center, 0.16 * size, 0.045 * size, &mut ink);
                ring(center, 0.02 * size, 0.05 * size, &mut ink);
                continue;
            };
            // A damaged font may claim a letter that no memory would hold.
            let outline = font.outline_glyph(id.with_scale_and_position(*scale, point(place.x, place.y)));
            let is_sound = |bounds: ab_glyph::Rect| bounds.width() * bounds.height() < 16.0 * (size + 1.0).powi(2);
            if let Some(outline) = outline.filter(|outline| is_sound(outline.px_bounds())) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, coverage| ink(corner.x as i32 + x as i32, corner.y as i32 + y as i32, coverage));
            }
        }
    }
}

/// Sets a number or unit as in print: `1e8 Msun` as `10⁸ M☉`.
pub(super) fn typeset(text: &str) -> String {
    let number = |word: &str| match word.split_once('e').filter(|_| word.parse::<f64>().is_ok()) {
        Some((digits, power)) => {
            let raise = |digit: char| SUPERSCRIPTS.chars().nth(digit.to_digit(10).unwrap_or(10) as usize);
            let factor = if digits == "1" { String::new() } else { format!("{}×", digits.replace('-', "−")) };
            format!("{factor}10{}", power.trim_start_matches('+').chars().filter_map(raise).collect::<String>())
        }
        None => word.strip_prefix('-').map_or(word.replace("Msun", "M☉"), |rest| format!("−{rest}")),
    };
    text.split(' ').map(number).collect::<Vec<_>>().join(" ")
}

fn ring(center: Vec2, radius: f32, thickness: f32, ink: &mut impl FnMut(i32, i32, f32)) {
    let reach = radius + thickness + 1.0;
    for y in (center.y - reach) as i32..=(center.y + reach) as i32 {
        for x in (center.x - reach) as i32..=(center.x + reach) as i32 {
            let off_ring = ((Vec2::new(x as f32, y as f32) + 0.5).distance(center) - radius).abs();
            ink(x, y, (0.5 + 0.5 * thickness - off_ring).min(thickness).min(1.0));
        }
    }
}

impl Mark {
    pub(super) fn paint(&self, image: &mut Image) {
        match &self.shape {
            Shape::Backdrop { backdrop, .. } => {
                let [of_run, own] = backdrop.placement.strengths();
                self.draw(&mut |x, y, color, _| image.mix(x, y, color, |run, behind| of_run * run + own * behind));
            }
            _ => self.draw(&mut |x, y, color, opacity| image.blend(x, y, color, opacity)),
        }
    }

    /// Gives `blend` each pixel that it touches, with a colour and an opacity.
    pub fn draw(&self, blend: &mut dyn FnMut(i32, i32, Vec3, f32)) {
        let mut cover = |x, y, coverage: f32| blend(x, y, self.color, self.opacity * coverage);
        match self.shape {
            Shape::Text(ref text) => text.draw(&mut cover),
            Shape::Ring { center, radius, thickness } => ring(center, radius, thickness, &mut cover),
            Shape::Stroke { from, to, thickness } => {
                let [low, high] = [from.min(to) - thickness, from.max(to) + thickness].map(|corner| corner.as_ivec2());
                for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
                    let offset = Vec2::new(x as f32, y as f32) + 0.5 - from;
                    let along = (offset.dot(to - from) / from.distance_squared(to).max(1e-6)).clamp(0.0, 1.0);
                    cover(x, y, (0.5 + 0.5 * thickness - offset.distance(along * (to - from))).min(1.0));
                }
            }
            Shape::Backdrop { ref backdrop, area, width } => {
                let (size, to_picture) = (area.size.as_dvec2(), backdrop.to_scene().inverse());
                for (x, y) in (0..area.size.y).flat_map(|y| (0..area.size.x).map(move |x| (x, y))) {
                    let place = (glam::UVec2::new(x, y).as_dvec2() + 0.5 - 0.5 * size) * width / size.x;
                    let color = backdrop.photograph.color_at(to_picture * place + 0.5).unwrap_or_default();
                    blend((area.corner.x + x) as i32, (area.corner.y + y) as i32, color, self.opacity);
                }
            }
            Shape::Logo { ref emblem, from, to } => emblem.draw(from, to, blend),
            Shape::Placard(ref placard) => placard.draw(blend),
            Shape::Box { from, to } => {
                // Whole pixels keep a figure's lines crisp.
                let (from, to) = (from.min(to).round().as_ivec2(), from.max(to).round().as_ivec2());
                for y in from.y..to.y.max(from.y + 1) {
                    (from.x..to.x.max(from.x + 1)).for_each(|x| cover(x, y, 1.0));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_units_are_set_as_in_print() {
        assert_eq!(typeset("1e-12"), "10⁻¹²");
        assert_eq!(typeset("1e+12"), "10¹²");
        assert_eq!(typeset("-2.5e8 Msun"), "−2.5×10⁸ M☉");
        assert_eq!(typeset("Line-of-sight velocity -200"), "Line-of-sight velocity −200");
    }
}
