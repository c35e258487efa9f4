//! The universes of Princeton's COS 126: a count, a radius, that many rows in SI, then free prose.

use super::cells::Delimiter;
use super::layout::Layout;
use super::number::{is_number, plain_number};
use super::roles::{Role, TableColumn};
use super::sample::SampleLine;
use crate::formats::guess_units::UnitClue;
use crate::units::Units;

/// The value of G that the assignment prescribes.
const GRAVITY: f64 = 6.67e-11;

pub fn layout(lines: &[&SampleLine]) -> Option<Layout> {
    let heading = if lines.first()?.text.split_whitespace().count() == 2 { 1 } else { 2 };
    let (heading, rows) = lines.split_at_checked(heading)?;
    let words: Vec<&str> = heading.iter().flat_map(|line| line.text.split_whitespace()).collect();
    let ([count, radius], first) = (&words[..], rows.first()?) else { return None };
    let count: usize = count.parse().ok()?;
    plain_number(radius)?;
    let cells = Delimiter::Spaces.split(&first.text);
    // An image's name follows the five numbers, or in the Barnes-Hut assignment a colour.
    let is_colour = cells.len() == 8 && cells[5..].iter().all(|cell| cell.parse::<u8>().is_ok());
    if cells.iter().take_while(|cell| is_number(cell)).count() != 5 && !is_colour {
        return None;
    }
    let roles = [Role::Position(0), Role::Position(1), Role::Velocity(0), Role::Velocity(1), Role::Mass];
    let mut columns = roles.map(TableColumn::from).to_vec();
    // A picture names a body only where each has its own.
    let images: Vec<_> = rows.iter().take(count).filter_map(|line| line.text.split_whitespace().nth(5)).collect();
    let are_distinct = count <= 100 && images.iter().enumerate().all(|(at, image)| !images[..at].contains(image));
    if !is_colour && images.len() == count && are_distinct {
        columns.push(Role::Name.into());
    }
    Some(Layout {
        format: "princeton",
        units: Some(UnitClue::Stated(Units::SI.with_gravity(GRAVITY))),
        stated_rows: vec![count],
        is_princeton: true,
        ..Layout::new(first.number, Delimiter::Spaces, columns)
    })
}

/// `earth.gif` names the body `earth`.
pub fn name_of(image: &str) -> &str {
    image.rsplit_once('.').map_or(image, |(stem, _)| stem)
}
