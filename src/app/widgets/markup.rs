//! The little Markdown that a lesson's text may use.

use egui::text::LayoutJob;
use egui::{Color32, FontId, RichText, TextFormat, Ui};

use super::theme;

#[derive(Debug, PartialEq)]
enum TextBlock {
    Paragraph(String),
    Bullet(String),
    Code(String),
}

/// Shows paragraphs, bullets and fenced code, with `**bold**`, `*italic*` and `` `code` `` inside them.
pub fn markup(ui: &mut Ui, text: &str) {
    for block in blocks(text) {
        match block {
            TextBlock::Paragraph(text) => drop(ui.add(egui::Label::new(styled(&text)).wrap())),
            TextBlock::Bullet(text) => drop(ui.horizontal_top(|ui| {
                ui.label(styled(" •"));
                ui.add(egui::Label::new(styled(&text)).wrap());
            })),
            TextBlock::Code(code) => {
                egui::Frame::new().fill(theme::SUNKEN).corner_radius(5).inner_margin(7).show(ui, |ui| {
                    ui.take_available_width();
                    ui.add(egui::Label::new(RichText::new(code.trim_end()).monospace()).wrap());
                });
            }
        }
    }
}

fn blocks(text: &str) -> Vec<TextBlock> {
    let mut blocks = Vec::new();
    // Whether the last block takes the next line.
    let mut open = false;
    for line in text.lines() {
        let words = line.trim();
        match blocks.last_mut().filter(|_| open) {
            Some(TextBlock::Code(_)) if words.starts_with("```") => open = false,
            Some(TextBlock::Code(code)) => code.extend([line, "\n"]),
            _ if words.is_empty() => open = false,
            Some(TextBlock::Paragraph(text) | TextBlock::Bullet(text))
                if !words.starts_with("- ") && !words.starts_with("```") =>
            {
                text.extend([" ", words]);
            }
            _ => {
                blocks.push(match words.strip_prefix("- ") {
                    Some(item) => TextBlock::Bullet(item.to_owned()),
                    None if words.starts_with("```") => TextBlock::Code(String::new()),
                    None => TextBlock::Paragraph(words.to_owned()),
                });
                open = true;
            }
        }
    }
    blocks
}

/// Pieces of text, each with the mark that enclosed it. A mark with no partner is ordinary text.
fn spans(mut text: &str) -> Vec<(&'static str, &str)> {
    let mut spans = Vec::new();
    while let Some(start) = text.find(['*', '`']) {
        let enclosed = ["**", "*", "`"].into_iter().find_map(|mark| {
            let (inside, rest) = text[start..].strip_prefix(mark)?.split_once(mark)?;
            (!inside.is_empty() && !inside.starts_with(' ')).then_some((mark, inside, rest))
        });
        let (mark, inside, rest) = enclosed.unwrap_or(("", &text[start..=start], &text[start + 1..]));
        spans.extend([("", &text[..start]), (mark, inside)]);
        text = rest;
    }
    spans.push(("", text));
    spans
}

fn styled(text: &str) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (mark, piece) in spans(text) {
        let (font, color) = match mark {
            "`" => (FontId::monospace(12.5), Color32::WHITE),
            // The built-in font has one weight, so colour stands in for bold.
            "**" => (FontId::proportional(14.5), theme::WARM),
            _ => (FontId::proportional(14.5), theme::TEXT),
        };
        let format = TextFormat { italics: mark == "*", line_height: Some(20.0), ..TextFormat::simple(font, color) };
        job.append(piece, 0.0, format);
    }
    job
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapped_lines_join_and_code_keeps_its_shape() {
        let expected = [
            TextBlock::Paragraph("one two".into()),
            TextBlock::Bullet("three four".into()),
            TextBlock::Code("for tile {\n\n  sum\n".into()),
            TextBlock::Paragraph("five".into()),
        ];
        assert_eq!(blocks("one\ntwo\n- three\n  four\n```wgsl\nfor tile {\n\n  sum\n```\nfive"), expected);
    }

    #[test]
    fn a_lone_star_is_a_star() {
        let marked: Vec<_> = spans("**θ** is `a*b`, 2 * 3").into_iter().filter(|(_, text)| !text.is_empty()).collect();
        assert_eq!(marked, [("**", "θ"), ("", " is "), ("`", "a*b"), ("", ", 2 "), ("", "*"), ("", " 3")]);
    }
}
