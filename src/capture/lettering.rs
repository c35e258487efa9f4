//! Text, boxes and rings, painted onto a finished picture.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont, point};
use epaint_default_fonts::{HACK_REGULAR, UBUNTU_LIGHT};
use glam::{Vec2, Vec3};

use super::image::Image;
use super::placard::Placard;

/// The fonts that the window uses, in order of preference.
static FONTS: LazyLock<Vec<FontRef<'static>>> = LazyLock::new(|| {
    [UBUNTU_LIGHT, HACK_REGULAR].iter().filter_map(|font| FontRef::try_from_slice(font).ok()).collect()
});
/// The fonts lack these, so they are set as smaller, raised letters.
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
const RAISED: &str = "0123456789−";
/// Drawn as a ring and a dot.
const SUN: char = '☉';

/// One thing to paint. Places and sizes are in pixels.
#[derive(Clone, Debug)]
pub(super) struct Mark {
    pub shape: Shape,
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
    /// Its marks have colours of their own.
    Placard(Box<Placard>),
}

/// One line of text.
#[derive(Clone, Debug)]
pub(super) struct Text {
    pub words: String,
    /// A point on the baseline.
    pub anchor: Vec2,
    /// How far along the line the anchor is: 0 at its start and 1 at its end.
    pub align: f32,
    pub size: f32,
    /// Whether it reads upwards.
    pub is_turned: bool,
}

impl Text {
    pub fn new(words: impl Into<String>, anchor: Vec2, align: f32, size: f32) -> Self {
        Self { words: words.into(), anchor, align, size, is_turned: false }
    }

    fn draw(&self, cover: &mut impl FnMut(i32, i32, f32)) {
        let anchor = self.anchor.round().as_ivec2();
        let mut ink = |along: i32, down: i32, coverage: f32| {
            let (x, y) = if self.is_turned { (down, -along) } else { (along, down) };
            // The font is a light one, and this gives its strokes some weight.
            cover(anchor.x + x, anchor.y + y, coverage.clamp(0.0, 1.0).powf(0.7));
        };
        let mut along = -self.align * width_of(&self.words, self.size);
        for letter in self.words.chars() {
            let (plain, size, rise) = setting(letter, self.size);
            if letter == SUN {
                let center = Vec2::new(along + 0.22 * size, -0.02 * size);
                ring(center, 0.16 * size, 0.045 * size, &mut ink);
                ring(center, 0.02 * size, 0.05 * size, &mut ink);
            } else if let Some(font) = font_for(plain).or(FONTS.first())
                && let Some(glyph) =
                    font.outline_glyph(font.glyph_id(plain).with_scale_and_position(size, point(along, -rise)))
            {
                let corner = glyph.px_bounds().min;
                glyph.draw(|x, y, coverage| ink(corner.x as i32 + x as i32, corner.y as i32 + y as i32, coverage));
            }
            along += advance(letter, self.size);
        }
    }
}

fn font_for(letter: char) -> Option<&'static FontRef<'static>> {
    FONTS.iter().find(|font| font.glyph_id(letter).0 != 0)
}

/// The letter that is drawn for this one, its size, and its height above the baseline.
fn setting(letter: char, size: f32) -> (char, f32, f32) {
    match SUPERSCRIPTS.chars().zip(RAISED.chars()).find(|(superscript, _)| *superscript == letter) {
        Some((_, raised)) => (raised, 0.7 * size, 0.3 * size),
        None => (if letter.is_whitespace() { ' ' } else { letter }, size, 0.0),
    }
}

fn advance(letter: char, size: f32) -> f32 {
    let (plain, size, _) = setting(letter, size);
    font_for(plain)
        .filter(|_| letter != SUN)
        .map_or(0.46 * size, |font| font.as_scaled(size).h_advance(font.glyph_id(plain)))
}

pub(super) fn width_of(words: &str, size: f32) -> f32 {
    words.chars().map(|letter| advance(letter, size)).sum()
}

/// The first letter that no font has.
pub(super) fn missing_letter(words: &str) -> Option<char> {
    words.chars().find(|&letter| letter != SUN && font_for(setting(letter, 1.0).0).is_none())
}

/// Breaks text into lines of at most `width`, where its spaces allow.
pub(super) fn wrap(text: &str, size: f32, width: f32) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut line = String::new();
        for word in paragraph.split_whitespace() {
            if !line.is_empty() && width_of(&format!("{line} {word}"), size) > width {
                lines.push(std::mem::take(&mut line));
            }
            line = if line.is_empty() { word.to_owned() } else { format!("{line} {word}") };
        }
        lines.push(line);
    }
    lines
}

/// Sets a number or unit as in print: `-1e8 Msun` as `−10⁸ M☉`.
pub(super) fn typeset(text: &str) -> String {
    let number = |word: &str| match word.split_once('e').filter(|_| word.parse::<f64>().is_ok()) {
        Some((digits, power)) => {
            let raise = |digit: char| SUPERSCRIPTS.chars().nth(digit.to_digit(10).unwrap_or(10) as usize);
            let factor = if digits == "1" { String::new() } else { format!("{}×", digits.replace('-', "−")) };
            format!("{factor}10{}", power.chars().filter_map(raise).collect::<String>())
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
    pub fn paint(&self, image: &mut Image) {
        self.draw(&mut |x, y, color, opacity| image.blend(x, y, color, opacity));
    }

    /// Gives `blend` each pixel that it touches, with a colour and an opacity.
    pub fn draw(&self, blend: &mut dyn FnMut(i32, i32, Vec3, f32)) {
        let mut cover = |x, y, coverage: f32| blend(x, y, self.color, self.opacity * coverage);
        match self.shape {
            Shape::Text(ref text) => text.draw(&mut cover),
            Shape::Ring { center, radius, thickness } => ring(center, radius, thickness, &mut cover),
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
        assert_eq!(typeset("-2.5e8 Msun"), "−2.5×10⁸ M☉");
        assert_eq!(typeset("Line-of-sight velocity -200"), "Line-of-sight velocity −200");
        assert_eq!(missing_letter("Δx − 10⁻³ M☉ × kpc², Größe, Ω"), None);
        assert_eq!(missing_letter("a 銀河"), Some('銀'));
    }

    #[test]
    fn wrapped_lines_fit_and_lose_no_word() {
        let text = "Tides draw the outer stars into two long tails\nthat curve away";
        let lines = wrap(text, 20.0, 200.0);
        assert!(lines.len() > 2 && lines.iter().all(|line| width_of(line, 20.0) <= 200.0));
        assert_eq!(lines.join(" "), text.replace('\n', " "));
    }
}
