//! Where each run's picture goes in a frame, and the marks over them. The window's preview is laid out by it too.

use glam::{DVec2, UVec2};

use super::figure::Figure;
use super::lettering::Mark;
use super::overlay::Area;
use super::placard::Placard;
use super::viewing::Viewing;
use super::words::Words;
use crate::render::{Camera, Legend, Shot, Subject, Survey, labels};
use crate::settings::{CameraSettings, Style};

/// One run's part of the frame.
struct Place {
    /// Where its picture goes.
    picture: Area,
    figure: Option<Figure>,
}

/// One run as a frame shows it.
pub struct Pictured<'a> {
    pub shot: Shot<'a>,
    pub subject: &'a Subject,
    /// Its name in a comparison.
    pub label: Option<&'a str>,
}

pub struct Layout {
    size: UVec2,
    places: Vec<Place>,
    pub(super) viewing: Viewing,
}

impl Layout {
    /// For runs in these styles, side by side. `has_margins` makes a figure of each map.
    pub fn new(camera: &CameraSettings, styles: &[Style], size: [u32; 2], has_margins: bool) -> Self {
        let ([width, height], count) = (size, styles.len() as u32);
        let place = |(&style, index): (&Style, u32)| {
            let (left, right) = (index * width / count, (index + 1) * width / count);
            let area = Area { corner: UVec2::new(left, 0), size: UVec2::new((right - left).max(1), height) };
            let figure = Figure::new(area).filter(|_| has_margins && style == Style::Map);
            Place { picture: figure.as_ref().map_or(area, |figure| figure.map), figure }
        };
        let is_whole = count == 1 && styles[0] != Style::Map;
        let viewing = if is_whole { Viewing::new(camera, size) } else { Viewing::default() };
        Self { size: size.into(), places: styles.iter().zip(0..).map(place).collect(), viewing }
    }

    pub fn picture(&self, run: usize) -> Area {
        self.places[run].picture
    }

    /// Whether it is one map with its margins.
    pub(super) fn is_one_figure(&self) -> bool {
        matches!(self.places[..], [Place { figure: Some(_), .. }])
    }

    /// If the size does not suit the lens.
    pub fn notice(&self) -> Option<String> {
        self.viewing.notice()
    }

    /// Each run's camera. They share the width that frames them all.
    pub fn cameras<'a>(&self, settings: &CameraSettings, surveys: impl Iterator<Item = &'a Survey>) -> Vec<Camera> {
        let [across, down] = if self.viewing.is_plain() { [1; 2] } else { settings.stereo.grid() };
        let aspect = self.picture(0).aspect() * f64::from(down) / f64::from(across);
        let mut cameras: Vec<Camera> = surveys.map(|survey| Camera::new(settings, survey, aspect)).collect();
        let width = cameras.iter().map(|camera| camera.width).fold(0.0, f64::max);
        cameras.iter_mut().for_each(|camera| camera.width = width);
        cameras
    }

    /// All that is written on one frame.
    pub fn marks(&self, words: &Words, runs: &[Pictured]) -> Vec<Mark> {
        let mut overlay = words.overlay(self.size);
        for (Pictured { shot, subject, label }, place) in runs.iter().zip(&self.places) {
            let (size, legend) = (place.picture.size.into(), Legend::new(subject, shot));
            if !self.viewing.is_plain() {
                return words.for_each_eye(shot, legend.as_ref(), size);
            }
            overlay.names(place.picture, labels(shot, size));
            if let Some((figure, legend)) = place.figure.as_ref().zip(legend.as_ref()) {
                let title = words.film.title.as_ref().filter(|_| words.is_annotated);
                let title = label.or(title.and_then(|title| title.lines().next())).unwrap_or_default();
                figure.frame(&mut overlay, shot.camera, &words.units, legend, [title, &words.clock]);
            } else {
                legend
                    .iter()
                    .filter(|_| shot.look.style != Style::Map)
                    .for_each(|it| overlay.legend(place.picture, it));
                label.iter().for_each(|label| overlay.heading(place.picture, label));
            }
        }
        // A figure has a title, a clock and a scale of its own.
        if self.places[0].figure.is_some() {
            words.caption(&mut overlay, self.text_area());
        } else if let Some((run, place)) = runs.iter().zip(&self.places).next_back() {
            words.write(&mut overlay, self.text_area(), runs.len() > 1);
            words.scale_bar(&mut overlay, place.picture, run.shot.camera);
        }
        overlay.marks
    }

    fn text_area(&self) -> Area {
        self.places[0].figure.as_ref().map_or(Area { corner: UVec2::ZERO, size: self.size }, |figure| figure.map)
    }

    /// The `place` that puts words on a pixel, or as near as they go.
    pub fn place_at(&self, camera: &Camera, pixel: DVec2) -> Option<[f64; 2]> {
        let (mut area, mut pixel) = (self.text_area(), pixel);
        if !self.viewing.is_plain() {
            (_, _, area.size) = camera.eyes(self.size.into())[0];
            pixel %= area.size.as_dvec2();
        }
        if let Some(sphere) = camera.sphere(area.size).filter(|_| !self.viewing.is_plain()) {
            let board = Placard::new(sphere, UVec2::ZERO, sphere.front().0);
            (area, pixel) = (board.area(), board.on_board(pixel)?);
        }
        let place = (pixel - area.corner.as_dvec2()) / area.size.as_dvec2();
        Some(((place.clamp(DVec2::ZERO, DVec2::ONE) * 1e3).round() / 1e3).into())
    }
}
