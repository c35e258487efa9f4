//! Block steps: how many lengths of step there are, and how many bodies take each.

use egui::{Color32, Ui};

use super::controls::configure;
use super::workspace::Workspace;
use crate::app::action::{Action, Actions};
use crate::app::session::Shown;
use crate::app::widgets::{Number, bar, checkbox};
use crate::integrators::Integrator;
use crate::render::level_color;
use crate::settings::{ColorBy, LookSettings, MOST_STEP_LEVELS};
use crate::units::{Dimension, grouped};

pub fn show(ui: &mut Ui, workspace: &mut Workspace, shown: &Shown, actions: &mut Actions) {
    let tip = "Each level halves the time step, for just those bodies that are pulled hard enough to need it. \
        With one level, all bodies share a step. More than one needs leapfrog, and switches to it.";
    let settings = &shown.scene.simulation;
    let levels = Number::new("Step levels", tip, settings.step_levels.into(), 1.0..=MOST_STEP_LEVELS.into());
    configure(shown, actions, levels.count().show(ui), |settings, levels| {
        (settings.step_levels, settings.integrator) = (levels as u32, Integrator::default());
    });
    if settings.has_block_steps() {
        workspace.watched.step_levels = true;
        counts(ui, shown);
    }
    if settings.has_block_steps() || shown.scene.look.color_by == ColorBy::StepLevel {
        coloring(ui, shown, actions);
    }
}

fn counts(ui: &mut Ui, shown: &Shown) {
    let (settings, counts) = (&shown.scene.simulation, &shown.first().measured.level_counts);
    let most = counts.iter().copied().fold(1, usize::max);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for level in 0..settings.step_levels as usize {
            let step = shown.scene.unit_labels().format(settings.dt / f64::from(1 << level), Dimension::Time);
            let count = counts.get(level).copied();
            let [red, green, blue] = level_color(level);
            let figure = count.map_or("…".into(), |count| grouped(count as u64));
            bar(ui, &step, &figure, count.unwrap_or(0) as f32 / most as f32, Color32::from_rgb(red, green, blue));
        }
    });
}

fn coloring(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    let look = &shown.scene.look;
    let tip = "Gives each body the colour of its step's bar.";
    if let Some(on) = checkbox(ui, "Colour by step", tip, look.color_by == ColorBy::StepLevel) {
        let color_by = if on { ColorBy::StepLevel } else { ColorBy::Population };
        actions.push(Action::Look(Box::new(LookSettings { color_by, ..look.clone() })));
    }
}
