//! The row above the film's tracks: play, the playhead's second, undo, and the way out.

use egui::{Align, Layout, Ui, vec2};

use super::go_to;
use super::keyframes::seconds;
use crate::app::action::{Action, Actions, FilmAction};
use crate::app::notices::Notice;
use crate::app::panels::timeline::transport;
use crate::app::session::{Session, Shown, Studio};
use crate::app::widgets::{button, theme};
use crate::settings::FilmSettings;
use crate::units::significant;

pub fn show(ui: &mut Ui, session: &Session, shown: &Shown, studio: &Studio, actions: &mut Actions) {
    let (film, is_roomy) = (&shown.scene.film, ui.available_width() > 640.0);
    let history = |ui: &mut Ui, actions: &mut Actions| {
        actions.extend(
            button(ui, "Done", "Closes the editor. The film stays in the scene.")
                .then_some(Action::Film(FilmAction::Open(false))),
        );
        let steps = [
            ("Redo", "Ctrl Shift Z", shown.edits.can_redo(), FilmAction::Redo),
            ("Undo", "Ctrl Z", shown.edits.can_undo(), FilmAction::Undo),
        ];
        for (name, tip, is_possible, step) in steps {
            actions
                .extend(ui.add_enabled_ui(is_possible, |ui| button(ui, name, tip)).inner.then_some(Action::Film(step)));
        }
        let (keyframes, captions) = Default::default();
        let afresh = FilmSettings { keyframes, captions, title: None, seconds: Some(film.length()), ..film.clone() };
        let has_any = !film.keyframes.is_empty() || !film.captions.is_empty();
        let clears = |ui: &mut Ui| button(ui, "Start afresh", "Removes the keyframes, the title and the captions.");
        actions.extend(ui.add_enabled_ui(has_any, clears).inner.then(|| Action::SetFilm(Box::new(afresh))));
    };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        transport(ui, session.playing, ["Go to the start", "Next frame"], actions);
        let second = seconds("Second", "The playhead. Type a second to go there.", studio.second, film);
        let typed =
            ui.allocate_ui(vec2(64.0, ui.spacing().interact_size.y), |ui| second.field(ui, studio.second)).inner;
        actions.extend(typed.map(|typed| typed.map_or_else(|reason| Action::Notify(Notice::error(reason)), go_to)));
        ui.colored_label(theme::QUIET, format!("of {} s", significant(film.length(), 3)));
        if is_roomy {
            ui.add_space(10.0);
            ui.colored_label(theme::QUIET, shown.scene.unit_labels().moment(studio.directions[0].time(studio.second)));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| history(ui, actions));
        }
    });
    if !is_roomy {
        ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), |ui| history(ui, actions)));
    }
}
