//! Numbers in either byte order and either width.

use glam::DVec3;

use super::Problem;
use crate::units::significant;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Endian {
    Little,
    Big,
}

impl Endian {
    pub const BOTH: [Self; 2] = [Self::Little, Self::Big];

    /// The first `N` of `bytes`, least significant first; zero if there are too few.
    #[inline]
    fn ordered<const N: usize>(self, bytes: &[u8]) -> [u8; N] {
        let mut word = bytes.first_chunk().copied().unwrap_or([0; N]);
        if self == Self::Big {
            word.reverse();
        }
        word
    }

    #[inline]
    pub fn u32(self, bytes: &[u8]) -> u32 {
        u32::from_le_bytes(self.ordered(bytes))
    }

    #[inline]
    pub fn f64(self, bytes: &[u8]) -> f64 {
        f64::from_le_bytes(self.ordered(bytes))
    }

    /// An integer that fills `bytes`, which are four or eight.
    #[inline]
    pub fn integer(self, bytes: &[u8]) -> u64 {
        if bytes.len() == 4 { self.u32(bytes).into() } else { u64::from_le_bytes(self.ordered(bytes)) }
    }

    /// A float that fills `bytes`, which are four or eight.
    #[inline]
    pub fn real(self, bytes: &[u8]) -> f64 {
        if bytes.len() == 4 { f32::from_bits(self.u32(bytes)).into() } else { self.f64(bytes) }
    }

    /// Three floats that fill `bytes`.
    #[inline]
    pub fn vector(self, bytes: &[u8]) -> DVec3 {
        if bytes.len() == 12 {
            DVec3::new(self.real(&bytes[..4]), self.real(&bytes[4..8]), self.real(&bytes[8..12]))
        } else {
            DVec3::new(self.f64(bytes), self.f64(&bytes[8..]), self.f64(&bytes[16..]))
        }
    }
}

/// `value` for a single-precision format, unless it would overflow there.
pub fn single(value: f64, body: usize) -> Result<f32, Problem> {
    Some(value as f32).filter(|narrow| narrow.is_finite()).ok_or_else(|| out_of_range(value, body))
}

/// As [`single`], and a mass may not fade into a tracer's either.
pub fn single_mass(mass: f64, body: usize) -> Result<f32, Problem> {
    Some(mass as f32).filter(|narrow| narrow.is_normal() || mass == 0.0).ok_or_else(|| out_of_range(mass, body))
}

fn out_of_range(value: f64, body: usize) -> Problem {
    let what = "does not fit this format's single precision; write .hdf5 or .csv, or convert with --to-units";
    Problem::at(format!("body {}", body + 1), format!("{} {what}", significant(value, 3)))
}
