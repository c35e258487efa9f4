//! The simulation's controls, one function each, so that the side panel and a lesson show the same ones.

use egui::Ui;

use crate::app::action::{Action, Actions};
use crate::app::session::{Session, Shown};
use crate::app::widgets::{Number, Offer, button, checkbox, dropdown, note, offers, row, switch};
use crate::bodies::PopulationKind;
use crate::integrators::Integrator;
use crate::settings::{Kernel, Precision, SimulationSettings, Solver};
use crate::simulation::{MOST_IN_DOUBLE_PRECISION, most_bodies, sensible_bodies};
use crate::units::{Dimension, significant};

/// Asks for the present settings with `edit` made to them, if a control gave a new value.
pub fn configure<T>(
    shown: &Shown,
    actions: &mut Actions,
    new: Option<T>,
    edit: impl FnOnce(&mut SimulationSettings, T),
) {
    if let Some(value) = new {
        let mut settings = shown.scene.simulation.clone();
        edit(&mut settings, value);
        actions.push(Action::Configure(settings));
    }
}

pub fn bodies(ui: &mut Ui, session: &Session, shown: &Shown, actions: &mut Actions) {
    let (name, tip) = match shown.has_atoms() {
        true => ("Atoms", "About how many atoms the crystal has. It is made again, and the run restarts."),
        false => (
            "Bodies",
            "How many bodies share the mass. A model is made again, a file is subsampled, and the run restarts.",
        ),
    };
    let count = shown.first().bodies.len();
    let Some(range) = &shown.body_range else {
        return row(ui, name, tip, |ui| note(ui, format!("{count}, each listed in the scene")));
    };
    let is_double = shown.scene.simulation.precision == Precision::Double;
    let fewest = *range.start();
    let most = most_bodies(&session.gpu).min(if is_double { MOST_IN_DOUBLE_PRECISION } else { usize::MAX });
    let most = most.min(*range.end()).max(fewest);
    // The slider ends where a slip of the hand would stall the window; more can be typed.
    let end = most.min(sensible_bodies(&session.gpu).max(count));
    let slider = fewest.max((end / 100).min(100)) as f64..=end as f64;
    let number = Number::new(name, tip, count as f64, slider).allowing(fewest as f64..=most as f64);
    actions.extend(number.count().logarithmic().on_release().show(ui).map(|count| Action::SetBodies(count as usize)));
}

/// The switch between live galaxies and the restricted mode, for a scene that has galaxies.
pub fn rigid_galaxies(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    let tip = "Each galaxy pulls as one rigid body, and its stars only follow. Many more stars run in real time, \
        but the galaxies feel no friction and never merge. The run restarts.";
    if shown.scene.has_galaxies() {
        actions.extend(checkbox(ui, "Rigid galaxies", tip, shown.scene.restricted).map(Action::SetRestricted));
    }
}

pub fn softening(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    let tip = "Gravity is smoothed within this distance, so that close pairs do not scatter each other. \
        Where populations have their own, this is the smallest, and all change together.";
    let settings = &shown.scene.simulation;
    let populations = &shown.first().bodies.populations;
    let free = || populations.iter().filter(|population| population.kind != PopulationKind::Rigid);
    let smallest =
        |default: f64| free().map(|it| it.softening.unwrap_or(default)).filter(|&it| it > 0.0).reduce(f64::min);
    let have_own = free().all(|population| population.softening.is_some());
    let unscaled = smallest(settings.softening);
    if have_own && unscaled.is_none() {
        return row(ui, "Softening", tip, |ui| note(ui, "none: each population has its own of zero"));
    }
    let usual = smallest(shown.original.simulation.softening).unwrap_or(0.002 * shown.extent);
    let length = unscaled.unwrap_or(0.0) * settings.softening_scale;
    let number = Number::new("Softening", tip, length, 0.0..=30.0 * usual).allowing(0.0..=1e5 * usual);
    let new = number.logarithmic().measured(shown.scene.unit_labels(), Dimension::Length).show(ui);
    let is_scaled = free().any(|population| population.softening.is_some_and(|own| own > 0.0));
    configure(shown, actions, new, |settings, length| match unscaled.filter(|_| is_scaled) {
        Some(unscaled) => settings.softening_scale = length / unscaled,
        None => (settings.softening, settings.softening_scale) = (length, 1.0),
    });
}

pub fn tile_size(ui: &mut Ui, session: &Session, shown: &Shown, actions: &mut Actions) {
    let tip = "How many bodies a workgroup loads into its fast, shared memory at a time, when all pairs are summed. \
        It changes the speed, not the physics.";
    let sizes = crate::gravity::tile_sizes(&session.gpu);
    let (Some(stepping), Some(&least), Some(&most)) = (shown.stepping(), sizes.first(), sizes.last()) else { return };
    let (asked, running) = (shown.scene.simulation.tile_size, &stepping.solver);
    let size = Number::new("Tile size", tip, asked.unwrap_or(running.tile_size).into(), least.into()..=most.into());
    // Leaving the tree may start the run again.
    let size = if shown.is_tiled() { size } else { size.on_release() };
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        actions.extend(size.power_of_two().show(ui).map(|size| Action::SetTileSize(size as u32)));
        if !shown.is_tiled() {
            let running = if shown.is_on_tree() { "The tree is running" } else { "The CPU is summing" };
            return note(ui, format!("{running}. Move this to try all pairs, in tiles."));
        }
        note(ui, format!("All pairs: {} kernel, tiles of {}", running.kernel, running.tile_size));
        if let Some(way_back) = &shown.way_back {
            let clicked = button(ui, &way_back.label(shown), "Undoes the switch to all pairs.");
            actions.extend(clicked.then_some(Action::LeaveAllPairs));
        } else if asked.is_some() {
            let clicked = button(ui, "Choose it for me", "By rule, from the adapter and the body count.");
            configure(shown, actions, clicked.then_some(None), |settings, size| settings.tile_size = size);
        }
    });
}

pub fn time_step(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    let tip = "The simulated time that one step covers. Shorter is more accurate and slower.";
    let usual = shown.original.simulation.dt;
    let number = Number::new("Time step", tip, shown.scene.simulation.dt, usual / 30.0..=usual * 30.0);
    let number =
        number.allowing(usual * 1e-6..=usual * 1e6).logarithmic().measured(shown.scene.unit_labels(), Dimension::Time);
    configure(shown, actions, number.show(ui), |settings, dt| settings.dt = dt);
}

pub fn integrator(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    let tip = "The rule that moves the bodies through a step.";
    let new = dropdown(ui, "Integrator", tip, &shown.scene.simulation.integrator, offers!(Integrator));
    configure(shown, actions, new, |settings, integrator| {
        // Only leapfrog has block steps, so that is what is being left.
        (settings.integrator, settings.step_levels) = (integrator, 1);
    });
}

pub fn solver(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    let named = |offer: Offer<_>| {
        if offer.value == Solver::Direct { Offer { name: "all pairs".into(), ..offer } } else { offer }
    };
    let new =
        switch(ui, "Solver", "How the forces are summed.", &shown.scene.simulation.solver, offers!(Solver).map(named));
    configure(shown, actions, new, |settings, solver| settings.solver = solver);
}

pub fn kernel(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    let new = switch(ui, "Kernel", "The shader that sums all pairs.", &shown.scene.simulation.kernel, offers!(Kernel));
    configure(shown, actions, new, |settings, kernel| settings.kernel = kernel);
}

pub fn theta(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    let tip = "The tree's opening angle: a group that looks smaller than this is felt as one. Smaller is slower and more accurate.";
    let is_tree = shown.is_on_tree();
    let number = Number::new("Angle θ", tip, shown.scene.simulation.theta, 0.1..=1.5).allowing(0.05..=1.5);
    configure(shown, actions, number.show(ui), |settings, theta| {
        // A lesson may show this while all pairs is running, where it would do nothing.
        settings.solver = if is_tree { settings.solver } else { Solver::Tree };
        settings.theta = theta;
    });
}

pub fn force_error(ui: &mut Ui, shown: &Shown) {
    let tip = "The forces on a sample of bodies against the exact sum in double precision: \
        the median error, and the one that 99% stay under.";
    let text = shown.first().measured.force_error.as_ref().map_or("measuring…".into(), |error| {
        format!("median {}, 99% under {}", significant(error.median, 2), significant(error.p99, 2))
    });
    row(ui, "Force error", tip, |ui| note(ui, text));
}
