//! Euler's forward method (Institutionum calculi integralis, 1768).

use super::{Method, Scheme};

pub(super) const SCHEME: Scheme = Scheme {
    name: "euler",
    description: "First order. Orbits spiral outwards, so it is here to show what goes wrong.",
    order: 1,
    method: Method::RungeKutta { trials: &[], weights: &[1.0] },
};
