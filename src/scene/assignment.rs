//! `KEY=VALUE`: one change to a scene, from a flag, a comparison or a lesson.

use std::borrow::Cow;
use std::ops::Range;
use std::str::FromStr;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::document::DEEPEST;

/// A new value for one of a scene's keys, such as `galaxy.2.inclination=180`.
///
/// An item of a list is picked by its place, counting from 1, or by its name. With neither, every
/// item is changed. A value that is not TOML is text, so `simulation.dt=2 Myr` needs no quotes.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    key: String,
    value: String,
    /// What an error calls it.
    pub(super) label: String,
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
        let value = value.into().to_string();
        Self::flag(format!("{key} = {value}"), key, &value)
    }

    /// Sets `key` to what was typed for a flag.
    pub(crate) fn flag(label: String, key: &str, typed: &str) -> Self {
        let value = match (DeValue::parse(typed), typed.parse::<f64>()) {
            (Ok(_), _) => typed.to_owned(),
            // TOML has no `.5` or `NaN`.
            (_, Ok(number)) => toml::Value::from(number).to_string(),
            _ => toml::Value::from(typed).to_string(),
        };
        Self { key: key.to_owned(), value, label }
    }

    /// The first part of its key.
    pub(crate) fn root(&self) -> &str {
        self.key.split('.').next().unwrap_or_default()
    }

    /// Makes the change. Whatever it adds is marked with `span`, so that an error leads back here.
    pub(super) fn apply<'a>(&'a self, table: &mut DeTable<'a>, span: Range<usize>) -> Result<(), String> {
        let path: Vec<&str> = self.key.split(['.', '[']).map(|part| part.trim_end_matches(']')).collect();
        if path.len() > DEEPEST || path.contains(&"") {
            return Err(format!("a key is up to {DEEPEST} names joined by dots, such as simulation.dt"));
        }
        let value = DeValue::parse(&self.value).map_err(|error| error.message().to_owned())?;
        set_in_table(table, &path, &marked(value.into_inner(), &span))
    }
}

fn marked<'a>(value: DeValue<'a>, span: &Range<usize>) -> Spanned<DeValue<'a>> {
    let inner = |value: Spanned<DeValue<'a>>| marked(value.into_inner(), span);
    let key = |key: Spanned<Cow<'a, str>>| Spanned::new(span.clone(), key.into_inner());
    let value = match value {
        DeValue::Array(items) => DeValue::Array(items.into_iter().map(inner).collect()),
        DeValue::Table(table) => {
            DeValue::Table(table.into_iter().map(|(name, item)| (key(name), inner(item))).collect())
        }
        plain => plain,
    };
    Spanned::new(span.clone(), value)
}

fn set_in_table<'a>(table: &mut DeTable<'a>, path: &[&'a str], value: &Spanned<DeValue<'a>>) -> Result<(), String> {
    let [name, rest @ ..] = path else { return Ok(()) };
    let key = Spanned::new(value.span(), Cow::Borrowed(*name));
    let entry = table.entry(key).or_insert_with(|| Spanned::new(value.span(), DeValue::Table(DeTable::new())));
    set(entry, name, rest, value)
}

fn set<'a>(
    target: &mut Spanned<DeValue<'a>>,
    name: &str,
    path: &[&'a str],
    value: &Spanned<DeValue<'a>>,
) -> Result<(), String> {
    let Some((first, rest)) = path.split_first() else {
        *target = value.clone();
        return Ok(());
    };
    match target.get_mut() {
        DeValue::Table(table) if table.is_empty() && first.parse::<usize>().is_ok() => {
            Err(format!("the scene has no `{name}` list to pick from"))
        }
        DeValue::Table(table) => set_in_table(table, path, value),
        DeValue::Array(items) => match item_named(items, first) {
            Some(index) if index < items.len() => set(&mut items.as_mut()[index], name, rest, value),
            Some(_) => Err(format!("`{name}` has no item {first}; its items count from 1 to {}", items.len())),
            None => items.iter_mut().try_for_each(|item| set(item, name, path, value)),
        },
        _ => Err(format!("`{name}` is a plain value, with no `{first}` in it")),
    }
}

/// The index that a number or a name stands for. It is out of range for a number that is.
pub(super) fn item_named(items: &[Spanned<DeValue>], word: &str) -> Option<usize> {
    let is_named = |item: &Spanned<DeValue>| {
        item.get_ref()
            .get("name")
            .and_then(|name| name.get_ref().as_str())
            .is_some_and(|name| name.eq_ignore_ascii_case(word))
    };
    word.parse::<usize>().ok().map(|number| number.wrapping_sub(1)).or_else(|| items.iter().position(is_named))
}
