//! The report before it is saved: the student's name, and what they have pinned, each with room for a note.

use egui::{Context, TextureHandle, Ui};

use super::photograph::texture_of;
use crate::app::action::{Action, Actions, Export, NoteAction};
use crate::app::session::Session;
use crate::app::store::{Entry, Notebook};
use crate::app::widgets::{button, icon_button, main_button, note, row, text_table, theme, writing_field};
use crate::files::Files;
use crate::photograph::Photograph;
use crate::units::counted;

pub const PICTURE_TIP: &str = "Puts the picture that is on screen in your report, with its settings (A).";

/// `None` for an entry that has no picture, or whose picture is still being drawn.
fn thumbnail(context: &Context, notebook: &Notebook, entry: &Entry) -> Option<TextureHandle> {
    let path = notebook.picture_path(entry).filter(|path| Files::default().exists(path))?;
    // A removed entry's file name is used again.
    let id = egui::Id::unique((&path, &entry.title, &entry.scene, &entry.rows));
    let read = || Some(texture_of(context, &Photograph::read(&Files::default(), &path).ok()?.within(480)));
    let texture = context.data(|data| data.get_temp(id)).unwrap_or_else(read);
    context.data_mut(|data| data.insert_temp(id, texture.clone()));
    texture
}

/// Returns whether the report is to be saved.
pub fn show(ui: &mut Ui, session: &Session, actions: &mut Actions) -> bool {
    let (notebook, mut asked, mut saves) = (&session.lab.notebook, Vec::new(), false);
    let name =
        row(ui, "Your name", "It heads the report.", |ui| writing_field(ui, "Your name", &notebook.name, "", 1).1);
    asked.extend(name.map(NoteAction::SetName));
    let asks = Vec::from_iter(session.lab.lesson.iter().flat_map(|lesson| lesson.asks()));
    if !asks.is_empty() {
        let answered = asks.iter().filter(|ask| notebook.handed_in(&ask.question).is_some()).count();
        ui.label(format!("You have handed in {answered} of {}.", counted(asks.len() as u64, "answer", "answers")));
    }
    ui.horizontal_wrapped(|ui| {
        let tip = "One web page with your answers and all that is below, to hand in.";
        saves = main_button(ui, "Save the report", tip);
        asked.extend(button(ui, "Add the picture", PICTURE_TIP).then_some(NoteAction::PinPicture));
        ui.menu_button("Start afresh", |ui| {
            note(ui, "For the next student at this computer.");
            asked.extend(button(ui, "Forget every answer and entry", "").then_some(NoteAction::Clear));
        });
    });
    if notebook.entries.is_empty() {
        note(ui, "Nothing has been added yet. Each plot and each measurement has a button that adds it.");
    }
    for (index, entry) in notebook.entries.iter().enumerate() {
        let card = |ui: &mut Ui| {
            let title = |ui: &mut Ui| drop(ui.add(egui::Label::new(format!("{}. {}", index + 1, entry.title)).wrap()));
            let remove = |ui: &mut Ui| icon_button(ui, "×", &format!("Remove entry {}", index + 1)).clicked();
            asked.extend(
                egui::Sides::new().shrink_left().show(ui, title, remove).1.then_some(NoteAction::Remove(index)),
            );
            if let Some(texture) = thumbnail(ui.ctx(), notebook, entry) {
                ui.add(
                    egui::Image::new(&texture).max_size(egui::vec2(ui.available_width(), 190.0)).alt_text(&entry.title),
                );
            }
            if !entry.rows.is_empty() {
                text_table(ui, &entry.rows, entry.has_headings);
            }
            let (_, words) =
                writing_field(ui, &format!("Note on entry {}", index + 1), &entry.note, "What does it show?", 2);
            asked.extend(words.map(|words| NoteAction::Annotate(index, words)));
        };
        ui.push_id(index, |ui| theme::card().show(ui, card));
    }
    actions.extend(asked.into_iter().map(Action::Note).chain(saves.then_some(Action::Save(Export::Report))));
    saves
}
