//! The tile size belongs to all pairs, so setting it switches to them. This also keeps the way back.

use super::refusal::Refusal;
use super::{Session, Shown};
use crate::app::notices::Notice;
use crate::app::worker::Opening;
use crate::scene::Scene;
use crate::settings::{Precision, SimulationSettings, Solver};
use crate::units::grouped;

/// The scene as it was before the switch.
pub struct WayBack {
    scene: Scene,
    body_count: usize,
}

impl WayBack {
    /// For the button.
    pub fn label(&self, shown: &Shown) -> String {
        let is_double = self.scene.simulation.precision == Precision::Double;
        let count =
            (self.body_count != shown.body_count).then(|| format!(", with {}", grouped(self.body_count as u64)));
        format!("Back to {}{}", if is_double { "double precision" } else { "the tree" }, count.unwrap_or_default())
    }

    /// For when the switch has been made.
    pub(super) fn notice(&self, shown: &Shown) -> Notice {
        let [now, before] = [shown.body_count, self.body_count].map(|count| grouped(count as u64));
        Notice::note(match now == before {
            true => "Switched to all pairs, which is what tiles are for.".to_owned(),
            false => format!(
                "Switched to all pairs, which is what tiles are for. Its cost grows as the square of the count, so the \
                 run has started again with {now} of the {before} bodies."
            ),
        })
    }

    fn restore(&self, settings: &mut SimulationSettings) {
        let SimulationSettings { solver, kernel, tile_size, precision, .. } = self.scene.simulation;
        *settings = SimulationSettings { solver, kernel, tile_size, precision, ..*settings };
    }
}

impl Session {
    pub(super) fn set_tile_size(&mut self, size: u32) -> Result<(), Refusal> {
        let shown = self.simulated()?;
        let tiled = |settings: &SimulationSettings| SimulationSettings {
            solver: Solver::Direct,
            precision: Precision::Single,
            tile_size: Some(size),
            ..*settings
        };
        if shown.is_tiled() {
            return self.configure(SimulationSettings { tile_size: Some(size), ..shown.scene.simulation });
        }
        let way_back = WayBack { scene: shown.scene.clone(), body_count: shown.body_count };
        let pairs = shown.stepping().map_or(0.0, |stepping| stepping.pairs_per_step);
        if shown.body_range.is_none() || pairs <= self.gpu.class().submission_budget() {
            self.configure(tiled(&way_back.scene.simulation))?;
            self.post(way_back.notice(self.shown()?));
        } else {
            let mut scene = shown.afresh();
            scene.simulation = tiled(&scene.simulation);
            self.check_not_opening()?;
            self.open(Opening::Tiled(Box::new(scene)));
        }
        self.shown_mut()?.way_back = Some(way_back);
        Ok(())
    }

    pub(super) fn leave_all_pairs(&mut self) -> Result<(), Refusal> {
        self.check_not_opening()?;
        let Some(way_back) = self.shown_mut()?.way_back.take() else { return Ok(()) };
        let shown = self.shown()?;
        let is_same_run = way_back.body_count == shown.body_count;
        let mut scene = if is_same_run { shown.scene.clone() } else { shown.afresh() };
        way_back.restore(&mut scene.simulation);
        if is_same_run {
            self.notices.dismiss(|notice| notice.text.starts_with("Switched to all pairs"));
            return self.configure(scene.simulation);
        }
        scene.take_count_of(&way_back.scene);
        self.open(Opening::Variant(Box::new(scene)));
        Ok(())
    }
}
