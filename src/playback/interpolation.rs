//! Bodies and their columns between two snapshots.

use std::borrow::Cow;

use glam::DVec3;
use rayon::prelude::*;

use crate::bodies::{Bodies, PopulationKind};
use crate::columns::{BIRTH_TIME, Column, Columns, Values};
use crate::domain::Domain;
use crate::formats::{ParticleFile, PeriodicBox};
use crate::gas::offspring_of;

#[derive(Clone, Copy, Debug)]
struct Body {
    mass: f64,
    position: DVec3,
    velocity: DVec3,
}

/// One snapshot in the order of the roster, with `None` for the bodies that it lacks.
#[derive(Debug)]
pub struct Keyframe {
    time: f64,
    bodies: Vec<Option<Body>>,
    columns: Columns,
    /// A place so far out that no camera sees it.
    out_of_view: DVec3,
    pub is_in_box: bool,
}

impl Keyframe {
    /// `rows` gives each of the snapshot's bodies its row in the `roster`.
    pub fn new(time: f64, file: &ParticleFile, columns: &Columns, rows: &[Option<usize>], roster: &Bodies) -> Self {
        let count = roster.len();
        let (snapshot, is_in_box) = (&file.bodies, file.periodic_box.is_some());
        let mut bodies = vec![None; count];
        // A row past the end selects zero.
        let mut own_rows = vec![usize::MAX; count];
        for (index, row) in rows.iter().enumerate().filter_map(|(index, row)| Some((index, (*row)?))) {
            let (position, velocity) = (snapshot.positions[index], snapshot.velocities[index]);
            bodies[row] = Some(Body { mass: snapshot.masses[index], position, velocity });
            own_rows[row] = index;
        }
        let reach = snapshot.positions.iter().map(|x| x.abs().max_element()).fold(0.0, f64::max);
        let mut columns = columns.select(own_rows.iter().copied());
        let is_gas = |bodies: &Bodies, row| bodies.population(row).kind == PopulationKind::Gas;
        let is_new_star =
            |&row: &usize| bodies[row].is_some() && is_gas(roster, row) && !is_gas(snapshot, own_rows[row]);
        let new_stars = Vec::from_iter((0..count).filter(is_new_star));
        if !new_stars.is_empty() {
            let mut births = columns.scalars(&BIRTH_TIME).map_or_else(|| vec![0.0; count], <[f64]>::to_vec);
            // A file may not say when, and then they are old from the first snapshot that has them.
            let long_ago = roster.time - 1e3 * (time - roster.time);
            new_stars.into_iter().for_each(|row| births[row] = if births[row] == 0.0 { long_ago } else { births[row] });
            columns.set(&BIRTH_TIME, Values::Scalars(births));
        }
        Self { time, bodies, columns, out_of_view: DVec3::splat(1e3 * reach), is_in_box }
    }

    /// Of `bodies` at a moment after this: hides those that are yet to be born, and makes stars of gas whose time has come.
    pub fn apply_births(&self, bodies: &mut Bodies, births: &[f64], now: f64) {
        let offspring = offspring_of(&bodies.populations);
        for (row, &birth) in births.iter().enumerate().filter(|(_, birth)| **birth != 0.0) {
            if birth <= now {
                bodies.population_of[row] = offspring[usize::from(bodies.population_of[row])];
            } else if self.bodies[row].is_none() {
                (bodies.masses[row], bodies.positions[row]) = (0.0, self.out_of_view);
            }
        }
    }
}

/// The columns at `time`. Scalars and vectors change evenly, an integer holds until the next snapshot, and a birth
/// time is known ahead.
pub fn columns_at(time: f64, wanted: &[&'static Column], before: &Keyframe, after: &Keyframe) -> Columns {
    let interval = after.time - before.time;
    let fraction = if interval > 0.0 { (time - before.time) / interval } else { 0.0 };
    // A body that is in only one of the two keeps its values there.
    let weights = before.bodies.iter().zip(&after.bodies).map(|pair| match pair {
        (Some(_), Some(_)) => fraction,
        (None, Some(_)) => 1.0,
        (_, None) => 0.0,
    });
    let blend = |&column: &&'static Column| {
        let ends = [before, after].map(|keyframe| keyframe.columns.get(column));
        let zeros = || Cow::Owned(Values::zeros(column.element, before.bodies.len()));
        let [a, b] = ends.iter().any(Option::is_some).then(|| ends.map(|end| end.map_or_else(zeros, Cow::Borrowed)))?;
        let weights = weights.clone();
        let values = match (&*a, &*b) {
            (Values::Vectors(a), Values::Vectors(b)) => Values::Vectors(mix(a, b, weights, DVec3::lerp)),
            (Values::Scalars(a), Values::Scalars(b)) if *column == BIRTH_TIME => {
                Values::Scalars(mix(a, b, weights, |a, b, _| if a == 0.0 { b } else { a }))
            }
            (Values::Scalars(a), Values::Scalars(b)) => Values::Scalars(mix(a, b, weights, |a, b, s| a + s * (b - a))),
            (Values::Integers(a), Values::Integers(b)) => {
                Values::Integers(mix(a, b, weights, |a, b, s| if s < 1.0 { a } else { b }))
            }
            _ => return None,
        };
        Some((column, values))
    };
    let mut columns = wanted.iter().filter_map(blend).collect();
    if let Some((a, b)) = Domain::of(&before.columns).zip(Domain::of(&after.columns)) {
        Domain { origin: a.origin.lerp(b.origin, fraction), edges: a.edges + (b.edges - a.edges) * fraction, ..a }
            .store(&mut columns);
    }
    columns
}

fn mix<T: Copy>(a: &[T], b: &[T], weights: impl Iterator<Item = f64>, blend: impl Fn(T, T, f64) -> T) -> Vec<T> {
    a.iter().zip(b).zip(weights).map(|((&a, &b), weight)| blend(a, b, weight)).collect()
}

pub struct Interpolation {
    /// Whether velocities are the slopes of the paths.
    pub has_slopes: bool,
    pub periodic_box: Option<PeriodicBox>,
}

impl Interpolation {
    pub fn bodies_at(&self, time: f64, first: &Bodies, before: &Keyframe, after: &Keyframe) -> Bodies {
        let interval = after.time - before.time;
        let drifted = |body: Body, from: f64| {
            let elapsed = if self.has_slopes { time - from } else { 0.0 };
            Body { position: body.position + elapsed * body.velocity, ..body }
        };
        // An atom that has crossed a periodic face goes the short way.
        let boxes = Domain::of(&before.columns).zip(Domain::of(&after.columns));
        let boxes = boxes.map(|(a, b)| ([a, b].map(|it| (it.origin, it.edges.inverse())), b));
        let nearest = |a: &Body, b: &Body| {
            let Some(([from, to], later)) = boxes else { return *b };
            let laps = (to.1 * (b.position - to.0) - from.1 * (a.position - from.0)).round();
            Body { position: b.position - later.edges * DVec3::select(later.periodic.into(), laps, DVec3::ZERO), ..*b }
        };
        let body = |pair: (&Option<Body>, &Option<Body>)| match pair {
            (Some(a), Some(b)) if interval > 0.0 => {
                self.blend(*a, nearest(a, b), (time - before.time) / interval, interval)
            }
            (Some(a), _) => drifted(*a, before.time),
            (None, Some(b)) => drifted(*b, after.time),
            (None, None) => Body { mass: 0.0, position: before.out_of_view, velocity: DVec3::ZERO },
        };
        let bodies = before.bodies.par_iter().zip(&after.bodies).map(body);
        let (masses, (positions, velocities)) = bodies.map(|s| (s.mass, (s.position, s.velocity))).unzip();
        Bodies {
            units: first.units,
            time,
            masses,
            positions,
            velocities,
            population_of: first.population_of.clone(),
            populations: first.populations.clone(),
            ids: first.ids.clone(),
            names: first.names.clone(),
        }
    }

    /// The cubic Hermite curve, a `fraction` of the way from `a` to `b`.
    fn blend(&self, a: Body, b: Body, fraction: f64, interval: f64) -> Body {
        let mut chord = b.position - a.position;
        if let Some(PeriodicBox { side, .. }) = self.periodic_box {
            chord -= side * (chord / side).round();
        }
        let (s, rest) = (fraction, 1.0 - fraction);
        let mut body = Body {
            mass: a.mass + s * (b.mass - a.mass),
            position: a.position + s * chord,
            velocity: a.velocity.lerp(b.velocity, s),
        };
        if self.has_slopes {
            // How far each end's velocity would carry the body off the chord.
            let (from_a, from_b) = (interval * a.velocity - chord, interval * b.velocity - chord);
            body.position += s * rest * (rest * from_a - s * from_b);
            body.velocity = (chord + rest * (1.0 - 3.0 * s) * from_a + s * (3.0 * s - 2.0) * from_b) / interval;
        }
        if let Some(periodic) = self.periodic_box {
            body.position = periodic.wrap(body.position);
        }
        body
    }
}
