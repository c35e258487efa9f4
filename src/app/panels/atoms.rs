//! The controls of a scene of atoms, which take the place of gravity's.

use egui::Ui;

use super::controls::{self, configure};
use crate::app::action::Actions;
use crate::app::session::Shown;
use crate::app::widgets::{Number, checkbox, dropdown, note, offers, switch};
use crate::settings::{AtomLook, Barostat, Thermostat};
use crate::units::{Dimension, Units, significant};

/// Bars in a gigapascal.
const GPA: f64 = 1e4;

fn is_metal(shown: &Shown) -> bool {
    shown.scene.units == Units::METAL
}

/// Whether the atoms are bound as weakly as argon's, so that the sliders need a shorter range.
fn is_soft(shown: &Shown) -> bool {
    shown.original.atoms.as_ref().and_then(|atoms| atoms.epsilon).is_some_and(|depth| depth < 0.05)
}

/// The temperature and the pressure as they were last measured.
fn readings(shown: &Shown) -> Option<(f64, f64)> {
    let now = shown.first().measured.samples.iter().rfind(|sample| sample.time <= shown.status.clock)?.atoms?;
    Some((now.temperature, now.pressure()))
}

pub fn temperature(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    let tip = "The temperature that the thermostat holds. Moving it turns the thermostat on.";
    let (settings, original) = (&shown.scene.simulation, &shown.original);
    let planned = original.events.iter().filter_map(|event| event.simulation.temperature);
    let hottest = planned.chain(original.simulation.temperature).fold(0.0, f64::max);
    let end = (1.5 * hottest).max(if !is_metal(shown) {
        3.0
    } else if is_soft(shown) {
        250.0
    } else {
        3000.0
    });
    let value = settings.held_temperature().or(readings(shown).map(|now| now.0)).unwrap_or(0.0);
    let number = Number::new("Temperature", tip, value, 0.0..=end).allowing(0.0..=1e8);
    configure(
        shown,
        actions,
        number.suffix(if is_metal(shown) { " K" } else { "" }).show(ui),
        |settings, temperature| {
            (settings.thermostat, settings.temperature) = (Thermostat::Langevin, Some(temperature));
        },
    );
}

pub fn pressure(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    let tip = "The pressure that the barostat holds, by changing the size of the box. Moving it turns the barostat on.";
    let (settings, (unit, suffix)) = (&shown.scene.simulation, if is_metal(shown) { (GPA, " GPa") } else { (1.0, "") });
    let is_held = settings.barostat != Barostat::None;
    let value = if is_held { settings.pressure } else { readings(shown).map_or(0.0, |now| now.1) };
    let number =
        Number::new("Pressure", tip, value / unit, 0.0..=if is_soft(shown) { 1.0 } else { 20.0 }).allowing(-1e4..=1e4);
    configure(shown, actions, number.suffix(suffix).show(ui), |settings, pressure| {
        (settings.barostat, settings.pressure) =
            (if is_held { settings.barostat } else { Barostat::Isotropic }, unit * pressure);
    });
}

pub fn strain_rate(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    let tip = "How fast the box is stretched. Below zero it is squeezed.";
    let usual = shown.original.simulation.strain_rate;
    let axis = usual.iter().position(|&rate| rate != 0.0).unwrap_or(0);
    let end = if usual[axis] == 0.0 { 1.0 } else { 300.0 * usual[axis].abs() };
    let number = Number::new("Strain rate", tip, 100.0 * shown.scene.simulation.strain_rate[axis], -end..=end);
    let new = number.allowing(-1e4..=1e4).suffix(if is_metal(shown) { " %/ps" } else { " %" }).show(ui);
    configure(shown, actions, new, |settings, percent| settings.strain_rate[axis] = 0.01 * percent);
}

/// The two sliders that stand beside the count.
pub fn first_controls(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    temperature(ui, shown, actions);
    if shown.original.simulation.strain_rate != [0.0; 3] {
        strain_rate(ui, shown, actions);
    } else if shown.first().buffers.domain.is_some_and(|domain| domain.periodic.contains(&true)) {
        pressure(ui, shown, actions);
    }
}

pub fn reading(ui: &mut Ui, shown: &Shown) {
    let Some((temperature, pressure)) = readings(shown) else { return note(ui, "Measuring…") };
    let (kelvin, pressure) = match is_metal(shown) {
        true if pressure.abs() < 0.1 * GPA => (" K", format!("{pressure:.0} bar")),
        true => (" K", format!("{} GPa", significant(pressure / GPA, 3))),
        false => ("", significant(pressure, 3)),
    };
    note(ui, format!("Now {}{kelvin}, at a pressure of {pressure}", significant(temperature, 3)));
}

pub fn physics(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    let settings = &shown.scene.simulation;
    controls::time_step(ui, shown, actions);
    let new = switch(ui, "Thermostat", "What holds the temperature.", &settings.thermostat, offers!(Thermostat));
    configure(shown, actions, new, |settings, thermostat| {
        settings.thermostat = thermostat;
        settings.temperature = settings.temperature.or(readings(shown).map(|now| now.0)).or(Some(0.0));
    });
    if settings.thermostat != Thermostat::None {
        let tip = "The time in which the thermostat brings the atoms to its temperature.";
        let time =
            Number::new("Coupling", tip, settings.thermostat_time, 0.1..=100.0).allowing(1e-6..=1e9).logarithmic();
        let new = time.measured(shown.scene.unit_labels(), Dimension::Time).show(ui);
        configure(shown, actions, new, |settings, time| settings.thermostat_time = time);
    }
    let new = dropdown(ui, "Barostat", "What holds the pressure.", &settings.barostat, offers!(Barostat));
    configure(shown, actions, new, |settings, barostat| settings.barostat = barostat);
    let potential = shown.scene.atoms.as_ref().and_then(|atoms| std::path::Path::new(&atoms.potential).file_name());
    potential.iter().for_each(|name| note(ui, format!("The potential is {}.", name.to_string_lossy())));
}

pub fn look(ui: &mut Ui, look: &mut AtomLook) {
    let slice = Number::new("Slice", "The share of the box that is cut away.", 100.0 * look.slice, 0.0..=100.0);
    look.slice = slice.suffix("%").show(ui).map_or(look.slice, |percent| 0.01 * percent);
    let tip = "Leaves out every atom whose neighbours are those of the perfect crystal, so that the defects show.";
    look.hide_crystal = checkbox(ui, "Hide the perfect crystal", tip, look.hide_crystal).unwrap_or(look.hide_crystal);
    look.shows_box = checkbox(ui, "Box", "Draws the edges of the box.", look.shows_box).unwrap_or(look.shows_box);
}
