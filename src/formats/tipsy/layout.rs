//! Working out which variant of TIPSY a file is.

use crate::bodies::{Population, PopulationKind};
use crate::columns::{BIRTH_TIME, Column, INTERNAL_ENERGY};
use crate::formats::binary::Endian;
use crate::formats::{InputFile, Problem};
use crate::units::grouped;

/// The three kinds of record, in the order that they come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Gas,
    Dark,
    Star,
}

impl Family {
    pub const ALL: [Self; 3] = [Self::Gas, Self::Dark, Self::Star];

    pub fn of(population: &Population) -> Self {
        match population.kind {
            PopulationKind::Gas => Self::Gas,
            PopulationKind::Halo | PopulationKind::Rigid => Self::Dark,
            _ => Self::Star,
        }
    }

    pub fn population(self) -> Population {
        match self {
            Self::Gas => Population::new("gas", PopulationKind::Gas),
            Self::Dark => Population::new("halo", PopulationKind::Halo),
            Self::Star => Population::new("stars", PopulationKind::Stars),
        }
    }

    /// The floats that follow the velocity. The last is always the potential.
    pub fn extra_fields(self) -> usize {
        [5, 2, 4][self as usize]
    }

    /// Which of those is the gas's temperature or a star's birth time, and its column.
    pub fn column(self) -> Option<(usize, &'static Column)> {
        [Some((1, &INTERNAL_ENERGY)), None, Some((1, &BIRTH_TIME))][self as usize]
    }

    /// Which is the softening; for gas, the smoothing length serves.
    pub fn softening_field(self) -> usize {
        [2, 0, 2][self as usize]
    }
}

pub struct Layout {
    pub endian: Endian,
    pub time: f64,
    pub counts: [u64; 3],
    pub header_size: u64,
    /// Of the mass, and of each field after the velocity.
    pub scalar_size: usize,
    pub position_size: usize,
    pub velocity_size: usize,
    /// Bonsai's second version spends the softening and the potential on a 64-bit id.
    pub has_long_ids: bool,
}

/// The order in which the header's number of dimensions is 1, 2 or 3.
pub fn byte_order(input: &InputFile) -> Option<Endian> {
    let dimensions = input.head().get(12..16)?;
    Endian::BOTH.into_iter().find(|endian| (1..=3).contains(&endian.u32(dimensions)))
}

impl Layout {
    pub fn of(input: &InputFile) -> Result<Self, Problem> {
        let head = input.head();
        let (Some(endian), true) = (byte_order(input), head.len() >= 28) else {
            return Err(Problem::at("TIPSY header", "it is truncated"));
        };
        let word = |at: usize| u64::from(endian.u32(&head[at..]));
        let (total, counts) = (word(8), [16, 20, 24].map(word));
        if total != counts.iter().sum::<u64>() {
            let ([gas, dark, stars], total) = (counts.map(grouped), grouped(total));
            let what = format!("it counts {total} bodies, but {gas} gas, {dark} dark and {stars} stars");
            return Err(Problem::at("TIPSY header", what));
        }
        let variant = |header_size, (scalar_size, position_size, velocity_size)| Self {
            endian,
            time: endian.f64(head),
            counts,
            header_size,
            scalar_size,
            position_size,
            velocity_size,
            has_long_ids: (header_size, scalar_size) == (32, 4) && endian == Endian::Little && word(28) == 2,
        };
        let variants = [(4, 12, 12), (4, 24, 12), (4, 24, 24), (8, 24, 24)]
            .into_iter()
            .flat_map(|sizes| [32, 28].map(|header| variant(header, sizes)));
        let usual = variant(32, (4, 12, 12));
        // A file that has lost four bytes is the size of one without a pad, but its pad is no mass.
        let starts_with_mass =
            |size: usize| head.get(28..28 + size).is_some_and(|mass| (endian.real(mass) as f32).is_normal());
        let fits = |layout: &Self| {
            layout.file_size() == input.len() && (layout.header_size == 32 || starts_with_mass(layout.scalar_size))
        };
        match variants.into_iter().find(fits) {
            Some(layout) => Ok(layout),
            // Tools that take the file for text add a line end.
            None if (1..=2).contains(&input.len().saturating_sub(usual.file_size())) => Ok(usual),
            None => Err(usual.misfit(input.len())),
        }
    }

    pub fn stride(&self, family: Family) -> usize {
        self.position_size + self.velocity_size + self.scalar_size * (1 + family.extra_fields())
    }

    fn file_size(&self) -> u64 {
        let records = Family::ALL.map(|family| self.counts[family as usize] * self.stride(family) as u64);
        self.header_size + records.iter().sum::<u64>()
    }

    fn misfit(&self, size: u64) -> Problem {
        let [count, needed, found] = [self.counts.iter().sum(), self.file_size(), size].map(grouped);
        let sizes = format!("the header's {count} bodies need {needed} bytes, and the file has {found}");
        let (mut left, mut whole) = (size.saturating_sub(self.header_size), 0);
        for family in Family::ALL {
            let (count, stride) = (self.counts[family as usize], self.stride(family) as u64);
            if left < count * stride {
                return Problem::at(
                    format!("TIPSY record {}", whole + left / stride + 1),
                    format!("it is truncated: {sizes}"),
                );
            }
            (left, whole) = (left - count * stride, whole + count);
        }
        Problem::at("TIPSY header", format!("{sizes}, which fits neither single nor double precision"))
    }
}
