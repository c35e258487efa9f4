//! A scene as it was written, with the changes made to it. Its errors point at the line or flag at fault.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::advice::{self, DEEPEST};
use super::tree::{Node, Place, Value};
use super::{Assignment, Scene, SceneError, VERSION, deserialize};
use crate::files::Files;
use crate::settings::SettingError;
use crate::units::{Units, quantity};

/// The largest scene, in bytes. Many bodies belong in a particle file.
const LARGEST: usize = 4 << 20;

#[derive(Clone, Debug)]
pub(super) struct Document {
    /// What errors call it.
    pub name: String,
    /// What its relative paths start from.
    pub folder: PathBuf,
    pub root: Node,
    /// Whether it is a scene file, and not built in or written by the program.
    pub is_users: bool,
    text: String,
}

impl Document {
    pub fn parse(name: impl Into<String>, text: &str) -> Result<Self, SceneError> {
        let text = text.trim_start_matches('\u{feff}');
        let mut document = Self { text: text.into(), ..Self::empty(name) };
        if text.len() > LARGEST {
            return Err(too_large(&document.name));
        }
        let table = DeTable::parse(text).map_err(|error| {
            document.error_at(&error.span().map_or(Place::Nowhere, Place::Text), advice::for_syntax(text, &error))
        })?;
        document.root = Spanned::new(table.span(), DeValue::Table(table.into_inner())).into();
        Ok(document)
    }

    pub fn empty(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            folder: PathBuf::new(),
            root: Node::empty_table(Place::Nowhere),
            is_users: false,
            text: String::new(),
        }
    }

    /// The values of a scene that is read already.
    pub fn of(name: &str, scene: &Scene) -> Result<Self, SceneError> {
        let mut root = Node::from(toml::Value::try_from(scene).map_err(|e| SceneError::Unwritable(e.to_string()))?);
        // A change to every item of an empty list would pass unnoticed.
        root.retain(|entry| entry.node.value != Value::List(Vec::new()));
        Ok(Self { root, ..Self::empty(name) })
    }

    pub fn read(files: &Files, path: &Path) -> Result<Self, SceneError> {
        let name = path.display().to_string();
        let bytes =
            files.head(path, LARGEST + 1).map_err(|source| SceneError::Unreadable { path: path.into(), source })?;
        if bytes.len() > LARGEST {
            return Err(too_large(&name));
        }
        Ok(Self {
            folder: path.parent().unwrap_or(Path::new("")).into(),
            is_users: true,
            ..Self::parse(name, &decode(&bytes))?
        })
    }

    /// Makes the changes, and refuses a result that is nested too deeply or of a later version.
    pub fn with<'a>(mut self, assignments: impl IntoIterator<Item = &'a Assignment>) -> Result<Self, SceneError> {
        assignments.into_iter().try_for_each(|assignment| assignment.apply(&mut self.root))?;
        if let Some(node) = self.root.first_at_depth(DEEPEST) {
            return Err(self.error_at(&node.place, advice::too_deep()));
        }
        match self.get::<u32>("version")? {
            None | Some(1..=VERSION) => Ok(self),
            Some(version) => Err(self.locate(SettingError::new(
                "version",
                format!("is {version}, but this Holmberg reads version {VERSION}; a later one needs a newer Holmberg"),
            ))),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.root.find(key).is_some()
    }

    /// Reads the value of a dotted key, or with `""` the whole table.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, SceneError> {
        self.root.find(key).map(|node| deserialize::read(node, key)).transpose().map_err(|error| {
            let (key, place) = error.at.unwrap_or_default();
            self.error_at(&place, advice::for_value(&error.problem, &key))
        })
    }

    /// Reads a whole scene, with its quantities in `units`.
    pub fn scene(&self, units: Units) -> Result<Scene, SceneError> {
        let mut scene = Scene { units, ..quantity::with_units(units, || self.get(""))?.unwrap_or_default() };
        scene.film.files_mut().for_each(|path| *path = Files::default().absolute(&self.folder.join(&path)));
        Ok(scene)
    }

    /// Shows an error at its key's line, or at the nearest table that is written.
    pub fn locate(&self, error: SettingError) -> SceneError {
        self.error_at(&self.root.place_of(&error.key), error.to_string())
    }

    fn error_at(&self, place: &Place, message: String) -> SceneError {
        match place {
            Place::Text(span) => {
                let (line, excerpt) = advice::excerpt(&self.text, span);
                SceneError::AtLine { name: self.name.clone(), line, message, excerpt }
            }
            Place::Assignment(label) => SceneError::within(&**label, message),
            Place::Nowhere => SceneError::within(&self.name, message),
        }
    }
}

/// Text in any usual encoding, with plain line ends and spaces.
pub(super) fn decode(bytes: &[u8]) -> String {
    // A scene pasted from a slide or a web page may have spaces that TOML refuses and nobody can see.
    crate::text::decode(bytes).replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ")
}

fn too_large(name: &str) -> SceneError {
    let advice = "put many bodies in a particle file, and name it under [file]";
    SceneError::within(name, format!("a scene may be {} MiB at most; {advice}", LARGEST >> 20))
}
