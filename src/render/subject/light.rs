//! How much light and dust each population has, whatever its number of bodies.

use glam::DVec3;

use super::sample::{BodySample, SampledBody, typical_surface_density};
use super::{FEW_BODIES, Group, is_stellar};
use crate::bodies::{Bodies, PopulationKind, quantile};

/// The young stars' light, as a share of the old discs'.
const YOUNG_LIGHT: f64 = 0.4;
/// The mean face-on optical depth of dust inside its half-mass radius, in green light.
const OPTICAL_DEPTH: f64 = 1.4;
/// The surface brightness that dark matter gets when it is shown, beside the stars' 1.
const DARK_BRIGHTNESS: f64 = 0.03;
/// The share of its bodies' angular momenta that must line up for a population to be a disc.
const ROTATES_LIKE_A_DISC: f64 = 0.7;
/// The share of a disc's bodies that are cold enough to stand in for young stars and dust.
const COLD_SHARE: f64 = 0.5;

/// One population's part in a picture.
#[derive(Clone, Debug, Default)]
pub(in crate::render) struct Emission {
    pub count: usize,
    pub mass: f64,
    /// Whether it is drawn unless the look hides it.
    pub is_luminous: bool,
    /// Its light, where that of all luminous populations is 1.
    pub light: f64,
    /// Its dust's whole cross-section, in the bodies' length squared.
    pub dust: f64,
    /// For a disc that came without young stars or dust, which of its bodies stand in for them.
    pub stand_ins: Option<StandIns>,
    /// The half-mass radius of its bodies about their galaxy's centre.
    pub radius: f64,
}

/// What a body is drawn as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::render) enum Role {
    /// What its population is.
    Itself,
    YoungStar,
    Dust,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Itself, Self::YoungStar, Self::Dust];
}

/// The rule by which the coldest bodies of a disc stand in for its young stars and dust.
#[derive(Clone, Debug)]
pub(in crate::render) struct StandIns {
    /// The direction of the disc's angular momentum in each group.
    spins: Vec<DVec3>,
    /// Bodies whose orbits are tilted less than this stand in.
    most_tilt: f64,
    /// How many bodies have each role.
    pub counts: [usize; 3],
}

/// The bodies of a population that are drawn alike.
pub(in crate::render) struct RoleShare {
    pub kind: PopulationKind,
    pub count: usize,
    pub light: f64,
    pub dust: f64,
}

/// How far a body's orbit leans from the plane about `spin`: 0 in it, and 2 when it runs backwards.
fn tilt(bodies: &Bodies, row: usize, group: &Group, spin: DVec3) -> f64 {
    1.0 - (bodies.positions[row] - group.center)
        .cross(bodies.velocities[row] - group.velocity)
        .normalize_or_zero()
        .dot(spin)
}

impl Emission {
    pub(super) fn role_of(&self, bodies: &Bodies, row: usize, sample: &BodySample, group: usize) -> Role {
        let is_cold = |stand_ins: &&StandIns| {
            let place = sample.groups.get(group).zip(stand_ins.spins.get(group));
            place.is_some_and(|(group, spin)| tilt(bodies, row, group, *spin) <= stand_ins.most_tilt)
        };
        // Not all of them, or a perfectly flat disc would have no old stars.
        self.stand_ins.as_ref().filter(is_cold).map_or(Role::Itself, |_| Role::ALL[row % 3])
    }

    /// The bodies in one role; or all of them, in pictures that have no stand-ins.
    pub fn part(&self, kind: PopulationKind, role: Option<Role>) -> RoleShare {
        let Some((stand_ins, role)) = self.stand_ins.as_ref().zip(role) else {
            let is_empty = role.is_some_and(|role| role != Role::Itself);
            return RoleShare {
                kind,
                count: self.count,
                light: if is_empty { 0.0 } else { self.light },
                dust: self.dust,
            };
        };
        let young_light = self.light * YOUNG_LIGHT / (1.0 + YOUNG_LIGHT);
        let (kind, light, dust) = match role {
            Role::Itself => (PopulationKind::Disc, self.light - young_light, 0.0),
            Role::YoungStar => (PopulationKind::YoungStars, young_light, 0.0),
            Role::Dust => (PopulationKind::Dust, 0.0, self.dust),
        };
        RoleShare { kind, count: stand_ins.counts[role as usize], light, dust }
    }
}

/// Counts the populations, and shares the light out among those that shine.
pub(super) fn share_out(bodies: &Bodies) -> Vec<Emission> {
    let mut emissions = vec![Emission::default(); bodies.populations.len()];
    for (&population, mass) in bodies.population_of.iter().zip(&bodies.masses) {
        let emission = &mut emissions[usize::from(population)];
        (emission.count, emission.mass) = (emission.count + 1, emission.mass + mass);
    }
    let kinds: Vec<PopulationKind> = bodies.populations.iter().map(|population| population.kind).collect();
    let total =
        |emissions: &[Emission], chosen: &dyn Fn(PopulationKind) -> bool, of: &dyn Fn(&Emission) -> f64| -> f64 {
            emissions.iter().zip(&kinds).filter(|(_, kind)| chosen(**kind)).map(|(emission, _)| of(emission)).sum()
        };
    // Where nothing shines, as in a run of dark matter alone, everything does.
    let has_stars = total(&emissions, &is_stellar, &|emission| emission.count as f64) > 0.0;
    let shines = |kind| match kind {
        PopulationKind::BlackHole if bodies.len() <= FEW_BODIES => true,
        kind => is_stellar(kind) || !has_stars,
    };
    let massive_count =
        total(&emissions, &shines, &|emission| if emission.mass > 0.0 { emission.count as f64 } else { 0.0 });
    let mean_mass =
        if massive_count > 0.0 { total(&emissions, &shines, &|emission| emission.mass) / massive_count } else { 1.0 };
    for (emission, _) in emissions.iter_mut().zip(&kinds).filter(|(_, kind)| shines(**kind)) {
        let by_count = emission.count as f64;
        // A few heavy bodies must not outshine the thousands that make the picture.
        emission.light = if emission.mass > 0.0 { (emission.mass / mean_mass).min(30.0 * by_count) } else { by_count };
        emission.is_luminous = true;
    }
    if has_stars {
        let old_light =
            total(&emissions, &|kind| shines(kind) && kind != PopulationKind::Bulge, &|emission| emission.light);
        let young_count =
            total(&emissions, &|kind| kind == PopulationKind::YoungStars, &|emission| emission.count as f64);
        for (emission, kind) in emissions.iter_mut().zip(&kinds) {
            emission.is_luminous |= matches!(kind, PopulationKind::YoungStars | PopulationKind::Dust);
            if *kind == PopulationKind::YoungStars {
                emission.light = YOUNG_LIGHT * old_light * emission.count as f64 / young_count.max(1.0);
            }
        }
    }
    let all_light = emissions.iter().map(|emission| emission.light).sum::<f64>().max(f64::MIN_POSITIVE);
    emissions.iter_mut().for_each(|emission| emission.light /= all_light);
    emissions
}

/// Sets what depends on the galaxies' sizes: the dust, and the faint light of dark populations.
pub(super) fn scale_to_galaxies(emissions: &mut [Emission], bodies: &Bodies, sample: &BodySample) {
    let has_dust = bodies.populations.iter().any(|population| population.kind == PopulationKind::Dust);
    let dark_count =
        emissions.iter().filter(|emission| !emission.is_luminous).map(|emission| emission.count).sum::<usize>();
    let mut members = vec![Vec::new(); emissions.len()];
    sample.bodies.iter().for_each(|body| members[body.population].push(body));
    for ((emission, population), members) in emissions.iter_mut().zip(&bodies.populations).zip(members) {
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
            // An exponential disc's, from its inner quarter, which tidal tails do not swell.
            .map(|radii| 1.75 * quantile(radii, 0.25))
            .collect();
        emission.radius = radii.iter().sum::<f64>() / radii.len().max(1) as f64;

        let is_disc = population.kind == PopulationKind::Disc || (population.kind == PopulationKind::Stars && rotates);
        if is_disc && !has_dust && emission.count > FEW_BODIES {
            let spins: Vec<DVec3> = spins.iter().map(|(sum, ..)| sum.normalize_or_zero()).collect();
            let tilt_of =
                |body: &&SampledBody| Some(tilt(bodies, body.row, sample.groups.get(body.group)?, spins[body.group]));
            let most_tilt = quantile(&mut members.iter().filter_map(tilt_of).collect::<Vec<_>>(), COLD_SHARE);
            emission.stand_ins = Some(StandIns { spins, most_tilt, counts: [0; 3] });
        }
        if emission.stand_ins.is_some() || population.kind == PopulationKind::Dust {
            // Half of the dust lies inside the median radius.
            emission.dust =
                radii.iter().map(|radius| 2.0 * OPTICAL_DEPTH * std::f64::consts::PI * radius * radius).sum();
        }
        if !emission.is_luminous {
            let points: Vec<DVec3> = members.iter().map(|body| bodies.positions[body.row]).collect();
            let share = emission.count as f64 / dark_count.max(1) as f64;
            emission.light = match typical_surface_density(&points).filter(|_| emission.count > FEW_BODIES) {
                Some(density) => DARK_BRIGHTNESS * share.sqrt() * sample.surface_brightness / density,
                None => 1e-3,
            };
        }
    }
}
