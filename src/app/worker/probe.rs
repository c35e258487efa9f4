//! Measuring the body under a click, or those inside an outline, and putting what is found into words.

use glam::DVec2;

use super::Selection;
use crate::analysis::{BodyFacts, RegionFacts};
use crate::app::action::Instrument;
use crate::app::store::Measurement;
use crate::bodies::Bodies;
use crate::render::Camera;
use crate::run::{Run, RunError};
use crate::timeline::{Timeline, Watched};
use crate::units::{Dimension, UnitLabels, grouped, significant};

pub struct Probe {
    /// A body is the one nearest the middle of the outline.
    pub instrument: Instrument,
    pub selection: Selection,
    /// A body that has been picked already.
    pub body: Option<usize>,
}

fn row(name: &str, value: String) -> [String; 2] {
    [name.to_owned(), value]
}

impl Probe {
    pub(super) async fn measure(&self, timeline: &mut Timeline) -> Result<Option<Measurement>, RunError> {
        let (status, run) = (timeline.status(Watched::default(), false).await?, self.selection.run(timeline));
        let (seen, logged, Selection { trace, look }) = (&status.runs[run], &mut timeline.runs[run], &self.selection);
        let bodies = logged.run.at(seen.survey.time(), async |run: &Run| run.bodies_as_drawn().await).await?;
        let (camera, labels) = (Camera::new(&trace.camera, &seen.survey, trace.aspect), &seen.subject.labels);
        let rows = match self.body {
            Some(body) => Vec::from_iter((body < bodies.len()).then_some(body)),
            None => seen.subject.traced_rows(trace, look, &bodies, &seen.survey),
        };
        let size = DVec2::new(1e4 * trace.aspect, 1e4).round();
        let (outline, picture) =
            (Vec::from_iter(trace.outline.iter().map(|&at| DVec2::from(at) * size)), size.as_uvec2().into());
        let middle = outline.iter().sum::<DVec2>() / outline.len() as f64;
        let miss =
            |&row: &usize| camera.project(bodies.positions[row], picture).map_or(f64::MAX, |at| at.distance(middle));
        let Some(nearest) = rows.iter().copied().min_by(|a, b| miss(a).total_cmp(&miss(b))) else { return Ok(None) };
        let (instrument, time) = (self.instrument, status.clock);
        if instrument == Instrument::Body {
            let facts = BodyFacts::of(&bodies, &seen.bodies, nearest, &logged.physics());
            let (rows, points) = (body_rows(&facts, &bodies, nearest, labels), vec![bodies.positions[nearest]]);
            return Ok(Some(Measurement {
                instrument,
                run,
                time,
                rows,
                points,
                path: facts.orbit.path,
                body: Some(nearest),
            }));
        }
        let is_shown = Vec::from_iter((0..bodies.populations.len()).map(|index| seen.subject.is_shown(look, index)));
        let shown = bodies.population_of.iter().filter(|&&population| is_shown[usize::from(population)]).count();
        let rows = region_rows(&RegionFacts::of(&bodies, &rows, camera.axes()), [rows.len(), shown], labels);
        let points = outline.iter().chain(outline.first()).map(|&pixel| camera.unproject(pixel, picture)).collect();
        Ok(Some(Measurement { instrument, run, time, rows, points, path: Vec::new(), body: None }))
    }
}

fn body_rows(facts: &BodyFacts, bodies: &Bodies, body: usize, labels: &UnitLabels) -> Vec<[String; 2]> {
    let length = |value| labels.format(value, Dimension::Length);
    let energy = |value: f64| match labels.readable_unit(value.abs().sqrt(), Dimension::Speed) {
        Some((unit, factor)) => format!("{} ({unit})²", significant(value * factor * factor, 3)),
        None => significant(value, 3),
    };
    let (name, host) = (
        bodies.names.get(&body).unwrap_or(&bodies.population(body).name),
        facts.host.as_deref().unwrap_or("the centre"),
    );
    let orbit = facts.orbit.range.map(|[least, most]| {
        format!(
            "{} to {}, eccentricity {}",
            length(least),
            length(most),
            significant((most - least) / (most + least), 2)
        )
    });
    let mut rows = vec![
        row("Speed", labels.format(facts.speed, Dimension::Speed)),
        row("Distance", format!("{} from {host}", length(facts.distance))),
        row(
            "Energy per mass",
            format!("{}, {} {host}", energy(facts.energy), if facts.energy < 0.0 { "bound to" } else { "free of" }),
        ),
        row("In the whole scene", energy(facts.total_energy)),
        row("Origin", format!("{name}, {} from its centre", length(facts.first_distance))),
        row("Orbit", orbit.unwrap_or("it does not come back".into())),
    ];
    rows.extend(facts.orbit.period.map(|period| row("Radial period", labels.format(period, Dimension::Time))));
    rows
}

/// `counts` are of the bodies inside, and of all that are shown.
fn region_rows(facts: &RegionFacts, [inside, shown]: [usize; 2], labels: &UnitLabels) -> Vec<[String; 2]> {
    let speed = |value| labels.format(value, Dimension::Speed);
    let share = significant(100.0 * inside as f64 / shown as f64, 3);
    let mut rows = vec![
        row("Count", format!("{}, or {share}% of those shown", grouped(inside as u64))),
        row(
            "Mass",
            if facts.mass > 0.0 { labels.format(facts.mass, Dimension::Mass) } else { "none: they are tracers".into() },
        ),
        row("Mean speed", speed(facts.mean_speed)),
        row("Receding at", speed(facts.mean_velocity)),
        row("Dispersion", speed(facts.dispersion)),
    ];
    rows.extend(facts.axis_ratio.is_finite().then(|| row("Axis ratio", significant(facts.axis_ratio, 2))));
    rows
}
