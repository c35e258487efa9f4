//! Bodies between two snapshots.

use glam::DVec3;
use rayon::prelude::*;

use crate::bodies::Bodies;

#[derive(Clone, Copy, Debug)]
struct State {
    mass: f64,
    position: DVec3,
    velocity: DVec3,
}

/// One snapshot in the order of the cast, with `None` for the bodies that it lacks.
#[derive(Debug)]
pub struct Frame {
    time: f64,
    states: Vec<Option<State>>,
    /// A place so far out that no camera sees it.
    offstage: DVec3,
}

impl Frame {
    /// `rows` gives each of the snapshot's bodies its place in a cast of `count`.
    pub fn new(time: f64, bodies: &Bodies, rows: &[Option<usize>], count: usize) -> Self {
        let mut states = vec![None; count];
        for (index, row) in rows.iter().enumerate().filter_map(|(index, row)| Some((index, (*row)?))) {
            let (mass, position, velocity) = (bodies.masses[index], bodies.positions[index], bodies.velocities[index]);
            states[row] = Some(State { mass, position, velocity });
        }
        let reach = bodies.positions.iter().map(|x| x.abs().max_element()).fold(0.0, f64::max);
        Self { time, states, offstage: DVec3::splat(1e3 * reach) }
    }
}

pub struct Interpolation {
    /// Whether velocities are the slopes of the paths.
    pub has_slopes: bool,
    pub periodic_box: Option<f64>,
}

impl Interpolation {
    pub fn bodies_at(&self, time: f64, cast: &Bodies, before: &Frame, after: &Frame) -> Bodies {
        let interval = after.time - before.time;
        let drifted = |state: State, from: f64| {
            let elapsed = if self.has_slopes { time - from } else { 0.0 };
            State { position: state.position + elapsed * state.velocity, ..state }
        };
        let state = |pair: (&Option<State>, &Option<State>)| match pair {
            (Some(a), Some(b)) if interval > 0.0 => self.blend(*a, *b, (time - before.time) / interval, interval),
            (Some(a), _) => drifted(*a, before.time),
            (None, Some(b)) => drifted(*b, after.time),
            (None, None) => State { mass: 0.0, position: before.offstage, velocity: DVec3::ZERO },
        };
        let states = before.states.par_iter().zip(&after.states).map(state);
        let (masses, (positions, velocities)) = states.map(|s| (s.mass, (s.position, s.velocity))).unzip();
        Bodies {
            units: cast.units,
            time,
            masses,
            positions,
            velocities,
            population_of: cast.population_of.clone(),
            populations: cast.populations.clone(),
            ids: cast.ids.clone(),
            names: cast.names.clone(),
        }
    }

    /// The cubic Hermite curve, a `fraction` of the way from `a` to `b`.
    fn blend(&self, a: State, b: State, fraction: f64, interval: f64) -> State {
        let mut chord = b.position - a.position;
        if let Some(side) = self.periodic_box {
            chord -= side * (chord / side).round();
        }
        let (s, rest) = (fraction, 1.0 - fraction);
        let mut state = State {
            mass: a.mass + s * (b.mass - a.mass),
            position: a.position + s * chord,
            velocity: a.velocity.lerp(b.velocity, s),
        };
        if self.has_slopes {
            // How far each end's velocity would carry the body off the chord.
            let (from_a, from_b) = (interval * a.velocity - chord, interval * b.velocity - chord);
            state.position += s * rest * (rest * from_a - s * from_b);
            state.velocity = (chord + rest * (1.0 - 3.0 * s) * from_a + s * (3.0 * s - 2.0) * from_b) / interval;
        }
        if let Some(side) = self.periodic_box {
            state.position = state.position.rem_euclid(DVec3::splat(side));
        }
        state
    }
}
