// How far a body's light is spread, and which way.

@group(0) @binding(7) var<storage, read> spacings: array<f32>;

// The width of a body's Gaussian, in picture widths at the picture's centre.
fn smoothing_length(member: u32, body: Body) -> f32 {
    return spacings[member] * body.paint.smoothing * lens.scale;
}

// The way that a body's patch is being sheared. Its length is about 1.
fn heading_of(body: Body) -> vec3f {
    let flow = velocities[body.row].xyz - palette.drifts[body.group].xyz;
    let along = flow * inverseSqrt(dot(flow, flow) + 1e-20);
    // Each patch is turned a little in its orbit's plane, or a disc would look combed.
    let radial = body.position - palette.centers[body.group].xyz;
    let outward = radial * inverseSqrt(dot(radial, radial) + 1e-20);
    return along + (0.9 * fract(body.activity * 7.3) - 0.65) * outward;
}

// Gas spreads along its flow, which draws a round cloud out into a filament.
fn see_sheared(body: Body, heading: vec3f) -> Seen {
    let slide = (random(body.row, 3u) - random(body.row, 4u)) * body.paint.slide * body.radius;
    return see(body.position + slide * heading);
}
