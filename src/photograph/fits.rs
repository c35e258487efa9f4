//! A FITS image as a picture: stretched to show faint tails, and with the scale that its header gives.

use std::io::Read;
use std::path::Path;

use fitsio_pure::hdu::{Hdu, parse_fits};
use fitsio_pure::image::{image_dimensions, read_image_physical_f32};
use fitsio_pure::value::Value;
use image::RgbaImage;

use super::{LARGEST_FILE, MOST_PIXELS, PhotographError};
use crate::bodies::quantile;
use crate::files::Files;

const SIGNATURE: &[u8] = b"SIMPLE  =";
/// An image's header lies within this many bytes of the start, since only other headers come before it.
const HEADERS: usize = 400_000;

/// Up to `most` bytes of a file that may be gzipped.
fn unpacked(bytes: &[u8], most: usize) -> std::borrow::Cow<'_, [u8]> {
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return bytes.into();
    }
    let mut plain = Vec::new();
    // What is cut short shows as such in what follows.
    let _ = flate2::read::MultiGzDecoder::new(bytes).take(most as u64).read_to_end(&mut plain);
    plain.into()
}

/// Its width, height and number of planes.
fn shape(hdu: &Hdu) -> Option<[usize; 3]> {
    match image_dimensions(hdu).ok()?[..] {
        [width, height, ref rest @ ..] if width > 1 && height > 1 => {
            Some([width, height, rest.iter().fold(1, |planes: usize, &side| planes.saturating_mul(side))])
        }
        _ => None,
    }
}

pub(super) fn has_image(files: &Files, path: &Path) -> bool {
    let head = files.head(path, HEADERS).unwrap_or_default();
    let head = unpacked(&head, HEADERS);
    let is_image = |start: usize| {
        let cards = fitsio_pure::header::parse_header_blocks(&head[start..]).ok()?;
        shape(&Hdu::from_cards(cards, start, start).ok()?)
    };
    let starts = (0..head.len()).step_by(2880).filter(|&start| start == 0 || head[start..].starts_with(b"XTENSION="));
    head.starts_with(SIGNATURE) && starts.take(2).any(|start| is_image(start).is_some())
}

/// The arcseconds across a pixel, from the first of the usual keywords that the headers have.
fn pixel_angle(headers: [&Hdu; 2]) -> Option<f64> {
    let card =
        |key: &str| headers.iter().flat_map(|hdu| &hdu.cards).find(|card| card.keyword_str() == key)?.value.as_ref();
    let number = |key: &str| match *card(key)? {
        Value::Float(number) => Some(number),
        Value::Integer(number) => Some(number as f64),
        _ => None,
    };
    let unit = match card("CUNIT1") {
        Some(Value::String(unit)) => {
            [("deg", 3600.0), ("degree", 3600.0), ("", 3600.0), ("arcmin", 60.0), ("arcsec", 1.0)]
                .into_iter()
                .find_map(|(name, factor)| name.eq_ignore_ascii_case(unit.trim()).then_some(factor))
        }
        _ => Some(3600.0),
    };
    let determinant = |name: &str, diagonal: f64| {
        let at = |place: &str, usual| number(&format!("{name}{place}")).unwrap_or(usual);
        at("1_1", diagonal) * at("2_2", diagonal) - at("1_2", 0.0) * at("2_1", 0.0)
    };
    let of_steps = || Some(number("CDELT1")? * number("CDELT2")? * determinant("PC", 1.0));
    let area = Some(determinant("CD", 0.0)).filter(|area| area.is_normal()).or_else(of_steps);
    // A step of exactly one is what a program writes when it knows none.
    let of_coordinates = area
        .filter(|area| area.abs() != 1.0 || unit == Some(1.0))
        .zip(unit)
        .map(|(area, unit)| unit * area.abs().sqrt());
    of_coordinates
        .or_else(|| ["PIXSCALE", "PIXSCAL1", "SECPIX", "SECPIX1"].into_iter().find_map(number))
        .filter(|angle| (1e-9..1e6).contains(angle))
}

/// The first image, and the arcseconds across it.
pub(super) fn decode(bytes: &[u8]) -> Result<(RgbaImage, Option<f64>), PhotographError> {
    let bytes = &*unpacked(bytes, LARGEST_FILE);
    if !bytes.starts_with(SIGNATURE) {
        return Err(PhotographError::Unknown);
    }
    let damaged = |error: fitsio_pure::Error| PhotographError::Damaged(error.to_string());
    let file = parse_fits(bytes).map_err(damaged)?;
    let (hdu, [width, height, planes]) =
        file.iter().find_map(|hdu| Some((hdu, shape(hdu)?))).ok_or(PhotographError::Empty)?;
    if width.saturating_mul(height).saturating_mul(planes) as u64 > MOST_PIXELS {
        return Err(PhotographError::TooLarge);
    }
    let values = read_image_physical_f32(bytes, hdu).map_err(damaged)?;
    // Three planes are red, green and blue. Of any other cube, the first is shown.
    let values = values.get(..width * height * if planes == 3 { 3 } else { 1 }).ok_or(PhotographError::Empty)?;
    let sample = values.iter().step_by((values.len() / 200_000) | 1).filter(|value| value.is_finite());
    let mut sample = Vec::from_iter(sample.map(|&value| f64::from(value)));
    if sample.is_empty() {
        return Err(PhotographError::Empty);
    }
    let [sky, bright, brightest] = [0.3, 0.998, 1.0].map(|share| quantile(&mut sample, share) as f32);
    let span = [bright - sky, brightest - sky].into_iter().find(|span| span.is_normal()).unwrap_or(1.0);
    let level =
        |index: usize| (255.0 * (30.0 * (values[index % values.len()] - sky) / span).asinh() / 30_f32.asinh()) as u8;
    // The bottom row comes first.
    let pixel = |x: u32, y: u32| {
        let [red, green, blue] =
            [0, 1, 2].map(|plane| level((plane * height + height - 1 - y as usize) * width + x as usize));
        [red, green, blue, 255].into()
    };
    Ok((
        RgbaImage::from_fn(width as u32, height as u32, pixel),
        pixel_angle([hdu, file.primary()]).map(|angle| angle * width as f64),
    ))
}
