//! A page's question, the student's reply, and what they are told once it is handed in.

use egui::{RichText, Ui};

use crate::app::action::{Action, Actions, NoteAction};
use crate::app::session::{Session, Shown};
use crate::app::widgets::{TEXT_SIZE, heading, main_button, note, refusal, styled_line, theme, writing_field};
use crate::settings::{Ask, Lesson};

pub fn show(ui: &mut Ui, lesson: &Lesson, ask: &Ask, session: &Session, shown: &Shown, actions: &mut Actions) {
    let notebook = &session.lab.notebook;
    let reply = notebook.reply(&ask.question).map_or("", |reply| &reply.text);
    let handed_in = notebook.handed_in(&ask.question);
    let card = |ui: &mut Ui| {
        ui.take_available_width();
        if ask.prediction {
            heading(ui, "Predict");
        }
        ui.label(styled_line(&ask.question, TEXT_SIZE, egui::Color32::WHITE));
        let is_open = !ask.prediction || handed_in.is_none();
        let (typed, has_entered) = ui.add_enabled_ui(is_open, |ui| input(ui, ask, reply)).inner;
        actions.extend(typed.map(|text| Action::Note(NoteAction::Reply(ask.question.clone(), text))));
        if handed_in == Some(reply) {
            let has_run = lesson.until.is_none_or(|until| shown.status.reached >= until);
            return feedback(ui, lesson, ask, reply, has_run || !ask.prediction);
        }
        if ask.number.is_some() && !reply.trim().is_empty() && !ask.accepts(reply) {
            refusal(ui, "That is not a number yet. Write one like 12.5.");
        }
        let tip =
            if ask.prediction { "A prediction cannot be changed afterwards." } else { "You can change it afterwards." };
        if ui.add_enabled_ui(ask.accepts(reply), |ui| main_button(ui, "Hand in", tip)).inner || has_entered {
            actions.push(Action::Note(NoteAction::HandIn(ask.question.clone())));
        }
    };
    ui.push_id(&ask.question, |ui| theme::card().show(ui, card));
}

/// Returns a new reply, and whether Enter was pressed on it.
fn input(ui: &mut Ui, ask: &Ask, reply: &str) -> (Option<String>, bool) {
    if !ask.choices.is_empty() {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.visuals_mut().widgets.inactive.bg_stroke = egui::Stroke::new(1.0, theme::QUIET);
        let is_picked =
            |choice: &&String| ui.radio(*choice == reply, styled_line(choice, TEXT_SIZE, theme::TEXT)).clicked();
        return (ask.choices.iter().filter(is_picked).last().cloned(), false);
    }
    let (hint, lines) = match (ask.number, ask.unit.as_str()) {
        (None, _) => ("A few sentences".into(), 4),
        (_, "") => ("A number".into(), 1),
        (_, unit) => (format!("A number, in {unit}"), 1),
    };
    let (response, typed) = writing_field(ui, &ask.question, reply, &hint, lines);
    (typed, response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)))
}

fn feedback(ui: &mut Ui, lesson: &Lesson, ask: &Ask, reply: &str, is_told: bool) {
    let (verdict, color) = match (ask.is_right(reply), ask.prediction) {
        _ if !is_told => return note(ui, "Handed in. Now run it and see."),
        (None, _) => ("Handed in.", theme::QUIET),
        (Some(true), true) => ("The run bears you out.", theme::LINES[2]),
        (Some(false), true) => ("The run shows otherwise.", theme::WARM),
        (Some(true), false) => ("Right.", theme::LINES[2]),
        (Some(false), false) => ("Not yet. Look again, and hand in another.", theme::WARM),
    };
    ui.label(RichText::new(verdict).color(color));
    super::text(ui, lesson, &ask.answer);
}
