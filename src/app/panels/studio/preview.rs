//! The film's frame in the window. Its layout and its words come from the code that renders it.

use std::path::PathBuf;

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Color32, ColorImage, Painter, Pos2, Rect, Stroke, TextureHandle, Vec2, vec2};

use crate::app::panels::panes::to_dvec;
use crate::app::picture::PictureIds;
use crate::app::session::{Shown, Studio};
use crate::app::widgets::theme;
use crate::capture::{Layout, Pictured, Words};
use crate::render::Camera;
use crate::settings::{Projection, Stereo};

const MARGIN: f32 = 10.0;
/// No texture of the words is larger, whatever the window.
const LARGEST_SIDE: f32 = 2048.0;

/// The largest rectangle of the film's shape that fits an area.
pub struct Frame {
    rect: Rect,
    /// In pixels.
    size: [u32; 2],
    layout: Layout,
}

impl Frame {
    pub fn new(area: Rect, shown: &Shown, pixels_per_point: f32) -> Self {
        let film = Vec2::from(shown.film_size().map(|side| side as f32));
        let points =
            (film * ((area.size() - Vec2::splat(2.0 * MARGIN)) / film).min_elem()).round().max(Vec2::splat(2.0));
        let pixels = points * pixels_per_point.min(LARGEST_SIDE / points.max_elem());
        let size = [pixels.x, pixels.y].map(|side| (side.round() as u32).max(2));
        let rect = Rect::from_min_size((area.center() - 0.5 * points).round(), points);
        Self { rect, size, layout: shown.film_layout(size) }
    }

    fn points_per_pixel(&self) -> Vec2 {
        self.rect.size() / vec2(self.size[0] as f32, self.size[1] as f32)
    }

    /// Where one run's picture goes.
    pub fn pane(&self, run: usize) -> Rect {
        let area = self.layout.picture(run);
        let [corner, size] =
            [area.corner, area.size].map(|it| vec2(it.x as f32, it.y as f32) * self.points_per_pixel());
        Rect::from_min_size(self.rect.min + corner, size)
    }

    /// The `place` that puts words under the pointer.
    pub fn place_at(&self, camera: &Camera, pointer: Pos2) -> Option<[f64; 2]> {
        self.layout
            .place_at(camera, to_dvec((self.rect.shrink(0.5).clamp(pointer) - self.rect.min) / self.points_per_pixel()))
    }

    /// The frame's marks, on a clear ground.
    fn words(&self, shown: &Shown, studio: &Studio) -> ColorImage {
        let times = [shown.first().survey.time(), studio.directions[0].latest_time()];
        let mut words = Words::new(&shown.scene, &studio.props, Some(studio.second), times);
        words.shrink = self.size[1] as f32 / shown.film_size()[1] as f32;
        let cameras = Vec::from_iter((0..shown.status.runs.len()).map(|run| shown.camera_for(run, self.size)));
        let pictured = |(index, camera)| Pictured {
            shot: shown.shot(index, camera),
            subject: &shown.status.runs[index].subject,
            label: shown.label(index),
        };
        let [width, height] = self.size.map(|side| side as usize);
        let mut image = ColorImage::filled([width, height], Color32::TRANSPARENT);
        for mark in self.layout.marks(&words, &Vec::from_iter(cameras.iter().enumerate().map(pictured))) {
            mark.draw(&mut |x, y, color, opacity| {
                if (0..width as i32).contains(&x) && (0..height as i32).contains(&y) && opacity > 0.0 {
                    let pixel = &mut image[(x as usize, y as usize)];
                    let under = glam::Vec4::from(pixel.to_array().map(f32::from));
                    let [red, green, blue, alpha] =
                        under.lerp(255.0 * color.extend(1.0), opacity.min(1.0)).round().to_array().map(|it| it as u8);
                    *pixel = Color32::from_rgba_premultiplied(red, green, blue, alpha);
                }
            });
        }
        image
    }
}

/// The edit, the playhead, the bodies' moment and the size that the words were drawn for.
type Content = (u64, f64, u64, [u32; 2]);

#[derive(Default)]
pub struct Preview {
    pub(super) shows_path: bool,
    words: Option<(Content, TextureHandle)>,
    /// The one that the panels have been lent, so that they can show what is typed in its script.
    font: Option<PathBuf>,
}

impl Preview {
    pub fn paint(&mut self, painter: &Painter, shown: &Shown, studio: &Studio, pictures: PictureIds) {
        let (area, context, whole) = (painter.clip_rect(), painter.ctx(), Rect::from_min_size(Pos2::ZERO, Vec2::ONE));
        if !area.is_positive() {
            return;
        }
        let frame = Frame::new(area, shown, context.pixels_per_point());
        painter.rect_filled(area, 0.0, theme::RAISED);
        painter.rect(frame.rect, 0.0, Color32::BLACK, Stroke::new(1.0, theme::RULE), egui::StrokeKind::Outside);
        for (run, picture) in pictures.into_iter().enumerate().take(shown.status.runs.len()) {
            painter.image(picture, frame.pane(run), whole, Color32::WHITE);
        }
        let content = (studio.revision, studio.second, shown.status_number, frame.size);
        self.words.take_if(|(drawn, _)| *drawn != content);
        let draw = || (content, context.load_texture("film's words", frame.words(shown, studio), Default::default()));
        painter.image(self.words.get_or_insert_with(draw).1.id(), frame.rect, whole, Color32::WHITE);
        let camera = shown.camera_for(0, frame.size);
        if camera.projection == Projection::Fisheye && camera.stereo.grid() == Stereo::None.grid() {
            painter.circle_stroke(
                frame.pane(0).center(),
                0.5 * frame.pane(0).size().min_elem(),
                Stroke::new(1.0, theme::RULE),
            );
        }
        if self.shows_path {
            super::path::paint(painter, shown, studio);
        }
        if self.font != shown.scene.film.font {
            self.font.clone_from(&shown.scene.film.font);
            if let Some((path, bytes)) = self.font.as_ref().zip(studio.props.fonts.users()) {
                let family =
                    InsertFontFamily { family: egui::FontFamily::Proportional, priority: FontPriority::Lowest };
                context.add_font(FontInsert::new(
                    &path.to_string_lossy(),
                    egui::FontData::from_owned(bytes.to_vec()),
                    vec![family],
                ));
            }
        }
    }
}
