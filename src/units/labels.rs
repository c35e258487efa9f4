//! What numbers are called on screen and on pictures. A cosmological snapshot's are not what its units alone say.

use std::sync::Arc;

use super::{Dimension, UnitError, Units, significant};

/// What a cosmological snapshot's numbers mean. Its lengths are comoving.
#[derive(Clone, Debug, PartialEq)]
pub struct Cosmology {
    /// The time and the scale factor of each snapshot, rising. There is at least one.
    pub epochs: Vec<[f64; 2]>,
    /// Whether masses, lengths and times are in units of 1/h.
    pub is_per_h: bool,
    /// What stands before the unit of speed, such as GADGET's `√a `.
    pub speed_prefix: &'static str,
}

impl Cosmology {
    /// The other column of `epochs` where column `known` has `value`, if that is within them.
    fn interpolate(&self, known: usize, value: f64) -> Option<f64> {
        let next = self.epochs.iter().position(|epoch| epoch[known] >= value - 1e-9 * value.abs())?;
        let (before, after) = (self.epochs[next.saturating_sub(1)], self.epochs[next]);
        if (value - after[known]).abs() <= 1e-9 * value.abs() {
            return Some(after[1 - known]);
        }
        let share = (value - before[known]) / (after[known] - before[known]);
        (next > 0).then(|| before[1 - known] + share * (after[1 - known] - before[1 - known]))
    }

    /// Outside the snapshots, it is that of the last.
    pub fn scale_factor_at(&self, time: f64) -> f64 {
        self.interpolate(0, time).or(self.epochs.last().map(|&[_, last]| last)).unwrap_or(1.0)
    }

    /// Whether a series has scale factors where others have times.
    fn counts_scale_factors(&self) -> bool {
        self.epochs.len() > 1 && self.epochs.iter().all(|[time, scale_factor]| time == scale_factor)
    }
}

fn redshift(scale_factor: f64) -> String {
    format!("z = {}", significant((1e3 / scale_factor - 1e3).round() / 1e3, 3))
}

/// A system of units, and the cosmology of the snapshot that is in them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UnitLabels {
    pub units: Units,
    pub cosmology: Option<Arc<Cosmology>>,
}

impl From<Units> for UnitLabels {
    fn from(units: Units) -> Self {
        Self { units, cosmology: None }
    }
}

impl UnitLabels {
    fn counts_scale_factors(&self) -> bool {
        self.cosmology.as_ref().is_some_and(|cosmology| cosmology.counts_scale_factors())
    }

    /// What the clock counts, for the axis of a plot.
    pub fn time_name(&self) -> &'static str {
        if self.counts_scale_factors() { "scale factor" } else { "time" }
    }

    fn label(&self, unit: String, dimension: Dimension) -> String {
        let Some(cosmology) = &self.cosmology else { return unit };
        let per_h = if cosmology.is_per_h { "/h" } else { "" };
        match dimension {
            Dimension::Length => {
                let (factor, name) = unit.split_at(unit.rfind(' ').map_or(0, |space| space + 1));
                format!("{factor}c{name}{per_h}")
            }
            Dimension::Speed => format!("{}{unit}", cosmology.speed_prefix),
            Dimension::Mass | Dimension::Time => format!("{unit}{per_h}"),
        }
    }

    /// Whether a time stands for that long since the Big Bang, or since a run's zero. A scale factor does not.
    pub fn has_true_clock(&self) -> bool {
        self.cosmology.as_ref().is_none_or(|cosmology| cosmology.epochs.iter().any(|[time, a]| time != a))
    }

    /// The unit of bare numbers.
    pub fn unit(&self, dimension: Dimension) -> Option<String> {
        let is_bare = dimension == Dimension::Time && self.counts_scale_factors();
        Some(self.label(self.units.unit(dimension).filter(|_| !is_bare)?.to_string(), dimension))
    }

    /// The familiar unit for values of about this size, and the factor that converts into it.
    pub fn readable_unit(&self, size: f64, dimension: Dimension) -> Option<(String, f64)> {
        self.unit(dimension)?;
        let (unit, factor) = self.units.readable_unit(size, dimension)?;
        Some((self.label(unit.to_string(), dimension), factor))
    }

    /// A value to three figures in a familiar unit, such as `25 ckpc/h`.
    pub fn format(&self, value: f64, dimension: Dimension) -> String {
        match self.readable_unit(value, dimension) {
            Some((unit, factor)) => format!("{} {unit}", significant(value * factor, 3)),
            None => significant(value, 3),
        }
    }

    /// A moment of a cosmological input, such as `a = 0.5, z = 1`. A run knows no expansion, so it counts from there.
    pub fn epoch(&self, time: f64) -> Option<String> {
        let cosmology = self.cosmology.as_ref()?;
        if let Some(scale_factor) = cosmology.interpolate(0, time) {
            return Some(format!("a = {}, {}", significant(scale_factor, 3), redshift(scale_factor)));
        }
        let [start, scale_factor] = *cosmology.epochs.last()?;
        let (gap, side) =
            (self.format((time - start).abs(), Dimension::Time), if time > start { "after" } else { "before" });
        Some(format!("{gap} {side} {}", redshift(scale_factor)))
    }

    /// What a clock shows.
    pub fn moment(&self, time: f64) -> String {
        self.epoch(time).unwrap_or_else(|| self.format(time, Dimension::Time))
    }

    /// As [`Units::parse`], and reads these labels too. A moment may be given as `z=1` or `a=0.5`.
    pub fn parse(&self, text: &str, dimension: Dimension) -> Result<f64, UnitError> {
        let Some(cosmology) = &self.cosmology else { return self.units.parse(text, dimension) };
        let stated = text.split(',').next().unwrap_or_default().split_once('=');
        if let Some((name @ ("a" | "z"), number)) = stated.map(|(name, number)| (name.trim(), number.trim())) {
            let scale_factor = number.parse().ok().map(|n: f64| if name == "z" { 1.0 / (1.0 + n) } else { n });
            let time = scale_factor.and_then(|a| cosmology.interpolate(1, a)).filter(|_| dimension == Dimension::Time);
            return time.ok_or_else(|| UnitError::NoSuchEpoch(text.to_owned()));
        }
        let plain = text.trim().trim_end_matches("/h").replace("√a", "");
        let plain = ["pc", "kpc", "Mpc"].iter().fold(plain, |text, name| text.replace(&format!("c{name}"), name));
        self.units.parse(&plain, dimension)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(epochs: &[[f64; 2]]) -> UnitLabels {
        let cosmology = Cosmology { epochs: epochs.to_vec(), is_per_h: true, speed_prefix: "√a " };
        UnitLabels { units: Units::GADGET, cosmology: Some(Arc::new(cosmology)) }
    }

    #[test]
    fn a_cosmological_snapshot_has_a_redshift_and_comoving_units() {
        let snapshot = labels(&[[0.5, 0.5]]);
        assert_eq!([0.5, 0.6].map(|time| snapshot.moment(time)), ["a = 0.5, z = 1", "97.8 Myr/h after z = 1"]);
        assert!(!snapshot.has_true_clock() && labels(&[[5.9, 0.5]]).has_true_clock());
        assert_eq!(snapshot.format(20.0, Dimension::Length), "20 ckpc/h");
        assert_eq!(snapshot.format(1.0, Dimension::Mass), "1e10 Msun/h");
        assert_eq!(snapshot.format(200.0, Dimension::Speed), "200 √a km/s");
        assert_eq!(snapshot.parse("3 cMpc/h", Dimension::Length), Ok(3000.0));
    }

    #[test]
    fn a_series_is_gone_through_by_redshift() {
        let (gadget, swift) = (labels(&[[0.25, 0.25], [1.0, 1.0]]), labels(&[[2.0, 0.25], [14.0, 1.0]]));
        assert_eq!([&gadget, &swift].map(|it| it.parse("z = 1", Dimension::Time)), [Ok(0.5), Ok(6.0)]);
        assert_eq!([gadget.moment(1.0), swift.moment(6.0)], ["a = 1, z = 0", "a = 0.5, z = 1"]);
        assert_eq!((gadget.time_name(), gadget.format(0.1, Dimension::Time).as_str()), ("scale factor", "0.1"));
        assert!(matches!(gadget.parse("z=9", Dimension::Time), Err(UnitError::NoSuchEpoch(_))));
    }
}
