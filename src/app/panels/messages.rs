//! What floats over the picture: notices, progress, a question about a file, and warnings about the run.

use egui::{Align2, Color32, Context, Rect, RichText, Ui, vec2};
use web_time::Instant;

use super::panes::below_labels;
use super::workspace::{Section, Sheet, Workspace};
use crate::app::action::{Action, Actions, CameraMove, Reading};
use crate::app::notices::{Notice, Tone};
use crate::app::session::{Question, Session, Shown};
use crate::app::widgets::{button, main_button, note, sentence, text_field, theme};
use crate::timeline::RunStatus;

/// The rest wait their turn, and are all under Notices.
const MOST_SHOWING: usize = 3;

#[derive(Default)]
pub struct Messages {
    /// Whether the explanation of a warning about the run is folded away.
    pub warning_folded: bool,
}

impl Messages {
    pub fn show(
        &mut self,
        context: &Context,
        area: Rect,
        workspace: &mut Workspace,
        session: &Session,
        actions: &mut Actions,
    ) {
        let area = below_labels(area, session.shown.as_ref().map_or(1, |shown| shown.status.runs.len())).shrink(10.0);
        if !area.is_positive() {
            return;
        }
        let stack =
            egui::Area::new(egui::Id::unique("messages")).pivot(Align2::CENTER_TOP).fixed_pos(area.center_top());
        stack.fade_in(false).constrain_to(area).show(context, |ui| {
            ui.set_width(area.width().min(640.0));
            egui::ScrollArea::vertical().max_height(area.height()).min_scrolled_height(area.height()).show(ui, |ui| {
                progress(ui, session, actions);
                if let Some(question) = &session.question {
                    ask(ui, question, actions);
                }
                let room = if area.height() < 400.0 { 1 } else { MOST_SHOWING };
                for posted in session.notices.all().iter().rev().filter(|posted| posted.is_showing()).take(room) {
                    if let Some(expiry) = posted.expiry() {
                        context.request_repaint_after(expiry.saturating_duration_since(Instant::now()));
                    }
                    if closable(ui, color_of(&posted.notice), |ui| text_of(ui, &posted.notice.text)) {
                        actions.push(Action::Dismiss(posted.notice.clone()));
                    }
                }
                match &session.shown {
                    Some(shown) => {
                        self.warning(ui, shown, actions);
                        offer_to_frame(ui, workspace, shown, session.pictures.size(), actions);
                    }
                    None if session.opening.is_some() => {}
                    None if ui.vertical_centered(|ui| main_button(ui, "Pick a scene from the gallery", "")).inner => {
                        workspace.sheet = Some(Sheet::Gallery);
                    }
                    None => {}
                }
            });
        });
    }

    fn warning(&mut self, ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
        let warned = |(index, run): (usize, &RunStatus)| Some((index, run.measured.warning.clone()?));
        let Some((index, warning)) = shown.status.runs.iter().enumerate().find_map(warned) else { return };
        let whose = shown.label(index).map(|label| format!(" ({label})")).unwrap_or_default();
        let headline = RichText::new(format!("{}{whose}", warning.headline)).color(theme::WARM);
        if self.warning_folded {
            let chip = egui::Button::new(headline).right_text("Why?").fill(theme::RAISED);
            self.warning_folded = !ui.vertical_centered(|ui| ui.add(chip).clicked()).inner;
            return;
        }
        self.warning_folded = closable(ui, theme::WARM, |ui| {
            ui.label(headline);
            ui.label(&warning.explanation);
            // Another run's own settings are the comparison's to change.
            let Some(fix) = warning.fix.filter(|_| index == 0) else { return };
            if main_button(
                ui,
                &format!("{}, and restart", fix.label),
                "The error that has been made stays, so the run starts again.",
            ) {
                actions.extend([Action::Configure(fix.settings), Action::Restart, Action::Play(true)]);
            }
        });
    }
}

fn offer_to_frame(ui: &mut Ui, workspace: &Workspace, shown: &Shown, size: [u32; 2], actions: &mut Actions) {
    if workspace.section != Some(Section::Design) && shown.studio.is_none() && shown.is_out_of_view(size) {
        let headline = RichText::new("The bodies are out of view").color(theme::ACCENT);
        let chip = egui::Button::new(headline).right_text("Frame them").fill(theme::RAISED);
        let clicked = ui.vertical_centered(|ui| ui.add(chip).clicked()).inner;
        actions.extend(clicked.then_some(Action::Camera(CameraMove::Frame)));
    }
}

fn color_of(notice: &Notice) -> Color32 {
    match notice.tone {
        Tone::Note => theme::ACCENT,
        Tone::Done => theme::LINES[2],
        Tone::Error => theme::ALARM,
    }
}

/// A message. Its later lines may quote a scene and point into it, so they keep their columns.
fn text_of(ui: &mut Ui, text: &str) {
    let (first, quoted) = text.split_once('\n').unwrap_or((text, ""));
    ui.label(sentence(first));
    if !quoted.is_empty() {
        ui.monospace(quoted);
    }
}

/// A card with a coloured edge. Returns whether its × was clicked.
fn closable(ui: &mut Ui, color: Color32, contents: impl FnOnce(&mut Ui)) -> bool {
    let card = theme::card().inner_margin(egui::Margin { left: 14, right: 4, top: 7, bottom: 7 }).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width((ui.available_width() - 34.0).max(20.0));
                ui.add_space(3.0);
                contents(ui);
            });
            ui.add(egui::Button::new("×").frame_when_inactive(false)).accessible_name("Dismiss").clicked()
        })
    });
    let edge = card.response.rect.shrink2(vec2(5.0, 8.0));
    ui.painter().rect_filled(edge.with_max_x(edge.left() + 3.0), 1.5, color);
    card.inner.inner
}

fn progress(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let say = |ui: &mut Ui, text: String| {
        drop(ui.vertical_centered(|ui| {
            ui.add(egui::Button::new(text).fill(theme::RAISED).sense(egui::Sense::hover()).truncate())
        }))
    };
    if let Some(name) = &session.opening {
        say(ui, format!("Building {name}…"));
        if let Some(done) = crate::helper::progress() {
            let bar = egui::ProgressBar::new(done.max(0.05)).desired_height(5.0).fill(theme::ACCENT);
            ui.vertical_centered(|ui| ui.add(bar.desired_width(180.0)));
        }
    } else if let Some(shown) = &session.shown
        && let Some(goal) = shown.status.goal
    {
        let way_out = if shown.studio.is_none() { " Pause stops it." } else { "" };
        say(ui, format!("Running to {}…{way_out}", shown.scene.unit_labels().moment(goal)));
    }
    for job in &session.captures {
        theme::card().show(ui, |ui| {
            let name = |ui: &mut Ui| drop(ui.label(job.description()));
            let stop = |ui: &mut Ui| button(ui, "Stop", "Ends it here. A film keeps its finished frames.");
            actions.extend(
                egui::Sides::new()
                    .shrink_left()
                    .truncate()
                    .show(ui, name, stop)
                    .1
                    .then(|| Action::CancelCapture(job.path.clone())),
            );
            ui.add(egui::ProgressBar::new(job.fraction()).desired_height(5.0).fill(theme::ACCENT));
        });
    }
}

fn ask(ui: &mut Ui, question: &Question, actions: &mut Actions) {
    let option = question.remedy.option;
    let answer = |text: &str| match option {
        "columns" => Action::Reread(Reading::Columns(text.to_owned())),
        "epoch" => Action::Reread(Reading::Epoch(text.to_owned())),
        _ => text
            .parse()
            .map_or_else(|error| Action::Notify(Notice::error(error)), |units| Action::Reread(Reading::Units(units))),
    };
    let dismissed = closable(ui, theme::WARM, |ui| {
        text_of(ui, &question.message);
        note(ui, format!("Choose the {option}:"));
        ui.horizontal_wrapped(|ui| {
            let picked = question.remedy.choices.iter().take(12).filter(|choice| main_button(ui, choice, ""));
            actions.extend(picked.map(|choice| answer(choice)));
        });
        actions
            .extend(text_field(ui, "Another answer", "", "", "or type it, and press Enter").map(|text| answer(&text)));
    });
    actions.extend(dismissed.then(|| Action::Dismiss(Notice::error(&question.message))));
}

/// Every recent notice, newest first.
pub fn log(ui: &mut Ui, session: &Session) {
    ui.style_mut().interaction.selectable_labels = true;
    if session.notices.all().is_empty() {
        note(ui, "There has been nothing to tell.");
    }
    for posted in session.notices.all().iter().rev() {
        ui.horizontal_top(|ui| {
            ui.colored_label(color_of(&posted.notice), "•");
            ui.vertical(|ui| text_of(ui, &posted.notice.text));
        });
    }
}
