//! Scene values that are a bare number or text such as `"25 kpc"`.
//!
//! A field opts in with `#[serde(deserialize_with = "quantity::length")]`. It is converted while
//! it is being read, so that an error still knows its line. Serde passes no context down, so
//! [`with_units`] lends the scene's units to the thread for that time.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use glam::DVec3;
use serde::de::{self, Deserialize, Deserializer, Visitor};

use super::{Dimension, Units};

thread_local! {
    static UNITS: Cell<Units> = const { Cell::new(Units::NBODY) };
}

/// Runs `read`, converting every quantity that it deserializes into `units`.
pub fn with_units<T>(units: Units, read: impl FnOnce() -> T) -> T {
    let outer = UNITS.replace(units);
    let result = read();
    UNITS.set(outer);
    result
}

const DIMENSIONS: [Dimension; 4] = [Dimension::Mass, Dimension::Length, Dimension::Speed, Dimension::Time];

/// One converted number, of the dimension at index `D`. `Quantity` alone names its JSON Schema.
pub struct Quantity<const D: usize = 0>(f64);

impl<'de, const D: usize> Deserialize<'de> for Quantity<D> {
    fn deserialize<De: Deserializer<'de>>(deserializer: De) -> Result<Self, De::Error> {
        deserializer.deserialize_any(QuantityVisitor(DIMENSIONS[D])).map(Self)
    }
}

impl schemars::JsonSchema for Quantity {
    fn schema_name() -> Cow<'static, str> {
        "Quantity".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "description": "A number in the scene's units, or text with a unit such as \"25 kpc\".",
            "type": ["number", "string"],
        })
    }
}

struct QuantityVisitor(Dimension);

impl Visitor<'_> for QuantityVisitor {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a number, or a {} such as \"{}\"", self.0, self.0.example())
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<f64, E> {
        if value.is_finite() { Ok(value) } else { Err(E::custom(super::UnitError::NotFinite(value.to_string()))) }
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<f64, E> {
        Ok(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<f64, E> {
        Ok(value as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<f64, E> {
        UNITS.get().parse(text, self.0).map_err(E::custom)
    }
}

/// A field type made of quantities.
pub trait Quantities: Sized {
    /// The same shape with a [`Quantity`] in place of each number.
    type Written<const D: usize>: de::DeserializeOwned;

    /// Unwraps the numbers.
    fn from_written<const D: usize>(written: Self::Written<D>) -> Self;
}

impl Quantities for f64 {
    type Written<const D: usize> = Quantity<D>;

    fn from_written<const D: usize>(written: Quantity<D>) -> Self {
        written.0
    }
}

impl Quantities for DVec3 {
    type Written<const D: usize> = [Quantity<D>; 3];

    fn from_written<const D: usize>(written: [Quantity<D>; 3]) -> Self {
        written.map(|quantity| quantity.0).into()
    }
}

impl<T: Quantities> Quantities for Option<T> {
    type Written<const D: usize> = Option<T::Written<D>>;

    fn from_written<const D: usize>(written: Self::Written<D>) -> Self {
        written.map(T::from_written)
    }
}

macro_rules! readers {
    ($($name:ident = $index:literal),*) => {$(
        #[doc = concat!("Reads a field that holds a ", stringify!($name), ".")]
        pub fn $name<'de, De: Deserializer<'de>, T: Quantities>(deserializer: De) -> Result<T, De::Error> {
            <T::Written<$index>>::deserialize(deserializer).map(T::from_written)
        }
    )*};
}

readers!(mass = 0, length = 1, speed = 2, time = 3);
