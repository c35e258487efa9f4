//! What a film writes on one frame, and where: on the picture, for each eye, or on a sphere.

use super::lettering::Mark;
use super::overlay::{Area, Overlay};
use super::placard::Placard;
use crate::render::{Camera, Label, Legend, Shot, labels};
use crate::settings::{FilmSettings, Stereo};
use crate::units::UnitLabels;

pub(super) struct Words<'a> {
    pub film: &'a FilmSettings,
    pub units: &'a UnitLabels,
    /// `None` for a still.
    pub second: Option<f64>,
    pub clock: String,
    /// Whether there are a title, a clock and a scale bar.
    pub is_annotated: bool,
}

impl Words<'_> {
    /// The captions, the title and the clock.
    pub fn write(&self, overlay: &mut Overlay, area: Area, below_headings: bool) {
        overlay.captions(area, self.film, self.second);
        if self.is_annotated {
            overlay.title(area, self.film, self.second, below_headings);
        }
        if self.is_annotated && self.film.clock {
            overlay.clock(area, self.clock.clone());
        }
    }

    pub fn scale_bar(&self, overlay: &mut Overlay, area: Area, camera: &Camera) {
        if self.is_annotated && self.film.scale_bar && camera.has_scale() {
            overlay.scale_bar(area, camera, self.units);
        }
    }

    /// All the marks of a frame of one run. Both eyes see the film's words in the same place, at the screen's distance.
    pub fn for_each_eye(&self, shot: &Shot, legend: Option<&Legend>, size: [u32; 2]) -> Vec<Mark> {
        let (mut camera, mut marks) = (shot.camera.clone(), Vec::new());
        if camera.stereo == Stereo::Anaglyph {
            camera.stereo = Stereo::None;
        }
        let flat = |area: Area, names| {
            let mut overlay = Overlay::new(area.size);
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
                let mut overlay = Overlay::new(board.area().size);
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
