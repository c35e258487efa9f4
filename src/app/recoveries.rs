//! When to ask for a new device after losing one, and when to give up.

use std::time::Duration;

use web_time::Instant;

use super::WindowError;

/// A driver that has just been reset may refuse a new device for a few seconds.
pub const PAUSE: Duration = Duration::from_secs(1);
/// More tries than this in a minute mean that it is not coming back.
const MOST_TRIES: usize = 12;

/// The recent tries, and what last went wrong.
#[derive(Default)]
pub struct Recoveries {
    tries: Vec<Instant>,
    trouble: Option<WindowError>,
    /// The adapter that the window opened on.
    first_adapter: String,
    has_tried_to_return: bool,
}

impl Recoveries {
    pub fn starting_on(first_adapter: String) -> Self {
        Self { first_adapter, ..Self::default() }
    }

    /// Whether to leave `adapter` for the first one, which is tried once after each loss.
    ///
    /// DirectX 12 reopens an adapter only once its lost device `is_free`, and until then gives another.
    pub fn may_return(&mut self, adapter: &str, is_free: bool) -> bool {
        self.has_tried_to_return &= adapter != self.first_adapter;
        adapter != self.first_adapter && is_free && !std::mem::replace(&mut self.has_tried_to_return, true)
    }

    /// Keeps the reason for a loss or a refusal, to be given if it is the last.
    pub fn note(&mut self, trouble: WindowError) {
        self.trouble = Some(trouble);
    }

    /// Whether to try now, which then counts as a try.
    pub fn may_try(&mut self, now: Instant) -> Result<bool, WindowError> {
        self.tries.retain(|&tried| now - tried < Duration::from_secs(60));
        if let Some(trouble) = self.trouble.take_if(|_| self.tries.len() >= MOST_TRIES) {
            return Err(trouble);
        }
        let is_due = self.tries.last().is_none_or(|&last| now - last >= PAUSE);
        self.tries.extend(is_due.then_some(now));
        Ok(is_due)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::GpuError;

    fn outcomes(seconds_apart: f64, count: u32) -> Vec<Result<bool, String>> {
        let (mut recoveries, start) = (Recoveries::default(), Instant::now());
        let ask = |number: u32| {
            recoveries.note(GpuError::Lost(format!("fault {number}")).into());
            let now = start + Duration::from_secs_f64(seconds_apart * f64::from(number));
            recoveries.may_try(now).map_err(|error| error.to_string())
        };
        (0..count).map(ask).collect()
    }

    #[test]
    fn tries_are_a_second_apart_and_end_with_the_drivers_last_reason() {
        let outcomes = outcomes(0.5, 24);
        assert_eq!(outcomes[..4], [Ok(true), Ok(false), Ok(true), Ok(false)]);
        assert_eq!(outcomes[22], Ok(true));
        assert!(outcomes[23].as_ref().unwrap_err().contains("fault 23"));
    }

    #[test]
    fn the_first_adapter_is_tried_again_once_its_lost_device_is_let_go() {
        let mut recoveries = Recoveries::starting_on("card".into());
        let frames = [("card", true), ("warp", false), ("warp", true), ("warp", true), ("card", true), ("warp", true)];
        assert_eq!(
            frames.map(|(adapter, is_free)| recoveries.may_return(adapter, is_free)),
            [false, false, true, false, false, true]
        );
    }

    #[test]
    fn rare_losses_never_end_the_window() {
        assert_eq!(outcomes(10.0, 100), vec![Ok(true); 100]);
    }
}
