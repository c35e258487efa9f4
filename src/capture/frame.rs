//! Composing one frame: each run's picture in its place, and the words over them.

use glam::UVec2;

use super::direction::Direction;
use super::grid::Grid;
use super::layout::Layout;
use super::lettering::Mark;
use super::pane::Pane;
use super::props::Props;
use super::still_files::FrameNotes;
use super::words::Words;
use super::{CaptureError, Output, OutputKind};
use crate::render::{Camera, Encoding, MapScale, PictureFormat, Provenance, Tile};
use crate::scene::Scene;
use crate::settings::{LookSettings, MapQuantity, Style, pane_grid};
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
    /// The second of the film that it shows, if it is of one.
    pub second: Option<f64>,
    /// One of each for each run.
    pub cameras: Vec<Camera>,
    pub looks: Vec<LookSettings>,
    /// The latest simulated time in the film.
    pub last_time: f64,
}

impl Cue {
    /// For runs that are at the time of this second.
    pub fn at(second: f64, frame: Option<u64>, directions: &[Direction], panes: &[Pane]) -> Self {
        let each = || directions.iter().zip(panes);
        Self {
            frame,
            second: Some(second),
            cameras: each().map(|(direction, pane)| direction.camera(second, &pane.survey)).collect(),
            looks: each().map(|(direction, pane)| direction.look(second, &pane.look)).collect(),
            last_time: directions[0].latest_time(),
        }
    }
}

/// What all the frames of one output share.
pub(super) struct Composer {
    scene: Scene,
    output: Output,
    encoding: Encoding,
    pub layout: Layout,
    props: Props,
    /// What the user should know of the first frame.
    pub notices: Vec<String>,
}

impl Composer {
    pub fn new(scene: &Scene, panes: &[Pane], output: &Output) -> Result<Self, CaptureError> {
        if output.kind()?.is_grid() && (panes.len() > 1 || panes[0].look.style != Style::Map) {
            return Err(CaptureError::Refused(
                "a .fits or .npy file holds the grid of one map, and so no other look or comparison".into(),
            ));
        }
        let [across, down] = pane_grid(panes.len());
        if output.size[0] < across || output.size[1] < down {
            return Err(CaptureError::Refused(format!(
                "this comparison needs a picture of at least {across}x{down} pixels"
            )));
        }
        let (encoding, styles) = (output.encoding()?, Vec::from_iter(panes.iter().map(|pane| pane.look.style)));
        let layout = Layout::new(&scene.camera, &styles, output.size, encoding != Encoding::Grid);
        let (scene, output) = (scene.clone(), output.clone());
        Ok(Self { props: Props::read(&scene.film)?, scene, output, encoding, layout, notices: Vec::new() })
    }

    pub fn cameras(&self, panes: &[Pane]) -> Vec<Camera> {
        self.layout.cameras(&self.scene.camera, panes.iter().map(|pane| &pane.survey))
    }

    /// For a still of the runs as they are now.
    pub fn cue_for_still(&self, panes: &[Pane]) -> Cue {
        let (looks, last_time) = (panes.iter().map(|pane| pane.look.clone()).collect(), panes[0].survey.time());
        Cue { frame: None, second: None, cameras: self.cameras(panes), looks, last_time }
    }

    /// What the user should know before any frame is drawn.
    pub fn opening_notices(&self) -> Vec<String> {
        self.props.notice(&self.scene.film).into_iter().chain(self.layout.notice()).collect()
    }

    /// Draws the runs as they are now, and sends the frame on. `between_tiles` may stop it.
    pub async fn compose(
        &mut self,
        panes: &mut [Pane],
        mut cue: Cue,
        intake: &mut impl FrameSink,
        between_tiles: &dyn Fn() -> Result<(), CaptureError>,
    ) -> Result<(), CaptureError> {
        let (time, xmp) = (panes[0].survey.time(), self.layout.viewing.xmp());
        let mut notes =
            FrameNotes { number: cue.frame, provenance: None, xmp, dpi: self.scene.film.dpi, grid: Grid::default() };
        let is_traced = self.scene.film.trace.as_ref().is_none_or(|trace| trace.is_shown(cue.second));
        if self.output.kind()? == OutputKind::Png {
            notes.provenance = Some(self.provenance(&cue, time, is_traced)?);
        }
        for (index, ((pane, camera), look)) in panes.iter_mut().zip(&mut cue.cameras).zip(&mut cue.looks).enumerate() {
            let area = self.layout.picture(index);
            *camera = camera.for_style(look.style);
            pane.mark_traced(is_traced);
            if self.layout.is_one_figure() && cue.second.is_none() && look.map.range.is_none() {
                let (shot, renderer) = pane.shot(camera, look);
                look.map.range = renderer.fitted_range(&shot, area.size.into()).await?;
            }
            let (shot, renderer) = pane.shot(camera, look);
            let format =
                PictureFormat { size: area.size.into(), supersample: self.output.supersample, encoding: self.encoding };
            renderer.draw_tiles(&shot, format, |tile, pixels| {
                between_tiles().and_then(|()| intake.send_tile(area.corner, tile, pixels))
            })?;
            if look.style == Style::Map {
                let scale = MapScale::new(renderer.subject(), shot.survey, camera, look);
                notes.grid = Grid::new(&scale, look);
                if self.output.kind()? == OutputKind::Fits {
                    notes.grid.describe(&self.scene, &scale, (camera, look), self.output.size, time);
                }
                if self.notices.is_empty() {
                    self.notices = renderer.subject().map_notices(look);
                    self.notices
                        .extend((self.output.kind()? == OutputKind::Npy).then(|| self.describe_grid(camera, look)));
                }
            }
        }
        // Linear light and grids are data, and nothing is written on them.
        if matches!(self.encoding, Encoding::Linear | Encoding::Grid) {
            return intake.finish_frame(Vec::new(), notes);
        }
        let mut words = Words::new(&self.scene, &self.props, cue.second, [time, cue.last_time]);
        words.is_annotated |= self.output.is_annotated;
        let runs =
            panes.iter().zip(&cue.cameras).zip(&cue.looks).map(|((pane, camera), look)| pane.pictured(camera, look));
        let marks =
            [self.layout.additions(&self.output, &cue.cameras), self.layout.marks(&words, &Vec::from_iter(runs))];
        intake.finish_frame(marks.into_iter().flatten().collect(), notes)
    }

    /// The scene that gives this frame again as its still.
    fn provenance(&self, cue: &Cue, time: f64, is_traced: bool) -> Result<Provenance, CaptureError> {
        let mut scene = self.scene.clone();
        (scene.camera, scene.look, scene.film.still_at) = (cue.cameras[0].settings(), cue.looks[0].clone(), Some(time));
        scene.film.trace.take_if(|_| !is_traced);
        Ok(Provenance { time, scene: scene.to_toml()?, obstacle: None, start: scene.starting_file() })
    }

    fn describe_grid(&self, camera: &Camera, look: &LookSettings) -> String {
        let unit = |dimension| self.scene.unit_labels().unit(dimension).unwrap_or("1".into());
        let values = match look.map.quantity {
            MapQuantity::Density | MapQuantity::Gas => {
                format!("{} per ({})²", unit(Dimension::Mass), unit(Dimension::Length))
            }
            MapQuantity::Velocity | MapQuantity::Dispersion => unit(Dimension::Speed),
            MapQuantity::PositionVelocity => {
                format!("{} per {} and {}", unit(Dimension::Mass), unit(Dimension::Length), unit(Dimension::Speed))
            }
        };
        let [width, x, y, z] =
            [camera.width, camera.target().x, camera.target().y, camera.target().z].map(|n| significant(n, 9));
        format!(
            "the grid is {width} wide about ({x}, {y}, {z}), with its bottom row first and its values in units of {values}"
        )
    }
}
