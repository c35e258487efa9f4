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
use crate::settings::{Plot, pane_grid};

fn plot_title(shown: &Shown, plot: Plot) -> String {
    format!("{} {plot}", String::from_iter(shown.scene.title.chars().take(24)))
}

impl Session {
    pub fn capture_folder(&self) -> &Path {
        self.preferences.capture_folder.as_deref().unwrap_or(&self.folders.captures)
    }

    pub(super) fn new_path(&self, title: &str, extension: &str) -> Result<PathBuf, StoreError> {
        let in_the_making: Vec<_> = self.captures.iter().map(|job| job.path.as_path()).collect();
        unused_path(self.capture_folder(), title, extension, &in_the_making)
    }

    fn output(&self, shown: &Shown, shot: CaptureOptions) -> Result<Output, Refusal> {
        let path = if shot.is_pinned {
            self.lab.notebook.new_picture_path()
        } else {
            self.new_path(&shown.scene.title, shot.extension)
        };
        let mut output = Output::new(path?);
        output.backdrop = self.lab.backdrop.clone().filter(|_| shown.studio.is_none());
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
                self.waiting_stills.push(CaptureOptions::new(shown.whole_size(self.pictures.size()), "png"))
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
            Export::PlotPicture(plot) => {
                let graph = shown.graph(plot, &self.lab.pinned, self.screen.is_logarithmic);
                self.save_new(&plot_title(shown, plot), "png", &capture::graph_as_png(&graph))?;
            }
            Export::Report
                if !self.waiting_stills.is_empty()
                    || self.captures.iter().any(|job| job.path.starts_with(&self.folders.notebooks)) =>
            {
                return Err(Refusal::Because(
                    "A picture for the report is still being drawn. Save it again in a moment.",
                ));
            }
            Export::Report => {
                let title = format!("{} {} report", self.lab.notebook.name, self.lab.notebook.title);
                self.save_new(&title, "html", self.lab.report(&self.gpu.name()).as_bytes())?;
            }
            Export::Class => self.save_class()?,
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

    fn save_new(&mut self, title: &str, extension: &str, bytes: &[u8]) -> Result<(), Refusal> {
        let path = self.new_path(title, extension)?;
        write_bytes(&path, bytes)?;
        self.post(Notice::saved(&path));
        Ok(())
    }

    /// A file for each run, since their samples need not fall at the same times.
    fn save_plot(&mut self, shown: &Shown, plot: Plot) -> Result<(), Refusal> {
        let charts = shown.readable_charts(plot);
        for (run, chart) in charts.iter().enumerate() {
            let side = match charts.len() {
                1 => String::new(),
                2 => ["left", "right"][run].into(),
                _ => format!("run {}", run + 1),
            };
            let path = self.new_path(&format!("{} {side}", plot_title(shown, plot)), "csv")?;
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
        let (mut output, gpu, runs) = (self.output(shown, shot)?, self.gpu.clone(), shown.status.runs.len());
        let moments = (0..runs).map(|run| self.freeze(shown, run)).collect::<Result<Vec<_>, _>>()?;
        let mut scene = shown.as_seen();
        let [across, down] = pane_grid(runs);
        scene.camera = shown.camera_for(0, [shot.size[0] / across, shot.size[1] / down]).settings();
        scene.look = shown.look().clone();
        scene.film.trace.take_if(|_| shown.marked().is_empty());
        let path = output.path.clone();
        if shot.is_pinned {
            (scene.film.title, scene.lesson) = (None, None);
            self.pin_picture(shown, &mut output, shot.is_measured)?;
        }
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
            label: shown.label(index).map(str::to_owned),
        })
    }
}
