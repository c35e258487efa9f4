// One step's length, and what drives the atoms and the box during it.

struct Drive {
    // The true strain of one move of the box.
    strain: vec3f,
    dt: f32,
    // 1 for each axis that the barostat scales.
    free: vec3f,
    // The time of the last step's closing kick, which a velocity has yet to be given.
    owed: f32,
    // c - 1 and 1 - c², where c is the share of a velocity that outlasts a step.
    slowed: f32,
    lost: f32,
    // kT.
    warmth: f32,
    pressure: f32,
    // The change of ln V in one move, for a unit of excess pressure.
    compliance: f32,
    is_isotropic: u32,
    seed: u32,
}

// Three normal deviates (Box and Muller).
fn normals(seed: u32) -> vec3f {
    let radii = sqrt(-2.0 * log(vec2f(random(seed, 0u), random(seed, 1u))));
    let angles = 6.2831853 * (vec2f(random(seed, 2u), random(seed, 3u)) - 0.5);
    return vec3f(radii * cos(angles), radii.x * sin(angles.x));
}
