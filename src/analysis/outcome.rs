//! What came of a run, to set against the setting that a sweep varies.

use super::{Chart, Curve, MOST_GALAXIES, Passages, Quantity, Sample};
use crate::settings::Plot;
use crate::units::{Dimension, UnitLabels, significant};

/// What has come of one run so far.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub passages: Passages,
    pub bound_fractions: [Option<f64>; MOST_GALAXIES],
}

impl Outcome {
    pub fn of(samples: &[Sample]) -> Self {
        let bound_fractions = samples.last().map(|last| last.binding.fractions).unwrap_or_default();
        Self { passages: Passages::of(samples), bound_fractions }
    }

    /// A heading and a row for each run, whose first cell is its name. A column that no run has is left out.
    pub fn table(heading: &str, runs: &[(String, Self)], galaxies: &[String], labels: &UnitLabels) -> Vec<Vec<String>> {
        let column = |name: String, cell: &dyn Fn(&Self) -> Option<String>| {
            let cells = runs.iter().map(|(_, outcome)| cell(outcome));
            let is_known = cells.clone().any(|cell| cell.is_some());
            is_known.then(|| Vec::from_iter([name].into_iter().chain(cells.map(|cell| cell.unwrap_or("–".into())))))
        };
        let names = [heading.to_owned()].into_iter().chain(runs.iter().map(|(name, _)| name.clone())).collect();
        let closest = |it: &Self| Some(labels.format(it.passages.pericenters.first()?.separation, Dimension::Length));
        let mut columns = vec![Some(names), column("First pass".into(), &closest)];
        columns.push(column("Merger".into(), &|it| Some(labels.moment(it.passages.merger_time?))));
        for (index, galaxy) in galaxies.iter().enumerate() {
            let lost = |it: &Self| {
                Some(format!("{}%", significant((1e3 * (1.0 - it.bound_fractions[index]?)).round() / 10.0, 3)))
            };
            columns.push(column(format!("{galaxy} lost"), &lost));
        }
        let row = |row: usize| columns.iter().flatten().map(|column| column[row].clone()).collect();
        (0..=runs.len()).map(row).collect()
    }

    /// The curves of a plot of outcomes: each one's name, its heading in CSV, and its value for this run.
    pub fn values(&self, plot: Plot, galaxies: &[String]) -> Vec<(String, String, Option<f64>)> {
        if plot == Plot::MergerTime {
            return vec![("merger time".into(), "merger_time".into(), self.passages.merger_time)];
        }
        let lost = |((name, bound), number): ((&String, Option<f64>), usize)| {
            (name.clone(), format!("mass_lost_{number}"), bound.map(|bound| 1.0 - bound))
        };
        galaxies.iter().zip(self.bound_fractions).zip(1..).map(lost).collect()
    }
}

impl Chart {
    /// One outcome against the values of a setting, which has this name and kind.
    pub fn of_outcomes(plot: Plot, setting: (&str, Quantity), runs: &[(f64, Outcome)], galaxies: &[String]) -> Self {
        let mut chart = Self::history(plot, &[], galaxies);
        chart.x = super::chart::Axis::new(setting.0, setting.1);
        for (value, outcome) in runs {
            for (index, (name, column, found)) in outcome.values(plot, galaxies).into_iter().enumerate() {
                chart.curves.extend((index == chart.curves.len()).then(|| Curve { name, column, points: Vec::new() }));
                chart.curves[index].points.extend(found.map(|found| [*value, found]));
            }
        }
        chart.curves.iter_mut().for_each(|curve| curve.points.sort_by(|a, b| a[0].total_cmp(&b[0])));
        chart
    }
}
