//! A plot as it is drawn: the charts of several runs on one pair of axes. The window and a saved picture both show this.

use serde::{Deserialize, Serialize};

use super::{Chart, Curve, Passages};
use crate::settings::Plot;
use crate::units::{Dimension, UnitLabels, significant};

/// Each line has one, so that none is known by its colour alone.
const SYMBOLS: [char; 12] = ['●', '■', '▲', '◆', '▼', '◀', '○', '□', '△', '◇', '▽', '◁'];
/// Errors below the precision of a double are all alike.
const SMALLEST_ERROR: f64 = 1e-16;
/// A planet's hundred pericentres would hide its curve.
const MOST_PERICENTERS: usize = 4;

/// One curve of an earlier run, in the bodies' units, kept to compare with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PinnedCurve {
    pub plot: Plot,
    pub name: String,
    pub points: Vec<[f64; 2]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GraphLine {
    pub name: String,
    /// In the units on the axes, with the logarithm's height on a logarithmic one.
    pub points: Vec<[f64; 2]>,
    /// An index into a list of colours, which starts again at its end.
    pub color: usize,
    pub symbol: char,
    pub is_dashed: bool,
}

/// A pericentre or a merger, on the axis of time.
#[derive(Clone, Debug, PartialEq)]
pub struct GraphMark {
    pub x: f64,
    /// `P` or `M`.
    pub letter: char,
    /// Its name, and when it is and how close.
    pub facts: [String; 2],
    /// Those of its run's line.
    pub color: usize,
    pub symbol: Option<char>,
}

impl GraphMark {
    pub fn sign(&self) -> String {
        [self.letter].into_iter().chain(self.symbol.into_iter().flat_map(|symbol| ['\u{a0}', symbol])).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    pub title: String,
    /// With their units.
    pub axes: [String; 2],
    pub lines: Vec<GraphLine>,
    pub marks: Vec<GraphMark>,
    /// Values that each axis must reach, whatever the lines do.
    pub reaches: [Vec<f64>; 2],
    pub is_logarithmic: bool,
    /// Whether each point is a run of its own.
    pub is_of_runs: bool,
    /// The time on show.
    pub now: Option<f64>,
}

/// What one run brings to a graph.
pub struct Graphed<'a> {
    pub chart: Chart,
    /// Its name, unless it is alone.
    pub label: Option<&'a str>,
    pub passages: Passages,
}

/// The one of a chart's curves that stands for it where there is no room for all.
pub fn main_curve(plot: Plot, chart: &Chart) -> Option<&Curve> {
    let first = match plot {
        Plot::Energies | Plot::GasEnergies => 2,
        Plot::LagrangianRadii => 1,
        _ => 0,
    };
    chart.curves.iter().skip(first).find(|curve| !curve.points.is_empty())
}

impl Graph {
    /// `times` are the start, the time on show and the end.
    pub fn new(plot: Plot, runs: &[Graphed], pinned: &[PinnedCurve], labels: &UnitLabels, times: [f64; 3]) -> Self {
        let Some(first) = runs.first() else { return Self::default() };
        let has_several = first.chart.curves.iter().filter(|curve| !curve.points.is_empty()).count() > 1;
        let is_by_run = runs.len() > 2 || (runs.len() == 2 && !has_several);
        let (mut all, mut styles) = (Chart { curves: Vec::new(), ..first.chart.clone() }, Vec::new());
        for (index, Graphed { chart, label, .. }) in runs.iter().enumerate() {
            let is_drawn =
                |curve: &&Curve| !curve.points.is_empty() && (!is_by_run || Some(*curve) == main_curve(plot, chart));
            for (place, curve) in chart.curves.iter().filter(is_drawn).enumerate() {
                // A quantity has one colour in both runs, even if one run lacks some of the other's lines.
                let own = all.curves.iter().position(|other| other.column == curve.column);
                let color = if is_by_run { index } else { own.unwrap_or(place + index * all.curves.len()) };
                let is_second = !is_by_run && index > 0;
                styles.push((color, color % 6 + 6 * usize::from(is_second || color >= 6), is_second));
                let name = match label {
                    Some(label) if is_by_run => (*label).to_owned(),
                    Some(label) => format!("{}, {label}", curve.name),
                    None => curve.name.clone(),
                };
                all.curves.push(Curve { name, ..curve.clone() });
            }
        }
        for curve in pinned.iter().filter(|curve| curve.plot == plot) {
            styles.push((styles.len(), 6 + styles.len() % 6, true));
            all.curves.push(Curve { name: curve.name.clone(), column: String::new(), points: curve.points.clone() });
        }
        let mut all = [all];
        let factor = Chart::make_readable(&mut all, labels, if plot.is_over_time() { times[2] } else { 0.0 });
        let [Chart { title, x, y, curves }] = all;
        let line = |(curve, (color, symbol, is_dashed)): (Curve, (usize, usize, bool))| GraphLine {
            name: curve.name,
            points: curve.points,
            color,
            symbol: SYMBOLS[symbol],
            is_dashed,
        };
        let chosen = main_curve(plot, &first.chart).filter(|_| is_by_run && has_several);
        let is_signed = matches!(plot, Plot::EnergyError | Plot::Energies | Plot::GasEnergies | Plot::AngularMomentum);
        let mut graph = Self {
            title: chosen.map_or(title.into(), |curve| format!("{title}: {}", curve.name)),
            axes: [x.name, y.name],
            lines: curves.into_iter().zip(styles).map(line).collect(),
            reaches: [Vec::new(), Vec::from_iter((!is_signed && plot != Plot::BoundFraction).then_some(0.0))],
            is_of_runs: plot.is_of_sweep(),
            ..Self::default()
        };
        graph.reaches[0].extend(plot.is_of_one_moment().then_some(0.0));
        graph.reaches[1].extend([95.0, 100.0].into_iter().filter(|_| plot == Plot::BoundFraction));
        graph.reaches[1].extend((plot == Plot::MassLost).then_some(5.0));
        if plot.is_over_time() {
            (graph.reaches[0], graph.now) = (vec![factor * times[0], factor * times[2]], Some(factor * times[1]));
        }
        if matches!(plot, Plot::Separation | Plot::BoundFraction | Plot::StarFormationRate | Plot::GasMass) {
            runs.iter()
                .enumerate()
                .for_each(|(index, run)| graph.mark(&run.passages, (index, runs.len(), is_by_run), labels, factor));
        }
        graph
    }

    fn mark(
        &mut self,
        passages: &Passages,
        (run, runs, is_by_run): (usize, usize, bool),
        labels: &UnitLabels,
        factor: f64,
    ) {
        let (color, symbol) =
            (if is_by_run { run } else { 5 }, (runs > 1).then(|| SYMBOLS[if is_by_run { run } else { 6 * run }]));
        let mark = |time: f64, letter, facts| GraphMark { x: factor * time, letter, facts, color, symbol };
        // A sweep's table has the first pass of each run.
        for pass in passages.pericenters.iter().take(if runs > 2 { 0 } else { MOST_PERICENTERS / runs }) {
            let facts =
                format!("{} at {}", labels.format(pass.separation, Dimension::Length), labels.moment(pass.time));
            self.marks.push(mark(pass.time, 'P', ["pericentre".into(), facts]));
        }
        self.marks.extend(passages.merger_time.map(|time| mark(time, 'M', ["merger".into(), labels.moment(time)])));
    }

    /// Shows the size of each value on a logarithmic scale.
    pub fn make_logarithmic(&mut self) {
        for line in &mut self.lines {
            line.points.retain(|point| point[1] != 0.0);
            line.points.iter_mut().for_each(|point| point[1] = point[1].abs().max(SMALLEST_ERROR).log10());
        }
        (self.is_logarithmic, self.axes[1]) = (true, "size of the error".into());
    }

    /// The value that a height stands for.
    pub fn value_at(&self, height: f64) -> f64 {
        if self.is_logarithmic { 10f64.powf(height) } else { height }
    }

    /// A line's last value by the time on show, with its unit.
    pub fn reading(&self, line: &GraphLine) -> Option<String> {
        let now = self.now?;
        let [_, height] = line.points.iter().rfind(|point| point[0] <= now + 1e-9 * now.abs())?;
        let unit =
            self.axes[1].split_once(" (").and_then(|(_, unit)| unit.strip_suffix(')')).filter(|unit| unit.len() < 9);
        let unit = unit.map(|unit| if unit == "%" { unit.to_owned() } else { format!(" {unit}") });
        Some(significant(self.value_at(*height), 3) + &unit.unwrap_or_default())
    }

    /// The least and the greatest value that an axis must show.
    pub fn extent(&self, axis: usize) -> [f64; 2] {
        let values = self
            .lines
            .iter()
            .flat_map(|line| &line.points)
            .map(|point| point[axis])
            .chain(self.reaches[axis].iter().copied());
        match values.fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)]) {
            [low, high] if high - low > 1e-12 * high.abs() => [low, high],
            [same, high] if same <= high && same != 0.0 => [same - 0.05 * same.abs(), same + 0.05 * same.abs()],
            // Until there is an error, the axis shows the range to expect.
            _ if self.is_logarithmic && axis == 1 => [-8.0, -2.0],
            _ => [-1e-4, 1e-4],
        }
    }

    /// Where a mark's sign goes. Signs take turns at a few heights, as two may be at one time.
    pub fn sign_place(&self, index: usize) -> [f64; 2] {
        let [low, high] = self.extent(1);
        [self.marks[index].x, low + (0.82 - 0.14 * (index % 4) as f64) * (high - low)]
    }

    /// Where a line's symbol goes: on every run's point, or at a few even steps, which differ from line to line.
    pub fn symbol_places(&self, index: usize) -> Vec<[f64; 2]> {
        const STEPS: usize = 5;
        let (points, [low, high]) = (&self.lines[index].points, self.extent(0));
        if self.is_of_runs {
            return points.clone();
        }
        let share = |step: usize| (step as f64 + (index + 1) as f64 / (self.lines.len() + 1) as f64) / STEPS as f64;
        let at = |step| points.get(points.partition_point(|point| point[0] < low + share(step) * (high - low)));
        (0..STEPS).filter_map(at).chain(points.last()).copied().collect()
    }
}
