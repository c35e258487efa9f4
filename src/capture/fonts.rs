//! Setting text in lines: the user's font before the built-in ones, shaped by HarfRust.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use ab_glyph::{Font, FontArc, GlyphId, PxScale};
use epaint_default_fonts::{HACK_REGULAR, UBUNTU_LIGHT};
use glam::Vec2;
use harfrust::{Buffer, Direction, Script, ShapeOptions, ShaperFont};
use unicode_bidi::ParagraphBidiInfo;

/// The window's own, in order of preference.
static BUILT_IN: LazyLock<Vec<Face>> =
    LazyLock::new(|| [UBUNTU_LIGHT, HACK_REGULAR].into_iter().filter_map(|font| Face::new(font.to_vec())).collect());
/// A text's size is the height of a line of the first built-in font, which is this many ems.
const LINE: f32 = 1.121;
/// Most fonts lack these, so they are set as smaller, raised letters.
pub(super) const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
const RAISED: &str = "0123456789−";
/// Drawn as a ring and a dot.
const SUN: char = '☉';

#[derive(Clone)]
struct Face {
    outlines: FontArc,
    tables: harfrust::Font,
    units_per_em: f32,
}

impl Face {
    fn new(bytes: Vec<u8>) -> Option<Self> {
        let outlines = FontArc::try_from_vec(bytes.clone()).ok().filter(|font| font.height_unscaled() > 0.0)?;
        Some(Self { units_per_em: outlines.units_per_em()?, outlines, tables: harfrust::Font::new(bytes, 0)? })
    }
}

/// Clones share their bytes.
#[derive(Clone)]
pub struct Fonts(Arc<Vec<Face>>);

impl Default for Fonts {
    fn default() -> Self {
        Self(Arc::new(BUILT_IN.clone()))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Glyph {
    /// `None` for the Sun's symbol.
    pub outline: Option<(FontArc, GlyphId, PxScale)>,
    /// From the start of the baseline, right and down.
    pub place: Vec2,
}

/// One line of text, from left to right.
#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    pub glyphs: Vec<Glyph>,
    pub width: f32,
    pub size: f32,
    /// Its first letter that no font has.
    pub missing: Option<char>,
}

/// Letters that are shaped together.
struct Item {
    text: String,
    /// `None` for the Sun's symbol.
    face: Option<usize>,
    script: Script,
    is_raised: bool,
}

impl Fonts {
    /// With the font in these bytes first; `None` if they hold none.
    pub fn with(bytes: Vec<u8>) -> Option<Self> {
        Some(Self(Arc::new([Face::new(bytes)?].into_iter().chain(BUILT_IN.iter().cloned()).collect())))
    }

    /// The file of the user's font, if there is one.
    pub fn users(&self) -> Option<&[u8]> {
        (self.0.len() > BUILT_IN.len()).then(|| self.0[0].outlines.font_data())
    }

    fn items(&self, text: &str) -> Vec<Item> {
        let mut items: Vec<Item> = Vec::new();
        for letter in text.chars() {
            let raised = SUPERSCRIPTS.chars().zip(RAISED.chars()).find(|(it, _)| *it == letter).map(|it| it.1);
            let letter = raised.unwrap_or(if letter.is_whitespace() { ' ' } else { letter });
            let (script, is_raised) = (harfrust::unicode::script(letter.into()), raised.is_some());
            let face = self.0.iter().position(|face| face.outlines.glyph_id(letter).0 != 0).unwrap_or(0);
            let face = Some(face).filter(|_| letter != SUN);
            // Accents and joiners stay with their letter, and punctuation with any script.
            let joins = |last: &&mut Item| {
                let suits = script == last.script || [script, last.script].contains(&Script::COMMON);
                last.face.is_some()
                    && (script == Script::INHERITED || (suits && (last.face, last.is_raised) == (face, is_raised)))
            };
            match items.last_mut().filter(joins) {
                Some(last) => {
                    last.text.push(letter);
                    last.script = if last.script == Script::COMMON { script } else { last.script };
                }
                None => items.push(Item { text: letter.into(), face, script, is_raised }),
            }
        }
        items
    }

    fn append(&self, line: &mut Line, item: &Item, direction: Direction) {
        let Some(face) = item.face.map(|index| &self.0[index]) else {
            line.glyphs.push(Glyph { outline: None, place: Vec2::X * line.width });
            line.width += 0.46 * line.size;
            return;
        };
        let (size, rise) = if item.is_raised { (0.7 * line.size, 0.3 * line.size) } else { (line.size, 0.0) };
        let (mut buffer, pixels) = (Buffer::new(), size / LINE / face.units_per_em);
        buffer.push_str(&item.text);
        buffer.set_direction(direction);
        buffer.guess_segment_properties();
        if harfrust::shape(&ShaperFont::new(&face.tables), &mut buffer, ShapeOptions::new()).is_err() {
            line.missing = line.missing.or(item.text.chars().next());
            return;
        }
        for (glyph, at) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let letter = item.text.get(glyph.cluster as usize..).and_then(|rest| rest.chars().next());
            line.missing = line.missing.or(letter.filter(|_| glyph.glyph_id == 0));
            let scale = PxScale::from(pixels * face.outlines.height_unscaled());
            line.glyphs.push(Glyph {
                outline: Some((face.outlines.clone(), GlyphId(glyph.glyph_id as u16), scale)),
                place: Vec2::new(line.width + at.x_offset as f32 * pixels, -rise - at.y_offset as f32 * pixels),
            });
            line.width += at.x_advance as f32 * pixels;
        }
    }

    /// A part of a paragraph, with its runs of each direction in the order that they are seen.
    fn set(&self, paragraph: &ParagraphBidiInfo, part: Range<usize>, size: f32) -> Line {
        let mut line = Line { size, ..Line::default() };
        let part = part.start..part.start + paragraph.text[part].trim_end().len();
        if part.is_empty() {
            return line;
        }
        let (levels, runs) = paragraph.visual_runs(part);
        for run in runs {
            let (is_backwards, mut items) = (levels[run.start].is_rtl(), self.items(&paragraph.text[run]));
            if is_backwards {
                items.reverse();
            }
            let direction = if is_backwards { Direction::RightToLeft } else { Direction::LeftToRight };
            items.iter().for_each(|item| self.append(&mut line, item, direction));
        }
        line
    }

    /// All of the text on one line.
    pub(super) fn line(&self, text: &str, size: f32) -> Line {
        self.set(&ParagraphBidiInfo::new(text, None), 0..text.len(), size)
    }

    /// Breaks text into lines of at most `width`, where its script allows.
    pub(super) fn wrap(&self, text: &str, size: f32, width: f32) -> Vec<Line> {
        let mut lines = Vec::new();
        for text in text.lines().map(str::trim) {
            let (paragraph, mut fitted) = (ParagraphBidiInfo::new(text, None), 0..0);
            for (end, _) in unicode_linebreak::linebreaks(text) {
                if !fitted.is_empty() && self.set(&paragraph, fitted.start..end, size).width > width {
                    lines.push(self.set(&paragraph, fitted.clone(), size));
                    fitted.start = fitted.end;
                }
                fitted.end = end;
            }
            lines.push(self.set(&paragraph, fitted, size));
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn ids(fonts: &Fonts, text: &str) -> Vec<u16> {
        fonts.line(text, 20.0).glyphs.iter().filter_map(|glyph| Some(glyph.outline.as_ref()?.1.0)).collect()
    }

    fn debian(name: &str) -> Fonts {
        Fonts::with(std::fs::read(format!("/usr/share/fonts/truetype/{name}")).unwrap()).unwrap()
    }

    #[test]
    fn pairs_are_kerned_and_a_letter_that_no_font_has_is_named() {
        let fonts = Fonts::default();
        let width = |text| fonts.line(text, 100.0).width;
        assert!(width("AV") < width("A") + width("V") - 2.0);
        assert_eq!(fonts.line("Δx − 10⁻³ M☉ × kpc², Größe, Ω", 9.0).missing, None);
        assert_eq!(fonts.line("a 銀河", 9.0).missing, Some('銀'));
        assert_eq!(BUILT_IN[0].outlines.height_unscaled() / BUILT_IN[0].units_per_em, LINE);
    }

    #[test]
    #[ignore = "needs Debian's fonts-noto-core and fonts-wqy-microhei"]
    fn arabic_joins_and_runs_leftwards_hindi_is_reordered_and_chinese_wraps() {
        let arabic = debian("noto/NotoNaskhArabic-Regular.ttf");
        let (word, alone) = (ids(&arabic, "سلم"), ["س", "ل", "م"].map(|letter| ids(&arabic, letter)[0]));
        assert!(word.len() == 3 && word.iter().all(|id| !alone.contains(id)), "{word:?}");
        assert_eq!(ids(&arabic, "س م 31"), [ids(&arabic, "31"), ids(&arabic, "س م ا")[1..].to_vec()].concat());
        assert_eq!(ids(&arabic, "س م").first(), Some(&alone[2]));

        // The vowel is typed after its consonant and written before it, and three letters make one conjunct.
        let hindi = debian("noto/NotoSansDevanagari-Regular.ttf");
        assert_eq!(ids(&hindi, "कि")[1..], ids(&hindi, "क"));
        assert_eq!(ids(&hindi, "क्ष").len(), 1);

        let lines = debian("wqy/wqy-microhei.ttc").wrap("两个星系相撞，潮汐拉出长长的尾巴。", 20.0, 110.0);
        assert!(lines.len() >= 3 && lines.iter().all(|line| line.width <= 110.0 && line.missing.is_none()));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn wrapped_lines_fit_and_lose_no_letter(words in prop::collection::vec("[a-e]{1,8}", 1..20)) {
            let lines = Fonts::default().wrap(&words.join(" "), 20.0, 120.0);
            prop_assert!(lines.iter().all(|line| line.width <= 120.0));
            prop_assert_eq!(lines.iter().map(|line| line.glyphs.len() + 1).sum::<usize>(), words.join(" ").len() + 1);
        }

        #[test]
        fn any_text_is_set(text in "[\\PC\n\u{202e}\u{200d}\u{2029}\u{301}]{0,40}") {
            prop_assert!(Fonts::default().wrap(&text, 20.0, 120.0).iter().all(|line| line.width.is_finite()));
        }
    }
}
