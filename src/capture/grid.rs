//! A map's own numbers, as a NumPy array or as a FITS image with its units and coordinates.

use std::io::{self, Write};

use fitsio_pure::header::{Card, serialize_header};
use fitsio_pure::primary::build_primary_header;
use fitsio_pure::value::Value;

use super::image::Image;
use crate::render::{Camera, MapScale};
use crate::scene::Scene;
use crate::settings::LookSettings;
use crate::units::{Dimension, Units};

/// A FITS file is made of blocks of this many bytes.
const BLOCK: usize = 2880;

/// How a picture's two channels become one number a pixel.
#[derive(Default)]
pub(super) struct Grid {
    is_speed: bool,
    /// What takes that channel into the file's units.
    factor: f64,
    /// The keywords of a FITS file; `None` for NumPy.
    header: Option<Vec<(String, Value)>>,
}

fn text(text: &str) -> Value {
    Value::String(text.to_owned())
}

impl Grid {
    /// In the bodies' units, for NumPy.
    pub fn new(scale: &MapScale, look: &LookSettings) -> Self {
        let is_speed = look.map.quantity.is_speed();
        Self { is_speed, factor: if is_speed { scale.speed_unit } else { scale.density_unit }, header: None }
    }

    /// Makes it a FITS image. If the scene has a physical scale, it is in solar masses, kpc and km/s.
    pub fn describe(
        &mut self,
        scene: &Scene,
        scale: &MapScale,
        (camera, look): (&Camera, &LookSettings),
        size: [u32; 2],
        time: f64,
    ) {
        let into = |units, dimension| scene.units.factor_to(units, dimension);
        let is_physical = into(Units::GALACTIC, Dimension::Mass).is_some();
        let [mass, length, age] =
            [Dimension::Mass, Dimension::Length, Dimension::Time].map(|it| into(Units::GALACTIC, it).unwrap_or(1.0));
        let speed = into(Units::GADGET, Dimension::Speed).unwrap_or(1.0);
        let (amount, per_mass) = if scale.is_mass { ("solMass", mass) } else { ("count", 1.0) };
        let (unit, factor) = match scale.cut {
            _ if self.is_speed => ("km s-1".to_owned(), speed),
            Some(_) => (format!("{amount} kpc-1 km-1 s"), per_mass / length / speed),
            None => (format!("{amount} kpc-2"), per_mass / length / length),
        };
        self.factor *= factor;

        let (pixel, directions) = (camera.width / f64::from(size[0]), camera.axes());
        let linear = |name, direction| {
            (name, is_physical.then_some("kpc"), camera.offset.dot(direction) * length, pixel * length)
        };
        let [ascension, declination] = look.map.coordinates.unwrap_or_default();
        let velocity =
            |top: f64| ("VELOCITY", is_physical.then_some("km/s"), 0.0, 2.0 * top * speed / f64::from(size[1]));
        let axes = match (look.arcseconds_a_length().map(|factor| factor * pixel), scale.cut) {
            // East is to the left.
            (Some(angle), None) => [
                ("RA---TAN", Some("deg"), ascension, -angle / 3600.0),
                ("DEC--TAN", Some("deg"), declination, angle / 3600.0),
            ],
            (Some(angle), Some(cut)) => [("OFFSET", Some("arcsec"), 0.0, angle), velocity(cut.top_speed)],
            (None, Some(cut)) => [linear("X", directions.x_axis), velocity(cut.top_speed)],
            (None, None) => [linear("X", directions.x_axis), linear("Y", directions.y_axis)],
        };
        let mut header = Vec::new();
        for (((name, unit, middle, step), side), number) in axes.into_iter().zip(size).zip(1..) {
            let numbers = [("CRPIX", 0.5 * f64::from(side + 1)), ("CRVAL", middle), ("CDELT", step)];
            let cards = [("CTYPE", text(name))].into_iter().chain(unit.map(|unit| ("CUNIT", text(unit))));
            let cards = cards.chain(numbers.map(|(key, number)| (key, Value::Float(number))));
            header.extend(cards.map(|(key, value)| (format!("{key}{number}"), value)));
        }
        let title = scene.title.chars().filter(|letter| letter.is_ascii_graphic() || *letter == ' ').take(32);
        let others = [
            ("RADESYS", (look.distance.is_some() && scale.cut.is_none()).then(|| text("ICRS"))),
            ("BUNIT", is_physical.then(|| text(&unit))),
            ("BTYPE", Some(text(look.map.quantity.name()))),
            ("OBJECT", Some(text(&String::from_iter(title)))),
            ("ORIGIN", Some(text(concat!("Holmberg ", env!("CARGO_PKG_VERSION"))))),
            ("SIMTIME", Some(Value::Float(time * age))),
            ("DISTANCE", look.distance.map(|distance| Value::Float(distance * length))),
            ("SLITWID", scale.cut.map(|cut| Value::Float(cut.slit * length))),
            ("COMOVING", scene.unit_labels().cosmology.map(|_| Value::Logical(true))),
        ];
        header.extend(others.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))));
        self.header = Some(header);
    }

    /// The bottom row comes first, so that y rises with the first index.
    fn values(&self, image: &Image) -> impl Iterator<Item = f64> {
        image.bytes.chunks(image.row_bytes()).rev().flat_map(|row| row.as_chunks::<8>().0).map(|pixel| {
            let values = [0, 1].map(|index| f32::from_le_bytes(pixel.as_chunks::<4>().0[index]));
            // Where there is nothing, it has no velocity.
            if self.is_speed && values[0] == 0.0 {
                f64::NAN
            } else {
                f64::from(values[usize::from(self.is_speed)]) * self.factor
            }
        })
    }

    pub fn write(&self, mut file: impl Write, image: &Image) -> io::Result<()> {
        let Some(header) = &self.header else {
            // Version 1.0 of NumPy's format.
            let header =
                format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({}, {}), }}", image.size.y, image.size.x);
            file.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
            writeln!(file, "{header:117}")?;
            return self.values(image).try_for_each(|value| file.write_all(&value.to_le_bytes()));
        };
        let size = image.size.to_array().map(|side| side as usize);
        let serialized = || {
            let mut cards = build_primary_header(-64, &size)?;
            for (key, value) in header {
                cards.push(Card::new(key, value.clone())?);
            }
            serialize_header(&cards)
        };
        file.write_all(&serialized().map_err(|error| io::Error::other(error.to_string()))?)?;
        self.values(image).try_for_each(|value| file.write_all(&value.to_be_bytes()))?;
        let length = 8 * size[0] * size[1];
        file.write_all(&vec![0; length.next_multiple_of(BLOCK) - length])
    }
}
