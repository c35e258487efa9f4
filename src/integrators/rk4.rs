//! The classical fourth-order Runge-Kutta method (Kutta 1901, Z. Math. Phys. 46, 435).

use super::{Method, Scheme};

pub(super) const SCHEME: Scheme = Scheme {
    name: "rk4",
    description: "Fourth order, four force sums a step. Very accurate at first, but its energy drifts.",
    order: 4,
    method: Method::RungeKutta { trials: &[0.5, 0.5, 1.0], weights: &[1.0 / 6.0, 1.0 / 3.0, 1.0 / 3.0, 1.0 / 6.0] },
};
