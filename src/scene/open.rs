//! From what the user names to a scene.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::document::{Document, decode};
use super::particles::{FileSource, Particles};
use super::{Assignment, Link, Origin, Scene, SceneError, built_in, idle, lookback};
use crate::choice::closest;
use crate::files::Files;
use crate::render::Provenance;
use crate::settings::SettingError;
use crate::units::Units;

/// What the command line or the window changes about an input.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overrides {
    /// The units of the input's bare numbers.
    pub units: Option<Units>,
    /// The order of a table's columns.
    pub columns: Option<String>,
    /// The rows to take from a table of many epochs.
    pub epoch: Option<String>,
    /// A GADGET parameter file.
    pub params: Option<PathBuf>,
    /// A scene that lends its look, camera, film and population names.
    pub scene: Option<String>,
    /// Changes to the scene's keys, in order.
    pub assignments: Vec<Assignment>,
}

/// The tables that say how a scene is shown, and nothing of what moves.
const PRESENTATION: [&str; 3] = ["look", "camera", "film"];
/// The keys that say what moves, which a scene that only lends its presentation need not get right.
const CONTENTS: [&str; 12] = [
    "event",
    "galaxy",
    "sphere",
    "cloud",
    "body",
    "encounter",
    "simulation",
    "gas",
    "potential",
    "lookback_time",
    "atoms",
    "lattice",
];

/// Opens a built-in scene, a scene file, a particle file, a series of snapshots, a checkpoint, a picture or a link.
pub fn open(input: &str, overrides: &Overrides) -> Result<Scene, SceneError> {
    if !Link::is_one(input) {
        return open_in(&Files::default(), input, overrides);
    }
    let mut scene = Link::parse(input)?.open(overrides)?;
    if let Some(lender) = &overrides.scene {
        scene.borrow_presentation(&Files::default(), lender, overrides)?;
    }
    Ok(scene)
}

/// As [`open`], with every path looked for in `files`.
pub(crate) fn open_in(files: &Files, input: &str, overrides: &Overrides) -> Result<Scene, SceneError> {
    let path = Path::new(input);
    let mut scene = match find_document(files, input)? {
        Some(document) => read(files, document, overrides, None)?,
        None => match Provenance::read(files, path)? {
            Some(picture) => open_picture(files, path, picture, overrides)?,
            None => open_particles(files, path, overrides)?,
        },
    };
    if built_in::find(input).is_none() {
        scene.origin.path = Some(files.absolute(path));
        if scene.title.is_empty() {
            scene.title = path.file_name().map_or(input.into(), |name| name.to_string_lossy().into_owned());
        }
    } else if files.is_file(path) {
        scene
            .origin
            .notices
            .push(format!("`{input}` is the built-in scene; write ./{input} for the file of that name"));
    }
    scene.check_variants()?;
    scene.take_in_pictures(files, path.parent())?;
    if let Some(lender) = &overrides.scene {
        scene.borrow_presentation(files, lender, overrides)?;
    }
    Ok(scene)
}

/// Reads a scene from its text. Relative paths start from the working folder.
pub fn from_toml(text: &str) -> Result<Scene, SceneError> {
    let mut scene = read(&Files::default(), Document::parse("the scene", text)?, &Overrides::default(), None)?;
    scene.take_in_pictures(&Files::default(), Some(Path::new("")))?;
    scene.check_variants().map(|()| scene)
}

/// The text that `input` names, or `None` if it names particles.
fn find_document(files: &Files, input: &str) -> Result<Option<Document>, SceneError> {
    let path = Path::new(input);
    if let Some(scene) = built_in::find(input) {
        return Document::parse(scene.name, scene.text).map(Some);
    }
    if !files.exists(path) && !Particles::may_be_at(files, path) {
        let advice = match closest(input, built_in::all().map(|scene| scene.name)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`holmberg scenes` lists those".into(),
        };
        return Err(SceneError::NotFound { input: input.into(), advice });
    }
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let starts_like_toml =
        |line: &str| ["version=", "[[", "[simulation]", "[file]"].iter().any(|sign| line.starts_with(sign));
    let looks_like_toml =
        |start: Vec<u8>| !start.starts_with(b"\x89") && decode(&start).replace(' ', "").lines().any(starts_like_toml);
    let is_scene = files.is_file(path) && (is_toml || files.head(path, 1024).is_ok_and(looks_like_toml));
    is_scene.then(|| Document::read(files, path)).transpose()
}

/// The scene that a picture or a snapshot carries.
fn carried_in(path: &Path, text: &str) -> Result<Document, SceneError> {
    Document::parse(format!("the scene in {}", path.display()), text)?.with([])
}

fn open_picture(files: &Files, path: &Path, picture: Provenance, overrides: &Overrides) -> Result<Scene, SceneError> {
    let document = carried_in(path, &picture.scene)?;
    let start = picture.start.as_ref();
    let is_same = |particles: &Particles| start.is_some_and(|start| start.checksum == particles.bodies.checksum());
    // The run that led to a snapshot may have had other settings than the scene now has.
    let named = start.and_then(|start| start.snapshot.as_deref()).map(Path::new);
    let places =
        named.into_iter().flat_map(|named| [named.into(), path.with_file_name(named.file_name().unwrap_or_default())]);
    let read_at = |path| Particles::read(files, &FileSource { path, ..FileSource::default() }, None).ok();
    let snapshot = places.filter_map(read_at).find(is_same).map(|particles| Arc::new(particles.into_snapshot()));
    let doubt = named.filter(|_| snapshot.is_none()).map(|named| {
        format!(
            "it was made from {}, which is gone or has changed, so its scene is run from the start; \
             if a setting was changed on the way, this is another state",
            named.display()
        )
    });
    // A picture that was moved or sent along with its particle file finds it beside itself.
    let lost = document.get::<PathBuf>("file.path")?.filter(|file| snapshot.is_none() && !files.exists(file));
    let found = lost.and_then(|file| Some(path.with_file_name(file.file_name()?))).filter(|file| files.exists(file));
    let moved = found.as_ref().map(|file| Assignment::new("file.path", file.to_string_lossy().as_ref()));
    let mut scene = read(files, document.with(&moved)?, overrides, snapshot).map_err(|error| match error {
        SceneError::File(cause) => SceneError::within(
            path.display().to_string(),
            format!("it was made from a particle file that it needs again: {cause}"),
        ),
        other => other,
    })?;
    scene.origin.moment = Some(picture.time);
    let has_changed =
        named.is_none() && start.is_some() && scene.origin.particles.as_deref().is_some_and(|it| !is_same(it));
    let change = has_changed.then(|| "its particle file has changed since, so this is another state".to_owned());
    scene.origin.notices.extend(doubt.or(change));
    scene
        .origin
        .notices
        .extend(found.map(|file| format!("its particle file has moved, so {} is used", file.display())));
    Ok(scene)
}

fn open_particles(files: &Files, path: &Path, overrides: &Overrides) -> Result<Scene, SceneError> {
    // Even a snapshot that carries its scene is past being placed.
    if overrides.assignments.iter().any(|assignment| assignment.root() == "lookback_time") {
        return Err(SceneError::within(path.display().to_string(), lookback::refusal_for_particles().to_string()));
    }
    let source = FileSource { path: path.into(), ..FileSource::default() }.overridden(overrides);
    let mut particles = Particles::read(files, &source, overrides.units)?;
    let mut document = Document::empty(path.display().to_string());
    if let Some(text) = particles.scene.take() {
        let saved = carried_in(path, &text)?;
        // Its bare numbers would be misread in any other units.
        if saved.get::<Units>("units")? == Some(particles.bodies.units) {
            (document, particles) = (saved, particles.into_snapshot());
        }
    }
    read(files, document, overrides, Some(Arc::new(particles)))
}

/// Reads a document. `particles` are those of its `[file]`, or a snapshot, if they are read already.
pub(super) fn read(
    files: &Files,
    document: Document,
    overrides: &Overrides,
    particles: Option<Arc<Particles>>,
) -> Result<Scene, SceneError> {
    let unchanged = (document.has("compare.labels") && !overrides.assignments.is_empty()).then(|| document.clone());
    let document = document.with(&overrides.assignments)?;
    let written_units: Option<Units> = document.get("units")?;
    let given_units = overrides.units.or(written_units);
    let mut notices = Vec::new();
    if let Some((flag, written)) = overrides.units.zip(written_units).filter(|(flag, written)| flag != written) {
        notices.push(format!("the scene is in `{written}` units, but its bare numbers are now read as `{flag}`"));
    }

    // A file may bring its own units, and the rest of the scene cannot be read without them.
    let particles = match (particles, document.has("file")) {
        (None, true) => {
            let missing = || document.locate(SettingError::new("file.path", "is missing; name the particle file"));
            let beside = |path: PathBuf| document.folder.join(path);
            let source = FileSource {
                path: beside(document.get("file.path")?.ok_or_else(missing)?),
                columns: document.get("file.columns")?,
                epoch: document.get("file.epoch")?,
                params: document.get("file.params")?.map(beside),
                populations: Vec::new(),
            };
            Some(Arc::new(Particles::read(files, &source.overridden(overrides), given_units)?))
        }
        (None, false) if overrides.columns.is_some() || overrides.epoch.is_some() || overrides.params.is_some() => {
            return Err(SceneError::within(
                &document.name,
                "--columns, --epoch and --params are for particle files, and this has none",
            ));
        }
        (particles, _) => particles,
    };
    let units = particles.as_ref().map(|particles| particles.bodies.units).or(given_units).unwrap_or_default();
    let mut scene = document.scene(units)?;
    unchanged.and_then(|document| document.scene(units).ok()).iter().for_each(|it| scene.drop_labels_of(it));
    let [has_softening, has_step] = ["simulation.softening", "simulation.dt"].map(|key| document.has(key));

    let has_steps = has_step || document.has("simulation.step_levels");
    let given = idle::given_keys(&document, &overrides.assignments);
    let folder = document.folder.clone();
    scene.origin =
        Origin { files: files.clone(), document: Some(Arc::new(document)), given, notices, ..Origin::default() };
    if let Some(particles) = particles {
        scene.set_particles(particles)?;
    }
    scene.anchor_potential(&folder);
    scene.suit_levels_to_gas(&overrides.assignments, has_steps);
    scene.validate()?;
    scene.estimate_settings(has_softening, has_step)?;
    scene.check_lookback_work()?;
    Ok(scene)
}

impl Scene {
    /// Takes the look, camera, film and population names of another scene, in this one's units.
    fn borrow_presentation(&mut self, files: &Files, lender: &str, overrides: &Overrides) -> Result<(), SceneError> {
        let export = self.find_export(lender);
        let version = export.as_ref().map_or(lender, |export| &export.name);
        if version != lender {
            self.origin
                .notices
                .push(format!("these bodies are of an earlier {lender}, so they are shown as {version}"));
        }
        let lender = version;
        let refusal = || SceneError::within(format!("--scene {lender}"), "name a built-in scene or a scene file");
        let shown = overrides.assignments.iter().filter(|assignment| PRESENTATION.contains(&assignment.root()));
        let mut document = find_document(files, lender)?.ok_or_else(refusal)?.with(shown)?;
        if let Some(units) = document.get::<Units>("units")?.filter(|units| *units != self.units) {
            let own = self.units;
            self.origin
                .notices
                .push(format!("{lender} is in `{units}` units, but its bare numbers are read as the input's `{own}`"));
        }
        document.root.retain(|entry| !CONTENTS.contains(&entry.name.as_str()));
        let lent = document.scene(self.units)?;
        (self.look, self.camera, self.film) = (lent.look, lent.camera, lent.film);
        self.origin.lender = document.is_users.then(|| lender.into());
        self.origin.document = Some(Arc::new(document));
        // One snapshot is shown at its own time, unless another is asked for.
        let is_one_snapshot = self.origin.particles.as_ref().is_some_and(|particles| particles.playback.is_none());
        let is_asked = overrides.assignments.iter().any(|assignment| assignment.key() == "film.still_at");
        self.film.still_at.take_if(|_| is_one_snapshot && !is_asked);
        if let Some((file, lent)) = self.file.as_mut().zip(lent.file)
            && let Some(particles) = self.origin.particles.take()
        {
            file.populations = lent.populations;
            self.set_particles(particles)?;
        }
        export.iter().try_for_each(|export| self.relabel_snapshot(export))?;
        self.validate()
    }
}
