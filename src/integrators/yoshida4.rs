//! Three leapfrog steps, the middle one backwards (Yoshida 1990, Phys. Lett. A 150, 262).

use super::{Method, Scheme};

/// 1 / (2 - ∛2), which cancels the third-order error.
const OUTER: f64 = 1.351_207_191_959_657_8;
const INNER: f64 = 1.0 - 2.0 * OUTER;

pub(super) const SCHEME: Scheme = Scheme {
    name: "yoshida4",
    description: "Fourth order, three force sums a step, and its energy error does not drift. Best for planets.",
    order: 4,
    method: Method::Splitting {
        kicks: &[OUTER / 2.0, (OUTER + INNER) / 2.0, (OUTER + INNER) / 2.0, OUTER / 2.0],
        drifts: &[OUTER, INNER, OUTER],
    },
};
