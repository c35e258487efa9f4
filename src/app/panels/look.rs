//! How the bodies are drawn.

use egui::Ui;

use crate::app::action::{Action, Actions};
use crate::app::session::Shown;
use crate::app::widgets::{Number, checkbox, dropdown, heading, offers, segments};
use crate::bodies::{Population, PopulationKind};
use crate::settings::{ColorBy, ColorMap, EXPOSURE_RANGE, LookSettings, MapQuantity, Style};
use crate::units::Dimension;

/// A file may name thousands; a scene can hide the rest by name.
const MOST_POPULATIONS: usize = 64;

/// Lets `controls` change a copy of the look, and asks for that if they did.
pub fn edit(shown: &Shown, actions: &mut Actions, controls: impl FnOnce(&mut LookSettings)) {
    let mut look = shown.look().clone();
    controls(&mut look);
    if look != *shown.look() {
        actions.push(Action::Look(Box::new(look)));
    }
}

pub fn show(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    edit(shown, actions, |look| {
        let subject = &shown.first().subject;
        let style = subject.style(look);
        let is_offered = |offered| match shown.has_atoms() {
            true => [Style::Spheres, Style::Map, style].contains(&offered),
            false => !matches!(offered, Style::Auto | Style::Spheres),
        };
        look.style =
            segments(ui, Some(&style), offers!(Style).filter(|offer| is_offered(offer.value))).unwrap_or(look.style);
        if !subject.can_color(look.color_by, subject.style(look)) && look.style != Style::Map {
            look.color_by = ColorBy::Population;
        }
        if style == Style::Map {
            let map = &mut look.map;
            if let Some(quantity) =
                dropdown(ui, "Quantity", "What the map measures.", &map.quantity, offers!(MapQuantity))
            {
                // The old colour bar's ends are in another unit.
                (map.quantity, map.range) = (quantity, None);
            }
            map.color_map =
                dropdown(ui, "Colours", "The colour map.", &map.color_map, offers!(ColorMap)).unwrap_or(map.color_map);
            if map.quantity == MapQuantity::PositionVelocity {
                let (tip, usual) = (
                    "The width of the cut across the middle of the picture. Roll the camera to turn it.",
                    0.05 * shown.camera.width,
                );
                let slit = Number::new("Slit", tip, map.slit.unwrap_or(usual), 0.1 * usual..=20.0 * usual)
                    .allowing(1e-30..=1e60);
                map.slit =
                    slit.logarithmic().measured(shown.scene.unit_labels(), Dimension::Length).show(ui).or(map.slit);
            }
            super::photograph::distance(ui, shown, look);
        } else {
            color(ui, shown, look);
        }
        if style == Style::Spheres {
            super::atoms::look(ui, &mut look.atoms);
        }
        sliders(ui, shown, style, look);
        if !shown.first().bodies.names.is_empty() {
            look.names = checkbox(ui, "Names", "Labels the bodies that have a name.", look.names).unwrap_or(look.names);
        }
        heading(ui, "Populations");
        if shown.studio.is_none() {
            return populations(ui, shown, look);
        }
        visibility(ui, shown, look);
        finer_sliders(ui, style, look);
    });
}

fn factor<'a>(name: &'a str, tip: &'a str, value: f64) -> Number<'a> {
    Number::new(name, tip, value, 0.0..=4.0).allowing(0.0..=20.0)
}

/// The rest of the look's numbers, which a film may want to key.
fn finer_sliders(ui: &mut Ui, style: Style, look: &mut LookSettings) {
    if !matches!(style, Style::Map | Style::Spheres) {
        heading(ui, "Finer points");
        Number::new("Saturation", "The strength of colours; 0 is grey.", look.saturation, 0.0..=4.0)
            .edit(ui, &mut look.saturation);
        let tip = "How far the exposure follows a system that shrinks or spreads.";
        Number::new("Adaptation", tip, look.adaptation, 0.0..=1.0).edit(ui, &mut look.adaptation);
    }
    if matches!(style, Style::Photo | Style::Telescope) {
        factor("Young stars", "A factor on their light.", look.young_stars).edit(ui, &mut look.young_stars);
        factor("Sharp stars", "A factor on the light in single stars.", look.sharp_stars)
            .edit(ui, &mut look.sharp_stars);
        factor("Field stars", "A sky of foreground stars.", look.field_stars).edit(ui, &mut look.field_stars);
    }
}

/// A slider for each population, galaxy by galaxy, so that any can fade in or out.
fn visibility(ui: &mut Ui, shown: &Shown, look: &mut LookSettings) {
    let run = shown.first();
    let is_drawn = |population: &&Population| population.kind != PopulationKind::Rigid;
    let mut all = Vec::from_iter(run.bodies.populations.iter().filter(is_drawn).take(MOST_POPULATIONS));
    all.sort_by_cached_key(|own| run.bodies.populations.iter().position(|other| other.galaxy == own.galaxy));
    let mut slider = |ui: &mut Ui, label: &str, name: &str| {
        let tip = format!("How fully {name} shows.");
        let share = Number::new(label, &tip, 100.0 * run.subject.visibility(look, name), 0.0..=100.0).suffix("%");
        let changed = ui.push_id(name, |ui| share.show(ui)).inner;
        look.visibility.extend(changed.map(|percent| (name.to_owned(), percent / 100.0)));
    };
    if all.iter().filter(|population| population.kind == PopulationKind::Halo).count() > 1 {
        slider(ui, "Dark matter", "halo");
        all.retain(|population| population.kind != PopulationKind::Halo);
    }
    for group in all.chunk_by(|a, b| a.galaxy == b.galaxy) {
        let galaxy = group[0].galaxy.as_deref().unwrap_or_default();
        if !galaxy.is_empty() {
            crate::app::widgets::note(ui, galaxy);
        }
        for Population { name, .. } in group {
            slider(ui, name.strip_prefix(galaxy).map(str::trim).filter(|it| !it.is_empty()).unwrap_or(name), name);
        }
    }
}

fn sliders(ui: &mut Ui, shown: &Shown, style: Style, look: &mut LookSettings) {
    if style != Style::Map {
        let exposure = Number::new("Exposure", "Each stop doubles the light.", look.exposure, -6.0..=6.0);
        exposure.allowing(EXPOSURE_RANGE).suffix(" stops").edit(ui, &mut look.exposure);
    }
    if !matches!(style, Style::Map | Style::Spheres) {
        let tip = "How much faint light is lifted against bright; near 0 is linear.";
        Number::new("Stretch", tip, look.stretch, 0.0..=30.0).edit(ui, &mut look.stretch);
        let bloom = Number::new("Bloom", "The share of light that spreads into a glow.", look.bloom, 0.0..=0.5);
        bloom.allowing(0.0..=1.0).edit(ui, &mut look.bloom);
    }
    if matches!(style, Style::Photo | Style::Telescope | Style::Map) {
        factor("Smoothing", "A factor on how widely each body is spread.", look.smoothing)
            .edit(ui, &mut look.smoothing);
    } else {
        let size = Number::new("Size", "A factor on the size of each body.", look.size, 0.2..=5.0);
        size.allowing(0.05..=20.0).logarithmic().edit(ui, &mut look.size);
    }
    if matches!(style, Style::Photo | Style::Telescope) {
        factor("Dust", "A factor on how much light the dust absorbs.", look.dust).edit(ui, &mut look.dust);
    } else if !matches!(style, Style::Map | Style::Spheres) {
        let span = shown.status.horizon - shown.status.start;
        let trails = Number::new(
            "Trails",
            "How far back in time the trails of few or named bodies reach.",
            look.trails,
            0.0..=span,
        );
        trails.allowing(0.0..=1e60).measured(shown.scene.unit_labels(), Dimension::Time).edit(ui, &mut look.trails);
    }
}

pub fn color(ui: &mut Ui, shown: &Shown, look: &mut LookSettings) {
    let subject = &shown.first().subject;
    // An atom's population is its element.
    let own =
        if subject.can_color(ColorBy::Element, subject.style(look)) { ColorBy::Element } else { ColorBy::Population };
    let named = |color_by| if color_by == ColorBy::Population { own } else { color_by };
    let offered =
        offers!(ColorBy).filter(|it| named(it.value) == it.value && subject.can_color(it.value, subject.style(look)));
    if let Some(new) = dropdown(ui, "Colour by", "What a body's colour tells.", &named(look.color_by), offered) {
        // The old colour bar's ends are in another unit.
        (look.color_by, look.atoms.range) = (new, None);
    }
}

pub fn populations(ui: &mut Ui, shown: &Shown, look: &mut LookSettings) {
    let run = shown.first();
    let mut all: Vec<_> = run.bodies.populations.iter().enumerate().take(MOST_POPULATIONS).collect();
    // A galaxy's new stars are listed after all the galaxies.
    all.sort_by_cached_key(|(_, own)| run.bodies.populations.iter().position(|other| other.galaxy == own.galaxy));
    for group in all.chunk_by(|a, b| a.1.galaxy == b.1.galaxy) {
        let galaxy = group[0].1.galaxy.as_deref().unwrap_or_default();
        if !galaxy.is_empty() {
            crate::app::widgets::note(ui, galaxy);
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
            // A rigid galaxy is made of several masses, which mean nothing apart.
            for parts in group.chunk_by(|a, b| (a.1.kind, b.1.kind) == (PopulationKind::Rigid, PopulationKind::Rigid)) {
                let (index, population) = parts[0];
                let whole = if parts.len() > 1 { format!("{galaxy} rigid mass") } else { population.name.clone() };
                let name = whole.strip_prefix(galaxy).map(str::trim).filter(|name| !name.is_empty());
                let is_shown = run.subject.is_shown(look, index);
                let chip = ui.add(egui::Button::new(name.unwrap_or(&whole)).selected(is_shown));
                let tip = format!("{} {}.", if is_shown { "Hide" } else { "Show" }, whole);
                if chip.accessible_name(&whole).on_hover_text(tip).clicked() {
                    parts.iter().for_each(|(_, part)| look.set_shown(part, !is_shown));
                }
            }
        });
    }
}
