//! Showing a lesson's text.

use egui::text::LayoutJob;
use egui::{Align, Color32, FontId, Label, Layout, RichText, Stroke, TextFormat, TextureHandle, Ui};

use super::{table, theme};
use crate::prose::{self, Block, Content, Span};

pub const TEXT_SIZE: f32 = 14.5;
const INDENT: f32 = 20.0;

/// `picture` gives the texture for a picture's name.
pub fn markup(ui: &mut Ui, text: &str, picture: &dyn Fn(&str) -> Option<TextureHandle>) {
    for Block { depth, marker, content } in prose::blocks(text) {
        if depth == 0 {
            show(ui, content, picture);
            continue;
        }
        ui.horizontal_top(|ui| {
            let (room, _) = ui.allocate_exact_size(egui::vec2(depth as f32 * INDENT - 4.0, 20.0), egui::Sense::hover());
            let font = FontId::proportional(TEXT_SIZE);
            ui.painter().text(room.right_top(), egui::Align2::RIGHT_TOP, marker.unwrap_or_default(), font, theme::TEXT);
            ui.vertical(|ui| show(ui, content, picture));
        });
    }
}

fn show(ui: &mut Ui, content: Content, picture: &dyn Fn(&str) -> Option<TextureHandle>) {
    match content {
        Content::Paragraph(spans) => paragraph(ui, &spans, TEXT_SIZE, theme::TEXT),
        Content::Heading(level, spans) => paragraph(ui, &spans, (19.0 - level as f32).max(15.0), Color32::WHITE),
        Content::Code(code) => {
            theme::well().show(ui, |ui| {
                ui.take_available_width();
                ui.add(Label::new(RichText::new(code.trim_end()).monospace()).wrap());
            });
        }
        Content::Table(rows) => {
            let styled_row = |(index, row): (usize, &Vec<Vec<Span>>)| {
                Vec::from_iter(
                    row.iter().map(|cell| styled(cell, 13.5, if index == 0 { theme::QUIET } else { theme::TEXT })),
                )
            };
            table(ui, rows.iter().enumerate().map(styled_row).collect());
        }
        Content::Picture { name, description } => match picture(&name) {
            Some(texture) => drop(ui.add(
                egui::Image::new(&texture).max_width(ui.available_width()).corner_radius(5).alt_text(description),
            )),
            None => super::note(ui, description),
        },
        Content::Rule => drop(ui.separator()),
    }
}

fn paragraph(ui: &mut Ui, spans: &[Span], size: f32, color: Color32) {
    let leftward = leftward_pieces(spans);
    if leftward.is_none() && spans.iter().all(|span| span.style.link.is_none()) {
        return drop(ui.add(Label::new(styled(spans, size, color)).wrap()));
    }
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (egui::Vec2::ZERO, 20.0);
        let (layout, parts) = match &leftward {
            Some(pieces) => (Layout::right_to_left(Align::TOP), Vec::from_iter(pieces.iter().map(Vec::as_slice))),
            None => {
                (Layout::left_to_right(Align::Center), spans.chunk_by(|a, b| a.style.link == b.style.link).collect())
            }
        };
        ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 20.0), layout.with_main_wrap(true), |ui| {
            ui.style_mut().wrap_mode = leftward.as_ref().map(|_| egui::TextWrapMode::Extend);
            for part in parts {
                match &part[0].style.link {
                    Some(link) => ui
                        .add(egui::Hyperlink::from_label_and_url(styled(part, size, color), link).open_in_new_tab(true))
                        .on_hover_text(link),
                    None => ui.label(styled(part, size, color)),
                };
            }
        });
    });
}

/// The words, marks and left-to-right runs of a paragraph that runs leftwards. egui shapes a word, but cannot order them.
fn leftward_pieces(spans: &[Span]) -> Option<Vec<Vec<Span>>> {
    let text = String::from_iter(spans.iter().map(|span| span.text.as_str()));
    let bidi = Some(unicode_bidi::ParagraphBidiInfo::new(&text, None)).filter(|it| it.paragraph_level.is_rtl())?;
    let styles = spans.iter().flat_map(|span| span.text.chars().map(|_| &span.style));
    let (mut pieces, mut last) = (Vec::<Vec<Span>>::new(), None);
    for ((at, letter), style) in text.char_indices().zip(styles) {
        let is_leftward = bidi.levels[at].is_rtl();
        let stands_alone = is_leftward && (letter.is_whitespace() || letter.is_ascii_punctuation());
        let kind = Some(is_leftward).filter(|_| !stands_alone);
        if stands_alone || kind != last {
            pieces.push(Vec::new());
        }
        let mirrored = [('(', ')'), (')', '(')].into_iter().find(|(own, _)| is_leftward && *own == letter);
        let (letter, piece) = (mirrored.map_or(letter, |pair| pair.1), pieces.last_mut()?);
        match piece.last_mut().filter(|span| span.style == *style) {
            Some(span) => span.text.push(letter),
            None => piece.push(Span { text: letter.into(), style: style.clone() }),
        }
        last = kind;
    }
    Some(pieces)
}

/// A question or a choice, with its formulae.
pub fn styled_line(text: &str, size: f32, color: Color32) -> LayoutJob {
    styled(&prose::line(text), size, color)
}

fn styled(spans: &[Span], size: f32, color: Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    for Span { text, style } in spans {
        let color = match style {
            _ if style.link.is_some() => theme::ACCENT,
            // The built-in font has one weight, so colour stands in for bold.
            _ if style.is_bold => theme::WARM,
            _ if style.is_code => Color32::WHITE,
            _ => color,
        };
        let font = if style.is_code { FontId::monospace(size - 2.0) } else { FontId::proportional(size) };
        let underline = if style.link.is_some() { Stroke::new(1.0, color) } else { Stroke::NONE };
        let plain = TextFormat {
            italics: style.is_italic,
            underline,
            line_height: Some(size + 5.5),
            ..TextFormat::simple(font, color)
        };
        let small = |valign| TextFormat {
            font_id: FontId::proportional(0.75 * size),
            line_height: Some(size),
            valign,
            ..plain.clone()
        };
        let format = match style.height {
            0 => plain.clone(),
            1.. => small(Align::TOP),
            _ => small(Align::BOTTOM),
        };
        // The fonts have no Sun, but they have a dot in a ring.
        for (index, piece) in text.split('☉').enumerate() {
            if index > 0 {
                job.append("⊙", 0.0, small(Align::BOTTOM));
            }
            job.append(piece, 0.0, format.clone());
        }
    }
    job
}

#[test]
fn only_a_leftward_paragraph_is_cut_into_words() {
    let pieces = |text: &str| {
        let join = |piece: Vec<Span>| String::from_iter(piece.into_iter().map(|span| span.text));
        leftward_pieces(&prose::line(text)).map(|pieces| Vec::from_iter(pieces.into_iter().map(join)).join("|"))
    };
    assert_eq!(pieces("אב גד (NGC 4038).").unwrap(), "אב| |גד| |)|NGC 4038|(|.");
    assert_eq!(pieces("The Mice, אב"), None);
}
