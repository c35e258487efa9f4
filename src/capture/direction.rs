//! The simulated time, camera and look at each second of a film.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::DVec3;

use super::curve::{Curve, Key};
use crate::render::{Camera, Subject, Survey};
use crate::run::planned_end;
use crate::scene::Scene;
use crate::settings::{Follow, Keyframe, LookSettings, NUMBERS};
use crate::units::significant;

/// The pace of a film whose scene gives it none.
const STEPS_A_SECOND: f64 = 120.0;
/// A film may rest on its last picture for this many seconds.
const LONGEST_REST: f64 = 1.5;

/// A film's keyframes, ready to be asked about any second.
pub struct Direction {
    start: Camera,
    span: RangeInclusive<f64>,
    length: f64,
    degrees_per_second: f64,
    time: Curve,
    /// Azimuth, elevation and roll.
    angles: [Curve; 3],
    /// The logarithm of the width over the first, so that a zoom seems even.
    zoom: Curve,
    offset: [Curve; 3],
    field_of_view: Option<Curve>,
    /// What is followed, and a curve that counts through that list.
    followed: (Vec<Follow>, Curve),
    /// Those of the look's numbers that are keyed.
    numbers: [Option<Curve>; NUMBERS.len()],
    /// The scene's own, from which the second run of a comparison may differ.
    exposure: f64,
    visibility: BTreeMap<String, Curve>,
}

/// The time at which a film ends if its keyframes set none but its first. `span` is its run's.
pub fn last_moment(scene: &Scene, span: &RangeInclusive<f64>) -> f64 {
    let pace = scene.time_per_second.unwrap_or(STEPS_A_SECOND * scene.simulation.dt);
    let directed_start = scene.film.keyframes.iter().find_map(|keyframe| keyframe.time);
    let first = directed_start.map_or(*span.start(), |time| time.max(*span.start()));
    planned_end(scene, span, first).unwrap_or(first + pace * scene.film.length()).min(*span.end())
}

impl Direction {
    /// `start` is the scene's camera, and `span` holds the times that the run can show.
    pub fn new(scene: &Scene, start: Camera, subject: &Subject, span: RangeInclusive<f64>) -> Self {
        let (film, look) = (&scene.film, &scene.look);
        let key = |at: &Keyframe, value| Key { second: at.second, value, easing: at.easing.unwrap_or_default() };
        let keys = |value: &dyn Fn(&Keyframe) -> Option<f64>| -> Vec<Key> {
            film.keyframes.iter().filter_map(|keyframe| Some(key(keyframe, value(keyframe)?))).collect()
        };
        let eased = |start, value: &dyn Fn(&Keyframe) -> Option<f64>| Curve::new(start, keys(value).into_iter(), true);
        let if_keyed =
            |start, value: &dyn Fn(&Keyframe) -> Option<f64>| (!keys(value).is_empty()).then(|| eased(start, value));
        let mut moments = keys(&|keyframe| keyframe.time.map(|time| time.clamp(*span.start(), *span.end())));
        if moments.iter().all(|key| key.second <= 0.0) {
            moments.push(key(&Keyframe::at(film.length()), last_moment(scene, &span)));
        }
        let changes = || film.keyframes.iter().filter_map(|keyframe| Some((keyframe, keyframe.follow.clone()?)));
        let followed = [start.follow.clone()].into_iter().chain(changes().map(|(_, follow)| follow)).collect();
        let counts = changes().zip(1..).map(|((keyframe, _), count)| key(keyframe, f64::from(count)));
        let mut visibility = BTreeMap::new();
        for name in film.keyframes.iter().flat_map(|keyframe| keyframe.visibility.keys()) {
            let curve = || eased(subject.visibility(look, name), &|keyframe| keyframe.visibility.get(name).copied());
            visibility.entry(name.clone()).or_insert_with(curve);
        }
        Self {
            length: film.length(),
            degrees_per_second: film.turntable / film.length(),
            time: Curve::new(*span.start(), moments.into_iter(), false),
            angles: [
                eased(start.azimuth, &|keyframe| keyframe.azimuth),
                eased(start.elevation, &|keyframe| keyframe.elevation),
                eased(start.roll, &|keyframe| keyframe.roll),
            ],
            zoom: eased(0.0, &|keyframe| Some((keyframe.width? / start.width).ln())),
            offset: [0, 1, 2].map(|axis| eased(start.offset[axis], &|keyframe| Some(keyframe.center?[axis]))),
            field_of_view: if_keyed(start.angle(), &|keyframe| keyframe.field_of_view),
            followed: (followed, Curve::new(0.0, counts, false)),
            numbers: std::array::from_fn(|index| {
                if_keyed(look.numbers()[index], &|keyframe| keyframe.numbers()[index])
            }),
            exposure: look.exposure,
            visibility,
            start,
            span,
        }
    }

    /// The camera before any keyframe.
    pub fn start(&self) -> &Camera {
        &self.start
    }

    pub fn time(&self, second: f64) -> f64 {
        self.time.at(second).clamp(*self.span.start(), *self.span.end())
    }

    pub fn latest_time(&self) -> f64 {
        self.time.highest()
    }

    /// The degrees of azimuth that the turntable has added.
    pub fn turn(&self, second: f64) -> f64 {
        self.degrees_per_second * second
    }

    /// The camera, given a survey of that second's moment.
    pub fn camera(&self, second: f64, survey: &Survey) -> Camera {
        let mut camera = self.start.clone();
        [camera.azimuth, camera.elevation, camera.roll] = self.angles.each_ref().map(|curve| curve.at(second));
        camera.azimuth += self.turn(second);
        camera.width *= self.zoom.at(second).exp();
        camera.offset = DVec3::from(self.offset.each_ref().map(|curve| curve.at(second)));
        self.field_of_view.iter().for_each(|curve| camera.set_angle(curve.at(second)));

        let (followed, count) = (&self.followed.0, self.followed.1.at(second));
        camera.follow = followed[count as usize].clone();
        camera.track(survey);
        if let Some(next) = followed.get(count as usize + 1).filter(|next| **next != camera.follow) {
            let glide = count.fract().powi(2) * (3.0 - 2.0 * count.fract());
            camera.glide(survey.locate(next), glide);
        }
        camera
    }

    fn keyed(&self, own: &LookSettings, value: impl Fn(&Curve) -> f64) -> LookSettings {
        let mut look = own.clone();
        for ((number, curve), (_, range)) in look.numbers_mut().into_iter().zip(&self.numbers).zip(NUMBERS) {
            *number = curve.as_ref().map_or(*number, |curve| value(curve).clamp(*range.start(), *range.end()));
        }
        look.exposure += self.numbers[0].as_ref().map_or(0.0, |_| own.exposure - self.exposure);
        look.visibility
            .extend(self.visibility.iter().map(|(name, curve)| (name.clone(), value(curve).clamp(0.0, 1.0))));
        look
    }

    /// What the keyframes make of a run's own look.
    pub fn look(&self, second: f64, own: &LookSettings) -> LookSettings {
        self.keyed(own, |curve| curve.at(second))
    }

    pub fn longest_trails(&self, own: &LookSettings) -> f64 {
        self.keyed(own, Curve::highest).trails
    }

    /// If the picture stops changing well before the film ends.
    pub fn frozen_end(&self) -> Option<String> {
        let of_camera = self.angles.iter().chain([&self.zoom]).chain(&self.offset).chain(&self.field_of_view);
        let curves = of_camera.chain([&self.time]).chain(self.numbers.iter().flatten()).chain(self.visibility.values());
        let glides = self.followed.0.windows(2).any(|pair| pair[0] != pair[1]).then_some(&self.followed.1);
        let settled = curves.chain(glides).map(Curve::settles_at).fold(0.0, f64::max);
        (self.degrees_per_second == 0.0 && self.length - settled > LONGEST_REST).then(|| {
            let second = significant(settled, 3);
            format!("the film ends frozen: nothing moves after {second} s; shorten it, or add a later keyframe")
        })
    }
}

/// Tells of the first second at which a camera has lost its subject.
pub fn out_of_frame(second: f64) -> String {
    format!("the bodies are out of frame at {} s; widen the picture there, or follow them", significant(second, 3))
}
