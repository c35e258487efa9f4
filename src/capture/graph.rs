//! A plot as a picture for a page: dark ink on white, with its key beside it.

use glam::{UVec2, Vec2, Vec3};

use super::fonts::Fonts;
use super::image::Image;
use super::lettering::{Shape, Text, typeset};
use super::overlay::{Area, Overlay};
use crate::analysis::{Graph, GraphLine};
use crate::photograph::Photograph;
use crate::render::{Encoding, round_down, tick_text, ticks_within};
use crate::units::significant;

const SIZE: UVec2 = UVec2::new(1600, 900);
const PLOT: Area = Area { corner: UVec2::new(170, 90), size: UVec2::new(1010, 690) };
const TEXT_SIZE: f32 = 29.0;
const DASH: f32 = 9.0;
/// After Okabe and Ito, in the order of the window's, and dark enough for white paper.
const COLORS: [[u8; 3]; 8] = [
    [0, 114, 178],
    [213, 94, 0],
    [0, 140, 102],
    [190, 90, 150],
    [160, 130, 0],
    [60, 60, 70],
    [190, 30, 40],
    [110, 70, 200],
];

fn color(index: usize) -> Vec3 {
    Vec3::from(COLORS[index % COLORS.len()].map(f32::from)) / 255.0
}

struct Sheet<'a> {
    graph: &'a Graph,
    overlay: Overlay,
    ranges: [[f64; 2]; 2],
}

impl Sheet<'_> {
    fn place(&self, point: [f64; 2]) -> Vec2 {
        let [across, up] = [0, 1]
            .map(|axis| ((point[axis] - self.ranges[axis][0]) / (self.ranges[axis][1] - self.ranges[axis][0])) as f32);
        PLOT.at(across, 1.0 - up)
    }

    fn write(&mut self, words: &str, anchor: Vec2, align: f32, size: f32, color: Vec3) {
        let text = self.overlay.text(&typeset(words), anchor, align, size);
        self.overlay.add(Shape::Text(text), color, 1.0);
    }

    fn symbol(&mut self, line: &GraphLine, at: Vec2) {
        self.write(&line.symbol.to_string(), at + Vec2::Y * 0.29 * TEXT_SIZE, 0.5, TEXT_SIZE, color(line.color));
    }

    fn stroke(&mut self, path: &[Vec2], thickness: f32, color: Vec3, is_dashed: bool) {
        let mut gone = 0.0;
        for &[from, to] in path.array_windows() {
            let pieces = (from.distance(to) / 2.0).ceil().clamp(1.0, 2000.0);
            for piece in 0..pieces as u32 {
                let [start, end] = [piece, piece + 1].map(|end| from.lerp(to, end as f32 / pieces));
                gone += start.distance(end);
                if !is_dashed || gone % (2.0 * DASH) < DASH {
                    self.overlay.add(Shape::Stroke { from: start, to: end, thickness }, color, 1.0);
                }
            }
        }
    }

    fn axes(&mut self) {
        let [[left, right], [low, high]] = self.ranges;
        let grid = Vec3::splat(0.88);
        let step = round_down((right - left) / 4.0);
        for value in ticks_within([left, right], step) {
            let foot = self.place([value, low]);
            self.overlay.add(Shape::Box { from: foot, to: self.place([value, high]) }, grid, 1.0);
            self.write(&tick_text(value, step), foot + Vec2::Y * 38.0, 0.5, TEXT_SIZE, Vec3::ZERO);
        }
        let step = round_down((high - low) / 4.0).max(if self.graph.is_logarithmic { 1.0 } else { 0.0 });
        for value in ticks_within([low, high], step) {
            let end = self.place([left, value]);
            self.overlay.add(Shape::Box { from: end, to: self.place([right, value]) }, grid, 1.0);
            let words = if self.graph.is_logarithmic {
                significant(self.graph.value_at(value), 1)
            } else {
                tick_text(value, step)
            };
            self.write(&words, end + Vec2::new(-12.0, 9.0), 1.0, TEXT_SIZE, Vec3::ZERO);
        }
        let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [0.0, 0.0]].map(|[x, y]| PLOT.at(x, y));
        self.stroke(&corners, 2.0, Vec3::ZERO, false);
        let Graph { title, axes: [x, y], .. } = self.graph;
        self.write(title, PLOT.at(0.0, 0.0) - Vec2::Y * 28.0, 0.0, 40.0, Vec3::ZERO);
        self.write(x, PLOT.at(0.5, 1.0) + Vec2::Y * 88.0, 0.5, 32.0, Vec3::ZERO);
        let upwards = self.overlay.text(&typeset(y), PLOT.at(0.0, 0.5) - Vec2::X * 128.0, 0.5, 32.0);
        self.overlay.add(Shape::Text(Text { is_turned: true, ..upwards }), Vec3::ZERO, 1.0);
    }

    fn lines(&mut self) {
        let (graph, [low, high]) = (self.graph, self.ranges[1]);
        for (index, mark) in graph.marks.iter().enumerate() {
            let ends = [low, high].map(|height| self.place([mark.x, height]));
            self.stroke(&ends, 1.5, color(mark.color), true);
            let words = mark.sign();
            self.write(&words, self.place(graph.sign_place(index)) + Vec2::new(8.0, 8.0), 0.0, 24.0, color(mark.color));
        }
        for (index, line) in graph.lines.iter().enumerate() {
            let path = Vec::from_iter(line.points.iter().map(|&point| self.place(point)));
            self.stroke(&path, 3.0, color(line.color), line.is_dashed);
            graph.symbol_places(index).into_iter().for_each(|point| self.symbol(line, self.place(point)));
        }
    }

    fn key(&mut self) {
        let (graph, mut corner) = (self.graph, PLOT.at(1.0, 0.0) + Vec2::new(26.0, 14.0));
        let size = (300.0 / (graph.lines.len() + graph.marks.len()) as f32).clamp(17.0, 26.0);
        let mut describe = |sheet: &mut Self, words: String| {
            let first = corner;
            for line in
                sheet.overlay.fonts.wrap(&typeset(&words), size, SIZE.x as f32 - corner.x - 84.0).into_iter().take(3)
            {
                sheet.overlay.add(
                    Shape::Text(Text::new(line, corner + Vec2::new(70.0, 0.3 * size), 0.0)),
                    Vec3::ZERO,
                    1.0,
                );
                corner.y += 1.1 * size;
            }
            corner.y += 0.5 * size;
            first
        };
        for line in &graph.lines {
            let start = describe(self, line.name.clone());
            self.stroke(&[start, start + Vec2::X * 58.0], 3.0, color(line.color), line.is_dashed);
            self.symbol(line, start + Vec2::X * 29.0);
        }
        for mark in &graph.marks {
            let (start, words) = (describe(self, mark.facts.join(": ")), mark.sign());
            self.write(&words, start + Vec2::new(29.0, 0.3 * size), 0.5, size, color(mark.color));
        }
    }
}

pub fn graph_as_png(graph: &Graph) -> Vec<u8> {
    let ranges = [0, 1]
        .map(|axis| graph.extent(axis))
        .map(|[low, high]| [low - 0.03 * (high - low), high + 0.03 * (high - low)]);
    let mut sheet = Sheet { graph, overlay: Overlay::new(SIZE, 1.0, &Fonts::default()), ranges };
    sheet.axes();
    sheet.lines();
    sheet.key();
    let mut image = Image::black(SIZE, Encoding::EightBits);
    image.bytes.fill(255);
    sheet.overlay.marks.iter().for_each(|mark| mark.paint(&mut image));
    Photograph::of_pixels(SIZE.into(), image.bytes).to_png()
}
