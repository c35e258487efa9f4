//! The 256-byte header of GADGET-2.

use crate::formats::binary::Endian;
use crate::formats::expansion::Expansion;
use crate::formats::guess_units::{from_cgs, to_cgs};
use crate::units::Units;

pub const SIZE: usize = 256;

const COUNTS: usize = 0;
const MASSES: usize = 24;
const TIME: usize = 72;
const REDSHIFT: usize = 80;
const TOTALS: usize = 96;
const FILES: usize = 124;
const BOX_SIZE: usize = 128;
const OMEGA_MATTER: usize = 136;
const HUBBLE: usize = 152;
const HOLDS_ENTROPY: usize = 192;
/// The format has no units, so we leave ours in the filler's last bytes, after a versioned mark.
const UNITS_MARK: usize = 216;
const UNITS: usize = 224;
/// Set, before that mark, if some of the masses stood for rigid galaxies.
const HAD_RIGID_GALAXIES: usize = 215;
const MARK: &[u8; 8] = b"HOLMBRG1";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    /// Bodies of each type in this file.
    pub counts: [u64; 6],
    /// Each type's mass, or zero if its masses are in the mass block.
    pub masses: [f64; 6],
    pub time: f64,
    pub redshift: f64,
    /// Bodies of each type in all files, or zeros.
    pub totals: [u64; 6],
    pub files: u32,
    pub box_size: f64,
    pub omega_matter: f64,
    pub hubble: f64,
    /// Whether the gas's block has entropies in place of energies.
    pub holds_entropy: bool,
    /// Only Holmberg states them.
    pub units: Option<Units>,
    pub had_rigid_galaxies: bool,
}

impl Header {
    pub fn parse(bytes: &[u8], endian: Endian) -> Self {
        let real = |at: usize| endian.f64(&bytes[at..]);
        let counts = |at: usize| std::array::from_fn(|number| endian.u32(&bytes[at + 4 * number..]).into());
        let marked = bytes[UNITS_MARK..].starts_with(MARK);
        Self {
            counts: counts(COUNTS),
            masses: std::array::from_fn(|number| real(MASSES + 8 * number)),
            time: real(TIME),
            redshift: real(REDSHIFT),
            totals: counts(TOTALS),
            files: endian.u32(&bytes[FILES..]),
            box_size: real(BOX_SIZE),
            omega_matter: real(OMEGA_MATTER),
            hubble: real(HUBBLE),
            holds_entropy: endian.u32(&bytes[HOLDS_ENTROPY..]) == 1,
            had_rigid_galaxies: marked && bytes[HAD_RIGID_GALAXIES] == 1,
            units: marked.then(|| from_cgs([0, 8, 16].map(|at| real(UNITS + at)), real(UNITS + 24))).flatten(),
        }
    }

    /// Little-endian. The caller has checked that the counts fit 32 bits.
    pub fn to_bytes(&self) -> [u8; SIZE] {
        let mut bytes = [0; SIZE];
        let mut put = |at: usize, value: &[u8]| bytes[at..][..value.len()].copy_from_slice(value);
        for number in 0..6 {
            put(COUNTS + 4 * number, &(self.counts[number] as u32).to_le_bytes());
            put(TOTALS + 4 * number, &(self.totals[number] as u32).to_le_bytes());
            put(MASSES + 8 * number, &self.masses[number].to_le_bytes());
        }
        put(TIME, &self.time.to_le_bytes());
        put(FILES, &self.files.to_le_bytes());
        put(BOX_SIZE, &self.box_size.to_le_bytes());
        put(HUBBLE, &1.0_f64.to_le_bytes());
        if let Some(units) = self.units {
            put(UNITS_MARK, MARK);
            put(HAD_RIGID_GALAXIES, &[self.had_rigid_galaxies.into()]);
            for (at, size) in to_cgs(units).into_iter().chain([units.gravity()]).enumerate() {
                put(UNITS + 8 * at, &size.to_le_bytes());
            }
        }
        bytes
    }

    pub fn count(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// Bodies that have a mass of their own.
    pub fn mass_count(&self) -> u64 {
        (0..6).filter(|&number| self.masses[number] == 0.0).map(|number| self.counts[number]).sum()
    }

    /// The number of files in the set. Classic initial conditions say zero.
    pub fn parts(&self) -> u64 {
        if self.totals == self.counts && self.count() > 0 { 1 } else { self.files.max(1).into() }
    }

    pub fn expansion(&self) -> Expansion {
        Expansion::of_gadget(self.time, Some(self.redshift), self.hubble)
    }

    pub fn is_cosmological(&self) -> bool {
        self.box_size > 0.0 && (self.omega_matter > 0.0 || self.redshift > 0.0)
    }
}
