//! Composing one frame: each run's picture in its place, and the words over them.

use glam::UVec2;

use super::figure::Figure;
use super::lettering::{Mark, missing_letter};
use super::overlay::{Area, Overlay, clock_text};
use super::pane::Pane;
use super::still_files::FrameNotes;
use super::viewing::Viewing;
use super::words::Words;
use super::{CaptureError, Output, OutputKind};
use crate::render::{Camera, Encoding, Legend, MapScale, PictureFormat, Provenance, Tile, labels};
use crate::scene::Scene;
use crate::settings::{LookSettings, MapQuantity, Style};
use crate::units::{Dimension, significant};

/// Where the parts of a frame go as they are drawn.
pub(super) trait FrameSink {
    /// Starts a tile's pixels on their way, for the picture whose top left pixel goes at `corner`.
    fn send_tile(&mut self, corner: UVec2, tile: &Tile, pixels: &wgpu::Buffer) -> Result<(), CaptureError>;

    /// Ends the frame whose tiles have been sent.
    fn finish_frame(&mut self, marks: Vec<Mark>, notes: FrameNotes) -> Result<(), CaptureError>;
}

/// What the direction asks of one frame.
pub(super) struct Cue {
    /// Its number in the film; `None` for a still.
    pub frame: Option<u64>,
    /// One for each run.
    pub cameras: Vec<Camera>,
    pub exposure: f64,
    /// The simulated time at which the film ends.
    pub last_time: f64,
}

/// One run's part of the frame.
struct Place {
    /// Where its picture goes.
    picture: Area,
    figure: Option<Figure>,
}

/// The layout that all the frames of one output share.
pub(super) struct Composer {
    scene: Scene,
    output: Output,
    encoding: Encoding,
    places: Vec<Place>,
    pub viewing: Viewing,
    /// What the user should know of the first frame.
    pub notices: Vec<String>,
}

impl Composer {
    pub fn new(scene: &Scene, panes: &[Pane], output: &Output) -> Result<Self, CaptureError> {
        if output.kind()? == OutputKind::Npy && (panes.len() > 1 || panes[0].look.style != Style::Map) {
            return Err(CaptureError::Refused(
                "a .npy file holds the grid of one map, and so no other look or comparison".into(),
            ));
        }
        let (encoding, [width, height], count) = (output.encoding()?, output.size, panes.len() as u32);
        if width < count {
            return Err(CaptureError::Refused("a comparison needs a picture at least 2 pixels wide".into()));
        }
        let place = |(pane, index): (&Pane, u32)| {
            let (left, right) = (index * width / count, (index + 1) * width / count);
            let area = Area { corner: UVec2::new(left, 0), size: UVec2::new(right - left, height) };
            let is_figure = pane.look.style == Style::Map && encoding != Encoding::Grid;
            let figure = Figure::new(area).filter(|_| is_figure);
            Place { picture: figure.as_ref().map_or(area, |figure| figure.map), figure }
        };
        let places = panes.iter().zip(0..).map(place).collect();
        let is_whole = count == 1 && panes[0].look.style != Style::Map;
        let viewing = if is_whole { Viewing::new(&scene.camera, output.size) } else { Viewing::default() };
        Ok(Self { scene: scene.clone(), output: output.clone(), encoding, places, viewing, notices: Vec::new() })
    }

    /// Each run's camera. They share the width that frames them all.
    pub fn cameras(&self, panes: &[Pane]) -> Vec<Camera> {
        let [across, down] = if self.viewing.is_plain() { [1; 2] } else { self.scene.camera.stereo.grid() };
        let aspect = self.places[0].picture.aspect() * f64::from(down) / f64::from(across);
        let cameras = panes.iter().map(|pane| Camera::new(&self.scene.camera, &pane.survey, aspect));
        let mut cameras: Vec<Camera> = cameras.collect();
        let width = cameras.iter().map(|camera| camera.width).fold(0.0, f64::max);
        cameras.iter_mut().for_each(|camera| camera.width = width);
        cameras
    }

    /// For a still of the runs as they are now.
    pub fn cue_for_still(&self, panes: &[Pane]) -> Cue {
        let (exposure, last_time) = (panes[0].look.exposure, panes[0].survey.time());
        Cue { frame: None, cameras: self.cameras(panes), exposure, last_time }
    }

    /// What the user should know before any frame is drawn.
    pub fn opening_notices(&self) -> Vec<String> {
        let film = &self.scene.film;
        let mut words = film.captions.iter().map(|caption| &caption.text).chain(&film.title);
        let letter = words.find_map(|words| missing_letter(words));
        let of_font = letter.map(|letter| format!("the font has no `{letter}`; it is drawn as a box"));
        of_font.into_iter().chain(self.viewing.notice()).collect()
    }

    /// Draws the runs as they are now, and sends the frame on. `between_tiles` may stop it.
    pub async fn compose(
        &mut self,
        panes: &mut [Pane],
        cue: &Cue,
        intake: &mut impl FrameSink,
        between_tiles: &dyn Fn() -> Result<(), CaptureError>,
    ) -> Result<(), CaptureError> {
        let (units, time, exposure_change) =
            (&self.scene.unit_labels(), panes[0].survey.time(), cue.exposure - panes[0].look.exposure);
        let mut overlay = Overlay::new(self.output.size.into());
        let mut notes = FrameNotes { number: cue.frame, provenance: None, xmp: self.viewing.xmp(), grid: (0, 1.0) };
        let second = cue.frame.map(|frame| frame as f64 / self.scene.film.fps);
        let (clock, is_annotated) =
            (clock_text(time, cue.last_time, units), self.output.is_annotated || second.is_some());
        let words = Words { film: &self.scene.film, units, second, clock, is_annotated };
        for ((pane, camera), place) in panes.iter_mut().zip(&cue.cameras).zip(&self.places) {
            let mut look = pane.look.clone();
            look.exposure += exposure_change;
            if place.figure.is_some() && cue.frame.is_none() && look.map.range.is_none() && self.places.len() == 1 {
                let (shot, renderer) = pane.shot(camera, &look);
                look.map.range = renderer.fitted_range(&shot, place.picture.size.into()).await?;
            }
            let (label, camera) = (pane.label.clone(), &camera.for_style(look.style));
            let (shot, renderer) = pane.shot(camera, &look);
            let (size, subject) = (place.picture.size.into(), renderer.subject().clone());
            let format = PictureFormat { size, supersample: self.output.supersample, encoding: self.encoding };
            renderer.draw_tiles(&shot, format, |tile, pixels| {
                between_tiles().and_then(|()| intake.send_tile(place.picture.corner, tile, pixels))
            })?;

            if !self.viewing.is_plain() {
                overlay.marks = words.for_each_eye(&shot, Legend::new(&subject, &shot).as_ref(), size);
                continue;
            }
            overlay.names(place.picture, labels(&shot, size));
            match (&place.figure, Legend::new(&subject, &shot)) {
                (Some(figure), Some(legend)) => {
                    let title = self.scene.film.title.as_ref().filter(|_| is_annotated);
                    let title = label.as_deref().or(title.and_then(|title| title.lines().next())).unwrap_or_default();
                    figure.frame(&mut overlay, camera, units, &legend, [title, &words.clock]);
                }
                (_, legend) => {
                    legend
                        .iter()
                        .filter(|_| look.style != Style::Map)
                        .for_each(|legend| overlay.legend(place.picture, legend));
                    label.iter().for_each(|label| overlay.heading(place.picture, label));
                }
            }
            if look.style == Style::Map {
                let scale = MapScale::new(&subject, shot.survey, camera, &look);
                notes.grid = match look.map.quantity {
                    MapQuantity::Density | MapQuantity::Gas => (0, scale.density_unit),
                    MapQuantity::Velocity => (1, scale.speed_unit),
                };
                if self.notices.is_empty() {
                    self.notices = subject.map_notices(&look);
                    self.notices.extend((self.encoding == Encoding::Grid).then(|| self.describe_grid(camera, &look)));
                }
            }
        }
        self.annotate(&mut overlay, cue, &words);
        if self.output.kind()? == OutputKind::Png {
            notes.provenance = Some(self.provenance(cue, time)?);
        }
        // Linear light and grids are data, and nothing is written on them.
        let is_data = matches!(self.encoding, Encoding::Linear | Encoding::Grid);
        intake.finish_frame(if is_data { Vec::new() } else { overlay.marks }, notes)
    }

    /// Adds the title, captions, clock and scale bar. A figure has its own of all but the captions.
    fn annotate(&self, overlay: &mut Overlay, cue: &Cue, words: &Words) {
        let last = self.places.len() - 1;
        if self.places[0].figure.is_some() {
            overlay.captions(self.places[0].picture, words.film, words.second);
        } else if self.viewing.is_plain() {
            words.write(overlay, Area { corner: UVec2::ZERO, size: self.output.size.into() }, last > 0);
            words.scale_bar(overlay, self.places[last].picture, &cue.cameras[last]);
        }
    }

    /// The scene that gives this frame again as its still.
    fn provenance(&self, cue: &Cue, time: f64) -> Result<Provenance, CaptureError> {
        let mut scene = self.scene.clone();
        (scene.camera, scene.look.exposure, scene.film.still_at) =
            (cue.cameras[0].settings(), cue.exposure, Some(time));
        Ok(Provenance { time, scene: scene.to_toml()?, obstacle: None, start: scene.starting_file() })
    }

    fn describe_grid(&self, camera: &Camera, look: &LookSettings) -> String {
        let unit = |dimension| self.scene.unit_labels().unit(dimension).unwrap_or("1".into());
        let values = match look.map.quantity {
            MapQuantity::Density | MapQuantity::Gas => {
                format!("{} per ({})²", unit(Dimension::Mass), unit(Dimension::Length))
            }
            MapQuantity::Velocity => unit(Dimension::Speed),
        };
        let [width, x, y, z] =
            [camera.width, camera.target().x, camera.target().y, camera.target().z].map(|n| significant(n, 9));
        format!(
            "the grid is {width} wide about ({x}, {y}, {z}), with its bottom row first and its values in units of {values}"
        )
    }
}
