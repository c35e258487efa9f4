//! Named moments, kept on disk for another day.
//!
//! A bookmark is a small TOML file with the scene, its events and the camera, which is enough
//! to replay the run. A state file beside it for each run saves the wait.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Measurement, Screen, StoreError, parse_toml, write_bytes, write_toml};
use crate::analysis::{PinnedCurve, Sample};
use crate::files::{self, Files};
use crate::scene::{self, Event, PanelView, Scene, SceneError};
use crate::settings::{MOST_RUNS, SettingsChange};

const VERSION: i64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    pub version: i64,
    pub name: String,
    /// The scene's title.
    pub title: String,
    /// The class that it belongs to. Those of the first release are in the one with no name.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub class: String,
    /// Its place in the order that a clicker follows.
    pub order: u32,
    /// In the scene's units.
    pub time: f64,
    /// The scene as it was started, with the bookmark's camera and look.
    pub scene: String,
    /// The scene's own body count, if it was given another to suit the machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unfitted_bodies: Option<usize>,
    /// Whether its galaxies were made rigid to suit the machine.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_restricted_to_fit: bool,
    #[serde(default, flatten)]
    pub view: PanelView,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub screen: Option<Screen>,
    #[serde(default)]
    pub runs: Vec<BookmarkedRun>,
    #[serde(skip)]
    pub path: PathBuf,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BookmarkedRun {
    /// Release 0.1 kept the user's changes here, each with all of the settings. Now they are the scene's events.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    changes: Vec<Event>,
}

/// What was measured and traced up to a bookmark. It is too long for the TOML file, and is kept beside it as JSON.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Seen {
    version: i64,
    /// For each run.
    pub samples: Vec<Vec<Sample>>,
    pub traced: Vec<usize>,
    #[serde(default)]
    pub pinned: Vec<PinnedCurve>,
    #[serde(default)]
    pub measurement: Option<Measurement>,
}

impl Seen {
    pub fn new(traced: Vec<usize>, pinned: Vec<PinnedCurve>, measurement: Option<Measurement>) -> Self {
        Self { version: VERSION, samples: Vec::new(), traced, pinned, measurement }
    }
}

impl Bookmark {
    pub fn scene(&self) -> Result<Scene, SceneError> {
        let mut scene = scene::from_toml(&self.scene)?;
        if let Some((count, unfitted)) = scene.bodies.zip(self.unfitted_bodies) {
            scene.bodies = Some(unfitted);
            scene.fit_to(count);
        }
        if self.is_restricted_to_fit {
            scene.restrict_to_fit();
        }
        let mut settings = scene.simulation.clone();
        for mut event in self.runs.iter().take(1).flat_map(|run| run.changes.clone()) {
            if event.throw.is_none() {
                event.simulation.tile_size.get_or_insert(0);
            }
            let next = event.simulation.applied_to(&settings);
            event.simulation = SettingsChange::between(&std::mem::replace(&mut settings, next.clone()), &next);
            scene.events.extend(Some(event).filter(|event| !event.is_empty()));
        }
        Ok(scene)
    }

    fn seen_path(&self) -> PathBuf {
        self.path.with_extension("seen")
    }

    /// `None` for a bookmark of the first release.
    pub fn seen(&self) -> Option<Seen> {
        let seen: Seen = serde_json::from_slice(&Files::default().read(&self.seen_path()).ok()?).ok()?;
        Some(seen).filter(|seen| seen.version == VERSION && seen.traced.is_sorted())
    }

    pub fn write_seen(&self, seen: &Seen) -> Result<(), StoreError> {
        write_bytes(&self.seen_path(), &serde_json::to_vec(seen).unwrap_or_default())
    }

    pub fn photograph_path(&self) -> PathBuf {
        self.path.with_extension("png")
    }

    /// The files that may lie beside it, each with whether it only saves time.
    pub(super) fn companions(&self) -> Vec<(PathBuf, bool)> {
        let states = (0..self.runs.len().min(MOST_RUNS)).map(|run| (self.state_path(run), true));
        [(self.seen_path(), false), (self.photograph_path(), false)].into_iter().chain(states).collect()
    }

    pub fn state_path(&self, run: usize) -> PathBuf {
        self.path.with_extension(format!("run{}", run + 1))
    }

    pub fn write(&self) -> Result<(), StoreError> {
        write_toml(&self.path, self)
    }

    fn read(path: &Path) -> Result<Self, StoreError> {
        Self::parse(&Files::default().read(path).map_err(StoreError::at(path))?, path)
    }

    pub(super) fn parse(bytes: &[u8], path: &Path) -> Result<Self, StoreError> {
        let bookmark = Self { path: path.to_owned(), ..parse_toml(bytes, path, VERSION)? };
        let changes = bookmark.runs.iter().flat_map(|run| &run.changes);
        match changes.map(|change| change.time).chain([bookmark.time]).all(f64::is_finite) {
            true => Ok(bookmark),
            false => {
                Err(StoreError::Damaged { path: bookmark.path, problem: "a `time` is not a finite number".into() })
            }
        }
    }
}

/// The bookmarks in a folder.
pub struct Bookmarks {
    pub(super) folder: PathBuf,
    /// The class that is open, and its bookmarks in order.
    pub class: String,
    pub list: Vec<Bookmark>,
    /// Those of the other classes.
    pub(super) others: Vec<Bookmark>,
}

impl Bookmarks {
    pub fn in_folder(folder: PathBuf, class: String) -> Self {
        Self { folder, class, list: Vec::new(), others: Vec::new() }
    }

    /// The name of each class that has a bookmark or is open, in order.
    pub fn classes(&self) -> std::collections::BTreeSet<&str> {
        self.others.iter().map(|other| other.class.as_str()).chain([self.class.as_str()]).collect()
    }

    /// Gives the open class a name. If another has that, the two are joined.
    pub fn rename_class(&mut self, name: &str) -> Result<(), StoreError> {
        let last = self.others.iter().filter(|other| other.class == name).map(|other| other.order).max().unwrap_or(0);
        for (order, bookmark) in (1..).zip(&mut self.list) {
            (bookmark.class, bookmark.order) = (name.to_owned(), last.saturating_add(order));
            bookmark.write()?;
        }
        Ok(())
    }

    pub fn rename(&mut self, index: usize, name: &str) -> Result<(), StoreError> {
        let Some(bookmark) = self.list.get_mut(index) else { return Ok(()) };
        name.clone_into(&mut bookmark.name);
        bookmark.write()
    }

    /// Reads the folder again. Returns the trouble with each file that it had to leave out.
    pub fn refresh(&mut self) -> Vec<StoreError> {
        let paths = Files::default().list(&self.folder).into_iter().flatten();
        let mut problems = Vec::new();
        let read = |path: PathBuf| Bookmark::read(&path).map_err(|problem| problems.push(problem)).ok();
        self.list = paths.filter(|path| path.extension().is_some_and(|it| it == "toml")).filter_map(read).collect();
        self.list.sort_by(|a, b| (a.order, &a.path).cmp(&(b.order, &b.path)));
        self.others = self.list.extract_if(.., |bookmark| bookmark.class != self.class).collect();
        problems
    }

    /// A bookmark that goes last, and that has yet to be completed and written. Its path is the folder's.
    pub fn draft(&self, name: String, title: String, view: PanelView, screen: Screen) -> Bookmark {
        let order = self.list.last().map_or(1, |last| last.order.saturating_add(1));
        let path = self.folder.clone();
        Bookmark {
            version: VERSION,
            name,
            title,
            order,
            time: 0.0,
            scene: String::new(),
            unfitted_bodies: None,
            is_restricted_to_fit: false,
            view,
            class: self.class.clone(),
            screen: Some(screen),
            runs: Vec::new(),
            path,
        }
    }

    pub fn remove(&mut self, index: usize) -> Result<(), StoreError> {
        let Some(bookmark) = self.list.get(index) else { return Ok(()) };
        files::remove(&bookmark.path).map_err(StoreError::at(&bookmark.path))?;
        let bookmark = self.list.remove(index);
        bookmark
            .companions()
            .into_iter()
            .map(|(path, _)| path)
            .filter(|path| Files::default().exists(path))
            .try_for_each(|path| files::remove(&path).map_err(StoreError::at(&path)))
    }

    pub fn move_up(&mut self, index: usize) -> Result<(), StoreError> {
        if (1..self.list.len()).contains(&index) {
            self.list.swap(index - 1, index);
        }
        for (order, bookmark) in (1..).zip(&mut self.list).filter(|(order, bookmark)| bookmark.order != *order) {
            bookmark.order = order;
            bookmark.write()?;
        }
        Ok(())
    }
}
