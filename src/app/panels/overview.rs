//! What the side panel shows while no section is open: the scene, what was guessed of it, and how it is running.

use egui::{RichText, Ui};

use super::file_dialog::{FileDialog, Purpose};
use super::{controls, plots};
use crate::app::action::{Action, Actions, Reading};
use crate::app::notices::Notice;
use crate::app::session::{Session, Shown};
use crate::app::widgets::{Offer, button, dropdown, heading, note, row, sentence, text_field, theme};
use crate::settings::Precision;
use crate::units::{Dimension, Units, counted, grouped, significant};

pub fn show(ui: &mut Ui, dialog: &mut FileDialog, shown: &Shown, actions: &mut Actions) {
    let scene = &shown.scene;
    if !scene.description.is_empty() {
        ui.label(&scene.description);
    }
    if !scene.source.is_empty() {
        note(ui, &scene.source);
    }
    if shown.stepping().is_some() {
        plots::energy_error_strip(ui, shown);
    } else {
        let (snapshots, bodies) = (shown.status.checkpoints.len() as u64, shown.first().bodies.len() as u64);
        ui.label(format!(
            "Playing back {} of {}.",
            counted(snapshots, "snapshot", "snapshots"),
            counted(bodies, "body", "bodies")
        ));
    }
    if scene.is_restricted_to_fit() {
        controls::rigid_galaxies(ui, shown, actions);
    }
    if !scene.events.is_empty() {
        ui.horizontal_wrapped(|ui| {
            ui.label(format!("This scene has {}.", counted(scene.events.len() as u64, "timed event", "timed events")));
            let tip =
                "Starts it again without its throws and its changes of setting, which are the timeline's red marks.";
            actions.extend(button(ui, "Run without", tip).then_some(Action::RemoveEvents));
        });
    }
    if scene.file.is_some() && shown.input.is_some() {
        heading(ui, "How the file is read");
        reading(ui, dialog, shown, actions);
    }
    if !shown.guesses.is_empty() {
        heading(ui, "Guesses and notes");
        shown.guesses.iter().for_each(|guess| note(ui, sentence(guess)));
    }
}

fn reading(ui: &mut Ui, dialog: &mut FileDialog, shown: &Shown, actions: &mut Actions) {
    let (units, tip) = (shown.scene.units, "The units of the file's bare numbers.");
    let named = if units.is_atomic() { &Units::OF_ATOMS[..] } else { &Units::NAMED };
    let named = named.iter().map(|&(name, units)| Offer::new(units, name, unit_list(units)));
    actions.extend(dropdown(ui, "Units", tip, &units, named).map(|units| Action::Reread(Reading::Units(units))));
    let tip = "Any units, as mass,length,speed: for example kg,au,au/day.";
    let typed = row(ui, "or exactly", tip, |ui| text_field(ui, "Exact units", tip, &unit_list(units), ""));
    actions.extend(typed.map(|text| match text.parse() {
        Ok(units) => Action::Reread(Reading::Units(units)),
        Err(error) => Action::Notify(Notice::error(error)),
    }));
    if let Some(columns) = shown.scene.columns() {
        let tip = "What each column holds, in order, as --columns takes it. Leave it empty to guess again.";
        let typed = row(ui, "Columns", tip, |ui| text_field(ui, "Column names", tip, columns, ""));
        actions.extend(typed.map(|columns| Action::Reread(Reading::Columns(columns))));
    } else if button(ui, "Parameter file…", "Takes units, softenings and the end time from a GADGET parameter file.")
    {
        dialog.ask(ui.ctx(), Purpose::Parameters);
    }
}

/// The mass, length and speed of a system of units, as they can be typed.
fn unit_list(units: Units) -> String {
    let named = [Dimension::Mass, Dimension::Length, Dimension::Speed]
        .map(|dimension| Some(units.unit(dimension)?.to_string()));
    named.into_iter().collect::<Option<Vec<_>>>().map_or_else(|| units.to_string(), |names| names.join(","))
}

/// Frames, steps and interactions a second.
pub fn rates(ui: &mut Ui, session: &Session, shown: &Shown) {
    let rates = &session.rates;
    let stepping = shown.stepping();
    let pairs = rates.steps * stepping.map_or(0.0, |stepping| stepping.pairs_per_step);
    let is_tree = shown.is_on_tree();
    let pairs_tip = match is_tree {
        true => "The pairs a second that all pairs would have to sum to keep up with the tree.",
        false => "Pairs of bodies whose force is summed each second.",
    };
    let work = match shown.has_atoms() {
        true => (rates.steps * shown.first().bodies.len() as f64, "atom-steps/s", "Atoms moved by a step each second."),
        false => (pairs, if is_tree { "equivalent pairs/s" } else { "interactions/s" }, pairs_tip),
    };
    let figures = [
        (rates.frames, "frames/s", "Pictures drawn each second."),
        (rates.steps, "steps/s", "Time steps taken each second."),
        work,
    ];
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.columns(figures.len(), |columns| {
        for (ui, (value, name, tip)) in columns.iter_mut().zip(figures) {
            ui.label(RichText::new(abbreviated(value)).size(16.0)).on_hover_text(tip);
            ui.label(RichText::new(name).small().color(theme::QUIET)).on_hover_text(tip);
        }
    });
    let mut facts = Vec::new();
    if session.playing && rates.pace > 0.0 {
        facts.push(format!("{} a second", shown.scene.unit_labels().format(rates.pace, Dimension::Time)));
    }
    if session.playing && session.pictures.is_rough() {
        facts.push(format!("drawn at {:.0}%", 100.0 * session.pictures.scale()));
    }
    let is_double = stepping.is_some_and(|stepping| stepping.settings.precision == Precision::Double);
    facts.push(if is_double { "on the CPU".into() } else { session.gpu.name() });
    ui.add_space(4.0);
    ui.add(egui::Label::new(RichText::new(facts.join(" · ")).small().color(theme::QUIET)).truncate());
}

fn abbreviated(value: f64) -> String {
    let large =
        [(1e12, " trillion"), (1e9, " billion"), (1e6, " million")].into_iter().find(|(size, _)| value >= *size);
    match large {
        Some((size, name)) => format!("{}{name}", significant(value / size, 2)),
        None if value >= 1e3 => grouped(value as u64),
        None if value > 0.0 => significant(value, 2),
        None => "–".into(),
    }
}
