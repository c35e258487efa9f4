//! What a film writes on one frame, and where: on the picture, for each eye, or on a sphere.

use glam::UVec2;

use super::lettering::Mark;
use super::overlay::{Area, Overlay, clock_text};
use super::placard::Placard;
use super::props::Props;
use crate::render::{Camera, Label, Legend, Shot, labels};
use crate::scene::Scene;
use crate::settings::{FilmSettings, Stereo};
use crate::units::UnitLabels;

pub struct Words<'a> {
    pub(super) film: &'a FilmSettings,
    pub(super) units: UnitLabels,
    props: &'a Props,
    /// `None` for a still.
    pub(super) second: Option<f64>,
    pub(super) clock: String,
    /// Whether there are a title, a logo, a clock and a scale bar.
    pub(super) is_annotated: bool,
    /// The size of a preview over that of the film.
    pub shrink: f32,
}

impl<'a> Words<'a> {
    /// At one second of a film, which shows the first of `times` and goes as far as the other.
    pub fn new(scene: &'a Scene, props: &'a Props, second: Option<f64>, times: [f64; 2]) -> Self {
        let units = scene.unit_labels();
        let (clock, is_annotated) = (clock_text(times[0], times[1], &units), second.is_some());
        Self { film: &scene.film, units, props, second, clock, is_annotated, shrink: 1.0 }
    }

    pub(super) fn overlay(&self, size: UVec2) -> Overlay {
        Overlay::new(size, self.shrink, &self.props.fonts)
    }

    /// The logo and the captions, which a figure has too.
    pub(super) fn caption(&self, overlay: &mut Overlay, area: Area) {
        let logo = self.film.logo.as_ref().zip(self.props.logo.as_ref()).filter(|_| self.is_annotated);
        logo.into_iter().for_each(|(logo, emblem)| overlay.logo(area, logo, emblem));
        overlay.captions(area, self.film, self.second);
    }

    /// Those, the title and the clock.
    pub(super) fn write(&self, overlay: &mut Overlay, area: Area, below_headings: bool) {
        self.caption(overlay, area);
        if self.is_annotated {
            overlay.title(area, self.film, self.second, below_headings);
        }
        if self.is_annotated && self.film.clock {
            overlay.clock(area, &self.clock);
        }
    }

    pub(super) fn scale_bar(&self, overlay: &mut Overlay, area: Area, camera: &Camera) {
        if self.is_annotated && self.film.scale_bar && camera.has_scale() {
            overlay.scale_bar(area, camera, &self.units);
        }
    }

    /// All the marks of a frame of one run. Both eyes see the film's words in the same place, at the screen's distance.
    pub(super) fn for_each_eye(&self, shot: &Shot, legend: Option<&Legend>, size: [u32; 2]) -> Vec<Mark> {
        let (mut camera, mut marks) = (shot.camera.clone(), Vec::new());
        if camera.stereo == Stereo::Anaglyph {
            camera.stereo = Stereo::None;
        }
        let flat = |area: Area, names| {
            let mut overlay = self.overlay(area.size);
            overlay.names(area, names);
            legend.iter().for_each(|legend| overlay.legend(area, legend));
            self.write(&mut overlay, area, false);
            self.scale_bar(&mut overlay, area, &camera);
            overlay.marks
        };
        for (eye, corner, size) in camera.eyes(size) {
            let names = labels(&Shot { camera: &eye, ..*shot }, size.into());
            let Some(sphere) = eye.sphere(size) else {
                marks.extend(flat(Area { corner, size }, names));
                continue;
            };
            for (direction, name) in names.into_iter().filter_map(|it| Some((sphere.direction(it.position)?, it))) {
                let board = Placard::new(sphere, corner, direction);
                let mut overlay = self.overlay(board.area().size);
                overlay.names(board.area(), vec![Label { position: 0.5 * board.area().size.as_dvec2(), ..name }]);
                marks.push(board.holding(overlay.marks));
            }
            let board = Placard::new(sphere, corner, sphere.front().0);
            let words = flat(board.area(), Vec::new());
            marks.push(board.holding(words));
        }
        marks
    }
}
