//! A function given at even steps from zero, interpolated as LAMMPS does, so that its tables give its forces.

use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Spline {
    pub step: f64,
    /// A cubic for each interval, in the fraction of the way across it, with the constant term first.
    pub cubics: Arc<[[f64; 4]]>,
}

impl Spline {
    /// The fewest values that [`Spline::through`] takes.
    pub const FEWEST: usize = 5;

    /// Hermite cubics, with slopes from five points where there are five.
    pub fn through(values: &[f64], step: f64) -> Self {
        let (y, last) = (values, values.len() - 1);
        let slope = |at: usize| match at.min(last - at) {
            0 if at == 0 => y[1] - y[0],
            0 => y[last] - y[last - 1],
            1 => 0.5 * (y[at + 1] - y[at - 1]),
            _ => (y[at - 2] - y[at + 2] + 8.0 * (y[at + 1] - y[at - 1])) / 12.0,
        };
        let cubic = |at: usize| {
            let (rise, first, second) = (y[at + 1] - y[at], slope(at), slope(at + 1));
            [y[at], first, 3.0 * rise - 2.0 * first - second, first + second - 2.0 * rise]
        };
        Self { step, cubics: (0..last).map(cubic).collect() }
    }

    /// `count` samples of `function`, from zero to `end`.
    pub fn sampling(function: impl Fn(f64) -> f64, end: f64, count: usize) -> Self {
        let step = end / (count - 1) as f64;
        Self::through(&Vec::from_iter((0..count).map(|index| function(index as f64 * step))), step)
    }

    /// The value and the slope. Past the end, both stay as they were there.
    pub fn at(&self, x: f64) -> (f64, f64) {
        let index = ((x / self.step) as usize).min(self.cubics.len() - 1);
        let ([a, b, c, d], t) = (self.cubics[index], (x / self.step - index as f64).min(1.0));
        (a + t * (b + t * (c + t * d)), (b + t * (2.0 * c + 3.0 * t * d)) / self.step)
    }

    /// As [`Spline::at`], but carried on past the end as a straight line.
    pub fn extended(&self, x: f64) -> (f64, f64) {
        let (value, slope) = self.at(x);
        (value + slope * (x - self.step * self.cubics.len() as f64).max(0.0), slope)
    }
}
