//! The built-in scenes and lessons, to pick from by their pictures.

use egui::{Align2, Color32, FontId, Rect, Sense, Stroke, TextureHandle, Ui, pos2, vec2};

use crate::app::action::{Action, Actions};
use crate::app::widgets::{Offer, segments, theme};
use crate::scene::built_in::{ATOMS, BuiltIn, LESSONS, SCENES};

/// One picture under another, and their names in order. scripts/thumbnails makes both.
const THUMBNAILS: &[u8] = include_bytes!("../../../assets/thumbnails.jpg");
const PICTURED: &str = include_str!("../../../assets/thumbnails.txt");
const SHELVES: [(&str, &[BuiltIn]); 3] = [("Scenes", SCENES), ("Lessons", LESSONS), ("Atoms", ATOMS)];
const CARD_WIDTH: f32 = 190.0;
const TITLE_HEIGHT: f32 = 42.0;
const GAP: f32 = 10.0;

struct Card {
    name: &'static str,
    title: String,
    description: String,
    picture: Option<TextureHandle>,
}

#[derive(Default)]
pub struct Gallery {
    shelf: usize,
    /// Made when the gallery is first opened.
    shelves: Option<[Vec<Card>; SHELVES.len()]>,
}

/// The sheet's pictures by name.
pub fn thumbnails() -> image::ImageResult<Vec<(&'static str, egui::ColorImage)>> {
    let sheet = image::load_from_memory(THUMBNAILS)?.into_rgb8();
    let size = [sheet.width(), sheet.width() * 9 / 16].map(|side| side as usize);
    let pictures = sheet.chunks_exact(3 * size[0] * size[1]).map(|picture| egui::ColorImage::from_rgb(size, picture));
    Ok(PICTURED.lines().zip(pictures).collect())
}

fn shelves(context: &egui::Context) -> [Vec<Card>; SHELVES.len()] {
    let mut pictures: std::collections::HashMap<_, _> = thumbnails().unwrap_or_default().into_iter().collect();
    let mut card = |built_in: &BuiltIn| {
        // Reading the whole scene would check its models too, and only its words are needed.
        let table: toml::Table = built_in.text.parse().unwrap_or_default();
        let text = |key| table.get(key).and_then(toml::Value::as_str).unwrap_or(built_in.name).to_owned();
        let picture =
            pictures.remove(built_in.name).map(|image| context.load_texture(built_in.name, image, Default::default()));
        let level = || {
            let note = table.get("lesson")?.get("teacher")?;
            Some(format!("\n{}. About {} minutes.", note.get("level")?.as_str()?, note.get("minutes")?))
        };
        Card {
            name: built_in.name,
            title: text("title"),
            description: text("description") + &level().unwrap_or_default(),
            picture,
        }
    };
    SHELVES.map(|(_, shelf)| shelf.iter().map(&mut card).collect())
}

impl Gallery {
    pub fn show_lessons(&mut self) {
        self.shelf = 1;
    }

    pub fn show(&mut self, ui: &mut Ui, actions: &mut Actions) {
        ui.scope(|ui| {
            ui.set_max_width(240.0);
            let shelves = (0..).zip(SHELVES).map(|(shelf, (name, _))| Offer::new(shelf, name, ""));
            self.shelf = segments(ui, Some(&self.shelf), shelves).unwrap_or(self.shelf);
        });
        let cards = &self.shelves.get_or_insert_with(|| shelves(ui.ctx()))[self.shelf];
        let room = ui.available_width() - 8.0;
        let columns = ((room + GAP) / (CARD_WIDTH + GAP)).floor().max(if room > 300.0 { 2.0 } else { 1.0 });
        let width = ((room + GAP) / columns - GAP).floor();
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        for row in cards.chunks(columns as usize) {
            let picked = ui.horizontal(|ui| row.iter().filter(|card| card.show(ui, width)).last()).inner;
            if let Some(card) = picked {
                actions.push(Action::Open(card.name.into()));
                ui.close();
            }
        }
    }
}

impl Card {
    /// Returns whether it was clicked.
    fn show(&self, ui: &mut Ui, width: f32) -> bool {
        let (rect, response) = ui.allocate_exact_size(vec2(width, width * 9.0 / 16.0 + TITLE_HEIGHT), Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &self.title));
        let frame = rect.with_max_y(rect.bottom() - TITLE_HEIGHT);
        let top_corners = egui::CornerRadius { nw: 7, ne: 7, sw: 0, se: 0 };
        ui.painter().rect_filled(rect, 7.0, theme::RAISED);
        match &self.picture {
            Some(picture) => egui::Image::new(picture).corner_radius(top_corners).paint_at(ui, frame),
            None => _ = ui.painter().rect_filled(frame, top_corners, Color32::BLACK),
        }
        let painter = ui.painter();
        let title = painter.layout(self.title.clone(), FontId::proportional(13.5), theme::TEXT, width - 18.0);
        let words = Rect::from_min_max(pos2(rect.left() + 9.0, frame.bottom()), rect.max);
        painter.galley(Align2::LEFT_CENTER.align_size_within_rect(title.size(), words).min, title, theme::TEXT);
        let edge = if response.hovered() || response.has_focus() {
            Stroke::new(2.0, theme::ACCENT)
        } else {
            Stroke::new(1.0, theme::RULE)
        };
        painter.rect_stroke(rect, 7.0, edge, egui::StrokeKind::Inside);
        response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(&self.description).clicked()
    }
}
