//! A mystery's sliders, and the score of the match.

use egui::{RichText, Ui};

use crate::app::action::{Action, Actions, LabAction};
use crate::app::panels::workspace::Workspace;
use crate::app::panels::{designer, photograph};
use crate::app::session::{Session, Shown, describe_unknowns};
use crate::app::widgets::{button, main_button, note, text_table, theme};
use crate::scene::Attempt;
use crate::settings::Unknown;

pub fn show(ui: &mut Ui, workspace: &mut Workspace, session: &Session, shown: &Shown, actions: &mut Actions) {
    let Some((mystery, hidden)) = session.hidden() else { return };
    let before =
        session.lab.attempt.clone().unwrap_or_else(|| Attempt { scene: shown.original.clone(), after: mystery.after });
    let mut attempt = before.clone();
    for &unknown in &mystery.unknowns {
        let (name, value) = (unknown.label(), Some(before.get(unknown)));
        // A scene need not name a mass ratio to have one.
        attempt.set(unknown, before.get(unknown));
        let number = match unknown {
            Unknown::Time => Some(designer::time_after(&before, mystery.after)),
            Unknown::Pericenter => designer::pericenter(&before.scene, &shown.original),
            Unknown::MassRatio => designer::mass_ratio(&attempt.scene),
            Unknown::Inclination | Unknown::SecondInclination => Some(designer::inclination(name, value)),
            Unknown::Argument => Some(designer::argument(name, value)),
        };
        if let Some(value) = number.and_then(|number| number.show(ui)) {
            attempt.set(unknown, value);
            actions.push(Action::Attempt(Box::new(attempt.clone())));
        }
    }
    photograph::fading(ui, workspace, session, actions);
    let score = session.lab.notebook.score(mystery.seed).cloned().unwrap_or_default();
    ui.horizontal_wrapped(|ui| {
        let tip = "The share of their light that your picture and the mystery's have in common.";
        if main_button(ui, "Score my match", tip) {
            actions.extend(session.lab.attempt.is_none().then(|| Action::Attempt(Box::new(attempt))));
            actions.push(Action::Lab(LabAction::ScoreMystery));
        }
        let tip = "Shows the hidden settings. Later tries do not count.";
        actions.extend(
            (score.tries > 0 && !score.is_revealed && button(ui, "Reveal", tip))
                .then_some(Action::Lab(LabAction::RevealMystery)),
        );
    });
    if score.tries > 0 {
        ui.label(
            RichText::new(format!("{} out of 100. Your best is {}.", score.last, score.best))
                .size(16.0)
                .color(theme::WARM),
        );
    }
    if score.is_revealed {
        note(ui, "The hidden settings were:");
        text_table(ui, &describe_unknowns(mystery, &hidden), false);
    }
}
