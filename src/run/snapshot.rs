//! A run's present state, as it goes into a particle file.

use std::path::Path;

use super::{Run, RunError, Source};
use crate::bodies::Bodies;
use crate::columns::{ACCELERATION, Columns, POTENTIAL, Values};
use crate::formats::{self, FileError, WriteOptions};
use crate::scene::Scene;
use crate::settings::SimulationSettings;

pub struct Snapshot {
    bodies: Bodies,
    columns: Columns,
    settings: SimulationSettings,
    /// The scene's text and a checkpoint, from which a live run can be carried on.
    scene: Option<String>,
    restart: Option<Vec<u8>>,
    notices: Vec<String>,
}

impl Run {
    /// All that a file with this extension can hold of the run. In HDF5 that is a checkpoint too.
    pub async fn snapshot(&self, scene: &Scene, extension: &str, with_forces: bool) -> Result<Snapshot, RunError> {
        let mut snapshot = Snapshot {
            bodies: self.bodies().await?,
            columns: Columns::default(),
            settings: scene.simulation.clone(),
            scene: None,
            restart: None,
            notices: scene.lost_in(extension),
        };
        if let Source::Recorded(recording) = &self.source {
            snapshot.columns.clone_from(&recording.columns);
        }
        if let Some(system) = self.system() {
            (snapshot.columns, snapshot.settings) = (system.columns().await?, system.settings().clone());
            snapshot.scene = Some(scene.to_toml()?);
            if extension == "hdf5" {
                snapshot.restart = Some(system.checkpoint().await?.to_bytes());
            }
            if with_forces {
                let forces = system.forces().await?;
                snapshot.columns.set(&ACCELERATION, Values::Vectors(forces.accelerations));
                snapshot.columns.set(&POTENTIAL, Values::Scalars(forces.potentials));
            }
        }
        Ok(snapshot)
    }
}

impl Snapshot {
    /// Returns notices of what the format could not hold.
    pub fn write(&self, path: &Path) -> Result<Vec<String>, FileError> {
        let options = WriteOptions {
            forces: None,
            settings: Some(&self.settings),
            scene: self.scene.as_deref(),
            restart: self.restart.as_deref(),
        };
        Ok([formats::write_columns(path, &self.bodies, &self.columns, &options)?, self.notices.clone()].concat())
    }
}
