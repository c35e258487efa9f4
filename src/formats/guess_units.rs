//! The units of a file that does not state them all.
//!
//! Most systems that people save are roughly in balance, with 2K/|W| near one, and a wrong G
//! spoils that by many powers of ten. So the virial ratio picks among a few common systems. The
//! format's usual units stand unless another system both balances the bodies and gives them
//! sensible sizes, and physical masses beside lengths that could be anything are refused.

use glam::DVec3;

use super::error::flag;
use super::{ParticleFile, Problem};
use crate::bodies::Bodies;
use crate::units::{Dimension, Unit, Units, significant};

/// What a file says about its units.
#[derive(Clone, Debug, PartialEq)]
pub enum UnitClue {
    Stated(Units),
    /// Nothing, but the format fixes them, for the reason given.
    Implied(Units, &'static str),
    /// Nothing; these are usual for the format.
    Usual(Units),
    /// Some of mass, length and speed.
    Partial([Option<Unit>; 3]),
    /// A label that is not understood.
    Unreadable(String),
}

const DIMENSIONS: [Dimension; 3] = [Dimension::Mass, Dimension::Length, Dimension::Speed];

/// Systems that turn up in people's files, the likeliest first.
const COMMON: [&str; 14] = [
    "si",
    "kg,au,au/day",
    "kg,km,km/s",
    "kg,au,km/s",
    "kg,au,au/yr",
    "g,cm,cm/s",
    "gadget",
    "galactic",
    "Msun,kpc,km/s",
    "Msun,pc,km/s",
    "Msun,pc,pc/Myr",
    "solar",
    "Msun,au,au/yr",
    "Msun,au,km/s",
];

fn common() -> impl Iterator<Item = Units> {
    COMMON.iter().filter_map(|text| text.parse().ok())
}

/// The sizes of a set of bodies, in the file's raw numbers.
struct Sizes {
    mass: f64,
    /// The mass-weighted RMS speed about the mean.
    speed: f64,
    /// The harmonic mean distance between massive bodies.
    length: f64,
    /// |W| for G = 1.
    binding: f64,
}

impl Sizes {
    /// Measured on the heaviest body and an even sample of the rest.
    fn of(bodies: &Bodies) -> Self {
        let heaviest = (0..bodies.len()).max_by(|&a, &b| bodies.masses[a].total_cmp(&bodies.masses[b]));
        let stride = bodies.len().div_ceil(1000).max(1);
        let rest = (0..bodies.len()).step_by(stride).filter(|&index| Some(index) != heaviest);
        let weighted = heaviest.map(|index| (index, 1.0)).into_iter().chain(rest.map(|index| (index, stride as f64)));
        let sample: Vec<(f64, DVec3, DVec3)> = weighted
            .map(|(index, weight)| (weight * bodies.masses[index], bodies.positions[index], bodies.velocities[index]))
            .collect();
        let mass: f64 = sample.iter().map(|body| body.0).sum();
        let drift = sample.iter().map(|(m, _, v)| *m * *v).sum::<DVec3>() / mass;
        let speed = (sample.iter().map(|(m, _, v)| m * v.distance_squared(drift)).sum::<f64>() / mass).sqrt();
        let (mut binding, mut pairs) = (0.0, 0.0);
        for (index, a) in sample.iter().enumerate() {
            for b in sample[..index].iter().filter(|b| b.1 != a.1) {
                binding += a.0 * b.0 / a.1.distance(b.1);
                pairs += a.0 * b.0;
            }
        }
        Self { mass, speed, length: pairs / binding, binding }
    }

    fn virial_ratio(&self, units: Units) -> f64 {
        self.mass * self.speed * self.speed / (units.gravity() * self.binding)
    }

    fn balances(&self, units: Units) -> bool {
        (0.2..=5.0).contains(&self.virial_ratio(units))
    }

    /// Whether these would be the numbers of a galaxy. Smaller systems' numbers are too like those of G = 1.
    fn is_galaxy(&self, units: Units) -> bool {
        let si = |dimension| units.unit(dimension).map_or(f64::NAN, Unit::si);
        let (suns, km_per_s) = (self.mass * si(Dimension::Mass) / 2e30, self.speed * si(Dimension::Speed) / 1e3);
        (1e8..1e16).contains(&suns) && (10.0..3000.0).contains(&km_per_s)
    }

    /// Whether, in SI, the bodies would lie well outside their own Schwarzschild radius.
    fn could_be_si(&self) -> bool {
        // Negated, so that a lone body, whose length is NaN, passes.
        let too_close = self.length < 1e-25 * self.mass;
        !too_close
    }
}

/// Sets the bodies' units from the clue, with a notice of any guess.
pub fn settle(file: &mut ParticleFile, clue: &UnitClue) -> Result<(), Problem> {
    let (units, reason) = match clue {
        UnitClue::Stated(units) => {
            file.bodies.units = *units;
            return Ok(());
        }
        UnitClue::Implied(units, reason) => (*units, (*reason).to_owned()),
        UnitClue::Usual(units) if file.cosmological => (*units, "as is usual for the format".to_owned()),
        UnitClue::Usual(units) => unlabelled(&file.bodies, *units)?,
        UnitClue::Partial(stated) => partly_labelled(&file.bodies, stated)?,
        UnitClue::Unreadable(why) => {
            let sizes = Sizes::of(&file.bodies);
            let balanced = [Units::NBODY].into_iter().chain(common()).filter(|&units| sizes.balances(units));
            return Err(refusal(why, balanced.collect(), Units::NBODY));
        }
    };
    file.bodies.units = units;
    file.notices
        .push(format!("the units are taken to be {}, {reason}; change them with --units", describe_units(units)));
    Ok(())
}

/// Such as `gadget (1e10 Msun, kpc, km/s; G = 43007.1)`.
pub fn describe_units(units: Units) -> String {
    let parts: Vec<String> = DIMENSIONS.iter().filter_map(|&d| units.unit(d)).map(|unit| unit.to_string()).collect();
    let (parts, gravity) = (parts.join(", "), significant(units.gravity(), 6));
    let name = Units::NAMED.iter().find(|(_, named)| *named == units).map(|(name, _)| name);
    match name {
        _ if units.is_atomic() && parts.is_empty() => units.to_string(),
        _ if units.is_atomic() => format!("{units} ({parts})"),
        _ if parts.is_empty() => format!("nbody (G = {gravity})"),
        Some(name) => format!("{name} ({parts}; G = {gravity})"),
        None => format!("{parts} (G = {gravity})"),
    }
}

fn refusal(cause: &str, mut balanced: Vec<Units>, otherwise: Units) -> Problem {
    if balanced.is_empty() {
        return Problem::ambiguous(format!("{cause}. Give the mass, length and speed"), "units", [otherwise]);
    }
    balanced.truncate(2);
    Problem::ambiguous(format!("{cause}. The bodies would be in balance in {}", balanced[0]), "units", balanced)
}

fn unlabelled(bodies: &Bodies, usual: Units) -> Result<(Units, String), Problem> {
    const BALANCED: &str = "in which the bodies are in balance";
    let sizes = Sizes::of(bodies);
    if let Some(units) = [usual, Units::NBODY].into_iter().find(|&units| sizes.balances(units)) {
        return Ok((units, BALANCED.into()));
    }
    let mut balanced: Vec<Units> = common().filter(|&units| sizes.balances(units)).collect();
    if sizes.mass > 1e18 {
        if sizes.balances(Units::SI) || (balanced.is_empty() && sizes.could_be_si()) {
            return Ok((Units::SI, "as the masses look like kilograms and the lengths like metres".into()));
        }
        let cause = "the file states no units, and its masses look like kilograms or grams while its lengths and \
                     speeds do not look like metres and m/s";
        return Err(refusal(cause, balanced, "kg,au,au/day".parse().unwrap_or(Units::SI)));
    }
    let is_sun = |mass: &f64| (mass - 1.0).abs() < 0.01 && *mass > 0.99 * sizes.mass;
    let has_sun = bodies.masses.iter().any(is_sun);
    let in_au = |units: &Units| units.unit(Dimension::Length) == Units::SOLAR.unit(Dimension::Length);
    let likely = match has_sun {
        true => {
            balanced.iter().copied().find(|&units| in_au(&units) && (0.7..1.4).contains(&sizes.virial_ratio(units)))
        }
        false => balanced.iter().copied().find(|&units| !in_au(&units) && sizes.is_galaxy(units)),
    };
    let ratio = sizes.virial_ratio(usual);
    if let Some(units) = likely.filter(|_| has_sun || !(1e-2..1e3).contains(&ratio)) {
        return Ok((units, BALANCED.into()));
    }
    if (bodies.total_mass() - 1.0).abs() < 1e-3 && sizes.speed < 3.0 && sizes.length < 10.0 && usual != Units::NBODY {
        return Ok((Units::NBODY, "as the total mass is 1".into()));
    }
    balanced.truncate(1);
    let hint = balanced.first().filter(|_| !(1e-2..1e2).contains(&ratio)).map(|units| {
        format!(", though 2K/|W| is then {}, and near 1 with {}", significant(ratio, 2), flag("units", units))
    });
    Ok((usual, format!("as is usual for the format{}", hint.unwrap_or_default())))
}

fn partly_labelled(bodies: &Bodies, stated: &[Option<Unit>; 3]) -> Result<(Units, String), Problem> {
    let completed = |common: Units| {
        let [mass, length, speed] = [0, 1, 2].map(|at| stated[at].or(common.unit(DIMENSIONS[at])));
        Units::new(mass?, length?, speed?).ok().map(by_name)
    };
    let agrees = |units: &Units| (0..3).all(|at| stated[at].is_none() || stated[at] == units.unit(DIMENSIONS[at]));
    let sizes = Sizes::of(bodies);
    let nearest = common().find(agrees).or_else(|| common().find_map(completed)).unwrap_or(Units::SI);
    if stated[0].is_some() && stated[1].is_some() && bodies.velocities.iter().all(|&v| v == DVec3::ZERO) {
        return Ok((nearest, "from the header, with a speed to match".into()));
    }
    if agrees(&Units::SI) && sizes.balances(Units::SI) {
        return Ok((Units::SI, "which agree with the header and put the bodies in balance".into()));
    }
    let mut balanced = Vec::new();
    for units in common().filter(agrees).chain(common().filter_map(completed)) {
        if sizes.balances(units) && !balanced.contains(&units) {
            balanced.push(units);
        }
    }
    let missing: Vec<String> = (0..3).filter(|&at| stated[at].is_none()).map(|at| DIMENSIONS[at].to_string()).collect();
    Err(refusal(&format!("the header labels some units, but not that of {}", missing.join(" or ")), balanced, nearest))
}

/// The named system that is made of the same three units, with its customary G; otherwise `units`.
pub fn by_name(units: Units) -> Units {
    let same = |named: &Units| DIMENSIONS.iter().all(|&dimension| named.unit(dimension) == units.unit(dimension));
    Units::NAMED.iter().map(|(_, named)| *named).find(same).unwrap_or(units)
}

/// Grams, centimetres and cm/s, as GADGET states its units; ones where there is no physical scale.
pub fn to_cgs(units: Units) -> [f64; 3] {
    if units == Units::GADGET {
        return GADGET_CGS;
    }
    [0, 1, 2].map(|at| units.unit(DIMENSIONS[at]).map_or(1.0, |unit| unit.si() * CGS_PER_SI[at]))
}

const GADGET_CGS: [f64; 3] = [1.989e43, 3.085678e21, 1e5];
const CGS_PER_SI: [f64; 3] = [1e3, 1e2, 1e2];

/// The system of these sizes in cgs, with the G that the other code uses.
pub fn from_cgs(sizes: [f64; 3], gravity: f64) -> Option<Units> {
    if !(gravity.is_normal() && gravity > 0.0) {
        return None;
    }
    if sizes == [1.0; 3] && !near(gravity, 6.674e-8, 1e-2) {
        return Some(Units::NBODY.with_gravity(gravity));
    }
    // Codes round the Sun's mass and the parsec differently. Their G is kept, so only the label is rounded.
    let units = of_cgs_sizes(sizes)?;
    Some(if near(units.gravity(), gravity, 1e-6) { units } else { units.with_gravity(gravity) })
}

/// The system of these sizes in cgs, in the familiar units that they are near to.
pub fn of_cgs_sizes(sizes: [f64; 3]) -> Option<Units> {
    let familiar: [&[&str]; 3] = [
        &["1e10 Msun", "Msun", "kg", "g"],
        &["kpc", "Mpc", "pc", "au", "km", "m", "cm"],
        &["km/s", "kpc/Myr", "pc/Myr", "au/day", "au/yr", "m/s", "cm/s"],
    ];
    let [mass, length, speed] = [0, 1, 2].map(|at| {
        let named: Vec<Unit> = familiar[at].iter().filter_map(|text| text.parse().ok()).collect();
        let close = named.iter().find(|unit| near(unit.si() * CGS_PER_SI[at], sizes[at], 1e-3));
        close.copied().or(named.last().map(|cgs| cgs.times(sizes[at])))
    });
    Units::new(mass?, length?, speed?).ok().map(by_name)
}

fn near(a: f64, b: f64, tolerance: f64) -> bool {
    (a / b - 1.0).abs() < tolerance
}
