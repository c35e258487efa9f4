//! The plots and the table of what the runs on screen have measured.

use super::Shown;
use crate::analysis::{Binding, Chart, Graph, Graphed, Outcome, Passages, PinnedCurve};
use crate::settings::Plot;
use crate::timeline::RunStatus;

impl Shown {
    /// A run's name in a comparison.
    pub fn label(&self, run: usize) -> Option<&str> {
        self.comparison.as_ref()?.labels.get(run).map(String::as_str)
    }

    /// What has been changed in the window, for a pinned curve's name.
    pub(super) fn changes_in_words(&self) -> String {
        Some(self.scene.differences_from(&self.original))
            .filter(|words| !words.is_empty())
            .unwrap_or("as opened".into())
    }

    fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        self.status.runs.iter().map(|run| Outcome::of(&run.measured.samples))
    }

    /// A heading and a row for each run of a comparison, as far as they have got.
    pub fn outcome_table(&self) -> Option<Vec<Vec<String>>> {
        let (comparison, galaxies) = (self.comparison.as_ref()?, Binding::names(&self.first().bodies));
        let runs = Vec::from_iter(comparison.names.iter().cloned().zip(self.outcomes()));
        Some(Outcome::table(&comparison.setting, &runs, &galaxies, &self.scene.unit_labels()))
    }

    /// One chart for each run, or one of them all against what differs between them.
    pub fn charts(&self, plot: Plot) -> Vec<Chart> {
        let galaxies = Binding::names(&self.first().bodies);
        if let Some(comparison) = self.comparison.as_ref().filter(|_| plot.is_of_sweep()) {
            let runs = Vec::from_iter(comparison.values.iter().copied().zip(self.outcomes()));
            return vec![Chart::of_outcomes(plot, (&comparison.setting, comparison.quantity), &runs, &galaxies)];
        }
        let chart = |run: &RunStatus| match &run.measured.profile {
            Some(chart) if plot.is_of_one_moment() && plot.suits(run.subject.has_atoms()) => Chart::clone(chart),
            _ => Chart::history(plot, &run.measured.samples, &Binding::names(&run.bodies)),
        };
        self.status.runs.iter().map(chart).collect()
    }

    /// The charts in the units that the plot shows.
    pub fn readable_charts(&self, plot: Plot) -> Vec<Chart> {
        let (mut charts, end) = (self.charts(plot), if plot.is_over_time() { self.status.horizon } else { 0.0 });
        Chart::make_readable(&mut charts, &self.scene.unit_labels(), end);
        charts
    }

    /// `is_logarithmic` is for the energy error. Left open, it holds for a comparison, whose errors may be far apart.
    pub fn graph(&self, plot: Plot, pinned: &[PinnedCurve], is_logarithmic: Option<bool>) -> Graph {
        let status = &self.status;
        let graphed = |(run, chart): (usize, Chart)| Graphed {
            chart,
            label: self.label(run).filter(|_| !plot.is_of_sweep()),
            passages: Passages::of(&status.runs[run].measured.samples),
        };
        let runs = Vec::from_iter(self.charts(plot).into_iter().enumerate().map(graphed));
        let mut graph =
            Graph::new(plot, &runs, pinned, &self.scene.unit_labels(), [status.start, status.clock, status.horizon]);
        if plot == Plot::EnergyError && is_logarithmic.unwrap_or(runs.len() > 1) {
            graph.make_logarithmic();
        }
        graph
    }
}
