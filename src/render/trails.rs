//! The recent paths of a few bodies.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

use super::smoothing::Members;
use super::subject::BodySample;
use super::{Shot, Survey};

/// Straight strokes from one waypoint to the next.
const STROKES: u32 = 4;

/// One straight piece of a trail; see `trails.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Stroke {
    pub start: Vec3,
    pub member: u32,
    pub end: Vec3,
    pub strength: f32,
}

#[derive(Clone, Debug)]
struct Waypoint {
    time: f64,
    /// The position and velocity of each body that has a trail.
    states: Vec<(DVec3, DVec3)>,
}

/// Where the bodies have been: all of them if they are few, and otherwise those with names.
#[derive(Clone, Debug, Default)]
pub struct Trails {
    sample: Weak<BodySample>,
    waypoints: VecDeque<Waypoint>,
}

fn places(sample: &BodySample) -> Vec<usize> {
    if sample.is_few { (0..sample.bodies.len()).collect() } else { sample.names.iter().map(|name| name.0).collect() }
}

impl Waypoint {
    fn of(survey: &Survey) -> Self {
        let state = |place| (survey.body(place).1, survey.body(place).2);
        Self { time: survey.time(), states: places(survey.sample()).into_iter().map(state).collect() }
    }

    /// A cubic Hermite curve from here to `next`, for one body.
    fn towards(&self, next: &Waypoint, body: usize, fraction: f64) -> DVec3 {
        let ((start, leaving), (end, arriving)) = (self.states[body], next.states[body]);
        let (step, rest) = (next.time - self.time, 1.0 - fraction);
        // Where the waypoints are too far apart to follow the orbit, a straight line misleads less.
        let bend = if (leaving * step).length() < 3.0 * start.distance(end) { fraction * rest } else { 0.0 };
        start.lerp(end, fraction)
            + bend * (rest * (leaving * step - (end - start)) - fraction * (arriving * step - (end - start)))
    }
}

impl Trails {
    /// Waypoints kept along a trail. Velocities bend the lines between them.
    pub(crate) const MOMENTS: u32 = 400;

    /// The time between the waypoints that a trail of this length needs.
    pub fn interval(length: f64) -> f64 {
        length / f64::from(Self::MOMENTS)
    }

    /// Adds a waypoint, and forgets what is older than `length`, or later after a rewind.
    pub fn record(&mut self, survey: &Survey, length: f64) {
        let sample = Arc::downgrade(survey.sample());
        if !self.sample.ptr_eq(&sample) || length <= 0.0 {
            *self = Self { sample, waypoints: VecDeque::new() };
        }
        let now = survey.time();
        self.waypoints.retain(|waypoint| (now - 1.02 * length..=now).contains(&waypoint.time));
        if length > 0.0 && self.waypoints.back().is_none_or(|last| now - last.time > 0.5 * Self::interval(length)) {
            self.waypoints.push_back(Waypoint::of(survey));
        }
    }

    /// The strokes of the shown bodies' trails, up to the shot's own moment.
    pub(super) fn strokes(&self, shot: &Shot, members: &Members) -> Vec<Stroke> {
        let (survey, length) = (shot.survey, shot.look.trails);
        if length <= 0.0 || !self.sample.ptr_eq(&Arc::downgrade(survey.sample())) {
            return Vec::new();
        }
        let now = Waypoint::of(survey);
        let is_recent = |waypoint: &&Waypoint| (now.time - length..now.time).contains(&waypoint.time);
        let waypoints: Vec<&Waypoint> = self.waypoints.iter().filter(is_recent).chain([&now]).collect();
        let mut strokes = Vec::new();
        for (body, place) in places(survey.sample()).into_iter().enumerate() {
            let Some(member) = members.place_of(survey.body(place).0.row) else {
                continue;
            };
            for (pair, step) in waypoints.windows(2).flat_map(|pair| (0..STROKES).map(move |step| (pair, step))) {
                let fractions = [step, step + 1].map(|step| f64::from(step) / f64::from(STROKES));
                let [start, end] =
                    fractions.map(|f| shot.bodies.frame.position_to_gpu(pair[0].towards(pair[1], body, f)));
                let age = now.time - pair[0].time - fractions[1] * (pair[1].time - pair[0].time);
                // The stretch lifts faint light, so an even fade needs a steep one.
                strokes.push(Stroke {
                    start,
                    member: member as u32,
                    end,
                    strength: (1.0 - age / length).powi(3) as f32,
                });
            }
        }
        strokes
    }
}
