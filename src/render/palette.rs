//! The numbers that `lens.wgsl` and `bodies.wgsl` draw bodies by, worked out for one shot.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3, Vec4};

use super::color::{black_body, ramp};
use super::lens::{self, with_lens};
use super::subject::{Emission, Role, RoleShare};
use super::{Camera, Shot, Subject, map, youth};
use crate::bodies::PopulationKind;
use crate::gpu::{Frame, Shader, shader};
use crate::settings::{ColorBy, Projection, Style};

/// Star-forming knots in a picture, and their light beside that of the young stars.
const KNOTS: f64 = 3000.0;
const KNOT_LIGHT: f64 = 0.85;
/// A knot's size, as a share of its disc's half-light radius.
const KNOT_SIZE: f64 = 0.007;
/// While bodies are traced, the others keep this much of their light.
const UNTRACED_LIGHT: f64 = 0.2;
/// What stands for a 1080p pixel on a dome, in radians.
const SPHERICAL_DOT: f64 = 1.2e-3;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct LensUniform {
    pub right: Vec3,
    pub convergence: f32,
    pub up: Vec3,
    pub scale: f32,
    pub toward: Vec3,
    pub dot_size: f32,
    pub center: Vec3,
    pub angular_scale: f32,
    pub tilt: Vec2,
    pub parallax: f32,
    pub reach: f32,
    pub is_even: u32,
    pub padding: [u32; 3],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Palette {
    pub ramp: [[f32; 4]; 16],
    pub centers: [Vec4; 16],
    pub drifts: [Vec4; 16],
    pub color_by: u32,
    pub shown: u32,
    pub high_speed: f32,
    pub traced_light: f32,
    pub opacity: f32,
    pub inner_radius: f32,
    pub outer_radius: f32,
    padding: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Paint {
    pub inner_color: Vec3,
    pub light: f32,
    pub outer_color: Vec3,
    pub dust: f32,
    pub mass: f32,
    pub smoothing: f32,
    pub star_chance: f32,
    pub star_light: f32,
    pub knot_chance: f32,
    pub knot_light: f32,
    pub knot_size: f32,
    pub relative_mass: f32,
    pub streak: f32,
    pub slide: f32,
    pub nature: u32,
    pub cloud_chance: f32,
}

/// Adds what any shader that draws bodies needs.
pub(super) fn drawing_bodies(shader: Shader, projection: Projection) -> Shader {
    (with_lens(shader, projection).with(shader!("render/bodies")).with(shader!("gpu/random")))
        .constant("BY_POPULATION", ColorBy::Population as u32)
        .constant("BY_GALAXY", ColorBy::Galaxy as u32)
        .constant("BY_SPEED", ColorBy::Speed as u32)
        .constant("BY_STEP_LEVEL", ColorBy::StepLevel as u32)
        .constant("BY_STARTING_RADIUS", ColorBy::StartingRadius as u32)
}

/// A number that 32-bit arithmetic can multiply without overflow.
pub(super) fn bounded_f32(value: f64) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(-1e15, 1e15) as f32 }
}

impl LensUniform {
    pub fn new(camera: &Camera, frame: Frame, picture: UVec2) -> Self {
        let (lens, optics) = (lens::of(camera.projection), camera.optics(picture.as_dvec2()));
        let (axes, is_spherical) = (camera.axes().as_mat3(), camera.projection.is_spherical());
        // A flat picture's eyes look at the target, which is a shear.
        let shear = if is_spherical { 0.0 } else { optics.parallax as f32 };
        let flat_dot = (picture.y as f32 / picture.x as f32 / 1080.0).clamp(1.0 / 1920.0, 1.0 / 1080.0);
        Self {
            right: axes.x_axis - shear * axes.z_axis,
            convergence: lens.convergence(optics) as f32,
            up: axes.y_axis,
            scale: bounded_f32(frame.length / camera.width),
            toward: axes.z_axis,
            dot_size: if is_spherical { (SPHERICAL_DOT / lens.angular_scale(optics)) as f32 } else { flat_dot },
            center: frame.position_to_gpu(camera.target()),
            angular_scale: lens.angular_scale(optics) as f32,
            tilt: Vec2::from_angle(optics.tilt as f32),
            parallax: optics.parallax as f32,
            reach: optics.reach() as f32,
            is_even: optics.is_even.into(),
            padding: [0; 3],
        }
    }
}

impl Palette {
    pub fn new(subject: &Subject, shot: &Shot, lens: &LensUniform, shown: u32, traced: usize) -> Self {
        let (frame, groups) = (shot.bodies.frame, std::array::from_fn(|group| shot.survey.motion_of(group)));
        let is_map = subject.style(shot.look) == Style::Map;
        let speed = if is_map { map::speed_limit(shot.survey) } else { subject.high_speed() };
        // A handful of traced bodies must each stand out, and a million must not merge into a blot.
        let traced_light = (6000.0 / (traced as f32).powf(0.7)).clamp(0.6, 100.0) * lens.dot_size.powi(2);
        Self {
            ramp: ramp(shot.look.color_by),
            centers: groups.map(|(center, _)| frame.position_to_gpu(center).extend(0.0)),
            drifts: groups.map(|(_, drift)| frame.velocity_to_gpu(drift).extend(0.0)),
            color_by: shot.look.color_by as u32,
            shown,
            high_speed: bounded_f32(speed / shot.bodies.frame.speed),
            traced_light: if traced > 0 { traced_light } else { 0.0 },
            opacity: shot.look.dust as f32,
            inner_radius: subject.radius_range[0],
            outer_radius: subject.radius_range[1],
            padding: 0.0,
        }
    }
}

/// The colours of a population's bodies that started at their galaxy's centre, and far from it.
pub(super) fn colors(kind: PopulationKind, youth: f64) -> [Vec3; 2] {
    let aged = |old: f64, young: f64| 1.0 / ((1.0 - youth) / old + youth / young);
    let kelvins = match kind {
        PopulationKind::Gas => return [Vec3::new(1.4, 0.65, 0.95), Vec3::new(0.7, 0.9, 1.4)],
        PopulationKind::Halo => return [Vec3::new(0.95, 0.6, 1.45), Vec3::new(0.6, 0.6, 1.8)],
        PopulationKind::Bulge => [4150.0, 4400.0],
        PopulationKind::YoungStars => [aged(4700.0, 9500.0), aged(7500.0, 17_000.0)],
        PopulationKind::Disc => [4300.0, aged(4900.0, 6400.0)],
        _ => [4500.0, 5500.0],
    };
    kelvins.map(black_body)
}

/// A blob's width over the spacing that `smoothing.wgsl` finds, its streak's reach in blobs, and
/// its slide along the flow in half-light radii.
fn texture(kind: PopulationKind, style: Style) -> (f64, f32, f64) {
    match kind {
        _ if style == Style::Map => (0.25, 0.0, 0.0),
        PopulationKind::YoungStars => (0.2, 1.0, 0.11),
        PopulationKind::Dust => (0.17, 3.0, 0.32),
        _ => (0.42, 0.0, 0.0),
    }
}

/// How many sharp stars a picture of this kind alone has, whatever its number of bodies, and their share of its light.
fn sharp_stars(kind: PopulationKind) -> (f64, f64) {
    match kind {
        PopulationKind::YoungStars => (150_000.0, 0.16),
        PopulationKind::Disc | PopulationKind::Bulge => (150_000.0, 0.03),
        // A cluster is near enough to be resolved.
        _ => (16_000.0, 0.15),
    }
}

/// What turns a share of all the light into a flux.
pub(super) fn gain(subject: &Subject, shot: &Shot, is_tracing: bool) -> f64 {
    let adaptation = shot.survey.growth_since(&subject.start()).powf(2.0 * shot.look.adaptation);
    let dimming = if is_tracing { UNTRACED_LIGHT } else { 1.0 };
    shot.look.exposure.exp2() * adaptation * dimming / (subject.surface_brightness() * shot.camera.width.powi(2))
}

/// The paint of each role of each population, in any style but `telescope`.
pub(super) fn paints(subject: &Subject, shot: &Shot, style: Style, is_tracing: bool) -> Vec<Paint> {
    let look = shot.look;
    let (area, gain) = (shot.camera.width.powi(2), gain(subject, shot, is_tracing));
    // Dust and knots would falsify colours that stand for a quantity.
    let is_natural = style == Style::Photo && look.color_by == ColorBy::Population;
    let map_total = map::MapTotal::of(subject, look);
    let heaviest = subject.sample.bodies.iter().map(|body| body.mass).fold(0.0, f64::max);
    let youths = youth::by_population(shot.survey);
    let parts = || {
        subject.populations.iter().zip(&subject.emissions).zip(&youths).flat_map(
            move |((population, emission), &youth)| {
                let part = |role| emission.part(population.kind, is_natural.then_some(role));
                Role::ALL.map(|role| (emission, part(role), youth, look.strength(population)))
            },
        )
    };
    let young_light =
        |part: &RoleShare| if is_natural && part.kind == PopulationKind::YoungStars { part.light } else { 0.0 };
    let all_young_light: f64 = parts().map(|(_, part, ..)| young_light(&part)).sum();

    let paint = |(emission, part, youth, strength): (&Emission, RoleShare, f64, f64)| {
        let (kind, count) = (part.kind, part.count.max(1) as f64);
        let is_young = kind == PopulationKind::YoungStars;
        let light = strength * gain * part.light * if is_young { look.young_stars } else { 1.0 };
        let is_starlight = style == Style::Photo && emission.is_luminous && kind != PopulationKind::Halo;
        let (all_stars, sharp_share) = sharp_stars(kind);
        let (wanted, sharp_share) = (all_stars * part.light, (sharp_share * look.sharp_stars).min(0.9));
        let stars = if is_starlight && sharp_share > 0.0 { wanted.min(count) } else { 0.0 };
        // Where there are too few bodies for them all, the few must not glare.
        let sharp_share = if stars > 0.0 { sharp_share * (stars / wanted).powf(0.3) } else { 0.0 };
        let knots = (KNOTS * young_light(&part) / all_young_light).clamp(0.0, 0.25 * count);
        let ([inner_color, outer_color], (width, streak, slide)) = (colors(kind, youth), texture(kind, style));
        Paint {
            inner_color,
            light: bounded_f32(light * (1.0 - sharp_share) / count),
            outer_color,
            dust: if is_natural { bounded_f32(strength * youth * part.dust / (area * count)) } else { 0.0 },
            mass: bounded_f32(strength * map_total.share_of(emission) / emission.count as f64),
            // A few bodies are points, and no sample of anything smooth.
            smoothing: if subject.sample.is_few { 0.0 } else { bounded_f32(width * look.smoothing) },
            star_chance: bounded_f32(stars / count),
            star_light: bounded_f32(light * sharp_share / stars),
            knot_chance: bounded_f32(knots / count),
            knot_light: bounded_f32(youth * KNOT_LIGHT * light / knots),
            knot_size: bounded_f32(KNOT_SIZE * emission.radius / shot.bodies.frame.length),
            relative_mass: if heaviest > 0.0 {
                bounded_f32(emission.mass / emission.count as f64 / heaviest)
            } else {
                1.0
            },
            streak,
            slide: if is_natural { bounded_f32(slide * emission.radius / shot.bodies.frame.length) } else { 0.0 },
            ..Paint::zeroed()
        }
    };
    parts().map(paint).collect()
}
