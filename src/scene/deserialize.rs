//! Reads typed values out of the tree, with errors that are data.
//!
//! The TOML library's own deserializer turns every error into a sentence at once. This one keeps
//! what serde knows, such as the keys that would have been right, for `advice` to put into words.

use serde::de::value::MapAccessDeserializer;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, Expected, IntoDeserializer, Unexpected, Visitor,
};

use super::tree::{Entry, Node, Place, Value};

/// A value that could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{problem:?}")]
pub(super) struct ReadError {
    pub problem: Problem,
    /// The dotted key and the place of the innermost value at fault.
    pub at: Option<(String, Place)>,
}

#[derive(Debug)]
pub(super) enum Problem {
    UnknownKey {
        given: String,
        known: &'static [&'static str],
    },
    UnknownValue {
        given: String,
        known: &'static [&'static str],
    },
    MissingKey(&'static str),
    WrongType {
        found: String,
        expected: String,
    },
    TableForList,
    TooMany {
        most: usize,
    },
    /// One of our own types refused it, in its own words.
    Refused(String),
}

impl From<Problem> for ReadError {
    fn from(problem: Problem) -> Self {
        Self { problem, at: None }
    }
}

impl de::Error for ReadError {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Problem::Refused(message.to_string()).into()
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Bool(value) => format!("`{value}`"),
            Unexpected::Signed(number) => format!("the number {number}"),
            Unexpected::Unsigned(number) => format!("the number {number}"),
            Unexpected::Float(number) => format!("the number {number:?}"),
            Unexpected::Str(text) => format!("the text {text:?}"),
            Unexpected::Seq => "a list".into(),
            Unexpected::Map => "a table".into(),
            other => other.to_string(),
        };
        Problem::WrongType { found, expected: expected.to_string() }.into()
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn unknown_variant(given: &str, known: &'static [&'static str]) -> Self {
        Problem::UnknownValue { given: given.into(), known }.into()
    }

    fn unknown_field(given: &str, known: &'static [&'static str]) -> Self {
        Problem::UnknownKey { given: given.into(), known }.into()
    }

    fn missing_field(name: &'static str) -> Self {
        Problem::MissingKey(name).into()
    }
}

/// Reads `node`, whose dotted key is `key`.
pub(super) fn read<T: DeserializeOwned>(node: &Node, key: &str) -> Result<T, ReadError> {
    Reader { node, key: key.into() }.read(std::marker::PhantomData)
}

struct Reader<'a> {
    node: &'a Node,
    key: String,
}

impl Reader<'_> {
    /// Reads the value, and marks an error with its place unless one within it is at fault.
    fn read<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, ReadError> {
        let (key, place) = (self.key.clone(), &self.node.place);
        seed.deserialize(self).map_err(|error| ReadError { at: error.at.or(Some((key, place.clone()))), ..error })
    }

    fn child<'b>(&self, name: impl std::fmt::Display, node: &'b Node) -> Reader<'b> {
        Reader { node, key: if self.key.is_empty() { name.to_string() } else { format!("{}.{name}", self.key) } }
    }

    /// Visits the value. If it is of the wrong type, the error asks for `wanted` and not for a Rust type.
    fn expecting<'de, V: Visitor<'de>>(self, wanted: &str, visitor: V) -> Result<V::Value, ReadError> {
        self.deserialize_any(visitor).map_err(|error| match error {
            ReadError { problem: Problem::WrongType { found, .. }, at: None } => {
                Problem::WrongType { found, expected: wanted.into() }.into()
            }
            other => other,
        })
    }
}

macro_rules! expect {
    ($($wanted:literal: $($method:ident)+;)+) => {$($(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
            self.expecting($wanted, visitor)
        }
    )+)+};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match &self.node.value {
            Value::Boolean(value) => visitor.visit_bool(*value),
            Value::Integer(number) => match (i64::try_from(*number), u64::try_from(*number)) {
                (Ok(signed), _) => visitor.visit_i64(signed),
                (_, Ok(unsigned)) => visitor.visit_u64(unsigned),
                _ => visitor.visit_f64(*number as f64),
            },
            Value::Float(number) => visitor.visit_f64(*number),
            Value::Text(text) => visitor.visit_str(text),
            Value::List(items) => {
                let mut list = ListReader { list: &self, items, taken: 0 };
                let value = visitor.visit_seq(&mut list)?;
                if list.taken < items.len() { Err(Problem::TooMany { most: list.taken }.into()) } else { Ok(value) }
            }
            Value::Table(entries) => visitor.visit_map(TableReader { table: &self, entries }),
        }
    }

    expect! {
        "true or false": deserialize_bool;
        "a whole number, 0 or more": deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64;
        "a whole number": deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64;
        "a number": deserialize_f32 deserialize_f64;
        "text in quotes": deserialize_str deserialize_string;
        "a table of keys, in braces or under a [heading]": deserialize_map;
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, ReadError> {
        self.deserialize_map(visitor)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self.node.value {
            Value::Table(_) => Err(Problem::TableForList.into()),
            _ => self.expecting("a list in square brackets", visitor),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, ReadError> {
        let wanted = format!("a list of {length} values in square brackets");
        match &self.node.value {
            Value::List(items) if items.len() < length => {
                Err(Problem::WrongType { found: format!("a list of {}", items.len()), expected: wanted }.into())
            }
            _ => self.expecting(&wanted, visitor),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, names: &[&str], visitor: V) -> Result<V::Value, ReadError> {
        match &self.node.value {
            Value::Text(text) => visitor.visit_enum(text.as_str().into_deserializer()),
            Value::Table(entries) if entries.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(TableReader { table: &self, entries }))
            }
            _ => self.expecting(&format!("one of {}", names.join(", ")), visitor),
        }
    }

    /// TOML has no null: a value that is there is `Some`.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! { char bytes byte_buf unit unit_struct identifier ignored_any }
}

struct ListReader<'a> {
    list: &'a Reader<'a>,
    items: &'a [Node],
    taken: usize,
}

impl<'de> de::SeqAccess<'de> for ListReader<'_> {
    type Error = ReadError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, ReadError> {
        let Some(item) = self.items.get(self.taken) else { return Ok(None) };
        self.taken += 1;
        self.list.child(self.taken, item).read(seed).map(Some)
    }
}

struct TableReader<'a> {
    table: &'a Reader<'a>,
    /// Those whose values are still to be read.
    entries: &'a [Entry],
}

impl<'de> de::MapAccess<'de> for TableReader<'_> {
    type Error = ReadError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, ReadError> {
        let Some(Entry { name, place, .. }) = self.entries.first() else { return Ok(None) };
        let written = Node { value: Value::Text(name.clone()), place: place.clone() };
        self.table.child(name, &written).read(seed).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, ReadError> {
        let entry = self.entries.split_off_first().expect("serde asks for a value only after its key");
        self.table.child(&entry.name, &entry.node).read(seed)
    }
}
