//! A run's log of events: those that its scene came with, and those that the user adds.

use crate::helper::without_freezing;
use crate::scene::{Event, SceneError, Setup};
use crate::settings::{SettingsChange, SimulationSettings};

/// `setup` with `event` as the last of its past, and where that stands in the log.
///
/// The past is the first `made` events, and any others up to the event's time. The future is that of `written`, the
/// setup as it was opened, so a change forgets what the user did later and keeps what the scene's author planned.
pub async fn with_event(
    setup: &Setup,
    written: &Setup,
    made: usize,
    mut event: Event,
) -> Result<(Setup, usize), SceneError> {
    let mut new = setup.clone();
    let events = &mut new.scene.events;
    events.truncate(events.partition_point(|earlier| earlier.time <= event.time).max(made));
    event.time = events.last().map_or(event.time, |last| last.time.max(event.time));
    // A slider that is dragged in a pause makes one event. A change of precision loses digits, so it stays apart.
    let is_plain = |event: &Event| event.throw.is_none() && event.simulation.precision.is_none();
    if let Some(last) = events.pop_if(|last| last.time == event.time && is_plain(last) && is_plain(&event)) {
        event.simulation = last.simulation.then(&event.simulation);
    }
    let (place, future) = (events.len(), written.scene.events.partition_point(|later| later.time <= event.time));
    let is_empty = event.is_empty();
    events.extend((!is_empty).then_some(event).into_iter().chain(written.scene.events[future..].iter().cloned()));
    new.scene.check_events()?;
    new.interventions.truncate(place);
    if !is_empty {
        let own = without_freezing(|| new.scene.intervention(place, &new.bodies, new.final_count())).await?;
        new.interventions.push(own);
    }
    new.interventions.extend_from_slice(&written.interventions[future..]);
    Ok((new, place))
}

/// `written`, for a run that starts again at `start` and keeps what it can of the settings of `now`.
///
/// Its bodies stay as they were made, so the new settings are an event, from which a link can replay the same run.
pub async fn restarted(written: &Setup, start: f64, now: &SimulationSettings) -> Result<Setup, SceneError> {
    let mut opening = written.scene.clone();
    opening.fold_opening_events();
    let kept = opening.kept_on_restart(now).applied_to(&opening.simulation);
    let event = Event { time: start, simulation: SettingsChange::between(&opening.simulation, &kept), throw: None };
    Ok(with_event(written, written, 0, event).await?.0)
}
