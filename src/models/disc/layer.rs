//! Young stars and dust: thin, cold layers of tracers that make a disc look like a spiral.
//!
//! Each body is put on an epicycle about a circular guiding orbit. Lining the epicycles up makes a
//! kinematic density wave (Kalnajs 1973), which winds up far more slowly than arms made of the
//! same stars would. Clumps whose members share a guiding radius do not shear away. Being
//! massless, neither arms nor clumps disturb the galaxy's equilibrium.

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{DiscField, DiscShape, from_cylindrical};
use crate::bodies::PopulationKind;
use crate::models::checked;
use crate::models::draw::Batch;
use crate::models::model::{Component, Shape};
use crate::models::random::Random;
use crate::settings::SettingError;
use crate::units::quantity::{self, Quantity};

const CLUMPS: usize = 2500;
/// The layer ends at this many of its scale radii.
const EDGE: f64 = 7.0;
/// The radial velocity dispersion, over the circular speed.
const COLDNESS: f64 = 0.03;
/// How nearly neighbouring orbits touch in an arm, where 1 would make a caustic.
const CROWDING: f64 = 0.7;

/// A disc's young stars or dust.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Layer {
    /// h in the surface density R exp(−R/h), which leaves the bulge clear. By default the disc's.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub scale_radius: Option<f64>,
    /// z₀ in sech²(z/z₀). By default a quarter of the disc's.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub scale_height: Option<f64>,
    /// The fraction of its bodies that lie in clumps. By default 0.3 for young stars and 0.6 for dust.
    pub clumping: Option<f64>,
    /// Its fraction of the galaxy's bodies. Zero leaves it out.
    pub share: Option<f64>,
}

#[derive(Clone, Debug)]
pub(in crate::models) struct LayerShape {
    scale_radius: f64,
    scale_height: f64,
    clumping: f64,
    arms: f64,
    pitch: f64,
    /// The radius at which the arms cross the x axis, which the two layers share.
    arm_radius: f64,
    /// Where along the wave it crowds: dust lanes lie on the inner edge of the bright arms.
    arm_phase: f64,
    /// A clump's length over its size: stars are born in knots, and dust lies in threads.
    clump_length: f64,
}

impl Layer {
    pub(in crate::models) fn component(
        &self,
        key: &str,
        name: String,
        kind: PopulationKind,
        disc: &DiscShape,
    ) -> Result<Component, SettingError> {
        let is_dust = kind == PopulationKind::Dust;
        let (radius, height) = (disc.scale_radius, disc.scale_height);
        let scale_radius = self.scale_radius.unwrap_or(if is_dust { 0.8 * radius } else { radius });
        let scale_height = self.scale_height.unwrap_or(0.25 * height);
        let shape = LayerShape {
            scale_radius: checked(format!("{key}.scale_radius"), scale_radius, 0.1 * radius..=2.0 * radius)?,
            scale_height: checked(format!("{key}.scale_height"), scale_height, 0.01 * height..=2.0 * height)?,
            clumping: checked(
                format!("{key}.clumping"),
                self.clumping.unwrap_or(if is_dust { 0.6 } else { 0.3 }),
                0.0..=1.0,
            )?,
            arms: disc.arms.into(),
            pitch: disc.pitch,
            arm_radius: radius,
            arm_phase: if is_dust { 0.6 } else { 0.0 },
            clump_length: if is_dust { 10.0 } else { 1.0 },
        };
        Component::new(key, name, kind, 0.0, Shape::Layer(shape)).with(None, self.share)
    }
}

/// A guiding centre, and the motion about it in units of the layer's dispersions.
#[derive(Clone, Copy)]
struct Orbit {
    radius: f64,
    azimuth: f64,
    /// The offset and the speed, radially and then vertically.
    wobble: [f64; 4],
}

impl LayerShape {
    fn orbit(&self, random: &mut Random) -> Orbit {
        let wobble = [random.normal(), random.normal(), random.sech_squared(), random.normal()];
        Orbit { radius: self.scale_radius * random.gamma(3, EDGE), azimuth: random.angle(), wobble }
    }

    /// An orbit close to a clump's. A long clump lies along the arms, as shear would have left it.
    fn near(&self, clump: &Orbit, size: f64, random: &mut Random) -> Orbit {
        let angle = (size * self.scale_radius / clump.radius).min(0.3);
        let (along, across) = (self.clump_length * angle * random.normal(), 0.1 * angle * random.normal());
        let lean = if self.clump_length > 1.0 { self.pitch.tan() } else { 0.0 };
        Orbit {
            radius: clump.radius * (across - lean * along).exp(),
            azimuth: clump.azimuth + along,
            wobble: clump.wobble.map(|wobble| 0.97 * wobble + 0.25 * random.normal()),
        }
    }

    pub fn draw(&self, field: &DiscField, batch: &mut Batch) {
        let vertical = field.vertical_dispersions(self.scale_height, |_, _| 0.0);
        let mut shared = batch.stream.shared();
        let clumps: Vec<Orbit> = (0..CLUMPS).map(|_| self.orbit(&mut shared)).collect();
        batch.fill(|_, _, random| {
            let orbit = match random.uniform() < self.clumping {
                true => {
                    // A few clumps are rich and large, and many are poor and small.
                    let rank = (random.uniform().powf(1.6) * CLUMPS as f64) as usize;
                    let size = 0.1 / (rank as f64 + 20.0).powf(0.3);
                    self.near(&clumps[rank], size, random)
                }
                false => self.orbit(random),
            };
            let guide = orbit.radius;
            let (omega, kappa) = field.frequencies(guide);
            let dispersion = COLDNESS * omega * guide;

            let winding = (guide / self.arm_radius).ln() / self.pitch.tan();
            let phase = self.arms * (orbit.azimuth + winding) + self.arm_phase;
            let amplitude = if self.arms > 0.0 { CROWDING * guide * self.pitch.tan() / self.arms } else { 0.0 };
            let offset = amplitude * phase.cos() + orbit.wobble[0] * dispersion / kappa;
            let outward = -amplitude * kappa * phase.sin() + orbit.wobble[1] * dispersion;

            let radius = guide + offset;
            let azimuth = orbit.azimuth + 2.0 * omega * outward / (kappa * kappa * guide);
            let z = self.scale_height * orbit.wobble[2];
            let velocity =
                DVec3::new(outward, omega * guide * guide / radius, vertical.at(radius, z) * orbit.wobble[3]);
            from_cylindrical(radius, azimuth, z, velocity)
        });
    }
}
