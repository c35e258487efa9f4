//! How much light and dust each population has, whatever its number of bodies.

use glam::DVec3;

use super::sample::{Sample, typical_surface_density};
use super::{FEW_BODIES, is_stellar};
use crate::bodies::{Bodies, PopulationKind, quantile};

/// The young stars' light, as a share of the old discs'.
const YOUNG_LIGHT: f64 = 0.3;
/// The mean face-on optical depth of dust inside its half-mass radius, in green light.
const OPTICAL_DEPTH: f64 = 1.1;
/// The surface brightness that dark matter gets when it is shown, beside the stars' 1.
const DARK_BRIGHTNESS: f64 = 0.03;
/// The share of its bodies' angular momenta that must line up for a population to be a disc.
const ROTATES_LIKE_A_DISC: f64 = 0.7;

/// One population's part in a picture.
#[derive(Clone, Debug, Default)]
pub(in crate::render) struct Glow {
    pub count: usize,
    pub mass: f64,
    /// Whether it is drawn unless the look hides it.
    pub is_luminous: bool,
    /// Its light, where that of all luminous populations is 1.
    pub light: f64,
    /// Its dust's whole cross-section, in the bodies' length squared.
    pub dust: f64,
    /// A disc that came without young stars or dust, and so stands in for them too.
    pub is_whole_disc: bool,
    /// The median distance of its bodies from their galaxy's centre.
    pub radius: f64,
}

/// Counts the populations, and shares the light out among those that shine.
pub(super) fn share_out(bodies: &Bodies) -> Vec<Glow> {
    let mut glows = vec![Glow::default(); bodies.populations.len()];
    for (&population, mass) in bodies.population_of.iter().zip(&bodies.masses) {
        let glow = &mut glows[usize::from(population)];
        (glow.count, glow.mass) = (glow.count + 1, glow.mass + mass);
    }
    let kinds: Vec<PopulationKind> = bodies.populations.iter().map(|population| population.kind).collect();
    let total = |glows: &[Glow], chosen: &dyn Fn(PopulationKind) -> bool, of: &dyn Fn(&Glow) -> f64| -> f64 {
        glows.iter().zip(&kinds).filter(|(_, kind)| chosen(**kind)).map(|(glow, _)| of(glow)).sum()
    };
    // Where nothing shines, as in a run of dark matter alone, everything does.
    let has_stars = total(&glows, &is_stellar, &|glow| glow.count as f64) > 0.0;
    let shines = |kind| match kind {
        PopulationKind::BlackHole if bodies.len() <= FEW_BODIES => true,
        kind => is_stellar(kind) || !has_stars,
    };
    let massive_count = total(&glows, &shines, &|glow| if glow.mass > 0.0 { glow.count as f64 } else { 0.0 });
    let mean_mass = if massive_count > 0.0 { total(&glows, &shines, &|glow| glow.mass) / massive_count } else { 1.0 };
    for (glow, _) in glows.iter_mut().zip(&kinds).filter(|(_, kind)| shines(**kind)) {
        let by_count = glow.count as f64;
        // A few heavy bodies must not outshine the thousands that make the picture.
        glow.light = if glow.mass > 0.0 { (glow.mass / mean_mass).min(30.0 * by_count) } else { by_count };
        glow.is_luminous = true;
    }
    if has_stars {
        let old_light = total(&glows, &|kind| shines(kind) && kind != PopulationKind::Bulge, &|glow| glow.light);
        let young_count = total(&glows, &|kind| kind == PopulationKind::YoungStars, &|glow| glow.count as f64);
        for (glow, kind) in glows.iter_mut().zip(&kinds) {
            glow.is_luminous |= matches!(kind, PopulationKind::YoungStars | PopulationKind::Dust);
            if *kind == PopulationKind::YoungStars {
                glow.light = YOUNG_LIGHT * old_light * glow.count as f64 / young_count.max(1.0);
            }
        }
    }
    let all_light = glows.iter().map(|glow| glow.light).sum::<f64>().max(f64::MIN_POSITIVE);
    glows.iter_mut().for_each(|glow| glow.light /= all_light);
    glows
}

/// Sets what depends on the galaxies' sizes: the dust, and the faint light of dark populations.
pub(super) fn scale_to_galaxies(glows: &mut [Glow], bodies: &Bodies, sample: &Sample) {
    let has_dust = bodies.populations.iter().any(|population| population.kind == PopulationKind::Dust);
    let dark_count = glows.iter().filter(|glow| !glow.is_luminous).map(|glow| glow.count).sum::<usize>();
    let mut members = vec![Vec::new(); glows.len()];
    sample.bodies.iter().for_each(|body| members[body.population].push(body));
    for ((glow, population), members) in glows.iter_mut().zip(&bodies.populations).zip(members) {
        // For each group: the sum of the angular momenta, of their sizes, and the bodies' radii.
        let mut spins = vec![(DVec3::ZERO, 0.0, Vec::new()); sample.groups.len()];
        for body in &members {
            let Some((group, (sum, sizes, radii))) = sample.groups.get(body.group).zip(spins.get_mut(body.group))
            else {
                continue;
            };
            let offset = bodies.positions[body.row] - group.center;
            let spin = offset.cross(bodies.velocities[body.row] - group.velocity);
            (*sum, *sizes) = (*sum + spin, *sizes + spin.length());
            radii.push(offset.length());
        }
        let aligned = spins.iter().map(|(sum, ..)| sum.length()).sum::<f64>();
        let rotates = aligned > ROTATES_LIKE_A_DISC * spins.iter().map(|(_, sizes, _)| sizes).sum::<f64>();
        let radii: Vec<f64> = (spins.iter_mut().map(|(.., radii)| radii))
            .filter(|radii| !radii.is_empty() && radii.len() * 20 >= members.len())
            .map(|radii| quantile(radii, 0.5))
            .collect();
        glow.radius = radii.iter().sum::<f64>() / radii.len().max(1) as f64;

        let is_disc = population.kind == PopulationKind::Disc || (population.kind == PopulationKind::Stars && rotates);
        glow.is_whole_disc = is_disc && !has_dust && glow.count > FEW_BODIES;
        if glow.is_whole_disc || population.kind == PopulationKind::Dust {
            // Half of the dust lies inside the median radius.
            glow.dust = radii.iter().map(|radius| 2.0 * OPTICAL_DEPTH * std::f64::consts::PI * radius * radius).sum();
        }
        if !glow.is_luminous {
            let points: Vec<DVec3> = members.iter().map(|body| bodies.positions[body.row]).collect();
            let share = glow.count as f64 / dark_count.max(1) as f64;
            glow.light = match typical_surface_density(&points).filter(|_| glow.count > FEW_BODIES) {
                Some(density) => DARK_BRIGHTNESS * share.sqrt() * sample.surface_brightness / density,
                None => 1e-3,
            };
        }
    }
}
