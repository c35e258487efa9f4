// Spreads a flux over a Gaussian of any width at a constant cost, by adding it to a few texels of
// the pyramid level that matches the width. The levels are blurred and summed afterwards.
//
// The sums are integers, so they do not depend on the order of the threads.

// Four channels for each of the PLANES of a texel.
alias Sums = array<atomic<u32>>;

fn add(channel: u32, amount: f32) {
    let quanta = u32(min(amount, 4e9));
    if quanta > 0u {
        // Every addition that wraps round fills the sum up again, so an overflow ends as the largest value.
        if atomicAdd(&sums[channel], quanta) > ~quanta {
            atomicMax(&sums[channel], 0xffffffffu);
        }
    }
}

fn add_plane(plane: u32, amounts: vec4f) {
    add(4u * plane, amounts.x);
    add(4u * plane + 1u, amounts.y);
    add(4u * plane + 2u, amounts.z);
    add(4u * plane + 3u, amounts.w);
}

struct Blob {
    place: vec2f,
    // The Gaussian's standard deviation.
    size: f32,
    // What goes to the first plane, and to the second if there is one.
    first: vec4f,
    second: vec3f,
    // Rounds the sums, up or down, without bias.
    dither: f32,
    // Whether it is seen alone, and so must keep exactly its shape as it crosses the texels.
    is_alone: bool,
}

fn deposit_at_level(blob: Blob, index: u32, share: f32) {
    let level = pyramid.levels[index];
    let pixel = blob.place * pyramid.picture.x + 0.5 * pyramid.picture;
    let place = pixel / f32(1u << index) - select(0.5, 1.0, blob.is_alone);
    let first = floor(place) - vec2f(level.origin);
    let taps = select(2u, 3u, blob.is_alone);
    if any(first < vec2f(0.0)) || any(first + f32(taps) > vec2f(level.size)) {
        return;
    }
    // The weights of a linear or a quadratic B-spline.
    let f = fract(place);
    var across = vec3f(1.0 - f.x, f.x, 0.0);
    var down = vec3f(1.0 - f.y, f.y, 0.0);
    if blob.is_alone {
        across = vec3f(0.5 * across.x * across.x, 0.5 + across.x * f.x, 0.5 * f.x * f.x);
        down = vec3f(0.5 * down.x * down.x, 0.5 + down.x * f.y, 0.5 * f.y * f.y);
    }
    let corner = level.start + u32(first.y) * level.size.x + u32(first.x);
    for (var tap = 0u; tap < taps * taps; tap++) {
        let y = select(tap / 2u, tap / 3u, blob.is_alone);
        let x = tap - taps * y;
        let texel = corner + y * level.size.x + x;
        let weight = across[x] * down[y] * share * level.to_quanta;
        add_plane(PLANES * texel, blob.first * weight + blob.dither);
        if PLANES == 2u {
            add_plane(PLANES * texel + 1u, vec4f(blob.second * weight + blob.dither, 0.0));
        }
    }
}

// Call this from one place in a shader: each copy of its atomics takes some drivers seconds to compile.
fn deposit(blob: Blob) {
    // After blurring, a blob in level l has a standard deviation of 0.95 × 2^l pixels.
    let level = max(log2(max(blob.size * pyramid.picture.x / 0.95, 1e-6)), 0.0);
    let top = f32(pyramid.top);
    // One that is wider than the picture keeps its surface brightness, and loses what would fall outside.
    let kept = exp2(2.0 * min(top - level, 0.0));
    let within = min(level, top);
    for (var index = floor(within); index <= ceil(within); index += 1.0) {
        deposit_at_level(blob, u32(index), kept * (1.0 - abs(within - index)));
    }
}
