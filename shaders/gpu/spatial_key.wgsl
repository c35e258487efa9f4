// A 64-bit key that puts nearby positions near each other: a 4-bit shell, then 60 bits of Hilbert curve.
//
// Shell s is the cube of half side 2·4^s about the origin, less the cubes inside it. Like a float's
// exponent, it keeps the resolution in step with the distance, so an escaper costs the bulk nothing
// and no pass has to find the bounds.

// Puts two zero bits after each of the low ten.
fn spread_bits(ten: u32) -> u32 {
    var bits = ten & 0x3ffu;
    bits = (bits | (bits << 16u)) & 0x030000ffu;
    bits = (bits | (bits << 8u)) & 0x0300f00fu;
    bits = (bits | (bits << 4u)) & 0x030c30c3u;
    return (bits | (bits << 2u)) & 0x09249249u;
}

fn interleave(axes: vec3u) -> u32 {
    return (spread_bits(axes.x) << 2u) | (spread_bits(axes.y) << 1u) | spread_bits(axes.z);
}

// Below `bit`: reflects `first` if `other` has that bit, and otherwise exchanges the two.
fn turn(first: u32, other: u32, bit: u32) -> vec2u {
    let below = bit - 1u;
    let differing = (first ^ other) & below;
    return select(vec2u(first, other) ^ vec2u(differing), vec2u(first ^ below, other), (other & bit) != 0u);
}

// Skilling's transform (2004, AIP Conf. Proc. 707, 381): its bits, interleaved, count along the curve.
fn hilbert_axes(cell: vec3u) -> vec3u {
    var axes = cell;
    for (var bit = 1u << 19u; bit > (1u << (DROPPED_BITS / 3u)); bit >>= 1u) {
        let with_y = turn(turn(axes.x, axes.x, bit).x, axes.y, bit);
        let with_z = turn(with_y.x, axes.z, bit);
        axes = vec3u(with_z.x, with_y.y, with_z.y);
    }
    axes.y ^= axes.x;
    axes.z ^= axes.y;
    var parity = axes.z >> 1u;
    for (var reach = 1u; reach < 32u; reach <<= 1u) {
        parity ^= parity >> reach;
    }
    return axes ^ vec3u(parity);
}

// The high word, then the low.
fn spatial_key(position: vec3f) -> vec2u {
    let magnitudes = bitcast<vec3u>(position) & vec3u(0x7fffffffu);
    let exponent = max(magnitudes.x, max(magnitudes.y, magnitudes.z)) >> 23u;
    let shell = min((max(exponent, 126u) - 126u) / 2u, 15u);
    let cells_per_unit = bitcast<f32>((127u + 18u - 2u * shell) << 23u);
    let cell = clamp(vec3i(floor(clamp(position * cells_per_unit, vec3f(-1e6), vec3f(1e6)))) + (1 << 19u), vec3i(0), vec3i(0xfffff));
    let axes = hilbert_axes(vec3u(cell));
    let upper = interleave(axes >> vec3u(10u));
    return vec2u((shell << 28u) | (upper >> 2u), (upper << 30u) | interleave(axes));
}

// The key that a body is sorted by. Its tier, from 0 to 3, goes in front in place of the two finest bits,
// and the last DROPPED_BITS are zero.
fn key_of(tier: u32, position: vec3f) -> vec2u {
    var key = spatial_key(position);
    if TIERED {
        key = vec2u((tier << 30u) | (key.x >> 2u), (key.x << 30u) | (key.y >> 2u));
    }
    return vec2u(key.x, key.y & ~((1u << DROPPED_BITS) - 1u));
}
