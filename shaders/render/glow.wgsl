// The layout of the bloom's levels: squares of GLOW_SIDE texels, then half that, and so on. The
// picture lies in their middle, with its longer side filling them.

// How much of the glow at each level comes from the wider ones.
const WIDER_SHARE = 0.68;

fn glow_side(level: u32) -> i32 {
    return i32(GLOW_SIDE >> level);
}

// The place of a texel. Those outside take the nearest, unless the picture WRAPS round.
fn glow_index(level: u32, texel: vec2i) -> i32 {
    let side = glow_side(level);
    let inside = clamp(vec2i(select(texel.x, texel.x & (side - 1), WRAPS), texel.y), vec2i(0), vec2i(side - 1));
    let start = 4 * (glow_side(0u) * glow_side(0u) - side * side) / 3;
    return start + inside.y * side + inside.x;
}

// A bilinear sample, at a place given in the level's texels.
fn glow_at(level: u32, place: vec2f) -> vec4f {
    let corner = vec2i(floor(place - 0.5));
    let f = fract(place - 0.5);
    let above = mix(glow[glow_index(level, corner)], glow[glow_index(level, corner + vec2i(1, 0))], f.x);
    let below = mix(glow[glow_index(level, corner + vec2i(0, 1))], glow[glow_index(level, corner + 1)], f.x);
    return mix(above, below, f.y);
}
