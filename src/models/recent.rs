//! The last few rigid galaxies that were drawn. Fitting an encounter by hand moves and turns the same two again and again.

use std::sync::Mutex;

use super::draw::DrawOptions;
use super::model::Model;
use crate::bodies::Bodies;
use crate::settings::SettingError;
use crate::units::Units;

/// A larger galaxy is not worth its memory.
pub(super) const MOST_BODIES: usize = 100_000;
const MOST_KEPT: usize = 3;

/// All that a galaxy's bodies depend on before it is placed.
#[derive(PartialEq)]
struct Recipe {
    name: String,
    components: Vec<super::model::Component>,
    count: usize,
    seed: (u64, usize),
    softening: (f64, f64, bool),
    units: Units,
}

/// The newest last.
static KEPT: Mutex<Vec<(Recipe, Bodies)>> = Mutex::new(Vec::new());

/// What `draw` adds to an empty set.
pub(super) fn drawn(
    model: &Model,
    count: usize,
    DrawOptions { seed, index, settings, uniform_softening, .. }: DrawOptions,
    units: Units,
    draw: impl FnOnce(&mut Bodies) -> Result<(), SettingError>,
) -> Result<Bodies, SettingError> {
    let softening = (settings.softening, settings.softening_scale, uniform_softening);
    let recipe = Recipe {
        name: model.name.clone(),
        components: model.components.clone(),
        count,
        seed: (seed, index),
        softening,
        units,
    };
    let known = KEPT.lock().ok().and_then(|mut kept| kept.extract_if(.., |(own, _)| *own == recipe).next());
    let is_new = known.is_none();
    let mut bodies = known.map_or(Bodies::new(units), |(_, bodies)| bodies);
    if is_new {
        draw(&mut bodies)?;
    }
    if let Ok(mut kept) = KEPT.lock() {
        kept.push((recipe, bodies.clone()));
        if kept.len() > MOST_KEPT {
            kept.remove(0);
        }
    }
    Ok(bodies)
}
