//! Where each run's picture goes in a frame, and the marks over them. The window's preview is laid out by it too.

use glam::{DVec2, UVec2, Vec3};

use super::Output;
use super::figure::Figure;
use super::lettering::{Mark, Shape};
use super::overlay::Area;
use super::placard::Placard;
use super::viewing::Viewing;
use super::words::Words;
use crate::render::{Camera, Legend, Shot, Subject, Survey, labels};
use crate::settings::{CameraSettings, Style, pane_grid};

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
    /// For runs in these styles, in rows. `has_margins` makes a figure of each map.
    pub fn new(camera: &CameraSettings, styles: &[Style], size: [u32; 2], has_margins: bool) -> Self {
        let (whole, grid) = (UVec2::from(size), UVec2::from(pane_grid(styles.len())));
        let place = |(&style, index): (&Style, u32)| {
            let cell = UVec2::new(index % grid.x, index / grid.x);
            let corner = cell * whole / grid;
            let area = Area { corner, size: ((cell + 1) * whole / grid - corner).max(UVec2::ONE) };
            let figure = Figure::new(area).filter(|_| has_margins && style == Style::Map);
            Place { picture: figure.as_ref().map_or(area, |figure| figure.map), figure }
        };
        let is_whole = styles.len() == 1 && styles[0] != Style::Map;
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
                figure.frame(&mut overlay, shot, &words.units, legend, [title, &words.clock]);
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

    /// The photograph and the lines that the window had on its pictures.
    pub(super) fn additions(&self, output: &Output, cameras: &[Camera]) -> Vec<Mark> {
        const AMBER: Vec3 = Vec3::new(1.0, 0.75, 0.42);
        let mut shapes = Vec::new();
        for (run, camera) in cameras.iter().enumerate() {
            let area = self.picture(run);
            shapes.extend(output.backdrop.clone().map(|backdrop| Shape::Backdrop {
                backdrop,
                area,
                width: camera.width,
            }));
            let is_inside = |pixel: &DVec2| pixel.min_element() >= 0.0 && pixel.cmple(area.size.as_dvec2()).all();
            let place =
                |&point| Some(area.at(0.0, 0.0) + camera.project(point, area.size.into()).filter(is_inside)?.as_vec2());
            for (_, points) in output.drawn.iter().filter(|(own, _)| *own == run) {
                let places = Vec::from_iter(points.iter().map(place));
                if let [Some(center)] = places[..] {
                    shapes.push(Shape::Ring { center, radius: 8.0, thickness: 2.0 });
                }
                shapes.extend(
                    places
                        .array_windows()
                        .filter_map(|&[from, to]| Some(Shape::Stroke { from: from?, to: to?, thickness: 2.0 })),
                );
            }
        }
        shapes.into_iter().map(|shape| Mark { shape, color: AMBER, opacity: 1.0 }).collect()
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
