//! The film's words: its title and captions, their font, and a logo.

use std::path::Path;

use egui::Ui;

use super::keyframes::seconds;
use super::{edit, go_to};
use crate::app::IS_PAGE;
use crate::app::action::{Action, Actions, Export, Prop};
use crate::app::panels::file_dialog::{FileDialog, Purpose};
use crate::app::session::{Shown, Studio};
use crate::app::widgets::{Number, Offer, button, checkbox, dropdown, heading, icon_button, note, row};
use crate::settings::{CAPTION_SIZE, Caption, FilmSettings, Logo, TEXT_SIZE_RANGE, TITLE_SIZE};

/// The length of a new caption.
const CAPTION_SECONDS: f64 = 4.0;

/// Something that is placed on the picture.
#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub enum Item {
    Title,
    Caption(usize),
    Logo,
}

impl Item {
    pub fn name(self) -> String {
        match self {
            Self::Title => "The title".into(),
            Self::Caption(index) => format!("Caption {}", index + 1),
            Self::Logo => "The logo".into(),
        }
    }

    /// Adds one at this second, and goes to where it has faded in.
    pub fn add_caption(film: &mut FilmSettings, second: f64, actions: &mut Actions) -> Self {
        let from = second.min(film.length() - CAPTION_SECONDS).max(0.0);
        let to = film.length().min(from + CAPTION_SECONDS);
        film.captions.push(Caption { from, to, text: "A new caption".into(), ..Caption::default() });
        actions.push(go_to(from + 0.25 * (to - from)));
        Self::Caption(film.captions.len() - 1)
    }

    /// Its words, and the seconds at which it comes and goes.
    pub fn clip(self, film: &FilmSettings) -> Option<(String, [f64; 2])> {
        match self {
            Self::Title => Some((film.title.clone().unwrap_or_default(), [0.0, film.title_end()])),
            Self::Caption(index) => film.captions.get(index).map(|it| (it.text.clone(), [it.from, it.to])),
            Self::Logo => None,
        }
    }

    pub fn set_times(self, film: &mut FilmSettings, [from, to]: [f64; 2]) {
        match self {
            Self::Title if to != film.title_end() => film.title_until = Some(to),
            Self::Caption(index) => {
                film.captions.get_mut(index).into_iter().for_each(|it| (it.from, it.to) = (from, to))
            }
            Self::Title | Self::Logo => {}
        }
    }

    pub fn place(self, film: &mut FilmSettings) -> Option<&mut Option<[f64; 2]>> {
        match self {
            Self::Title => film.title.as_ref().map(|_| &mut film.title_place),
            Self::Caption(index) => film.captions.get_mut(index).map(|caption| &mut caption.place),
            Self::Logo => film.logo.as_mut().map(|logo| &mut logo.place),
        }
    }
}

/// A row that names a file, or asks for one. Returns whether it is to be dropped.
pub fn file_row(ui: &mut Ui, dialog: &mut FileDialog, prop: Prop, [name, tip]: [&str; 2], path: Option<&Path>) -> bool {
    row(ui, name, tip, |ui| {
        let is_dropped =
            path.is_some() && icon_button(ui, "×", &format!("Remove the {}", name.to_lowercase())).clicked();
        let words = path.and_then(Path::file_name).map_or("Choose a file…".into(), |name| name.to_string_lossy());
        let choose =
            ui.add(egui::Button::new(words).truncate()).accessible_name(format!("Choose the {}", name.to_lowercase()));
        if choose.on_hover_text(tip).clicked() {
            dialog.ask(ui.ctx(), Purpose::Film(prop));
        }
        is_dropped
    })
}

pub fn show(
    ui: &mut Ui,
    item: &mut Item,
    dialog: &mut FileDialog,
    shown: &Shown,
    studio: &Studio,
    actions: &mut Actions,
) {
    edit(shown, actions, |film, actions| {
        let captions = (0..film.captions.len()).map(Item::Caption);
        let items =
            Vec::from_iter([Item::Title].into_iter().chain(captions).chain(film.logo.iter().map(|_| Item::Logo)));
        // A caption that was asked for in this frame is not in the film until the next.
        if !items.contains(item) {
            *item = if actions.is_empty() { Item::Title } else { return };
        }
        if let Some(chosen) = dropdown(
            ui,
            "Edit",
            "What the rows below change.",
            item,
            items.iter().map(|&it| Offer::new(it, it.name(), "")),
        ) {
            *item = chosen;
            actions.extend(chosen.clip(film).map(|(_, [from, to])| go_to(0.5 * (from + to))));
        }
        ui.push_id(*item, |ui| chosen_item(ui, *item, film));
        ui.horizontal_wrapped(|ui| {
            if let Some(place) = item.place(film).filter(|place| place.is_some()) {
                place.take_if(|_| button(ui, "Usual place", "Puts it back where it began."));
            }
            if let Item::Caption(index) = *item
                && button(ui, "Delete", "Removes this caption.")
            {
                film.captions.remove(index);
            }
            if button(ui, "New caption", "Adds one at the playhead.") {
                *item = Item::add_caption(film, studio.second, actions);
            }
        });
        note(ui, "Click or drag on the picture to place it.");

        heading(ui, "Throughout");
        ui.horizontal_wrapped(|ui| {
            film.clock = checkbox(ui, "Clock", "Shows the simulated time.", film.clock).unwrap_or(film.clock);
            film.scale_bar =
                checkbox(ui, "Scale bar", "Shows a round length.", film.scale_bar).unwrap_or(film.scale_bar);
        });
        if !IS_PAGE {
            let names = ["Font", "A .ttf or .otf file. Arabic, Hindi or Chinese need one that has their letters."];
            if file_row(ui, dialog, Prop::Font, names, film.font.as_deref()) {
                film.font = None;
            }
            if file_row(
                ui,
                dialog,
                Prop::Logo,
                ["Logo", "A PNG, which may be transparent."],
                film.logo.as_ref().map(|it| &*it.path),
            ) {
                film.logo = None;
            }
        }
        if !film.captions.is_empty() {
            row(ui, "Subtitles", "The captions as a file, for a player or a video site.", |ui| {
                for (name, extension) in [("Save SRT", "srt"), ("Save VTT", "vtt")] {
                    actions.extend(button(ui, name, "").then_some(Action::Save(Export::Subtitles(extension))));
                }
            });
        }
    });
}

fn chosen_item(ui: &mut Ui, item: Item, film: &mut FilmSettings) {
    if let Some((mut words, [from, to])) = item.clip(film) {
        let hint = if item == Item::Title { "A title; further lines are smaller" } else { "" };
        let field = egui::TextEdit::multiline(&mut words).hint_text(hint).desired_rows(2).desired_width(f32::INFINITY);
        if ui.add(field.char_limit(4096).margin(5)).accessible_name("Words").changed() {
            match item {
                Item::Caption(index) => film.captions[index].text = words,
                _ => film.title = Some(words).filter(|words| !words.is_empty()),
            }
        }
        let new_from =
            (item != Item::Title).then(|| seconds("From", "When it fades in.", from, film).show(ui)).flatten();
        let new_to = seconds("To", "When it has faded out.", to, film).show(ui);
        // A caption that is moved past its other end keeps its length.
        let moved = new_from.map(|new| [new, if new < to { to } else { new + to - from }]);
        item.set_times(film, moved.or(new_to.map(|new| [from.min(new), new])).unwrap_or([from, to]));
    }
    let (size, usual, range) = match (item, &mut film.logo) {
        (Item::Caption(index), _) => (&mut film.captions[index].size, CAPTION_SIZE, TEXT_SIZE_RANGE),
        (Item::Logo, Some(logo)) => {
            let now = logo.size();
            (&mut logo.size, now, Logo::SIZE_RANGE)
        }
        _ => (&mut film.title_size, TITLE_SIZE, TEXT_SIZE_RANGE),
    };
    let number = Number::new("Size", "In hundredths of the picture's height.", size.unwrap_or(usual), range);
    *size = number.logarithmic().suffix("%").show(ui).or(*size);
}
