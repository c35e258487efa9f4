//! Young stars and dust: thin, cold layers of tracers that make a disc look like a spiral.
//!
//! Each body is put on an epicycle about a circular guiding orbit. Lining the epicycles up makes a
//! kinematic density wave (Kalnajs 1973), which winds up far more slowly than arms made of the
//! same stars would. Clumps whose members share a guiding radius do not shear away. Being
//! massless, neither arms nor clumps disturb the galaxy's equilibrium.

use glam::DVec3;

use super::field::DiscField;
use super::shape::from_cylindrical;
use crate::models::random::Random;
use crate::models::rows::Rows;

const CLUMPS: usize = 2500;
/// The layer ends at this many of its scale radii.
const EDGE: f64 = 7.0;
/// The radial velocity dispersion, over the circular speed.
const COLDNESS: f64 = 0.03;

#[derive(Clone, Debug, PartialEq)]
pub struct LayerShape {
    pub scale_radius: f64,
    pub scale_height: f64,
    pub clumping: f64,
    pub wave: ArmWave,
    /// A clump's length over its size: stars are born in knots, and dust lies in threads.
    pub clump_length: f64,
}

/// Spiral arms, made by lining epicycles up.
#[derive(Clone, Debug, PartialEq)]
pub struct ArmWave {
    pub arms: f64,
    pub pitch: f64,
    /// The radius at which the arms cross the x axis, which the layers share.
    pub radius: f64,
    /// Where along the wave it crowds: dust lanes lie on the inner edge of the bright arms.
    pub phase: f64,
    /// How nearly neighbouring orbits touch in an arm, where 1 would make a caustic.
    pub crowding: f64,
}

impl ArmWave {
    /// The radial offset and speed of a body with this guiding centre.
    pub(super) fn at(&self, guide: f64, azimuth: f64, kappa: f64) -> (f64, f64) {
        let winding = (guide / self.radius).ln() / self.pitch.tan();
        let phase = self.arms * (azimuth + winding) + self.phase;
        let amplitude = if self.arms > 0.0 { self.crowding * guide * self.pitch.tan() / self.arms } else { 0.0 };
        (amplitude * phase.cos(), -amplitude * kappa * phase.sin())
    }
}

/// A guiding centre, and the motion about it in units of the layer's dispersions.
#[derive(Clone, Copy)]
struct Epicycle {
    radius: f64,
    azimuth: f64,
    /// The offset and the speed, radially and then vertically.
    deviates: [f64; 4],
}

impl LayerShape {
    fn orbit(&self, random: &mut Random) -> Epicycle {
        let deviates = [random.normal(), random.normal(), random.sech_squared(), random.normal()];
        Epicycle { radius: self.scale_radius * random.gamma(3, EDGE), azimuth: random.angle(), deviates }
    }

    /// An orbit close to a clump's. A long clump lies along the arms, as shear would have left it.
    fn near(&self, clump: &Epicycle, size: f64, random: &mut Random) -> Epicycle {
        let angle = (size * self.scale_radius / clump.radius).min(0.3);
        let (along, across) = (self.clump_length * angle * random.normal(), 0.1 * angle * random.normal());
        let lean = if self.clump_length > 1.0 { self.wave.pitch.tan() } else { 0.0 };
        Epicycle {
            radius: clump.radius * (across - lean * along).exp(),
            azimuth: clump.azimuth + along,
            deviates: clump.deviates.map(|deviates| 0.97 * deviates + 0.25 * random.normal()),
        }
    }

    pub fn draw(&self, field: &DiscField, rows: &mut Rows) {
        let vertical = field.vertical_dispersions(self.scale_height, |_, _| 0.0);
        let mut shared = rows.seed.shared();
        let clumps: Vec<Epicycle> = (0..CLUMPS).map(|_| self.orbit(&mut shared)).collect();
        rows.fill(|_, _, random| {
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

            let (offset, outward) = self.wave.at(guide, orbit.azimuth, kappa);
            let offset = offset + orbit.deviates[0] * dispersion / kappa;
            let outward = outward + orbit.deviates[1] * dispersion;

            let radius = guide + offset;
            let azimuth = orbit.azimuth + 2.0 * omega * outward / (kappa * kappa * guide);
            let z = self.scale_height * orbit.deviates[2];
            let velocity =
                DVec3::new(outward, omega * guide * guide / radius, vertical.at(radius, z) * orbit.deviates[3]);
            from_cylindrical(radius, azimuth, z, velocity)
        });
    }
}
