//! A scene's text with the changes made to it, and errors that point at the line or flag at fault.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::assignment::item_named;
use super::{Assignment, Scene, SceneError, VERSION};
use crate::choice::closest;
use crate::settings::SettingError;
use crate::units::{Units, quantity};

/// The largest scene, in bytes. Many bodies belong in a particle file.
pub(super) const LARGEST: usize = 4 << 20;
/// How deeply tables and lists may be nested.
pub(super) const DEEPEST: usize = 16;

/// A scene as it was written.
#[derive(Clone, Debug, Default)]
pub(super) struct Document {
    /// What errors call it.
    pub name: String,
    pub text: String,
    /// What its relative paths start from.
    pub folder: PathBuf,
    pub assignments: Vec<Assignment>,
}

impl Document {
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        Self { name: name.into(), text: text.trim_start_matches('\u{feff}').to_owned(), ..Self::default() }
    }

    /// Reads UTF-8, or the UTF-16 that PowerShell makes of `holmberg scenes NAME > FILE`.
    pub fn read(path: &Path) -> Result<Self, SceneError> {
        let name = path.display().to_string();
        let bytes = head(path, LARGEST + 1).map_err(|source| SceneError::Unreadable { path: path.into(), source })?;
        if bytes.len() > LARGEST {
            return Err(too_large(&name));
        }
        let mut document = Self::new(name, &decode(&bytes));
        document.folder = path.parent().unwrap_or(Path::new("")).into();
        Ok(document)
    }

    /// Parses the text and makes the changes.
    pub fn table(&self) -> Result<Spanned<DeValue<'_>>, SceneError> {
        if self.text.len() > LARGEST {
            return Err(too_large(&self.name));
        }
        let too_deep = format!("tables and lists may be nested {DEEPEST} deep at most");
        let mut table = DeTable::parse(&self.text).map_err(|error| match error.message() {
            message if message.contains("recurs") => self.error_at(error.span(), too_deep.clone()),
            message => self.error_at(error.span(), syntax_advice(message)),
        })?;
        for (index, assignment) in self.assignments.iter().enumerate() {
            // Places past the end of the text stand for the assignments.
            let place = self.text.len() + 1 + index;
            let applied = assignment.apply(table.get_mut(), place..place);
            applied.map_err(|message| SceneError::within(&assignment.label, message))?;
        }
        let table = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
        if let Some(span) = nested_past(&table, DEEPEST) {
            return Err(self.error_at(Some(span), too_deep));
        }
        match self.key::<u32>(&table, "version")? {
            None | Some(1..=VERSION) => Ok(table),
            Some(version) => {
                let problem = format!(
                    "is {version}, but this Holmberg reads version {VERSION}; a later one needs a newer Holmberg"
                );
                Err(self.error_at(span_of(&table, "version"), format!("`version` {problem}")))
            }
        }
    }

    /// Reads the value of a dotted key, or with `""` the whole table.
    pub fn key<T: DeserializeOwned>(&self, table: &Spanned<DeValue>, key: &str) -> Result<Option<T>, SceneError> {
        let Some(value) = find(table, key) else { return Ok(None) };
        T::deserialize(ValueDeserializer::from(value.clone())).map(Some).map_err(|error| {
            let span = error.span().or_else(|| span_of(table, key));
            let key = span.as_ref().and_then(|span| key_at(table, span)).filter(|key| !key.is_empty());
            self.error_at(span, reading_advice(error.message(), key))
        })
    }

    /// Reads a whole scene. Serde drops a vector's surplus numbers unseen, so those are looked for here.
    pub fn scene(&self, table: &Spanned<DeValue>, units: Units) -> Result<Scene, SceneError> {
        let scene: Scene = quantity::with_units(units, || self.key(table, ""))?.unwrap_or_default();
        match toml::Value::try_from(&scene).ok().and_then(|read| overlong(table, &read)) {
            Some((span, most)) => {
                Err(self.error_at(Some(span), format!("this list takes {most} values, and has more")))
            }
            None => Ok(Scene { units, ..scene }),
        }
    }

    /// Shows an error at its key's line, or at the nearest table that is written.
    pub fn locate(&self, error: SettingError) -> SceneError {
        match self.table() {
            Ok(table) => self.error_at(span_of(&table, &error.key), error.to_string()),
            Err(_) => error.into(),
        }
    }

    fn error_at(&self, span: Option<Range<usize>>, message: String) -> SceneError {
        let Some(span) = span else { return SceneError::within(&self.name, message) };
        if let Some(assignment) = span.start.checked_sub(self.text.len() + 1).and_then(|i| self.assignments.get(i)) {
            return SceneError::within(&assignment.label, message);
        }
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(span.start));
        let line = 1 + before.matches('\n').count();
        // A very long line is shown only near the mistake.
        let lead = before.rsplit('\n').next().unwrap_or_default();
        let lead = lead[lead.floor_char_boundary(lead.len().saturating_sub(60))..].replace('\t', " ");
        let rest: String = after.chars().take_while(|c| !c.is_control()).take(80).collect();
        let carets = "^".repeat(rest[..rest.floor_char_boundary(span.len())].chars().count().max(1));
        let excerpt = format!("{line:>5} | {lead}{rest}\n      | {}{carets}", " ".repeat(lead.chars().count()));
        SceneError::AtLine { name: self.name.clone(), line, message, excerpt }
    }
}

/// Up to `most` bytes from the start of a file.
pub(super) fn head(path: &Path, most: usize) -> std::io::Result<Vec<u8>> {
    use std::io::Read;
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Text by its byte-order mark, or as UTF-8, or as an older Windows editor would have saved it.
pub(super) fn decode(bytes: &[u8]) -> String {
    let text = match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => text,
        _ => encoding_rs::WINDOWS_1252.decode(bytes).0,
    };
    // A scene pasted from a slide or a web page may have spaces that TOML refuses and nobody can see.
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ")
}

fn too_large(name: &str) -> SceneError {
    let advice = "put many bodies in a particle file, and name it under [file]";
    SceneError::within(name, format!("a scene may be {} MiB at most; {advice}", LARGEST >> 20))
}

fn children<'t, 'a>(value: &'t Spanned<DeValue<'a>>) -> Vec<(String, &'t Spanned<DeValue<'a>>)> {
    match value.get_ref() {
        DeValue::Table(table) => table.iter().map(|(key, child)| (key.get_ref().to_string(), child)).collect(),
        DeValue::Array(items) => {
            items.iter().zip(1..).map(|(child, number): (_, usize)| (number.to_string(), child)).collect()
        }
        _ => Vec::new(),
    }
}

fn nested_past(value: &Spanned<DeValue>, depth: usize) -> Option<Range<usize>> {
    let Some(deeper) = depth.checked_sub(1) else { return Some(value.span()) };
    children(value).into_iter().find_map(|(_, child)| nested_past(child, deeper))
}

/// The first list that is written longer than it was read, and how long it should be.
fn overlong(written: &Spanned<DeValue>, read: &toml::Value) -> Option<(Range<usize>, usize)> {
    match (written.get_ref(), read.as_array()) {
        (DeValue::Array(items), Some(kept)) if items.len() > kept.len() => Some((written.span(), kept.len())),
        (DeValue::Array(items), Some(kept)) => items.iter().zip(kept).find_map(|(item, kept)| overlong(item, kept)),
        _ => children(written).into_iter().find_map(|(name, child)| overlong(child, read.get(name)?)),
    }
}

fn child<'t, 'a>(value: &'t Spanned<DeValue<'a>>, name: &str) -> Option<&'t Spanned<DeValue<'a>>> {
    match value.get_ref() {
        DeValue::Array(items) => items.get(item_named(items, name)?),
        other => other.get(name),
    }
}

/// The value at a dotted key.
pub(super) fn find<'t, 'a>(table: &'t Spanned<DeValue<'a>>, key: &str) -> Option<&'t Spanned<DeValue<'a>>> {
    key.split_terminator('.').try_fold(table, child)
}

/// Where a dotted key is written, or else as much of it as is.
fn span_of(table: &Spanned<DeValue>, key: &str) -> Option<Range<usize>> {
    let mut value = table;
    key.split('.').map_while(|name| child(value, name).inspect(|found| value = found)).last().map(Spanned::span)
}

/// The dotted key of the innermost value that is written at `span`.
fn key_at(value: &Spanned<DeValue>, span: &Range<usize>) -> Option<String> {
    let within =
        |(name, child): (String, _)| Some(format!("{name}.{}", key_at(child, span)?).trim_end_matches('.').to_owned());
    children(value).into_iter().find_map(within).or_else(|| (value.span() == *span).then(String::new))
}

fn syntax_advice(message: &str) -> String {
    let advice = if message.contains("escape") || message.contains("unicode") {
        "; write a Windows path in single quotes, or with forward slashes"
    } else if message.contains("duplicate") {
        "; each key is given once, and each galaxy, sphere or body starts with double brackets, as in [[galaxy]]"
    } else if ["quoted", "unexpected", "invalid float", "invalid integer"].iter().any(|sign| message.contains(sign)) {
        "; a line reads `key = value`, with text and units in straight quotes, as in \"25 kpc\""
    } else {
        ""
    };
    format!("{message}{advice}")
}

/// Puts serde's message in a scene's terms. `key` is that of the value at fault.
fn reading_advice(message: &str, key: Option<String>) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let is_key = message.starts_with("unknown field");
    if let Some(given) = (is_key || message.starts_with("unknown variant")).then(|| quoted.next()).flatten() {
        let known: Vec<&str> = quoted.collect();
        let advice = match (home_of(given).filter(|_| is_key), closest(given, known.iter().copied())) {
            (Some(home), _) => format!("it belongs {home}"),
            (None, Some(near)) => format!("did you mean `{near}`?"),
            (None, None) => format!("use one of {}", known.join(", ")),
        };
        return format!("unknown {} `{given}`; {advice}", if is_key { "key" } else { "value" });
    }
    let plain = [
        (
            "invalid type: map, expected a sequence",
            "this is a list, so its heading takes double brackets, as in [[galaxy]]",
        ),
        ("invalid type: ", "found "),
        ("invalid value: ", "found "),
        ("missing field", "missing key"),
        ("floating point", "number"),
        ("expected f64", "expected a number"),
        ("expected u64", "expected a whole number, 0 or more"),
        ("expected u32", "expected a whole number, 0 or more"),
        ("expected usize", "expected a whole number, 0 or more"),
        ("expected a sequence", "expected a list in square brackets"),
    ];
    let message = match message.split_once("expected struct") {
        Some((found, _)) => format!("{found}expected a table of keys, in braces or under a [heading]"),
        None => message.to_owned(),
    };
    let message = plain.iter().fold(message, |message, (from, to)| message.replace(from, to));
    key.map_or(message.clone(), |key| format!("`{key}`: {message}"))
}

/// Where a key belongs that was written under the wrong heading.
fn home_of(key: &str) -> Option<String> {
    let schema = Scene::schema();
    if schema["properties"].get(key).is_some() {
        return Some("at the top of the scene, before any [heading]".into());
    }
    let tables = [
        ("simulation", "SimulationSettings"),
        ("encounter", "Encounter"),
        ("camera", "CameraSettings"),
        ("look", "LookSettings"),
        ("film", "FilmSettings"),
    ];
    let (heading, _) = tables.into_iter().find(|(_, name)| schema["$defs"][name]["properties"].get(key).is_some())?;
    Some(format!("under [{heading}], as `{heading}.{key}`"))
}
