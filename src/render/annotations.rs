//! What is written on a picture: names, a scale bar and a colour bar. The window and captures
//! each paint these with their own text renderer.

use glam::DVec2;

use super::color::{map_color, speed_color};
use super::spheres::structure_color;
use super::{Camera, Cut, MapScale, Shot, Subject};
use crate::atoms::STRUCTURES;
use crate::settings::{ColorBy, MapQuantity, MapSettings, Style};
use crate::units::{Dimension, UnitLabels, significant};

/// A body's name, and where the body is in pixels from the top left.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// The name.
    pub text: String,
    /// The body's place.
    pub position: DVec2,
    /// Whether the body is one of a crowd, and needs a ring to be found.
    pub needs_ring: bool,
}

/// The names of the shown bodies in a picture of this size, less those that would cover a heavier body's.
pub fn labels(shot: &Shot, size: [u32; 2]) -> Vec<Label> {
    let sample = shot.survey.sample();
    let camera = shot.camera.for_style(shot.look.style);
    let mut named: Vec<_> = sample.names.iter().map(|(place, name)| (shot.survey.body(*place), name)).collect();
    named.retain(|((body, ..), _)| {
        let population = &sample.populations[body.population];
        shot.look.names
            && !shot.look.is_cut()
            && shot.look.shows(population) != Some(false)
            && shot.look.strength(population) > 0.0
    });
    named.sort_by(|((a, ..), _), ((b, ..), _)| b.mass.total_cmp(&a.mass));
    let line = f64::from(size[1]) / 45.0;
    let mut labels: Vec<Label> = Vec::new();
    for ((_, point, _), name) in named {
        let Some(position) = camera.project(point, size).filter(|&position| camera.fills(position, size)) else {
            continue;
        };
        let covers = |other: &Label| {
            let apart = position - other.position;
            let letters = if apart.x > 0.0 { &other.text } else { name }.chars().count();
            apart.y.abs() < line && apart.x.abs() < line * (1.0 + 0.5 * letters as f64)
        };
        if !labels.iter().any(covers) {
            labels.push(Label { text: name.clone(), position, needs_ring: !sample.is_few });
        }
    }
    labels
}

/// The largest of 1, 2 and 5 times a power of ten that is at most `value`.
pub(crate) fn round_down(value: f64) -> f64 {
    let power = 10f64.powf((value * (1.0 + 1e-12)).log10().floor());
    [5.0, 2.0].into_iter().map(|step| step * power).find(|&round| round <= value).unwrap_or(power)
}

/// A round length at the target: its share of the picture's width, and its name.
pub fn scale_bar(camera: &Camera, units: &UnitLabels) -> (f64, String) {
    let width = camera.width;
    let longest = 0.18 * width;
    let factor = units.readable_unit(longest, Dimension::Length).map_or(1.0, |(_, factor)| factor);
    let length = round_down(longest * factor) / factor;
    (length / width, units.format(length, Dimension::Length))
}

/// A colour bar.
#[derive(Clone, Debug, PartialEq)]
pub struct Legend {
    /// The quantity and its unit.
    pub title: String,
    /// The values at the two ends, in that unit.
    pub range: [f64; 2],
    /// Whether equal steps along the bar are equal factors.
    pub is_logarithmic: bool,
    /// If it is that of a position-velocity cut.
    pub cut: Option<Cut>,
    /// `None` for the colours of speed.
    map: Option<MapSettings>,
    /// Whether it has a patch for each crystal structure.
    is_of_structures: bool,
}

impl Legend {
    /// The colour bar of a shot whose colours stand for numbers.
    pub fn new(subject: &Subject, shot: &Shot) -> Option<Self> {
        if subject.style(shot.look) == Style::Map {
            let scale = MapScale::new(subject, shot.survey, shot.camera, shot.look);
            return Some(Self::of_map(&scale, &shot.look.map, &subject.labels, shot.camera.width));
        }
        if let Some(atoms) = subject.atoms.as_ref().filter(|_| subject.style(shot.look) == Style::Spheres) {
            let plain = Self::of_speeds("Crystal structure", [0.0, 1.0], &UnitLabels::default());
            return match shot.look.color_by {
                ColorBy::Structure => Some(Self { is_of_structures: true, ..plain }),
                _ => atoms.scale(shot).map(|scale| Self { title: scale.title, range: scale.range, ..plain }),
            };
        }
        (shot.look.color_by == ColorBy::Speed)
            .then(|| Self::of_speeds("Speed", [0.0, subject.high_speed()], &subject.labels))
    }

    fn of_speeds(name: &str, range: [f64; 2], units: &UnitLabels) -> Self {
        let (title, factor) = match units.readable_unit(range[1] - range[0], Dimension::Speed) {
            Some((unit, factor)) => (format!("{name} ({unit})"), factor),
            None => (name.to_owned(), 1.0),
        };
        Self {
            title,
            range: range.map(|speed| speed * factor),
            is_logarithmic: false,
            cut: None,
            map: None,
            is_of_structures: false,
        }
    }

    /// The colour bar of a map that is `width` across.
    pub(crate) fn of_map(scale: &MapScale, map: &MapSettings, units: &UnitLabels, width: f64) -> Self {
        let map_settings = Some(map.clone());
        if map.quantity.is_speed() {
            let name =
                if map.quantity == MapQuantity::Velocity { "Line-of-sight velocity" } else { "Velocity dispersion" };
            return Self { map: map_settings, ..Self::of_speeds(name, scale.range, units) };
        }
        let squared = |unit: &str| if unit.contains('/') { format!("({unit})²") } else { format!("{unit}²") };
        let length = units.readable_unit(width, Dimension::Length);
        let height = scale.cut.map_or(width, |cut| 2.0 * cut.top_speed);
        let mass = units.readable_unit(scale.density_unit * width * height, Dimension::Mass);
        let (title, factor) = match (length, mass.filter(|_| scale.is_mass)) {
            (length, mass) if scale.cut.is_some() => match length.zip(units.readable_unit(height, Dimension::Speed)) {
                Some(((length, per_length), (speed, per_speed))) => {
                    let (what, per_mass) = mass.unwrap_or(("Tracers".into(), 1.0));
                    (format!("{what} per {length} and {speed}"), per_mass / per_length / per_speed)
                }
                None => (format!("{} per length and speed", if scale.is_mass { "Mass" } else { "Tracers" }), 1.0),
            },
            (Some((length, per_length)), Some((mass, per_mass))) => {
                let per = if mass.contains('/') { " per " } else { "/" };
                (format!("Surface density ({mass}{per}{})", squared(&length)), per_mass / per_length.powi(2))
            }
            (Some((length, per_length)), None) => (format!("Tracers per {}", squared(&length)), per_length.powi(-2)),
            (None, _) => (if scale.is_mass { "Surface density" } else { "Tracers per area" }.to_owned(), 1.0),
        };
        Self {
            title,
            range: scale.range.map(|density| density * factor),
            is_logarithmic: true,
            cut: scale.cut,
            map: map_settings,
            is_of_structures: false,
        }
    }

    /// The sRGB colour at a fraction of the way along the bar.
    pub fn color(&self, fraction: f64) -> [u8; 3] {
        if self.is_of_structures {
            return structure_color((fraction * STRUCTURES.len() as f64) as usize);
        }
        self.map.as_ref().map_or_else(|| speed_color(fraction), |map| map_color(map, fraction))
    }

    /// Round values along the bar: how far along each is, and its text.
    pub fn ticks(&self) -> Vec<(f64, String)> {
        if self.is_of_structures {
            let short = |name: &str| if name.len() > 5 { name[..3].to_owned() } else { name.to_owned() };
            return (0..)
                .zip(STRUCTURES)
                .map(|(at, name)| ((f64::from(at) + 0.5) / STRUCTURES.len() as f64, short(name)))
                .collect();
        }
        let [low, high] = self.range.map(f64::log10);
        if !self.is_logarithmic {
            return linear_ticks(self.range);
        }
        let place = |value: f64| (value.log10() - low) / (high - low);
        if high - low < 2.0 {
            let values = linear_ticks(self.range).into_iter();
            return values
                .map(|(at, text)| (place(self.range[0] + at * (self.range[1] - self.range[0])), text))
                .collect();
        }
        let powers =
            ((low - 1e-9).ceil() as i32..=(high + 1e-9).floor() as i32).step_by(((high - low) / 8.0) as usize + 1);
        powers.map(|power| (place(10f64.powi(power)), format!("1e{power}"))).collect()
    }
}

/// The multiples of `step` within a range.
pub(crate) fn ticks_within([low, high]: [f64; 2], step: f64) -> impl Iterator<Item = f64> {
    let first = (low / step - 1e-9).ceil();
    (0..100).map(move |count| (first + f64::from(count)) * step).take_while(move |value| *value <= high + 1e-9 * step)
}

/// A tick's value, with as many figures as tell it from the next.
pub(crate) fn tick_text(value: f64, step: f64) -> String {
    let figures = 2 + (value.abs() / step).log10().clamp(0.0, 14.0) as usize;
    significant(if value.abs() < 1e-6 * step { 0.0 } else { value }, figures)
}

/// Round values within a range: how far along each is, and its text.
pub(crate) fn linear_ticks([low, high]: [f64; 2]) -> Vec<(f64, String)> {
    let step = round_down((high - low) / 4.0);
    ticks_within([low, high], step).map(|value| ((value - low) / (high - low), tick_text(value, step))).collect()
}
