//! How time is stepped and gravity is summed, and how long each way takes on this GPU.

use egui::Ui;

use super::workspace::Workspace;
use super::{controls, step_levels};
use crate::app::action::{Action, Actions};
use crate::app::session::Shown;
use crate::app::widgets::{Number, bar, button, checkbox, heading, note, offers, switch, theme};
use crate::app::worker::Timing;
use crate::settings::{Precision, Solver};
use crate::units::{grouped, significant};

pub fn show(ui: &mut Ui, workspace: &mut Workspace, shown: &Shown, actions: &mut Actions) {
    let settings = &shown.scene.simulation;
    controls::time_step(ui, shown, actions);
    step_levels::show(ui, workspace, shown, actions);
    controls::integrator(ui, shown, actions);
    controls::solver(ui, shown, actions);
    if shown.is_on_tree() {
        controls::theta(ui, shown, actions);
        tree_cells(ui, workspace, shown, actions);
    } else {
        controls::kernel(ui, shown, actions);
    }
    force_error(ui, workspace, shown);
    shown.stepping().and_then(|stepping| stepping.solver.note.as_ref()).into_iter().for_each(|text| note(ui, text));
    let new = switch(
        ui,
        "Precision",
        "The size of the numbers that hold the state.",
        &settings.precision,
        offers!(Precision),
    );
    controls::configure(shown, actions, new, |settings, precision| settings.precision = precision);
    let tip = "A drag that is no part of gravity: speeds fall as exp(−damping × time), in the scene's unit of time.";
    let damping = Number::new("Damping", tip, settings.damping, 0.0..=5.0 / shown.status.pace).allowing(0.0..=1e60);
    controls::configure(shown, actions, damping.logarithmic().show(ui), |settings, rate| settings.damping = rate);
    heading(ui, "Speed on this GPU");
    controls::rigid_galaxies(ui, shown, actions);
    timing(ui, shown, actions);
}

pub fn force_error(ui: &mut Ui, workspace: &mut Workspace, shown: &Shown) {
    workspace.watched.force_error = true;
    controls::force_error(ui, shown);
}

pub fn tree_cells(ui: &mut Ui, workspace: &mut Workspace, shown: &Shown, actions: &mut Actions) {
    let tip = "The boxes that the tree sorts the bodies into, the largest first.";
    let Some(on) = checkbox(ui, "Draw the tree's cells", tip, workspace.shows_cells && shown.is_on_tree()) else {
        return;
    };
    workspace.shows_cells = on;
    controls::configure(shown, actions, (on && !shown.is_on_tree()).then_some(Solver::Tree), |it, tree| {
        it.solver = tree
    });
}

/// A button that times every way of summing the forces, and a bar for each result.
pub fn timing(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    let timings = &shown.status.timings;
    let tip = "Times a step of these bodies with each tile size, with pair-once and with the tree.";
    if ui.add_enabled_ui(!shown.status.has_job(), |ui| button(ui, "Time each method", tip)).inner {
        actions.push(Action::TimeSolvers);
    }
    let Some(first) = timings.first() else { return };
    let times = || timings.iter().filter_map(|timing| timing.seconds);
    let (fastest, slowest) = (times().fold(f64::INFINITY, f64::min), times().fold(0.0, f64::max));
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        timings.iter().for_each(|timing| timing_bar(ui, timing, slowest, timing.seconds == Some(fastest)));
    });
    note(ui, format!("One step of {} bodies. Shorter is faster.", grouped(first.bodies as u64)));
}

fn timing_bar(ui: &mut Ui, timing: &Timing, slowest: f64, is_fastest: bool) {
    let time = timing.seconds.map_or("…".into(), |seconds| format!("{} ms", significant(1e3 * seconds, 3)));
    let share = timing.seconds.map_or(0.0, |seconds| seconds / slowest) as f32;
    bar(ui, &timing.name, &time, share, if is_fastest { theme::WARM } else { theme::ACCENT_FILL });
}
