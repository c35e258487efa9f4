//! When a run's log and plots get their rows, and which old rows a resumed run keeps.

use super::schedule::{Cadence, Request, Span};
use crate::cli::measure::Measurements;
use crate::cli::{Failure, console};

const USUAL_ROWS: f64 = 200.0;

/// Begins the tables, and returns the moments of their rows, if there are any tables.
pub fn begin(measurements: &mut Measurements, request: &Request, span: &Span) -> Result<Option<Cadence>, Failure> {
    let slack = 1e-6 * span.direction.sign() * span.dt;
    let is_before = |time: f64, other: f64| span.direction.precedes(time + slack, other);
    // A snapshot without a checkpoint carries on a table that has its moment.
    let mut continues = |start: f64| {
        measurements
            .tables()
            .any(|table| table.old_times().any(|time| !is_before(time, start) && !is_before(start, time)))
    };
    let is_resumed = span.is_resumed || continues(span.start);
    let firsts = measurements.tables().filter_map(|table| table.old_times().next());
    let origin = { firsts }.find(|&time| is_resumed && is_before(time, span.start));
    let whole_steps = ((span.end - span.start).abs() / span.dt / USUAL_ROWS - 1e-9).ceil().max(1.0) * span.dt;
    let cadence = match request.log_every.or(request.every) {
        Some(interval) => Cadence::new(origin.unwrap_or(span.start), interval, span),
        None => Cadence::new(span.start, whole_steps, span),
    };
    let next = cadence.next_time().unwrap_or(span.end);
    let mut has_tables = measurements.keeps_samples();
    for table in measurements.tables() {
        if (span.is_resumed || origin.is_some()) && table.old_times().any(|time| is_before(span.end, time)) {
            console::notices([format!("rows from after this run's end are kept in {}", table.back_up()?.display())]);
        }
        table.begin(|time| is_resumed && is_before(time, next) && !is_before(span.start, time))?;
        has_tables = true;
    }
    Ok(has_tables.then_some(cadence))
}
