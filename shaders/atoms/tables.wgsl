// The embedded-atom splines: F for each element, and then f and r·φ side by side for each ordered pair.

@group(0) @binding(6) var<storage, read> cubics: array<vec4f>;

// An interval, and how far across it.
struct Spot {
    interval: u32,
    across: f32,
}

fn spot_of(steps: f32, intervals: u32) -> Spot {
    let interval = min(u32(max(steps, 0.0)), intervals - 1u);
    return Spot(interval, min(steps - f32(interval), 1.0));
}

// The value, and the slope in a step.
fn evaluate(cubic: vec4f, t: f32) -> vec2f {
    return vec2f(cubic.x + t * (cubic.y + t * (cubic.z + t * cubic.w)), cubic.y + t * (2.0 * cubic.z + 3.0 * t * cubic.w));
}

fn element_in(word: u32) -> u32 {
    return select(min(word & ELEMENT_BITS, ELEMENTS - 1u), 0u, ELEMENTS == 1u);
}

// Where the density that `giver` gives to `taker` is. Their r·φ comes next.
fn pair_index(giver: u32, taker: u32, spot: Spot) -> u32 {
    return ELEMENTS * DENSITY_INTERVALS + 2u * ((giver * ELEMENTS + taker) * DISTANCE_INTERVALS + spot.interval);
}
