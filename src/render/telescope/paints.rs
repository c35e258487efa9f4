//! How the `telescope` look draws each population.

use bytemuck::Zeroable;

use crate::bodies::PopulationKind;
use crate::render::color::black_body;
use crate::render::palette::{Paint, bounded_f32, gain};
use crate::render::subject::{Emission, Role, RoleShare};
use crate::render::{Shot, Subject, youth};
use crate::units::Dimension;

/// The clouds in a picture; and the bodies that carry a group of stars, if they are young.
const CLOUDS: f64 = 12_000.0;
const GROUPS: f64 = 80_000.0;
const TRACER_GROUPS: f64 = 4000.0;
const MOST_CLOUDS_A_BODY: f64 = 8.0;
/// The bodies that show a sharp star, and close to the camera a field of them.
const STARS: f64 = 150_000.0;
/// Close to the camera, clouds are this many times as numerous.
pub(super) const NEARBY_CLOUDS: f64 = 8.0;
/// A cloud has two or three features. The rest is room for chance.
pub(super) const MOST_FEATURES: usize =
    (1.1 * ((2.3 + NEARBY_CLOUDS) * CLOUDS + GROUPS + TRACER_GROUPS + STARS)) as usize;
/// The optical depth in green light of a solar mass of gas on a square parsec (Bohlin et al. 1978, ApJ 224, 132).
const DEPTH_OF_GAS: f64 = 0.044;
/// The light that the clouds' own stars would have when old, beside that of as much mass of old stars.
const CLOUD_LIGHT: f64 = 0.03;
/// Tracers of dust are taken for gas with this share of all the light's mass.
const GAS_OF_TRACERS: f64 = 0.1;

/// What `shaders/render/telescope/bodies.wgsl` tells apart.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Nature {
    Stars,
    Bulge,
    YoungTracer,
    Cloud,
}

/// The bodies of a population that are drawn alike.
struct Part<'a> {
    share: RoleShare,
    emission: &'a Emission,
    nature: Nature,
    /// How fully its own bodies show, and any stars that they become.
    strengths: [f64; 2],
    /// Falls as its bodies lose the order of a disc.
    order: f64,
}

/// Each role of each population.
fn parts<'a>(subject: &'a Subject, shot: &Shot) -> Vec<Part<'a>> {
    let (has_gas, units) = (subject.has_gas() && subject.has_starlight(), subject.labels.units);
    let has_stand_ins = !has_gas && !subject.history.has_ages;
    let per_mass = units.parse("1 pc", Dimension::Length).ok().zip(units.parse("1 Msun", Dimension::Mass).ok());
    let youths = youth::by_population(shot.survey);
    let mut parts = Vec::new();
    for (index, (population, emission)) in subject.populations.iter().zip(&subject.emissions).enumerate() {
        let strength =
            |index| f64::from(subject.is_shown(shot.look, index)) * shot.look.strength(&subject.populations[index]);
        let strengths = [index, subject.offspring[index].into()].map(strength);
        let order = youths[index];
        for role in Role::ALL {
            let mut share = emission.part(population.kind, has_stand_ins.then_some(role));
            let nature = match share.kind {
                PopulationKind::Gas if has_gas => Nature::Cloud,
                PopulationKind::Dust => Nature::Cloud,
                PopulationKind::YoungStars => Nature::YoungTracer,
                PopulationKind::Bulge => Nature::Bulge,
                _ => Nature::Stars,
            };
            share.dust = match (nature, share.kind, per_mass) {
                (Nature::Cloud, PopulationKind::Gas, Some((pc, sun))) => DEPTH_OF_GAS * emission.mass / sun * pc * pc,
                (Nature::Cloud, PopulationKind::Gas, None) => 6.0 * emission.radius * emission.radius,
                (Nature::Cloud, ..) => 0.7 * order * share.dust,
                _ => 0.0,
            };
            parts.push(Part { share, emission, nature, strengths, order });
        }
    }
    parts
}

/// The paint of each role of each population.
pub(in crate::render) fn paints(subject: &Subject, shot: &Shot) -> Vec<Paint> {
    let (look, parts, gain) = (shot.look, parts(subject, shot), gain(subject, shot, false));
    let area = shot.camera.width.powi(2);
    // A population without stand-ins has the same count in each of its roles.
    let count_of =
        |part: &Part| part.share.count as f64 / if part.share.count == part.emission.count { 3.0 } else { 1.0 };
    let total =
        |is_in: &dyn Fn(&Part) -> bool| parts.iter().filter(|part| is_in(part)).map(count_of).sum::<f64>().max(1.0);
    let may_be_born = |part: &Part| match part.share.kind {
        PopulationKind::Gas | PopulationKind::Stars => true,
        PopulationKind::Disc | PopulationKind::Bulge => subject.history.has_ages && !subject.has_gas(),
        _ => false,
    };
    let [clouds, tracers] = [Nature::Cloud, Nature::YoungTracer].map(|nature| total(&|part| part.nature == nature));
    let born = total(&may_be_born);
    let paint = |part: &Part| {
        let (Part { share, nature, order, .. }, count) = (part, part.share.count.max(1) as f64);
        // Tracers fade with the order of their disc. Beside real gas they age instead.
        let youth = if subject.has_gas() { 1.0 } else { *order };
        let kelvins = match share.kind {
            PopulationKind::Bulge => [4500.0, 4500.0],
            _ => [4600.0, 5000.0 + 1400.0 * order],
        };
        let [inner_color, outer_color] = match share.kind {
            PopulationKind::Halo | PopulationKind::Gas => crate::render::palette::colors(share.kind, 1.0),
            _ => kelvins.map(black_body),
        };
        let (group_chance, sharp_share) = match nature {
            Nature::YoungTracer => (TRACER_GROUPS / tracers, 0.12),
            _ if may_be_born(part) => (GROUPS / born, 0.12),
            _ => (0.0, 0.012),
        };
        let is_starlight = part.emission.is_luminous && share.kind != PopulationKind::Halo;
        // Where there are too few bodies for all the sharp stars, the few must not glare.
        let wanted = STARS * share.light;
        let star_chance = if is_starlight { (wanted / count).min(1.0) } else { 0.0 };
        let sharp_share = (sharp_share * look.sharp_stars).min(0.9) * (count / wanted).min(1.0).powf(0.6);
        let [own, born] = part.strengths;
        let cloud_chance =
            if own > 0.0 && *nature == Nature::Cloud { (CLOUDS / clouds).min(MOST_CLOUDS_A_BODY) } else { 0.0 };
        let gas_light =
            if share.kind == PopulationKind::Gas { share.light / count } else { GAS_OF_TRACERS * youth / clouds };
        let light = born * gain * share.light / count * if *nature == Nature::YoungTracer { youth } else { 1.0 };
        // A group is as large as the mass that it stands for would make it.
        let group_size = 0.2 * (share.light / count / group_chance.min(1.0) / 2e-6).powf(0.2);
        Paint {
            inner_color,
            light: bounded_f32(light),
            outer_color,
            dust: bounded_f32(own * share.dust / (area * count)),
            smoothing: bounded_f32(look.smoothing * if *nature == Nature::YoungTracer { 0.33 } else { 0.42 }),
            star_chance: bounded_f32(star_chance),
            star_light: bounded_f32(sharp_share / star_chance),
            knot_chance: bounded_f32(group_chance.min(1.0)),
            knot_light: bounded_f32(own * gain * CLOUD_LIGHT * gas_light / cloud_chance),
            knot_size: bounded_f32(group_size.min(0.45)),
            nature: *nature as u32,
            cloud_chance: bounded_f32(cloud_chance),
            ..Paint::zeroed()
        }
    };
    parts.iter().map(paint).collect()
}
