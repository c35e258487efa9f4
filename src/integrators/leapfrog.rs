//! Kick-drift-kick leapfrog (Verlet 1967, Phys. Rev. 159, 98).

use super::{Method, Scheme};

pub(super) const SCHEME: Scheme = Scheme {
    name: "leapfrog",
    description: "Second order, one force sum a step, and its energy error does not drift. The usual choice.",
    order: 2,
    method: Method::Splitting { kicks: &[0.5, 0.5], drifts: &[1.0] },
};
