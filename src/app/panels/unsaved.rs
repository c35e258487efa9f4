//! The question before unsaved work is dropped.

use egui::Context;

use crate::app::action::{Action, Actions, Decision};
use crate::app::session::Session;
use crate::app::widgets::{button, main_button, modal, note, sentence};

pub fn ask(context: &Context, session: &Session, actions: &mut Actions) {
    let Some(pending) = &session.pending else { return };
    let (verb, mut decision) = (pending.verb(), None);
    let stays_open = modal(context, if pending.can_save { "Unsaved work" } else { "Still at work" }, 440.0, |ui| {
        pending.losses.iter().for_each(|loss| drop(ui.label(loss)));
        if !session.captures.is_empty() && verb == "quit" {
            note(ui, "A film that is stopped keeps its finished frames.");
        }
        ui.add_space(6.0);
        ui.horizontal_wrapped(|ui| {
            let drop = if pending.can_save {
                format!("{} without saving", sentence(verb))
            } else {
                format!("Stop and {verb}")
            };
            let clicks = [
                (pending.can_save && main_button(ui, &format!("Save and {verb}"), ""), Decision::SaveFirst),
                (button(ui, &drop, ""), Decision::Drop),
                (button(ui, "Cancel", ""), Decision::Stay),
            ];
            decision = clicks.into_iter().find(|(is_clicked, _)| *is_clicked).map(|(_, decision)| decision);
        });
    });
    actions.extend(decision.or((!stays_open).then_some(Decision::Stay)).map(Action::Decide));
}
