// The Lennard-Jones law, for `force.wgsl` and `tally.wgsl`.

// The force over the distance, which is positive for repulsion, and the energy.
fn pair(own: u32, other: u32, squared: f32) -> vec2f {
    let inverse = 1.0 / squared;
    let second = SIGMA * SIGMA * inverse;
    let sixth = second * second * second;
    return sixth * vec2f((48.0 * EPSILON * sixth - 24.0 * EPSILON) * inverse, 4.0 * EPSILON * (sixth - 1.0));
}

fn own_energy(slot: u32) -> f32 {
    return 0.0;
}
