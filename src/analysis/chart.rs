//! A plot as plain data, which the window draws and both it and `run` export.

use std::io::{self, Write};
use std::path::Path;

use super::sample::{self, Measure, Sample, cell};
use crate::formats::text_cell;
use crate::settings::Plot;
use crate::units::Dimension;

/// What an axis measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    /// In lower case, such as `time`.
    pub name: &'static str,
    /// Set where the values can be shown in a familiar unit.
    pub dimension: Option<Dimension>,
}

/// One line of a chart, in the bodies' units.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// For the legend.
    pub name: String,
    /// Its heading in CSV.
    pub column: String,
    /// In the order of the first curve's, which has them all.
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
    /// A plot against time. The rotation curve is of one moment, so here it has no lines.
    pub fn history(plot: Plot, samples: &[Sample]) -> Self {
        let length = Some(Dimension::Length);
        let (title, name, dimension, columns, legend): (_, _, _, &[Measure], &[&str]) = match plot {
            Plot::EnergyError => ("Energy error", "relative change", None, &sample::ENERGY_ERROR, &["energy error"]),
            Plot::Energies => ("Energies", "energy", None, &sample::ENERGIES, &["kinetic", "potential", "total"]),
            Plot::VirialRatio => ("Virial ratio", "2K / |W|", None, &sample::VIRIAL_RATIO, &["virial ratio"]),
            Plot::AngularMomentum => {
                ("Angular momentum", "angular momentum", None, &sample::ANGULAR_MOMENTUM, &["total", "x", "y", "z"])
            }
            Plot::Separation => ("Separation", "distance", length, &sample::SEPARATION, &["separation"]),
            Plot::LagrangianRadii => {
                ("Lagrangian radii", "radius", length, &sample::LAGRANGIAN_RADII, &["10%", "50%", "90%"])
            }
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
        let x = Axis { name: "time", dimension: Some(Dimension::Time) };
        Self { title, x, y: Axis { name, dimension }, curves: columns.iter().zip(legend).map(curve).collect() }
    }

    pub(super) fn of_rotation(curves: Vec<Curve>) -> Self {
        let x = Axis { name: "radius", dimension: Some(Dimension::Length) };
        Self {
            title: "Rotation curve",
            x,
            y: Axis { name: "circular speed", dimension: Some(Dimension::Speed) },
            curves,
        }
    }

    /// Whether there is nothing to draw.
    pub fn is_empty(&self) -> bool {
        self.curves.iter().all(|curve| curve.points.is_empty())
    }

    /// Writes a column for x and one for each curve, in the bodies' units.
    pub fn write_csv(&self, path: &Path) -> io::Result<()> {
        crate::files::write_atomically(path, |out| {
            let names: Vec<String> = self.curves.iter().map(|curve| text_cell(&curve.column)).collect();
            writeln!(out, "{},{}", self.x.name, names.join(","))?;
            let mut remaining: Vec<_> = self.curves.iter().map(|curve| curve.points.iter().peekable()).collect();
            for &[x, _] in self.curves.iter().take(1).flat_map(|first| &first.points) {
                let values = remaining
                    .iter_mut()
                    .map(|points| cell(points.next_if(|point| point[0] == x).map(|point| point[1])));
                writeln!(out, "{x:?},{}", values.collect::<Vec<_>>().join(","))?;
            }
            Ok(())
        })
    }
}
