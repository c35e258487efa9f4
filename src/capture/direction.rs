//! The simulated time, camera and exposure at each second of a film.

use std::ops::RangeInclusive;

use glam::DVec3;

use crate::render::{Camera, Survey};
use crate::settings::{FilmSettings, Follow, Keyframe};

/// One value through a film: a monotone cubic (Fritsch and Butland 1984) through its keyframes.
///
/// It never overshoots, so time never runs backwards and two equal values hold perfectly still.
#[derive(Debug)]
struct Track {
    /// Second, value and slope.
    points: Vec<[f64; 3]>,
}

impl Track {
    /// Starts from `start` unless a key sets second 0. With `eases_ends`, it starts and ends at rest.
    fn new(start: f64, keys: impl Iterator<Item = (f64, f64)>, eases_ends: bool) -> Self {
        let mut keys = keys.peekable();
        let first = keys.next_if(|(second, _)| *second <= 0.0).unwrap_or((0.0, start));
        let keys: Vec<(f64, f64)> = [first].into_iter().chain(keys).collect();
        let leg = |index: usize| {
            let (from, to) = (keys.get(index)?, keys.get(index + 1)?);
            Some((to.0 - from.0, (to.1 - from.1) / (to.0 - from.0)))
        };
        let slope = |index: usize| match (index.checked_sub(1).and_then(leg), leg(index)) {
            (Some((before, arriving)), Some((after, leaving))) if arriving * leaving > 0.0 => {
                3.0 * (before + after) / ((before + 2.0 * after) / arriving + (2.0 * before + after) / leaving)
            }
            (Some((_, slope)), None) | (None, Some((_, slope))) if !eases_ends => slope,
            _ => 0.0,
        };
        Self { points: keys.iter().enumerate().map(|(index, key)| [key.0, key.1, slope(index)]).collect() }
    }

    fn at(&self, second: f64) -> f64 {
        let next = self.points.partition_point(|point| point[0] <= second);
        let [start, from, leaving] = self.points[next.saturating_sub(1)];
        let Some(&[end, to, arriving]) = self.points.get(next).filter(|_| next > 0) else {
            return from;
        };
        let (length, rise) = (end - start, to - from);
        let t = (second - start) / length;
        from + t * rise + t * (1.0 - t) * ((1.0 - t) * (leaving * length - rise) - t * (arriving * length - rise))
    }
}

/// A film's keyframes, ready to be asked about any second.
pub(super) struct Direction {
    start: Camera,
    span: RangeInclusive<f64>,
    degrees_per_second: f64,
    time: Track,
    exposure: Track,
    /// Azimuth, elevation and roll.
    angles: [Track; 3],
    /// The logarithm of the width over the first, so that a zoom seems even.
    zoom: Track,
    offset: [Track; 3],
    /// What is followed, and a track that counts through that list.
    followed: (Vec<Follow>, Track),
}

impl Direction {
    /// `times` are the first and the last simulated time where no keyframe says, and `span` the possible ones.
    pub fn new(film: &FilmSettings, start: Camera, exposure: f64, times: [f64; 2], span: RangeInclusive<f64>) -> Self {
        let keys = |value: &dyn Fn(&Keyframe) -> Option<f64>| -> Vec<(f64, f64)> {
            film.keyframes.iter().filter_map(|keyframe| Some((keyframe.second, value(keyframe)?))).collect()
        };
        let eased = |start, value: &dyn Fn(&Keyframe) -> Option<f64>| Track::new(start, keys(value).into_iter(), true);
        let mut moments = keys(&|keyframe| keyframe.time.map(|time| time.clamp(*span.start(), *span.end())));
        if moments.iter().all(|(second, _)| *second <= 0.0) {
            moments.push((film.length(), times[1].max(moments.first().map_or(times[0], |first| first.1))));
        }
        let changes = || film.keyframes.iter().filter_map(|keyframe| Some((keyframe.second, keyframe.follow.clone()?)));
        let followed = [start.follow.clone()].into_iter().chain(changes().map(|(_, follow)| follow)).collect();
        let counts = changes().zip(1..).map(|((second, _), count)| (second, f64::from(count)));
        Self {
            degrees_per_second: film.turntable / film.length(),
            time: Track::new(times[0], moments.into_iter(), false),
            exposure: eased(exposure, &|keyframe| keyframe.exposure),
            angles: [
                eased(start.azimuth, &|keyframe| keyframe.azimuth),
                eased(start.elevation, &|keyframe| keyframe.elevation),
                eased(start.roll, &|keyframe| keyframe.roll),
            ],
            zoom: eased(0.0, &|keyframe| Some((keyframe.width? / start.width).ln())),
            offset: [0, 1, 2].map(|axis| eased(start.offset[axis], &|keyframe| Some(keyframe.center?[axis]))),
            followed: (followed, Track::new(0.0, counts, false)),
            start,
            span,
        }
    }

    pub fn time(&self, second: f64) -> f64 {
        self.time.at(second).clamp(*self.span.start(), *self.span.end())
    }

    pub fn exposure(&self, second: f64) -> f64 {
        self.exposure.at(second)
    }

    /// The camera, given a survey of that second's moment.
    pub fn camera(&self, second: f64, survey: &Survey) -> Camera {
        let mut camera = self.start.clone();
        [camera.azimuth, camera.elevation, camera.roll] = self.angles.each_ref().map(|track| track.at(second));
        camera.azimuth += self.degrees_per_second * second;
        camera.width *= self.zoom.at(second).exp();
        camera.offset = DVec3::from(self.offset.each_ref().map(|track| track.at(second)));

        let (followed, count) = (&self.followed.0, self.followed.1.at(second));
        camera.follow = followed[count as usize].clone();
        camera.track(survey);
        if let Some(next) = followed.get(count as usize + 1).filter(|next| **next != camera.follow) {
            let glide = count.fract().powi(2) * (3.0 - 2.0 * count.fract());
            camera.glide(survey.locate(next), glide);
        }
        camera
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_track_starts_from_its_own_value_eases_and_holds() {
        let track = Track::new(10.0, [(2.0, 20.0), (4.0, 20.0), (6.0, 0.0)].into_iter(), true);
        assert_eq!([0.0, 1.0, 2.0, 3.3, 5.0, 9.0].map(|second| track.at(second)), [10.0, 15.0, 20.0, 20.0, 10.0, 0.0]);
        assert!(track.at(0.1) - 10.0 < 0.1, "it leaves at rest");
        assert_eq!(Track::new(0.0, [(4.0, 8.0)].into_iter(), false).at(1.0), 2.0);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(128))]

        #[test]
        fn rising_keys_give_a_track_that_never_falls(legs in prop::collection::vec((0.01..9.0, 0.0..99.0), 1..6)) {
            let keys = legs.iter().scan((0.0, 0.0), |at: &mut (f64, f64), leg: &(f64, f64)| {
                *at = (at.0 + leg.0, at.1 + leg.1.powi(3));
                Some(*at)
            });
            let track = Track::new(0.0, keys, false);
            let values: Vec<f64> = (0..500).map(|step| track.at(f64::from(step) * 0.1)).collect();
            prop_assert!(values.windows(2).all(|pair| pair[1] >= pair[0] - 1e-9));
        }
    }
}
