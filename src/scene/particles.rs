//! A scene's particle file, read once and kept.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FilePopulation, Overrides, Scene, SceneError, populations};
use crate::bodies::Bodies;
use crate::columns::Columns;
use crate::files::Files;
use crate::formats::{Inspection, Loader, ParticleFile, PeriodicBox, ReadOptions};
use crate::playback::Playback;
use crate::render::StartingFile;
use crate::units::{Cosmology, UnitLabels, Units};

/// A particle file, or a series of snapshots.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FileSource {
    /// The file, folder or pattern, from the scene's own folder.
    pub path: PathBuf,
    /// The order of a table's columns, as `--columns` takes it.
    pub columns: Option<String>,
    /// The rows to take from a table of many epochs, as `--epoch` takes it.
    pub epoch: Option<String>,
    /// A GADGET parameter file that gives units, softenings and the end time.
    pub params: Option<PathBuf>,
    /// Names for the file's galaxies and populations. Later ones refine earlier ones.
    #[serde(rename = "population", skip_serializing_if = "Vec::is_empty")]
    pub populations: Vec<FilePopulation>,
}

impl FileSource {
    pub(super) fn overridden(self, overrides: &Overrides) -> Self {
        Self {
            epoch: overrides.epoch.clone().or(self.epoch),
            columns: overrides.columns.clone().or(self.columns),
            params: overrides.params.clone().or(self.params),
            ..self
        }
    }
}

/// What a particle file holds.
#[derive(Clone)]
pub(super) struct Particles {
    /// Where they are from, with absolute paths, and the names that they have been given.
    pub source: FileSource,
    pub bodies: Arc<Bodies>,
    pub softening: Option<f64>,
    pub dt: Option<f64>,
    pub end_time: Option<f64>,
    pub columns: Arc<Columns>,
    /// How a table's columns were read.
    column_order: Option<String>,
    pub parts: Vec<PathBuf>,
    pub playback: Option<Playback>,
    cosmology: Option<Arc<Cosmology>>,
    pub scene: Option<String>,
    pub restart: Option<Vec<u8>>,
    /// Whether these are all of the scene's bodies at a later moment, in place of its recipes.
    pub is_snapshot: bool,
    notices: Vec<String>,
}

impl Particles {
    /// Whether a path that does not exist may yet name particles: a pattern, or the stem of a set.
    pub fn may_be_at(files: &Files, path: &Path) -> bool {
        let text = path.to_string_lossy();
        Playback::is_series(files, &text)
            || [".0", ".0.hdf5"].iter().any(|end| files.exists(Path::new(&format!("{text}{end}"))))
    }

    pub fn into_snapshot(self) -> Self {
        Self { is_snapshot: true, scene: None, ..self }
    }

    pub fn read(files: &Files, source: &FileSource, units: Option<Units>) -> Result<Self, SceneError> {
        let options = ReadOptions {
            units,
            columns: source.columns.clone(),
            epoch: source.epoch.clone(),
            params: source.params.clone(),
        };
        let (input, loader) = (source.path.to_string_lossy(), Loader { files: files.clone(), ..Loader::default() });
        let playback = match Playback::is_series(files, &input) {
            true => Some(Playback::open(&loader, &input, &options)?),
            false => Playback::of_frames(&loader, &source.path, &options)?,
        };
        let (file, columns, cosmology) = match &playback {
            Some(playback) => {
                let file = ParticleFile { notices: playback.notices().to_vec(), ..playback.first().clone() };
                (file, playback.first_columns().clone(), playback.cosmology().cloned())
            }
            None => {
                let Inspection { mut file, columns, cosmology, .. } = loader.load(&source.path, &options)?;
                PeriodicBox::joining(&mut file);
                (file, columns, cosmology)
            }
        };
        Ok(Self {
            source: FileSource {
                path: files.absolute(&source.path),
                params: source.params.as_deref().map(|path| files.absolute(path)),
                ..source.clone()
            },
            bodies: Arc::new(file.bodies),
            softening: file.softening,
            dt: file.dt,
            end_time: file.end_time,
            columns: Arc::new(columns),
            column_order: file.columns,
            parts: playback.as_ref().map_or(file.parts, |playback| playback.paths().to_vec()),
            playback,
            cosmology: cosmology.map(Arc::new),
            scene: file.scene,
            restart: file.restart,
            is_snapshot: false,
            notices: file.notices,
        })
    }
}

impl Scene {
    /// What its numbers are called.
    pub(crate) fn unit_labels(&self) -> UnitLabels {
        let cosmology = self.origin.particles.as_ref().and_then(|particles| particles.cosmology.clone());
        UnitLabels { units: self.units, cosmology }
    }

    /// The particle file that a run of it starts from, as a picture records it.
    pub(crate) fn starting_file(&self) -> Option<StartingFile> {
        let particles = self.origin.particles.as_ref()?;
        let snapshot = particles.is_snapshot.then(|| particles.source.path.to_string_lossy().into_owned());
        Some(StartingFile { snapshot, checksum: particles.bodies.checksum() })
    }

    /// Says that its particles will not be shown as they are, but simulated to `end`.
    pub(crate) fn stepping_notice(&self, end: f64) -> Option<String> {
        let particles = self.origin.particles.as_ref().filter(|particles| particles.bodies.time != end)?;
        let labels = self.unit_labels();
        let [from, to] = [particles.bodies.time, end].map(|time| labels.moment(time));
        Some(match &particles.playback {
            Some(playback) => format!(
                "this simulates afresh from {} ({from}) to {to}, and uses none of the {} snapshots after it; \
                 `holmberg measure` measures them as they are",
                playback.paths()[0].display(),
                playback.paths().len() - 1
            ),
            None if particles.restart.is_some() => format!("this steps the snapshot onward, from {from} to {to}"),
            None => format!(
                "this steps the snapshot onward, from {from} to {to}, so the result is Holmberg's simulation; \
                 `holmberg measure` measures a file as it is"
            ),
        })
    }

    /// How a table's columns were read, as `--columns` would spell it.
    pub(crate) fn columns(&self) -> Option<&str> {
        self.origin.particles.as_ref()?.column_order.as_deref()
    }

    /// The timeline of snapshots, under the scene's names, if its input is a folder or a pattern.
    pub(crate) fn playback(&self) -> Option<Playback> {
        let particles = self.origin.particles.as_ref()?;
        let mut playback = particles.playback.clone()?;
        playback.label_like(&particles.bodies);
        Some(playback)
    }

    /// Makes `particles` the scene's own, under the names that it gives them.
    pub(super) fn set_particles(&mut self, mut particles: Arc<Particles>) -> Result<(), SceneError> {
        if !particles.is_snapshot {
            let names = self.file.take().map(|file| file.populations).unwrap_or_default();
            // Nothing else holds particles that were just read, so a large file is not copied.
            if names != particles.source.populations {
                let particles = Arc::make_mut(&mut particles);
                populations::rename(Arc::make_mut(&mut particles.bodies), &names)
                    .map_err(|error| self.locate(error))?;
                particles.source.populations = names;
            }
            self.file = Some(particles.source.clone());
        }
        if self.uniform_softening && populations::have_own_softening(&particles.bodies) {
            populations::clear_softening(Arc::make_mut(&mut Arc::make_mut(&mut particles).bodies));
        }
        let new = particles.notices.iter().filter(|notice| !self.origin.notices.contains(notice));
        self.origin.notices.extend(new.cloned().collect::<Vec<_>>());
        self.origin.particles = Some(particles);
        Ok(())
    }
}
