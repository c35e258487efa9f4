//! A run's present state, as it goes into a particle file.

use std::path::Path;

use super::{Run, RunError, Source};
use crate::bodies::Bodies;
use crate::columns::Columns;
use crate::formats::{self, FileError, WriteOptions, Writing};
use crate::scene::Scene;
use crate::settings::SimulationSettings;
use crate::units::{Dimension, Units};

#[derive(Default)]
pub struct Snapshot {
    pub bodies: Bodies,
    pub columns: Columns,
    /// `None` for a file that gave none.
    pub settings: Option<SimulationSettings>,
    /// The scene's text and a checkpoint, from which a live run can be carried on.
    pub scene: Option<String>,
    pub restart: Option<Vec<u8>>,
    /// See [`Writing`].
    pub box_side: Option<f64>,
    pub is_one_type: bool,
    pub notices: Vec<String>,
}

impl Run {
    /// All that a file with this extension can hold of the run. In HDF5 that is a checkpoint too.
    pub async fn snapshot(&self, scene: &Scene, extension: &str, with_forces: bool) -> Result<Snapshot, RunError> {
        let mut snapshot = Snapshot {
            bodies: self.bodies().await?,
            settings: Some(scene.simulation.clone()),
            notices: scene.lost_in(extension),
            ..Snapshot::default()
        };
        if let Source::Recorded(recording) = &self.source {
            snapshot.columns.clone_from(&recording.columns);
        }
        if let Some(system) = self.system() {
            (snapshot.columns, snapshot.settings) =
                (system.columns_for_files().await?, Some(system.settings().clone()));
            snapshot.scene = Some(scene.as_of(system).to_toml()?);
            if extension == "hdf5" {
                snapshot.restart = Some(system.checkpoint().await?.to_bytes());
            }
            if with_forces {
                system
                    .force_columns()
                    .await?
                    .iter()
                    .for_each(|(column, values)| snapshot.columns.set(column, values.clone()));
            }
        }
        Ok(snapshot)
    }
}

impl Snapshot {
    /// The same state in other units, or `None` if only one of the two has a physical scale.
    pub fn converted_to(mut self, units: Units) -> Option<Self> {
        let from = self.bodies.units;
        if from != units {
            let [length, time] = [Dimension::Length, Dimension::Time].map(|dimension| from.factor_to(units, dimension));
            self.columns = formats::convert_columns(&self.columns, from, units)?;
            self.bodies = self.bodies.converted_to(units)?;
            if let Some(settings) = &mut self.settings {
                (settings.softening, settings.dt) = (settings.softening * length?, settings.dt * time?);
            }
            self.forget_run();
        }
        Some(self)
    }

    /// Moves the origin to the middle of a box that starts at zero.
    pub fn move_into_box(&mut self, side: f64) {
        self.bodies.positions.iter_mut().for_each(|position| *position += 0.5 * side);
        self.box_side = Some(side);
        self.forget_run();
    }

    /// The scene and the checkpoint are in the run's own units and place.
    fn forget_run(&mut self) {
        self.scene = None;
        if self.restart.take().is_some() {
            self.notices.push("in other units or in a box, a snapshot holds no checkpoint or scene".into());
        }
    }

    /// Returns notices of what the format could not hold.
    pub fn write(&self, path: &Path) -> Result<Vec<String>, FileError> {
        let options = WriteOptions {
            forces: None,
            settings: self.settings.as_ref(),
            scene: self.scene.as_deref(),
            restart: self.restart.as_deref(),
        };
        let writing = Writing { options, box_side: self.box_side, is_one_type: self.is_one_type, domain: None };
        Ok([formats::write_columns(path, &self.bodies, &self.columns, writing)?, self.notices.clone()].concat())
    }
}
