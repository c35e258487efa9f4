//! The film editor: the film's frame, its tracks under that, and beside it whatever is being changed.

mod bar;
mod keyframes;
mod output;
mod path;
mod preview;
mod text;
mod tracks;

use egui::{Context, Key, Modifiers, Panel, Rect, RichText, ScrollArea, Ui};

use super::file_dialog::FileDialog;
use super::workspace::Workspace;
use super::{camera, look, viewport};
use crate::app::action::{Action, Actions, FilmAction};
use crate::app::session::{Session, Shown, Studio};
use crate::app::widgets::{Offer, checkbox, segments, sentence, theme};
use crate::settings::{FilmSettings, Keyframe, Track};
use preview::{Frame, Preview};
use text::Item;

#[derive(Clone, Copy, Debug, Hash, PartialEq)]
enum Tab {
    Keys(Track),
    Text,
    Render,
}

const TABS: [(Tab, &str, &str); 5] = [
    (Tab::Keys(Track::Camera), "Camera", "Where the film is seen from, and its lens."),
    (Tab::Keys(Track::Time), "Time", "The simulated time, which can hold and run backwards."),
    (Tab::Keys(Track::Look), "Look", "Exposure, colours, and which populations show."),
    (Tab::Text, "Text", "The title, captions, font and logo."),
    (Tab::Render, "Render", "The film's shape, sound and file."),
];

pub struct Editor {
    tab: Tab,
    /// What the Text tab edits, and a drag on the picture places.
    item: Item,
    copied: Option<(Track, Keyframe)>,
    shows_path: bool,
    output: output::OutputForm,
    pub preview: Preview,
}

impl Default for Editor {
    fn default() -> Self {
        let (output, preview) = Default::default();
        Self { tab: TABS[0].0, item: Item::Title, copied: None, shows_path: false, output, preview }
    }
}

/// Lets `controls` change a copy of the film, and asks for that, ahead of anything else that they ask for, if they did.
fn edit(shown: &Shown, actions: &mut Actions, controls: impl FnOnce(&mut FilmSettings, &mut Actions)) {
    let (mut film, first) = (shown.scene.film.clone(), actions.len());
    controls(&mut film, actions);
    if film != shown.scene.film {
        actions.insert(first, Action::SetFilm(Box::new(film)));
    }
}

fn go_to(second: f64) -> Action {
    Action::Film(FilmAction::GoTo(second))
}

impl Editor {
    pub fn read_keys(
        &self,
        context: &Context,
        workspace: &Workspace,
        shown: &Shown,
        studio: &Studio,
        actions: &mut Actions,
    ) {
        if context.text_edit_focused() || workspace.sheet.is_some() || workspace.dialog.is_open() {
            return;
        }
        let with = |modifiers, key| context.input_mut(|input| input.consume_key(modifiers, key));
        let redoes = with(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) || with(Modifiers::COMMAND, Key::Y);
        actions.extend(redoes.then_some(Action::Film(FilmAction::Redo)));
        actions.extend(with(Modifiers::COMMAND, Key::Z).then_some(Action::Film(FilmAction::Undo)));
        let Tab::Keys(track) = self.tab else { return };
        actions.extend(with(Modifiers::NONE, Key::K).then_some(Action::Film(FilmAction::AddKey(track))));
        let deletes = with(Modifiers::NONE, Key::Delete) || with(Modifiers::NONE, Key::Backspace);
        if deletes && shown.scene.film.key_at(track, studio.second).is_some() {
            edit(shown, actions, |film, _| film.remove_key(track, studio.second));
        }
    }

    pub fn side(
        &mut self,
        ui: &mut Ui,
        dialog: &mut FileDialog,
        session: &Session,
        shown: &Shown,
        studio: &Studio,
        actions: &mut Actions,
    ) {
        Panel::top("film tabs").resizable(false).frame(theme::padding()).show(ui, |ui| {
            let tabs = TABS.map(|(tab, name, tip)| Offer::new(tab, name, tip));
            self.tab = segments(ui, Some(&self.tab), tabs).unwrap_or(self.tab);
        });
        ScrollArea::vertical().id_salt(self.tab).auto_shrink(false).show(ui, |ui| {
            theme::padding().show(ui, |ui| {
                if let Tab::Keys(track) = self.tab {
                    keyframes::show(ui, track, &mut self.copied, shown, studio, actions);
                    ui.separator();
                }
                match self.tab {
                    Tab::Keys(Track::Camera) => {
                        camera::show(ui, shown, actions);
                        keyframes::turntable(ui, shown, actions);
                        let tip = "Where the camera goes, seen from above and from the side.";
                        self.shows_path =
                            checkbox(ui, "Show the path", tip, self.shows_path).unwrap_or(self.shows_path);
                    }
                    Tab::Keys(Track::Time) => keyframes::time(ui, shown, studio, actions),
                    Tab::Keys(Track::Look) => {
                        look::show(ui, shown, actions);
                        keyframes::trace(ui, shown, actions);
                    }
                    Tab::Text => text::show(ui, &mut self.item, dialog, shown, studio, actions),
                    Tab::Render => self.output.show(ui, dialog, session, shown, actions),
                }
            });
        });
    }

    /// The pointer on the picture places the chosen words while the Text tab is open, and otherwise moves the camera.
    pub fn steer(&mut self, ui: &mut Ui, area: Rect, session: &Session, shown: &Shown, actions: &mut Actions) {
        let frame = Frame::new(area, shown, ui.pixels_per_point());
        let response = viewport::sense(ui, area, frame.pane(0), false, session, actions);
        self.preview.shows_path = self.shows_path && self.tab == Tab::Keys(Track::Camera);
        if self.tab != Tab::Text {
            let moves = viewport::camera_moves(ui, &response, frame.pane(0).width(), false);
            return actions.extend(moves.into_iter().map(Action::Camera));
        }
        let pointer = response.on_hover_cursor(egui::CursorIcon::Crosshair).interact_pointer_pos();
        if let Some(place) = pointer.and_then(|pointer| frame.place_at(&shown.camera_for(0, [1, 1]), pointer)) {
            edit(shown, actions, |film, _| self.item.place(film).into_iter().for_each(|own| *own = Some(place)));
        }
    }
}

fn warnings(ui: &mut Ui, studio: &Studio) {
    for warning in &studio.warnings {
        ui.add(egui::Label::new(RichText::new(format!("{}.", sentence(warning))).color(theme::WARM)).wrap());
    }
}
