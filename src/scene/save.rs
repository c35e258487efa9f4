//! A scene as short, readable TOML.

use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{DocumentMut, Formatted, Item, Table, Value};

use super::document::Document;
use super::{Scene, SceneError};

/// Written even at their defaults: the first two are what the rest is read by, and the others would be estimated.
const ALWAYS: [&str; 4] = ["version", "units", "softening", "dt"];

impl Scene {
    /// The scene's text, without the values that are defaults. Reading it gives back the same scene.
    pub fn to_toml(&self) -> Result<String, SceneError> {
        let mut document = self.written_in_full()?;
        prune(&mut document, Scene::default().written_in_full()?.as_table());
        Exponents.visit_document_mut(&mut document);
        Ok(document.to_string())
    }

    /// The value of a dotted key, as `--set` names it, if the scene has one.
    pub(crate) fn get(&self, key: &str) -> Option<toml::Value> {
        let document = Document::of("", self).ok()?;
        // A key that is set for a whole list is read from its first item.
        let of_first = key.replacen('.', ".1.", 1);
        document.get(if document.has(key) { key } else { &of_first }).ok()?
    }

    /// Notices of what moves its bodies, but has no place in a particle file with this extension.
    pub(crate) fn lost_in(&self, extension: &str) -> Vec<String> {
        let notice = format!("a .{extension} file holds the bodies but not the fixed potentials; .hdf5 keeps both");
        Vec::from_iter((extension != "hdf5" && !self.potentials.is_empty()).then_some(notice))
    }

    pub(super) fn written_in_full(&self) -> Result<DocumentMut, SceneError> {
        let text = toml::to_string(self).map_err(|error| SceneError::Unwritable(error.to_string()))?;
        text.parse().map_err(|error: toml_edit::TomlError| SceneError::Unwritable(error.to_string()))
    }
}

fn prune(table: &mut Table, defaults: &Table) {
    table.retain(|key, item| match (item, defaults.get(key)) {
        (Item::Table(inner), Some(Item::Table(defaults))) => {
            prune(inner, defaults);
            !inner.is_empty()
        }
        (Item::Value(value), Some(Item::Value(default))) => {
            ALWAYS.contains(&key) || value.to_string() != default.to_string()
        }
        _ => true,
    });
}

/// Writes 1200000000000.0 as 1.2e12.
pub(super) struct Exponents;

impl VisitMut for Exponents {
    fn visit_value_mut(&mut self, value: &mut Value) {
        let is_long = |number: &Formatted<f64>| *number.value() != 0.0 && !(1e-4..1e6).contains(&number.value().abs());
        if let Value::Float(number) = value
            && is_long(number)
            && let Ok(mut short) = format!("{:e}", number.value()).parse::<Value>()
        {
            *short.decor_mut() = number.decor().clone();
            *value = short;
        }
        visit_mut::visit_value_mut(self, value);
    }
}

/// TOML has no null, so a schema's mentions of it would only mislead an editor.
pub(super) fn without_nulls(schema: serde_json::Value) -> serde_json::Value {
    use serde_json::Value::{Array, Null, Object};
    match schema {
        Array(items) => {
            let is_null = |item: &serde_json::Value| item == "null" || item["type"] == "null" || *item == Null;
            Array(items.into_iter().filter(|item| !is_null(item)).map(without_nulls).collect())
        }
        Object(keys) => {
            Object(keys.into_iter().filter(|(_, value)| *value != Null).map(|(k, v)| (k, without_nulls(v))).collect())
        }
        plain => plain,
    }
}
