//! Words on a dome or a sphere. They are set on a flat board that faces the audience, so their lines look straight.

use std::collections::{BTreeSet, HashMap};

use glam::{DMat3, DVec2, DVec3, IVec2, UVec2, Vec3, Vec4, Vec4Swizzles};

use super::lettering::{Mark, Shape};
use super::overlay::Area;
use crate::render::Sphere;

/// The tangents of the angles from a board's middle to its edges: 36° to the sides, and 25° up and down.
const HALF_BOARD: DVec2 = DVec2::new(0.727, 0.466);
/// Words cover little of a board, so it is kept in squares of this side.
const BLOCK: i32 = 32;

/// A board that touches the sphere at its middle, where its pixels are as large as the picture's.
#[derive(Clone, Debug)]
pub(super) struct Placard {
    sphere: Sphere,
    /// Of the sphere's picture in the frame.
    corner: UVec2,
    /// The directions along its rows, down its columns and to its middle.
    axes: DMat3,
    size: UVec2,
    marks: Vec<Mark>,
}

/// Colours times their opacity, and that opacity.
#[derive(Default)]
struct Ink(HashMap<IVec2, Vec<Vec4>>);

impl Ink {
    fn place(pixel: IVec2) -> (IVec2, usize) {
        let within = pixel.rem_euclid(IVec2::splat(BLOCK));
        ((pixel - within) / BLOCK, (within.y * BLOCK + within.x) as usize)
    }

    fn blend(&mut self, pixel: IVec2, color: Vec3, opacity: f32) {
        if opacity > 0.0 {
            let (block, index) = Self::place(pixel);
            let ink = &mut self.0.entry(block).or_insert_with(|| vec![Vec4::ZERO; (BLOCK * BLOCK) as usize])[index];
            *ink = ink.lerp(color.extend(1.0), opacity.min(1.0));
        }
    }

    fn sample(&self, place: DVec2) -> Vec4 {
        let (first, share) = ((place - 0.5).floor().as_ivec2(), (place - 0.5).fract_gl().as_vec2());
        let at = |x, y| {
            let (block, index) = Self::place(first + IVec2::new(x, y));
            self.0.get(&block).map_or(Vec4::ZERO, |block| block[index])
        };
        at(0, 0).lerp(at(1, 0), share.x).lerp(at(0, 1).lerp(at(1, 1), share.x), share.y)
    }
}

impl Placard {
    /// An upright board whose middle is in this direction.
    pub fn new(sphere: Sphere, corner: UVec2, middle: DVec3) -> Self {
        let right = sphere.zenith().cross(middle).normalize_or(DVec3::X);
        let size = 2.0 * HALF_BOARD * sphere.front().1 * sphere.pixels_per_radian();
        let axes = DMat3::from_cols(right, right.cross(middle), middle);
        Self { sphere, corner, axes, size: size.as_uvec2().max(UVec2::ONE), marks: Vec::new() }
    }

    /// What its marks are laid out in.
    pub fn area(&self) -> Area {
        Area { corner: UVec2::ZERO, size: self.size }
    }

    pub fn holding(self, marks: Vec<Mark>) -> Mark {
        Mark { shape: Shape::Placard(Box::new(Self { marks, ..self })), color: Vec3::ONE, opacity: 1.0 }
    }

    fn on_sphere(&self, place: DVec2) -> Option<DVec2> {
        self.sphere.pixel(self.axes * (place - 0.5 * self.size.as_dvec2()).extend(self.sphere.pixels_per_radian()))
    }

    /// The place on the board that a pixel of the sphere shows.
    pub fn on_board(&self, pixel: DVec2) -> Option<DVec2> {
        let ray = self.axes.transpose() * self.sphere.direction(pixel)?;
        (ray.z > 0.01).then(|| 0.5 * self.size.as_dvec2() + ray.truncate() / ray.z * self.sphere.pixels_per_radian())
    }

    /// The squares of the picture, as row and column, on which one of the board's may fall.
    fn reach_of(&self, block: IVec2) -> impl Iterator<Item = (i32, i32)> + use<> {
        let points = (0..9).map(|point| DVec2::new((point % 3).into(), (point / 3).into()) * f64::from(BLOCK / 2 + 1));
        let pixels = points.filter_map(|point| self.on_sphere((block * BLOCK - 1).as_dvec2() + point));
        let (low, high) = pixels.fold((DVec2::MAX, DVec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let [low, high] = [low - 2.0, high + 2.0].map(|end| (end / f64::from(BLOCK)).floor().as_ivec2());
        (low.y..=high.y).flat_map(move |row| (low.x..=high.x).map(move |column| (row, column)))
    }

    /// As [`Mark::draw`].
    pub fn draw(&self, blend: &mut dyn FnMut(i32, i32, Vec3, f32)) {
        let mut ink = Ink::default();
        for mark in &self.marks {
            mark.draw(&mut |x, y, color, opacity| ink.blend(IVec2::new(x, y), color, opacity));
        }
        for (row, column) in ink.0.keys().flat_map(|&block| self.reach_of(block)).collect::<BTreeSet<_>>() {
            for index in 0..BLOCK * BLOCK {
                let pixel = IVec2::new(column, row) * BLOCK + IVec2::new(index % BLOCK, index / BLOCK);
                let seen = self.on_board(pixel.as_dvec2() + 0.5).map(|place| ink.sample(place));
                if let Some(seen) = seen.filter(|seen| seen.w > 0.0) {
                    let at = pixel + self.corner.as_ivec2();
                    blend(at.x, at.y, seen.xyz() / seen.w, seen.w);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::fixed_view::ball;
    use crate::render::{Camera, Subject};
    use crate::settings::{CameraSettings, Projection};

    fn sphere(projection: Projection, size: [u32; 2]) -> Sphere {
        let survey = Subject::new(&ball(8, DVec3::ZERO, DVec3::ZERO), &Default::default(), &Default::default()).start();
        Camera::new(&CameraSettings { projection, ..Default::default() }, &survey, 1.0).sphere(size.into()).unwrap()
    }

    /// The pixels of a rule across a board, between these fractions of its width and at this one of its height.
    fn rule(sphere: Sphere, middle: DVec3, [from, to]: [f32; 2], down: f32) -> Vec<DVec2> {
        let (board, mut pixels) = (Placard::new(sphere, UVec2::ZERO, middle), Vec::new());
        let shape = Shape::Box { from: board.area().at(from, down), to: board.area().at(to, down) + 2.0 };
        board.holding(vec![Mark { shape, color: Vec3::ONE, opacity: 1.0 }]).draw(&mut |x, y, _, opacity| {
            pixels.extend((opacity > 0.5).then_some(DVec2::new(x.into(), y.into()) + 0.5));
        });
        pixels
    }

    #[test]
    fn a_line_on_a_dome_is_a_level_great_circle_in_the_safe_area_that_reads_from_the_left() {
        let dome = sphere(Projection::Fisheye, [1024, 1024]);
        for down in [0.05, 0.5, 0.9] {
            let pixels = rule(dome, dome.front().0, [0.0, 1.0], down);
            let height = (0.5 - f64::from(down)) * 2.0 * HALF_BOARD.y;
            let (sin, cos) = (35f64.to_radians() + height.atan()).sin_cos();
            // The audience's front is down the picture, and the zenith is ahead of its middle.
            let normal = DVec3::new(0.0, sin, cos);
            assert!(pixels.len() > 600, "only {}", pixels.len());
            for direction in pixels.iter().map(|&pixel| dome.direction(pixel).unwrap()) {
                assert!(direction.dot(normal).abs() * dome.pixels_per_radian() < 3.0, "{direction} at {down}");
                assert!((10.0..60.0).contains(&direction.z.asin().to_degrees()), "{direction} at {down}");
            }
        }
        assert!(rule(dome, dome.front().0, [0.0, 0.4], 0.5).iter().all(|pixel| pixel.x < 512.0 && pixel.y > 512.0));
    }

    #[test]
    fn words_behind_the_audience_cross_the_seam_whole() {
        let sky = sphere(Projection::Equirectangular, [1024, 512]);
        let [ahead, behind] = [DVec3::Z, DVec3::NEG_Z].map(|middle| rule(sky, middle, [0.2, 0.8], 0.3));
        assert!(ahead.len() > 200 && ahead.len() == behind.len(), "{} and {}", ahead.len(), behind.len());
        assert!(behind.iter().all(|pixel| ahead.contains(&DVec2::new((pixel.x + 512.0) % 1024.0, pixel.y))));
    }
}
