//! Making the film, here or elsewhere. Its scene is written beside it, so that one command makes it again.

use std::path::{Path, PathBuf};

use crate::app::action::{FilmFormat, FilmOrder};
use crate::app::notices::Notice;
use crate::app::session::refusal::Refusal;
use crate::app::session::{Session, Shown};
use crate::app::store::{StoreError, unused_path, write_bytes};
use crate::capture::{Output, Resuming};
use crate::files::{self, Files};
use crate::scene::Scene;

/// A film that has been ordered.
#[derive(Clone)]
pub struct FilmJob {
    scene: Scene,
    pub output: Output,
    /// For one frame of it, as a still.
    second: Option<f64>,
    /// What makes it in its own folder. The names in it are only letters, digits, dots and dashes.
    pub command: String,
}

impl FilmJob {
    /// Whether it was stopped, and has frames to go on from.
    pub fn is_unfinished(&self) -> bool {
        Files::default().exists(&self.output.path.with_added_extension("resume"))
    }
}

impl Session {
    /// For the scene and for the film, neither of which is there yet.
    fn new_film_paths(&self, title: &str, format: FilmFormat) -> Result<[PathBuf; 2], StoreError> {
        let extension = match format {
            FilmFormat::Mp4 => "mp4",
            FilmFormat::Gif => "gif",
            FilmFormat::ProRes => "mov",
            FilmFormat::Still => "png",
            FilmFormat::Frames => {
                let folder = self.new_path(title, "frames")?;
                files::make_folder(&folder).map_err(StoreError::at(&folder))?;
                return Ok([folder.join("scene.toml"), folder.join("frame_####.png")]);
            }
        };
        let mut taken = Vec::from_iter(self.captures.iter().map(|job| job.path.clone()));
        loop {
            let film = unused_path(
                self.capture_folder(),
                title,
                extension,
                &Vec::from_iter(taken.iter().map(PathBuf::as_path)),
            )?;
            let scene = film.with_added_extension("toml");
            if !Files::default().exists(&scene) {
                return Ok([scene, film]);
            }
            taken.push(film);
        }
    }

    pub(in crate::app::session) fn order_film(&mut self, shown: &Shown, order: FilmOrder) -> Result<(), Refusal> {
        let (mut scene, size) = (shown.as_seen(), shown.film_size());
        (scene.bodies, scene.film.size) = (order.bodies.or(scene.bodies), Some(size));
        let [scene_path, path] = self.new_film_paths(&scene.title, order.format)?;
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut command = format!("holmberg render {} --out {}", name(&scene_path), name(&path));
        let mut output = Output::new(path);
        output.size = if order.format == FilmFormat::Gif { Output::shrunk(size) } else { size };
        output.resuming = Resuming::Later;
        if let Some(quality) = order.quality.filter(|_| order.format == FilmFormat::Mp4) {
            (output.quality, command) = (quality, format!("{command} --quality {quality}"));
        }
        let second = shown.studio.as_ref().map_or(0.0, |studio| studio.second);
        let second = Some(second).filter(|_| order.format == FilmFormat::Still);
        command.extend(second.map(|second| format!(" --second {second}")));
        output.check()?;
        write_bytes(&scene_path, scene.to_toml()?.as_bytes())?;

        let job = FilmJob { scene, output, second, command };
        self.films.retain(|job| job.is_unfinished());
        self.films.push(job.clone());
        match order.is_elsewhere {
            true => self.post(Notice::saved(&scene_path)),
            false => self.start_film(job),
        }
        Ok(())
    }

    pub fn is_making(&self, job: &FilmJob) -> bool {
        self.captures.iter().any(|capture| capture.path == job.output.path)
    }

    pub(super) fn resume_film(&mut self, path: &Path) {
        if let Some(mut job) = self.films.iter().find(|job| job.output.path == path && !self.is_making(job)).cloned() {
            job.output.resuming = Resuming::Now;
            self.start_film(job);
        }
    }

    #[cfg(target_family = "wasm")]
    fn start_film(&mut self, _: FilmJob) {
        self.post(Notice::error("Films are made by the desktop program."));
    }

    #[cfg(not(target_family = "wasm"))]
    fn start_film(&mut self, FilmJob { scene, output, second, .. }: FilmJob) {
        use crate::app::session::CaptureJob;
        use crate::capture::{Instant, Shoot, Watch};
        // The film has the GPU to itself.
        self.playing = false;
        let (gpu, path) = (self.gpu.clone(), output.path.clone());
        self.captures.push(CaptureJob::start(path, self.wake.clone(), async move |watch: &Watch| {
            let mut shoot = Shoot::open(&gpu, &scene)?;
            match second {
                Some(second) => shoot.still(Some(Instant::Second(second)), &output, watch),
                None => shoot.film(&output, None, watch),
            }
        }));
    }
}
