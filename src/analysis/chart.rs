//! A plot as plain data, which the window draws and both it and `run` export.

use std::io::{self, Write};
use std::path::Path;

use super::sample::{self, Measure, Sample, cell};
use crate::formats::text_cell;
use crate::settings::Plot;
use crate::units::{Dimension, UnitLabels, Units};

/// What kind of value an axis has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Number,
    Plain(Dimension),
    Energy,
    AngularMomentum,
    MassRate,
    /// From 0 to 1, and shown in per cent.
    Share,
    Degrees,
    Temperature,
    Pressure,
    Area,
}

impl Quantity {
    /// The familiar unit for values of about this size, and the factor that converts into it.
    fn readable_unit(self, size: f64, labels: &UnitLabels) -> Option<(String, f64)> {
        let usual = |dimension| labels.readable_unit(1.0, dimension);
        let parts = || Some([usual(Dimension::Mass)?, usual(Dimension::Length)?, usual(Dimension::Speed)?]);
        let in_metal = |unit: &str, factor| (labels.units == Units::METAL).then(|| (unit.to_owned(), factor));
        match self {
            Self::Number => None,
            Self::Temperature => in_metal("K", 1.0),
            Self::Pressure if size < 5000.0 => in_metal("bar", 1.0),
            Self::Pressure => in_metal("GPa", 1e-4),
            Self::Area => in_metal("Å²", 1.0),
            Self::Energy if labels.units.is_atomic() => in_metal("eV", 1.0),
            Self::Share => Some(("%".into(), 100.0)),
            Self::Degrees => Some(("°".into(), 1.0)),
            Self::Plain(Dimension::Time) if !labels.has_true_clock() => None,
            Self::Plain(dimension) => labels.readable_unit(size, dimension),
            Self::Energy => {
                parts().map(|[mass, _, speed]| (format!("{} ({})²", mass.0, speed.0), mass.1 * speed.1 * speed.1))
            }
            Self::MassRate => {
                let (mass, year) = (usual(Dimension::Mass)?, labels.units.parse("1 yr", Dimension::Time).ok()?);
                Some((format!("{}/yr", mass.0), mass.1 * year))
            }
            Self::AngularMomentum => parts().map(|[mass, length, speed]| {
                (format!("{} {} {}", mass.0, length.0, speed.0), mass.1 * length.1 * speed.1)
            }),
        }
    }
}

/// What an axis measures.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axis {
    /// In lower case, such as `time`.
    pub name: String,
    quantity: Quantity,
}

impl Axis {
    pub(super) fn new(name: &str, quantity: Quantity) -> Self {
        Self { name: name.to_owned(), quantity }
    }
}

/// One line of a chart, in the bodies' units.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// For the legend.
    pub name: String,
    /// Its heading in CSV.
    pub column: String,
    /// In the order of the longest curve's, which has them all.
    pub points: Vec<[f64; 2]>,
}

/// One plot's lines and axes.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    /// Such as `Virial ratio`.
    pub title: &'static str,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// The lines.
    pub curves: Vec<Curve>,
}

impl Chart {
    /// A plot against time, of galaxies with these names. One that is not over time has no lines here.
    pub fn history(plot: Plot, samples: &[Sample], galaxies: &[String]) -> Self {
        let galaxies = Vec::from_iter(galaxies.iter().map(String::as_str));
        let length = Quantity::Plain(Dimension::Length);
        let (title, name, quantity, columns, legend): (_, _, _, &[Measure], &[&str]) = match plot {
            Plot::EnergyError => {
                ("Energy error", "relative change", Quantity::Number, &sample::ENERGY_ERROR, &["energy error"])
            }
            Plot::Energies => {
                ("Energies", "energy", Quantity::Energy, &sample::ENERGIES, &["kinetic", "potential", "total"])
            }
            Plot::VirialRatio => {
                ("Virial ratio", "2K / |W|", Quantity::Number, &sample::VIRIAL_RATIO, &["virial ratio"])
            }
            Plot::AngularMomentum => (
                "Angular momentum",
                "angular momentum",
                Quantity::AngularMomentum,
                &sample::ANGULAR_MOMENTUM,
                &["total", "x", "y", "z"],
            ),
            Plot::Separation => ("Separation", "distance", length, &sample::SEPARATION, &["separation"]),
            Plot::LagrangianRadii => {
                ("Lagrangian radii", "radius", length, &sample::LAGRANGIAN_RADII, &["10%", "50%", "90%"])
            }
            Plot::StarFormationRate => {
                ("Star-formation rate", "new stars", Quantity::MassRate, &sample::STAR_FORMATION_RATE, &["new stars"])
            }
            Plot::GasMass => ("Gas mass", "mass", Quantity::Plain(Dimension::Mass), &sample::GAS_MASS, &["gas"]),
            Plot::GasEnergies => (
                "Energies with heat",
                "energy",
                Quantity::Energy,
                &sample::GAS_ENERGIES,
                &["kinetic", "potential", "total", "thermal", "radiated"],
            ),
            Plot::BoundFraction => {
                ("Bound fraction", "stars bound", Quantity::Share, &sample::BOUND_FRACTIONS, &galaxies)
            }
            Plot::MergerTime => ("Merger time", "merger time", Quantity::Plain(Dimension::Time), &[], &[]),
            Plot::MassLost => ("Mass lost", "stars lost", Quantity::Share, &[], &[]),
            Plot::Temperature => {
                ("Temperature", "temperature", Quantity::Temperature, &sample::TEMPERATURE, &["temperature"])
            }
            Plot::Pressure => (
                "Pressure",
                "pressure",
                Quantity::Pressure,
                &sample::PRESSURE,
                &["total", "from motion", "from forces"],
            ),
            Plot::MeanSquareDisplacement => {
                ("Mean square displacement", "mean square", Quantity::Area, &sample::DISPLACEMENT, &["displacement²"])
            }
            Plot::StressStrain => return Self::stress_against_strain(samples),
            Plot::RadialDistribution => return Self::of_pairs(Vec::new()),
            Plot::RotationCurve => return Self::of_rotation(Vec::new()),
        };
        let curve = |((column, value), name): (&Measure, &&str)| Curve {
            name: (*name).to_owned(),
            column: (*column).to_owned(),
            points: samples
                .iter()
                .filter_map(|s| Some([s.time, value(s).filter(|value| value.is_finite())?]))
                .collect(),
        };
        let x = Axis::new("time", Quantity::Plain(Dimension::Time));
        Self { title, x, y: Axis::new(name, quantity), curves: columns.iter().zip(legend).map(curve).collect() }
    }

    pub(super) fn of_rotation(curves: Vec<Curve>) -> Self {
        let x = Axis::new("radius", Quantity::Plain(Dimension::Length));
        Self { title: "Rotation curve", x, y: Axis::new("circular speed", Quantity::Plain(Dimension::Speed)), curves }
    }

    pub fn csv_header(&self) -> String {
        self.curves
            .iter()
            .fold(text_cell(&self.x.name), |header, curve| format!("{header},{}", text_cell(&curve.column)))
    }

    /// A column for x and one for each curve.
    pub fn csv_rows(&self) -> impl Iterator<Item = String> {
        let mut remaining: Vec<_> = self.curves.iter().map(|curve| curve.points.iter().peekable()).collect();
        self.curves.iter().max_by_key(|curve| curve.points.len()).into_iter().flat_map(|longest| &longest.points).map(
            move |&[x, _]| {
                let values = remaining
                    .iter_mut()
                    .map(|points| cell(points.next_if(|point| point[0] == x).map(|point| point[1])));
                format!("{x:?},{}", values.collect::<Vec<_>>().join(","))
            },
        )
    }

    pub fn write_csv(&self, path: &Path) -> io::Result<()> {
        let mut lines = std::iter::once(self.csv_header()).chain(self.csv_rows());
        crate::files::write_atomically(path, |out| lines.try_for_each(|line| writeln!(out, "{line}")))
    }

    /// Charts of one kind in the familiar units that suit them all, which their axes and columns then name.
    /// The horizontal axis reaches at least to `end`. Returns the factor on it.
    pub fn make_readable(charts: &mut [Self], labels: &UnitLabels, end: f64) -> f64 {
        let Some(first) = charts.first() else { return 1.0 };
        let points = || charts.iter().flat_map(|chart| &chart.curves).flat_map(|curve| &curve.points);
        let largest = |axis: usize, least: f64| points().map(|point| point[axis].abs()).fold(least.abs(), f64::max);
        let [x, y] = [
            first.x.quantity.readable_unit(largest(0, end), labels),
            first.y.quantity.readable_unit(largest(1, 0.0), labels),
        ];
        let named = |name: &str, unit: &Option<(String, f64)>| {
            unit.as_ref().map_or(name.into(), |(unit, _)| format!("{name} ({unit})"))
        };
        let factors = [&x, &y].map(|unit| unit.as_ref().map_or(1.0, |(_, factor)| *factor));
        for chart in charts {
            let is_time = chart.x.name == "time";
            chart.x.name = named(if is_time { labels.time_name() } else { &chart.x.name }, &x);
            chart.y.name = named(&chart.y.name, &y);
            for curve in &mut chart.curves {
                curve.column = named(&curve.column, &y);
                curve.points.iter_mut().for_each(|point| *point = [point[0] * factors[0], point[1] * factors[1]]);
            }
        }
        factors[0]
    }
}
