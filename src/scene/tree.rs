//! A scene's keys and values before they have a meaning, each with the place where it was written.

use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::DeValue;

/// Where a key or a value was written.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Place {
    /// These bytes of the scene's text.
    Text(Range<usize>),
    /// An assignment, by its label.
    Assignment(Arc<str>),
    /// The program made it.
    #[default]
    Nowhere,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Node {
    pub value: Value,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Boolean(bool),
    Integer(i128),
    Float(f64),
    Text(String),
    List(Vec<Node>),
    Table(Vec<Entry>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Entry {
    pub name: String,
    /// Where the name was written.
    pub place: Place,
    pub node: Node,
}

impl From<Spanned<DeValue<'_>>> for Node {
    fn from(parsed: Spanned<DeValue>) -> Self {
        let place = Place::Text(parsed.span());
        let float = |digits: &str| Value::Float(digits.parse().unwrap_or(f64::NAN));
        let value = match parsed.into_inner() {
            DeValue::Boolean(value) => Value::Boolean(value),
            DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
                .map_or_else(|_| float(&number.to_string()), Value::Integer),
            DeValue::Float(number) => float(number.as_str()),
            DeValue::String(text) => Value::Text(text.into_owned()),
            DeValue::Datetime(date) => Value::Text(date.to_string()),
            DeValue::Array(items) => Value::List(items.into_iter().map(Node::from).collect()),
            DeValue::Table(table) => {
                let entries = table.into_iter().map(|(name, value)| Entry {
                    place: Place::Text(name.span()),
                    name: name.into_inner().into_owned(),
                    node: value.into(),
                });
                Value::Table(entries.collect())
            }
        };
        Self { value, place }
    }
}

impl From<toml::Value> for Node {
    fn from(value: toml::Value) -> Self {
        let entry = |(name, value): (String, toml::Value)| Entry { name, place: Place::Nowhere, node: value.into() };
        let value = match value {
            toml::Value::Boolean(value) => Value::Boolean(value),
            toml::Value::Integer(number) => Value::Integer(number.into()),
            toml::Value::Float(number) => Value::Float(number),
            toml::Value::String(text) => Value::Text(text),
            toml::Value::Datetime(date) => Value::Text(date.to_string()),
            toml::Value::Array(items) => Value::List(items.into_iter().map(Node::from).collect()),
            toml::Value::Table(table) => Value::Table(table.into_iter().map(entry).collect()),
        };
        Self { value, place: Place::Nowhere }
    }
}

impl Node {
    pub fn empty_table(place: Place) -> Self {
        Self { value: Value::Table(Vec::new()), place }
    }

    /// The same value, with all that is in it written at `place`.
    pub fn written_at(mut self, place: &Place) -> Self {
        let entry = |Entry { name, node, .. }| Entry { name, place: place.clone(), node: node.written_at(place) };
        self.value = match self.value {
            Value::List(items) => Value::List(items.into_iter().map(|item| item.written_at(place)).collect()),
            Value::Table(entries) => Value::Table(entries.into_iter().map(entry).collect()),
            plain => plain,
        };
        Self { place: place.clone(), ..self }
    }

    fn child(&self, name: &str) -> Option<&Node> {
        match &self.value {
            Value::List(items) => items.get(item_index(items, name)?),
            Value::Table(entries) => entries.iter().find(|entry| entry.name == name).map(|entry| &entry.node),
            _ => None,
        }
    }

    /// The value at a dotted key, or with `""` this one.
    pub fn find(&self, key: &str) -> Option<&Node> {
        key.split_terminator('.').try_fold(self, Node::child)
    }

    /// Where a dotted key is written, or else as much of it as is.
    pub fn place_of(&self, key: &str) -> Place {
        let mut node = self;
        let deepest = key.split('.').map_while(|name| node.child(name).inspect(|child| node = child)).last();
        deepest.map_or(Place::Nowhere, |node| node.place.clone())
    }

    /// Keeps only some of a table's keys.
    pub fn retain(&mut self, keep: impl Fn(&Entry) -> bool) {
        if let Value::Table(entries) = &mut self.value {
            entries.retain(keep);
        }
    }

    /// The first value that lies `depth` tables and lists down.
    pub fn first_at_depth(&self, depth: usize) -> Option<&Node> {
        let Some(deeper) = depth.checked_sub(1) else { return Some(self) };
        match &self.value {
            Value::List(items) => items.iter().find_map(|item| item.first_at_depth(deeper)),
            Value::Table(entries) => entries.iter().find_map(|entry| entry.node.first_at_depth(deeper)),
            _ => None,
        }
    }
}

/// The index that a number from 1, or an item's `name`, stands for. It is out of range for a number that is.
pub(super) fn item_index(items: &[Node], word: &str) -> Option<usize> {
    let is_named = |item: &Node| matches!(item.find("name"), Some(Node { value: Value::Text(name), .. }) if name.eq_ignore_ascii_case(word));
    word.parse::<usize>().ok().map(|number| number.wrapping_sub(1)).or_else(|| items.iter().position(is_named))
}
