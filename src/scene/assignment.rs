//! `KEY=VALUE`: one change to a scene, from a flag, a comparison or a lesson.

use std::str::FromStr;

use toml::de::DeValue;

use super::SceneError;
use super::advice::DEEPEST;
use super::tree::{Entry, Node, Place, Value, item_index};

/// A new value for one of a scene's keys, such as `galaxy.2.inclination=180`.
///
/// An item of a list is picked by its place, counting from 1, or by its name. With neither, every
/// item is changed. A value that is not TOML is text, so `simulation.dt=2 Myr` needs no quotes.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    key: String,
    value: Node,
    /// What an error calls it.
    label: String,
}

impl FromStr for Assignment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, such as encounter.pericenter=20kpc")?;
        Ok(Self::flag(format!("--set {text}"), key.trim(), value.trim()))
    }
}

impl Assignment {
    /// Sets `key` to `value`.
    pub fn new(key: &str, value: impl Into<toml::Value>) -> Self {
        let value = value.into();
        Self::labeled(format!("{key} = {value}"), key, value.into())
    }

    /// Sets `key` to what was typed for a flag.
    pub(crate) fn flag(label: String, key: &str, typed: &str) -> Self {
        let value = match (DeValue::parse(typed), typed.parse::<f64>()) {
            (Ok(value), _) => value.into(),
            // TOML has no `.5` or `NaN`.
            (_, Ok(number)) => toml::Value::from(number).into(),
            _ => toml::Value::from(typed).into(),
        };
        Self::labeled(label, key, value)
    }

    fn labeled(label: String, key: &str, value: Node) -> Self {
        Self { key: key.to_owned(), value: value.written_at(&Place::Assignment(label.as_str().into())), label }
    }

    pub(crate) fn key(&self) -> &str {
        &self.key
    }

    /// How it was given, such as `--seed 3`.
    pub(super) fn label(&self) -> &str {
        &self.label
    }

    /// The top-level key that it changes, or changes something in.
    pub(crate) fn root(&self) -> &str {
        self.key.split(['.', '[']).next().unwrap_or_default()
    }

    /// Makes the change. Whatever it adds has this assignment as its place, so that an error leads back here.
    pub(super) fn apply(&self, root: &mut Node) -> Result<(), SceneError> {
        let path: Vec<&str> = self.key.split(['.', '[']).map(|part| part.trim_end_matches(']')).collect();
        let result = match path.len() > DEEPEST || path.contains(&"") {
            true => Err(format!("a key is up to {DEEPEST} names joined by dots, such as simulation.dt")),
            false => set(root, "", &path, &self.value),
        };
        result.map_err(|message| SceneError::within(&self.label, message))
    }
}

/// Sets what `path` leads to from `target`, which is called `name`.
fn set(target: &mut Node, name: &str, path: &[&str], value: &Node) -> Result<(), String> {
    let Some((&first, rest)) = path.split_first() else {
        *target = value.clone();
        return Ok(());
    };
    match &mut target.value {
        Value::Table(entries) if entries.is_empty() && !name.is_empty() && first.parse::<usize>().is_ok() => {
            Err(format!("the scene has no `{name}` list to pick from"))
        }
        Value::Table(entries) => {
            let index = entries.iter().position(|entry| entry.name == first).unwrap_or_else(|| {
                let place = value.place.clone();
                entries.push(Entry { name: first.into(), node: Node::empty_table(place.clone()), place });
                entries.len() - 1
            });
            set(&mut entries[index].node, first, rest, value)
        }
        Value::List(items) => match item_index(items, first) {
            Some(index) if index < items.len() => set(&mut items[index], name, rest, value),
            Some(_) => Err(format!("`{name}` has no item {first}; its items count from 1 to {}", items.len())),
            None => items.iter_mut().try_for_each(|item| set(item, name, path, value)),
        },
        _ => Err(format!("`{name}` is a plain value, with no `{first}` in it")),
    }
}

/// The values in a list such as `1,2` or `[0,1,0],[1,0,0]`, which commas part only outside brackets and quotes.
pub(crate) fn split_values(text: &str) -> Vec<&str> {
    let (mut depth, mut quote) = (0, None);
    let parts = |letter: char| {
        match (quote, letter) {
            (None, '"' | '\'') => quote = Some(letter),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth -= 1,
            _ => quote = quote.filter(|&open| open != letter),
        }
        letter == ',' && depth == 0 && quote.is_none()
    };
    text.split(parts).map(str::trim).collect()
}
