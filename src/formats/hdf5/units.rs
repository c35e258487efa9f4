//! A snapshot's units, from its parameters and from the attributes of its datasets, and its cosmology.

use super::store::Array;
use super::type_group::{Masses, TypeGroup};
use crate::formats::expansion::Expansion;
use crate::formats::guess_units::{UnitClue, of_cgs_sizes, to_cgs};
use crate::formats::parameters::Parameters;
use crate::formats::table::{is_unitless, parse_unit};
use crate::units::{Dimension, Units};

/// As EAGLE, AREPO and SWIFT spell it.
const TO_CGS: [&str; 3] =
    ["CGSConversionFactor", "to_cgs", "Conversion factor to CGS (not including cosmological corrections)"];

/// The size in cgs of a dataset's unit, if it states one.
fn size_of(array: &Array, dimension: Dimension) -> Result<Option<f64>, String> {
    if let Some(size) = array.number(&TO_CGS).filter(|size| size.is_normal() && *size > 0.0) {
        return Ok(Some(size));
    }
    let Some(text) = array.text(&["units", "unit", "Units", "Unit"]).filter(|text| !is_unitless(text)) else {
        return Ok(None);
    };
    let unit = parse_unit(&text, dimension)
        .ok_or_else(|| format!("the unit `{text}` of {} is not a known {dimension}", array.path))?;
    Ok(Some(unit.si() * if dimension == Dimension::Mass { 1e3 } else { 1e2 }))
}

fn is_near(a: f64, b: f64) -> bool {
    (a / b - 1.0).abs() < 1e-3
}

/// The sizes of the units of mass, length and speed that the datasets state.
fn of_datasets(groups: &[TypeGroup]) -> Result<[Option<f64>; 3], String> {
    let mut sizes = [None; 3];
    for group in groups {
        let masses = if let Masses::Each(array) = &group.masses { Some(&**array) } else { None };
        let arrays = [
            (masses, Dimension::Mass),
            (Some(&group.positions), Dimension::Length),
            (group.velocities.as_ref(), Dimension::Speed),
        ];
        for (known, (array, dimension)) in sizes.iter_mut().zip(arrays) {
            if let Some(array) = array
                && let Some(size) = size_of(array, dimension)?
                && !is_near(size, *known.get_or_insert(size))
            {
                return Err(format!("{} is in another unit than the same dataset of an earlier type", array.path));
            }
        }
    }
    Ok(sizes)
}

/// Where the two disagree the datasets are believed, since a cut-out often keeps the header of its simulation.
pub fn clue(parameters: &Parameters, groups: &[TypeGroup]) -> UnitClue {
    let stated = parameters.units();
    let sizes = match of_datasets(groups) {
        Ok(sizes) => sizes,
        Err(cause) => return UnitClue::Unreadable(cause),
    };
    let usual = to_cgs(stated.unwrap_or(Units::GADGET));
    let is_whole = stated.is_some() || sizes.iter().all(Option::is_some);
    let differs = sizes.iter().zip(usual).any(|(size, usual)| size.is_some_and(|size| !is_near(size, usual)));
    if (differs || (stated.is_none() && is_whole))
        && let Some(units) = of_cgs_sizes([0, 1, 2].map(|at| sizes[at].unwrap_or(usual[at])))
    {
        let reason = "from the attributes of some datasets, and as is usual for the rest";
        return if is_whole { UnitClue::Stated(units) } else { UnitClue::Implied(units, reason) };
    }
    let says_gravity =
        ["newton_G", "GravityConstantInternal"].iter().any(|name| parameters.get(name).is_some_and(|g| g > 0.0));
    match stated {
        Some(units) if !says_gravity && to_cgs(units).iter().all(|size| (size - 1.0).abs() < 1e-9) => {
            UnitClue::Implied(units, "since the file's are all 1 in cgs, though toy runs often mean nbody by that")
        }
        Some(units) => UnitClue::Stated(units),
        None => UnitClue::Usual(Units::GADGET),
    }
}

/// SWIFT states the scale factor beside a true time, and has no factors of h or √a.
pub fn expansion(parameters: &Parameters, positions: Option<&Array>) -> Expansion {
    let get = |name| parameters.get(name);
    let time = get("Time").unwrap_or(0.0);
    let mut expansion = match get("Scale-factor") {
        Some(scale_factor) => Expansion { scale_factor: Some(scale_factor), ..Expansion::default() },
        None => Expansion::of_gadget(time, get("Redshift"), get("HubbleParam").unwrap_or(1.0)),
    };
    expansion.scale_factor = expansion.scale_factor.or(parameters.is_comoving().then_some(time));
    expansion.is_per_h &= positions.and_then(|array| array.number(&["h-scale-exponent", "h_scaling"])) != Some(0.0);
    expansion
}
