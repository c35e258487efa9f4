//! NEMO's text blocks, as `stoa` writes them: the count, the dimensions and the time, each on a line, and then all the
//! masses, all the positions and all the velocities.

use glam::DVec3;

use super::guess_units::UnitClue;
use super::table::{Lines, plain_number};
use super::{Contents, Format, InputFile, ParticleFile, Problem, ReadOptions, Stamp};
use crate::bodies::{Bodies, Population, PopulationKind};
use crate::columns::Column;
use crate::units::{Units, grouped};

pub(super) const FORMAT: Format = Format {
    recognizes: |input| Header::of(input).is_some(),
    read,
    stamp: |input| Ok(Stamp { time: Header::of(input).map(|header| header.time), ..Stamp::default() }),
    writer: None,
};

struct Header {
    count: usize,
    dimensions: usize,
    time: f64,
}

impl Header {
    /// A table can start alike, but its fourth line is a whole row and not one mass.
    fn of(input: &InputFile) -> Option<Self> {
        let head = crate::text::decode(input.head());
        let mut lines = head.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
        let (count, dimensions) = (lines.next()?.parse().ok()?, lines.next()?.parse().ok()?);
        let time = plain_number(lines.next()?)?;
        lines.next()?.replace(['D', 'd'], "e").parse::<f64>().ok()?;
        (2..=3).contains(&dimensions).then_some(Self { count, dimensions, time })
    }
}

fn read(input: &InputFile, _: &ReadOptions, _: &[&'static Column]) -> Result<Contents, Problem> {
    let Header { count, dimensions, time } = Header::of(input).ok_or_else(|| Problem::at_line(1, "it is no count"))?;
    let needed = count.saturating_mul(1 + 2 * dimensions).saturating_add(3);
    let (mut lines, mut numbers, mut last_line) = (Lines::of(input), Vec::new(), 0);
    while numbers.len() <= needed
        && let Some(line) = lines.next()?
    {
        last_line = line.number;
        for word in line.text.split_whitespace() {
            let fault = || Problem::at_line(line.number, "in NEMO's text blocks, it should hold only numbers");
            numbers.push(plain_number(word).ok_or_else(fault)?);
        }
    }
    if numbers.len() < needed {
        let what = format!(
            "NEMO's text blocks end before all {} bodies have a mass, a position and a velocity",
            grouped(count as u64)
        );
        return Err(Problem::at_line(last_line, what));
    }
    let (masses, vectors) = numbers[3..needed].split_at(count);
    let vector = |row: &[f64]| DVec3::new(row[0], row[1], row.get(2).copied().unwrap_or(0.0));
    let [positions, velocities] =
        [0, count].map(|first| vectors.chunks_exact(dimensions).skip(first).take(count).map(vector).collect());
    let bodies = Bodies {
        time,
        masses: masses.to_vec(),
        positions,
        velocities,
        population_of: vec![0; count],
        populations: vec![Population::new("stars", PopulationKind::Stars)],
        ..Bodies::default()
    };
    let more = (numbers.len() > needed).then(|| "more follows the first snapshot, and is not read".to_owned());
    let file =
        ParticleFile { bodies, format: "nemo-text".into(), notices: Vec::from_iter(more), ..ParticleFile::default() };
    Ok(Contents::new(file, UnitClue::Usual(Units::NBODY)))
}
