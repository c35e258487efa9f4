//! Saving changes into the user's own scene file, which keeps its comments, its units and its layout.

use toml_edit::visit_mut::VisitMut;
use toml_edit::{ArrayOfTables, DocumentMut, Item, TableLike, Value};

use super::document::{Document, decode};
use super::save::Exponents;
use super::{Scene, SceneError};
use crate::units::{Unit, Units, significant};

/// A list that was changed both in the window and in the file.
struct Conflict(String);

impl Scene {
    /// The file `bytes` with every change from `base` to this scene, and nothing else, made to it.
    pub(crate) fn merged_into(&self, base: &Scene, name: &str, bytes: &[u8]) -> Result<String, SceneError> {
        let text = decode(bytes);
        let mut file: DocumentMut = text.parse().map_err(|_| match Document::parse(name, &text) {
            Err(error) => error,
            Ok(_) => SceneError::within(name, "it cannot be edited in place"),
        })?;
        let (old, new) = (base.written_in_full()?, self.written_in_full()?);
        let merge = Merge { units: self.units, is_rounded: false };
        merge.table(file.as_table_mut(), old.as_table(), new.as_table()).map_err(|Conflict(key)| {
            SceneError::within(name, format!("its `{key}` was changed both in the file and here"))
        })?;
        let merged = file.to_string();
        Document::parse(name, &merged)?.scene(self.units)?;
        let mark = if bytes.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
        Ok(format!("{mark}{}", if bytes.contains(&b'\r') { merged.replace('\n', "\r\n") } else { merged }))
    }
}

/// A value without its spelling.
fn plain(item: &Item) -> Option<toml::Value> {
    let mut value = item.clone().into_value().ok()?;
    value.decor_mut().clear();
    value.to_string().parse().ok()
}

/// The tables of a list, whether they stand under headings or between braces.
fn tables(item: &Item) -> Option<Vec<Item>> {
    match item {
        Item::ArrayOfTables(list) => Some(list.iter().cloned().map(Item::Table).collect()),
        _ => item.as_array()?.iter().map(|value| value.is_inline_table().then(|| Item::Value(value.clone()))).collect(),
    }
}

#[derive(Clone, Copy)]
struct Merge {
    units: Units,
    /// Whether numbers are of the view, where a dragged slider's last digits are only clutter.
    is_rounded: bool,
}

impl Merge {
    fn of_key(self, key: &str) -> Self {
        let is_rounded = matches!(key, "look" | "camera" | "film")
            || (self.is_rounded && !matches!(key, "center" | "time" | "trace"));
        Self { is_rounded, ..self }
    }

    fn table(self, file: &mut dyn TableLike, old: &dyn TableLike, new: &dyn TableLike) -> Result<(), Conflict> {
        old.iter().filter(|(key, _)| !new.contains_key(key)).for_each(|(key, _)| drop(file.remove(key)));
        for (key, new) in new.iter().filter(|(key, new)| old.get(key).and_then(plain) != plain(new)) {
            let (merge, old) = (self.of_key(key), old.get(key).unwrap_or(&Item::None));
            // A table is filled in with only what has changed in it.
            if new.is_table() && old.is_table() && !file.contains_key(key) {
                file.insert(key, toml_edit::table());
            }
            match file.get_mut(key) {
                Some(written) => merge.item(key, written, old, new)?,
                None => drop(file.insert(key, merge.fresh(new))),
            }
        }
        Ok(())
    }

    fn item(self, key: &str, written: &mut Item, old: &Item, new: &Item) -> Result<(), Conflict> {
        if let (Some(file), Some(old), Some(new)) =
            (written.as_table_like_mut(), old.as_table_like(), new.as_table_like())
        {
            return self.table(file, old, new);
        }
        if let (Some(items), Some(old), Some(new)) = (tables(written), tables(old), tables(new)) {
            return self.list(key, items, &old, &new).map(|items| relist(written, items));
        }
        match (written.as_value_mut(), self.fresh(new).into_value()) {
            (Some(written), Ok(new)) => self.value(written, new),
            _ => *written = self.fresh(new),
        }
        Ok(())
    }

    /// An item that is as it was keeps its own text, wherever it has moved to.
    fn list(self, key: &str, mut items: Vec<Item>, old: &[Item], new: &[Item]) -> Result<Vec<Item>, Conflict> {
        if items.len() != old.len() {
            return Err(Conflict(key.to_owned()));
        }
        let mut merged = Vec::new();
        for (place, new_item) in new.iter().enumerate() {
            let same = (0..old.len()).find(|&at| !items[at].is_none() && plain(&old[at]) == plain(new_item));
            let is_edited =
                |at: &usize| old.len() == new.len() && new.iter().all(|other| plain(other) != plain(&old[*at]));
            merged.push(match same.or(Some(place).filter(is_edited)) {
                Some(at) => {
                    let mut item = std::mem::take(&mut items[at]);
                    self.item(key, &mut item, &old[at], new_item).map(|()| item)?
                }
                None => self.fresh(new_item),
            });
        }
        Ok(merged)
    }

    fn value(self, written: &mut Value, new: Value) {
        let decor = written.decor().clone();
        match (&mut *written, new) {
            (Value::Array(items), Value::Array(new)) if items.len() == new.len() => {
                items.iter_mut().zip(new).for_each(|(item, new)| self.value(item, new));
            }
            (Value::String(text), Value::Float(number))
                if let Some(text) = self.in_unit_of(text.value(), *number.value()) =>
            {
                *written = text.into()
            }
            (_, new) => *written = new,
        }
        *written.decor_mut() = decor;
    }

    /// `value` in the unit of text such as `25 kpc`.
    fn in_unit_of(self, text: &str, value: f64) -> Option<String> {
        let (dimension, name) =
            (text.parse::<Unit>().ok()?.dimension(), text.trim_start_matches(|c| "0123456789+-._eE ".contains(c)));
        let count = value / self.units.parse(&format!("1 {name}"), dimension).ok()?;
        Some(format!("{} {name}", significant(count, if self.is_rounded { 6 } else { 14 })))
    }

    /// What the file does not have yet, with no place of its own in it.
    fn fresh(self, item: &Item) -> Item {
        let mut item = match (item, item.as_float()) {
            (Item::Table(table), _) => {
                Item::Table(table.iter().map(|(key, item)| (key, self.of_key(key).fresh(item))).collect())
            }
            (Item::ArrayOfTables(list), _) => {
                let tables = list.iter().filter_map(|table| self.fresh(&Item::Table(table.clone())).into_table().ok());
                Item::ArrayOfTables(tables.collect())
            }
            (_, Some(number)) if self.is_rounded => toml_edit::value(significant(number, 6).parse().unwrap_or(number)),
            _ => item.clone(),
        };
        Exponents.visit_item_mut(&mut item);
        item
    }
}

/// Puts the items in a list's place, in the style that it had.
fn relist(written: &mut Item, items: Vec<Item>) {
    let Some(array) = written.as_array_mut() else {
        let mut tables: ArrayOfTables = items.into_iter().filter_map(|item| item.into_table().ok()).collect();
        // Tables are printed by their positions, and those that share one stay in order.
        let first = written.as_array_of_tables().and_then(|old| old.get(0)?.position());
        if tables.iter().any(|table| table.position().is_none()) {
            tables.iter_mut().for_each(|table| table.set_position(first));
        }
        *written = Item::ArrayOfTables(tables);
        return;
    };
    let indent = array.iter().filter_map(|value| value.decor().prefix()?.as_str()?.rsplit_once('\n')).next();
    let prefix = indent.map_or(" ".to_owned(), |(_, indent)| format!("\n{indent}"));
    array.clear();
    for item in items {
        let is_new = !item.is_value();
        let Ok(value) = item.into_value() else { continue };
        array.push_formatted(if is_new { value.decorated(&prefix, "") } else { value });
    }
}
