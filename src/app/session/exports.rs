//! Saving things. Each goes to the capture folder under a new name, and a notice says where.

use std::path::{Path, PathBuf};

use super::refusal::Refusal;
use super::{CaptureJob, Session, Shown};
use crate::app::action::{CaptureOptions, Export};
use crate::app::notices::Notice;
use crate::app::store::{StoreError, unused_path, write_bytes};
use crate::app::worker::Command;
use crate::capture::{self, Frozen, Output, Watch};
use crate::gpu::GpuError;
use crate::run::Moment;
use crate::settings::Plot;

impl Session {
    pub fn capture_folder(&self) -> &Path {
        self.preferences.capture_folder.as_deref().unwrap_or(&self.folders.captures)
    }

    pub(super) fn new_path(&self, title: &str, extension: &str) -> Result<PathBuf, StoreError> {
        let in_the_making: Vec<_> = self.captures.iter().map(|job| job.path.as_path()).collect();
        unused_path(self.capture_folder(), title, extension, &in_the_making)
    }

    fn output(&self, shown: &Shown, shot: CaptureOptions) -> Result<Output, Refusal> {
        let mut output = Output::new(self.new_path(&shown.scene.title, shot.extension)?);
        (output.size, output.supersample, output.is_annotated) = (shot.size, shot.supersample, shot.is_annotated);
        output.bits = if shot.is_deep && shot.extension == "png" { 16 } else { output.bits };
        output.check()?;
        Ok(output)
    }

    pub(super) fn save(&mut self, export: Export) -> Result<(), Refusal> {
        let mut shown = self.shown.take().ok_or(Refusal::NoScene)?;
        let saved = self.export(&mut shown, export);
        self.shown = Some(shown);
        saved
    }

    fn export(&mut self, shown: &mut Shown, export: Export) -> Result<(), Refusal> {
        match export {
            Export::Screenshot => {
                let [width, height] = self.pictures.size();
                self.waiting_stills.push(CaptureOptions::new([width * shown.status.runs.len() as u32, height], "png"));
            }
            Export::Still(shot) => self.waiting_stills.push(shot),
            Export::Film(order) => self.order_film(shown, order)?,
            Export::Subtitles(extension) => {
                let path = self.new_path(&shown.scene.title, extension)?;
                capture::write_subtitles(&shown.scene.film, &path)?;
                self.post(Notice::saved(&path));
            }
            Export::Snapshot(extension) => {
                let (folder, scene) = (self.capture_folder().to_owned(), Box::new(shown.as_seen()));
                self.worker.send(Command::Snapshot { folder, extension, scene });
            }
            Export::Plot(plot) => self.save_plot(shown, plot)?,
            Export::Design(design) => {
                let path = self.new_path(&design.title, "toml")?;
                write_bytes(&path, design.to_toml()?.as_bytes())?;
                if shown.saved.scene.is_none()
                    && (&design.galaxies, &design.encounter) == (&shown.scene.galaxies, &shown.scene.encounter)
                {
                    shown.saved.scene = Some(*design);
                }
                self.post(Notice::saved(&path));
            }
        }
        Ok(())
    }

    /// A file for each run, since their samples need not fall at the same times.
    fn save_plot(&mut self, shown: &Shown, plot: Plot) -> Result<(), Refusal> {
        for (run, chart) in shown.readable_charts(plot).0.iter().enumerate() {
            let side = shown.labels.as_ref().map_or("", |_| ["left", "right"][run]);
            let title: String = shown.scene.title.chars().take(24).collect();
            let path = self.new_path(&format!("{title} {plot} {side}"), "csv")?;
            chart.write_csv(&path).map_err(StoreError::at(&path))?;
            self.post(Notice::saved(&path));
        }
        Ok(())
    }

    /// Starts the stills that were asked for. The worker must be idle, so that the buffers are those of the status.
    pub(super) fn start_stills(&mut self) {
        let Some(shown) = self.shown.take() else { return };
        for shot in std::mem::take(&mut self.waiting_stills) {
            if let Err(refusal) = self.start_still(&shown, shot) {
                self.post(Notice::error(refusal));
            }
        }
        self.shown = Some(shown);
    }

    fn start_still(&mut self, shown: &Shown, shot: CaptureOptions) -> Result<(), Refusal> {
        let (output, gpu, runs) = (self.output(shown, shot)?, self.gpu.clone(), shown.status.runs.len());
        let moments = (0..runs).map(|run| self.freeze(shown, run)).collect::<Result<Vec<_>, _>>()?;
        let mut scene = shown.as_seen();
        scene.camera = shown.camera_for(0, [shot.size[0] / runs as u32, shot.size[1]]).settings();
        scene.look = shown.look().clone();
        scene.film.trace.take_if(|_| shown.marked().is_empty());
        let path = output.path.clone();
        let capture = async move |watch: &Watch| {
            cfg_select! {
                target_family = "wasm" => capture::still_without_threads(&gpu, &scene, moments, &output, watch).await,
                _ => capture::Shoot::frozen(&gpu, &scene, moments)?.still(None, &output, watch),
            }
        };
        self.captures.push(CaptureJob::start(path, self.wake.clone(), capture));
        Ok(())
    }

    fn freeze(&self, shown: &Shown, index: usize) -> Result<Frozen, GpuError> {
        let run = &shown.status.runs[index];
        let buffers = run.buffers.empty_twin(&self.gpu)?;
        run.buffers.copy_to(&self.gpu, &buffers);
        Ok(Frozen {
            subject: run.subject.clone(),
            bodies: run.bodies.clone(),
            moment: Moment { time: run.survey.time(), buffers },
            trails: (*run.trails).clone(),
            traced: shown.traced_in(index).to_vec(),
            look: shown.look().clone(),
            label: shown.labels.as_ref().map(|labels| labels[index].clone()),
        })
    }
}
