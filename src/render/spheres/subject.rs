//! What the renderer knows of atoms: their size and colours, and the scales of what they can be coloured by.

use glam::{Vec3, Vec4};

use crate::atoms::{Packing, STRUCTURES};
use crate::bodies::Bodies;
use crate::domain::Domain;
use crate::interatomic::elements;
use crate::render::color::{DISTINCT, speed_color};
use crate::render::{Shot, Subject};
use crate::settings::{ColorBy, LookSettings, SettingError, Style};
use crate::units::Units;

#[derive(Clone)]
pub struct AtomSubject {
    /// At the start.
    pub domain: Domain,
    /// The largest that the box is planned to be, which the camera makes room for.
    pub largest: Domain,
    pub packing: Packing,
    pub radius: f64,
    /// Of each population, in linear light.
    pub colors: Vec<Vec4>,
    is_metal: bool,
    has_forces: bool,
}

/// A colour bar's name and ends, and the factor from the GPU's numbers to its unit.
pub struct Scale {
    pub title: String,
    pub range: [f64; 2],
    pub factor: f64,
}

fn linear(color: [u8; 3]) -> Vec4 {
    (Vec3::from(color.map(f32::from)) / 255.0).powf(2.2).extend(1.0)
}

/// OVITO's choice, which people know: fcc green, hcp red, bcc blue, icosahedral yellow and the rest white.
pub fn structure_color(structure: usize) -> [u8; 3] {
    [[100, 210, 120], [245, 95, 85], [95, 140, 250], [245, 205, 70], [235, 235, 240]]
        [structure.min(STRUCTURES.len() - 1)]
}

pub(super) fn ramp(color_by: ColorBy) -> [Vec4; 16] {
    let color =
        |step| if color_by == ColorBy::Structure { structure_color(step) } else { speed_color(step as f64 / 15.0) };
    std::array::from_fn(|step| linear(color(step)))
}

fn element_color(name: &str, index: usize) -> [u8; 3] {
    match name {
        "Cu" => [240, 150, 100],
        "Au" => [250, 205, 95],
        "Fe" => [175, 175, 185],
        "W" => [150, 170, 200],
        "Ag" | "Al" | "Pt" => [220, 225, 230],
        "Ni" => [150, 205, 180],
        "Ar" => [140, 200, 245],
        _ => DISTINCT[index % DISTINCT.len()],
    }
}

impl AtomSubject {
    /// The number of the structure that its perfect crystal has.
    pub(super) fn own_structure(&self) -> u32 {
        if self.packing.first_shell == 8 { 2 } else { 0 }
    }

    /// `None` unless the colours stand for a number.
    pub fn scale(&self, shot: &Shot) -> Option<Scale> {
        let Packing { spacing, first_shell, .. } = self.packing;
        let spread = |part: usize| {
            let values = Vec::from_iter(shot.survey.tallies().map(|tally| tally[part]));
            let mean = values.iter().sum::<f64>() / values.len().max(1) as f64;
            (mean, (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len().max(1) as f64).sqrt())
        };
        let (name, unit, range, factor) = match shot.look.color_by {
            ColorBy::Speed => {
                ("Speed", "km/s", [0.0, shot.survey.top_speed().max(1e-6)], if self.is_metal { 0.1 } else { 1.0 })
            }
            ColorBy::Centrosymmetry => ("Centrosymmetry", "Å²", [0.0, 1.5 * spacing * spacing], 1.0),
            ColorBy::Energy => {
                let (mean, spread) = spread(0);
                let spread = spread.max(0.01 * mean.abs()).max(1e-6);
                ("Potential energy", "eV", [mean - 1.5 * spread, mean + 3.5 * spread], 1.0)
            }
            ColorBy::Stress => {
                let ((mean, spread), volume) =
                    (spread(1), spacing.powi(3) * if first_shell == 8 { 0.770 } else { 0.707 });
                let in_unit = if self.is_metal { 1e-4 * Units::METAL.atomic().pressure } else { 1.0 };
                ("Shear stress", "GPa", [0.0, (mean + 3.0 * spread).max(0.01)], in_unit / volume)
            }
            _ => return None,
        };
        let to_gpu = if shot.look.color_by == ColorBy::Speed { shot.bodies.frame.speed } else { 1.0 };
        Some(Scale {
            title: if self.is_metal { format!("{name} ({unit})") } else { name.into() },
            range: shot.look.atoms.range.unwrap_or(range.map(|end| end * factor)),
            factor: factor * to_gpu,
        })
    }
}

impl Subject {
    /// Takes its bodies to be atoms in the first box, which will grow to the second. Their `diameter` is judged from their spacing, unless it is known.
    pub fn show_as_atoms(
        &mut self,
        bodies: &Bodies,
        [domain, largest]: [Domain; 2],
        diameter: Option<f64>,
        has_forces: bool,
    ) {
        let packing = Packing::of(&bodies.positions, &domain);
        let color = |(index, population): (usize, &crate::bodies::Population)| {
            linear(element_color(
                elements::in_name(&population.name).filter(|it| *it == population.name).unwrap_or_default(),
                index,
            ))
        };
        self.atoms = Some(AtomSubject {
            domain,
            largest,
            packing,
            radius: 0.5 * diameter.unwrap_or(packing.spacing),
            colors: bodies.populations.iter().enumerate().map(color).collect(),
            is_metal: bodies.units == Units::METAL,
            has_forces,
        });
        self.start = self.start.in_box(domain, largest);
    }

    pub fn has_atoms(&self) -> bool {
        self.atoms.is_some()
    }

    /// Whether these bodies can be coloured so in this style.
    pub fn can_color(&self, color_by: ColorBy, style: Style) -> bool {
        match (color_by, self.atoms.as_ref().filter(|_| style == Style::Spheres)) {
            (ColorBy::Population | ColorBy::Speed, _) => true,
            (ColorBy::Galaxy | ColorBy::StartingRadius | ColorBy::StepLevel, _) => self.atoms.is_none(),
            (ColorBy::Energy | ColorBy::Stress, atoms) => atoms.is_some_and(|atoms| atoms.has_forces),
            (ColorBy::Element | ColorBy::Centrosymmetry | ColorBy::Structure, atoms) => atoms.is_some(),
        }
    }

    pub(in crate::render) fn check_atoms(&self, look: &LookSettings) -> Result<(), SettingError> {
        if look.style == Style::Spheres && self.atoms.is_none() {
            return Err(SettingError::new(
                "look.style",
                "is `spheres`, which is for atoms; `sprites` draws bodies one by one",
            ));
        }
        let reason = match (&self.atoms, self.style(look)) {
            (_, style) if style == Style::Map || self.can_color(look.color_by, style) => return Ok(()),
            (Some(_), _) if matches!(look.color_by, ColorBy::Galaxy | ColorBy::StartingRadius | ColorBy::StepLevel) => {
                "is for bodies under gravity, and these are atoms"
            }
            (Some(_), Style::Spheres) => "needs forces, and a playback has none; `centrosymmetry` shows defects too",
            _ => "is for atoms, in the `spheres` style",
        };
        Err(SettingError::new("look.color_by", format!("is `{}`, which {reason}", look.color_by)))
    }
}
