//! When two galaxies pass closest, and when they have merged, from their separation at a series of times.

use serde::Serialize;

use super::{MergerScale, Sample};

/// A fall or a rise in the separation is noise, unless it is over this share of it and of the merger's radius.
const NOISE: [f64; 2] = [0.05, 0.25];

/// A closest approach.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Pericenter {
    pub time: f64,
    pub separation: f64,
}

/// A time and a separation.
type Point = [f64; 2];

#[derive(Clone, Debug)]
enum Leg {
    Out { furthest: f64 },
    In { before: Point, closest: Point, after: Option<Point> },
}

/// The passages so far. Its public fields are keys of `--json`.
#[derive(Clone, Debug, Serialize)]
pub struct Passages {
    pub pericenters: Vec<Pericenter>,
    /// The first time seen at which the separation had stayed under the scale's radius for its crossing time.
    pub merger_time: Option<f64>,
    #[serde(skip)]
    scale: Option<MergerScale>,
    #[serde(skip)]
    leg: Leg,
    #[serde(skip)]
    last: Option<Point>,
    #[serde(skip)]
    close_since: Option<f64>,
}

impl Passages {
    /// `scale` is that of the galaxies as they start. Without one they never merge.
    pub fn new(scale: Option<MergerScale>) -> Self {
        let leg = Leg::Out { furthest: 0.0 };
        Self { pericenters: Vec::new(), merger_time: None, scale, leg, last: None, close_since: None }
    }

    pub fn of(samples: &[Sample]) -> Self {
        let mut passages = Self::new(samples.first().and_then(|first| first.binding.merger_scale));
        samples.iter().for_each(|sample| passages.add(sample.time, sample.structure.and_then(|it| it.separation)));
        passages
    }

    /// Takes the next moment of a run, whichever way that goes.
    pub fn add(&mut self, time: f64, separation: Option<f64>) {
        let Some(separation) = separation.filter(|_| self.merger_time.is_none()) else { return };
        let (now, radius) = ([time, separation], self.scale.map_or(0.0, |scale| scale.radius));
        let last = self.last.replace(now).unwrap_or(now);
        let is_well_under = |low: f64, high: f64| high - low > NOISE[0] * low + NOISE[1] * radius;
        match &mut self.leg {
            Leg::Out { furthest } if !is_well_under(separation, *furthest) => *furthest = furthest.max(separation),
            Leg::In { before, closest, after } if separation >= closest[1] => {
                let after = *after.get_or_insert(now);
                if is_well_under(closest[1], separation) {
                    self.pericenters.push(vertex([*before, *closest, after]));
                    self.leg = Leg::Out { furthest: separation };
                }
            }
            _ => self.leg = Leg::In { before: last, closest: now, after: None },
        }
        let crossing = || {
            if last[1] > radius {
                time + (last[0] - time) * (radius - separation) / (last[1] - separation)
            } else {
                time
            }
        };
        self.close_since = (separation < radius).then(|| self.close_since.unwrap_or_else(crossing));
        let has_stayed = |(since, scale): (f64, MergerScale)| (time - since).abs() >= scale.crossing_time;
        self.merger_time = self.close_since.zip(self.scale).is_some_and(has_stayed).then_some(time);
    }
}

/// The least of the parabola through three squared separations, which is exact for a straight pass.
fn vertex(points: [Point; 3]) -> Pericenter {
    let [time, separation] = points[1];
    let [(first, fall), (last, rise)] =
        [points[0], points[2]].map(|[at, apart]| (at - time, (apart * apart - separation * separation) / (at - time)));
    let curvature = (rise - fall) / (last - first);
    let offset = 0.5 * (first - fall / curvature);
    match separation * separation - curvature * offset * offset {
        squared if squared > 0.0 => Pericenter { time: time + offset, separation: squared.sqrt() },
        _ => Pericenter { time, separation },
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn follow(scale: Option<MergerScale>, times: impl Iterator<Item = f64>, path: impl Fn(f64) -> f64) -> Passages {
        let mut passages = Passages::new(scale);
        times.for_each(|time| passages.add(time, Some(path(time))));
        passages
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]
        #[test]
        fn a_straight_pass_is_found_between_the_samples(when in 3.0..7.0_f64, miss in 0.1..2.0_f64, way in prop_oneof![Just(1.0_f64), Just(-1.0)]) {
            let passages = follow(None, (0..=10).map(|step| way * f64::from(step)), |time| miss.hypot(time - way * when));
            let [found] = passages.pericenters[..] else { panic!("{passages:?}") };
            prop_assert!((found.time - way * when).abs() < 1e-9 && (found.separation - miss).abs() < 1e-9);
        }
    }

    #[test]
    fn a_quick_pass_through_the_centre_is_no_merger_and_jitter_is_no_pass() {
        let scale = Some(MergerScale { radius: 2.0, crossing_time: 1.0 });
        // It bounces at 1, falls through a radius of 2 at 2.8, and then only jitters.
        let path = |time: f64| match time {
            ..2.0 => 0.5_f64.hypot(10.0 * (time - 1.0)),
            ..3.0 => 10.0 * (3.0 - time),
            _ => 0.2 + 0.2 * (40.0 * time).sin(),
        };
        let passages = follow(scale, (0..100).map(|step| f64::from(step) / 16.0), path);
        assert_eq!((passages.pericenters.len(), passages.merger_time), (1, Some(3.8125)));
    }
}
