//! A kick, then a drift with the new velocity (Cromer 1981, Am. J. Phys. 49, 455).

use super::{Method, Scheme};

pub(super) const SCHEME: Scheme = Scheme {
    name: "symplectic-euler",
    description: "First order, but orbits stay closed because each drift uses the new velocity.",
    order: 1,
    method: Method::Splitting { kicks: &[1.0, 0.0], drifts: &[1.0] },
};
