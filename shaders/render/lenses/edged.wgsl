// For a picture that ends at its edges, and in which a round blob stays round.

const WRAPS = false;

// The shortest way from one place to another.
fn between(start: vec2f, end: vec2f) -> vec2f {
    return end - start;
}

// Where else something at this place has to be drawn, if WRAPS.
fn across_seam(place: vec2f) -> vec2f {
    return place;
}

// How many round blobs a blob is drawn as. None of them need be finer than `finest`.
fn count_parts(place: vec2f, size: f32, finest: f32) -> u32 {
    return 1u;
}

// The place, size and share of one of those.
fn part_of(index: u32, place: vec2f, size: f32, finest: f32) -> vec4f {
    return vec4f(place, size, 1.0);
}
