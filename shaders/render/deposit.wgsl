// Spreads a flux over a Gaussian of any width at a constant cost, by adding it to a few texels of
// the pyramid level that matches the width. The levels are blurred and summed afterwards.
//
// The sums are integers, so they do not depend on the order of the threads.

// A texel's channels lie side by side, four for each of its planes.
const CHANNELS = 4u * PLANES;
alias Sums = array<atomic<u32>>;

// All four additions are made before any is looked at, so that they wait for the memory together.
fn add(places: vec4u, amounts: vec4f) {
    let quanta = vec4u(min(amounts, vec4f(4e9)));
    var before = vec4u();
    if quanta.x > 0u {
        before.x = atomicAdd(&sums[places.x], quanta.x);
    }
    if quanta.y > 0u {
        before.y = atomicAdd(&sums[places.y], quanta.y);
    }
    if quanta.z > 0u {
        before.z = atomicAdd(&sums[places.z], quanta.z);
    }
    if quanta.w > 0u {
        before.w = atomicAdd(&sums[places.w], quanta.w);
    }
    // Every addition that wraps round fills the sum up again, so an overflow ends as the largest value.
    let has_wrapped = before > ~quanta;
    if any(has_wrapped) {
        for (var tap = 0u; tap < 4u; tap++) {
            atomicMax(&sums[places[tap]], select(0u, 0xffffffffu, has_wrapped[tap]));
        }
    }
}

struct Blob {
    place: vec2f,
    // The Gaussian's standard deviation.
    size: f32,
    // Rounds the sums, up or down, without bias.
    dither: f32,
    // Whether it is seen alone, and so must keep exactly its shape as it crosses the texels.
    is_alone: bool,
}

fn deposit_at_level(blob: Blob, index: u32, channel: u32, flux: vec4f) {
    let level = pyramid.levels[index];
    let pixel = blob.place * pyramid.picture.x + 0.5 * pyramid.picture;
    let place = pixel / f32(1u << index) - select(0.5, 1.0, blob.is_alone);
    let first = floor(place) - vec2f(level.origin);
    let taps = select(2u, 3u, blob.is_alone);
    if !(all(first >= vec2f(0.0)) && all(first + f32(taps) <= vec2f(level.size))) {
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
    let amount = flux * level.to_quanta;
    // In squares of four texels. Those past a quadratic's third row or column get nothing.
    for (var square = 0u; square < select(1u, 4u, blob.is_alone); square++) {
        let x = select(across.xy, vec2f(across.z, 0.0), square % 2u == 1u);
        let y = select(down.xy, vec2f(down.z, 0.0), square >= 2u);
        let texel = corner + 2u * (square / 2u * level.size.x + square % 2u);
        let texels = texel + vec4u(0u, 1u, level.size.x, level.size.x + 1u);
        for (var k = 0u; k < SPAN; k++) {
            if SPAN == 1u || flux[k] > 0.0 {
                add(CHANNELS * texels + channel + k, x.xyxy * y.xxyy * amount[k] + blob.dither);
            }
        }
    }
}

fn deposit_round(blob: Blob, channel: u32, flux: vec4f) {
    // After blurring, a blob in level l has a standard deviation of 0.95 × 2^l pixels.
    let level = max(log2(max(blob.size * pyramid.picture.x / 0.95, 1e-6)), 0.0);
    let top = f32(pyramid.top);
    // One that is wider than the picture keeps its surface brightness, and loses what would fall outside.
    let kept = exp2(2.0 * min(top - level, 0.0));
    let within = min(level, top);
    for (var index = u32(within); index <= min(u32(ceil(within)), pyramid.top); index++) {
        deposit_at_level(blob, index, channel, flux * kept * (1.0 - abs(within - f32(index))));
    }
}

// Deposits the first SPAN of `flux`, in the channels from `channel` on.
// Call this from one place in a shader: each copy of its atomics takes some drivers seconds to compile.
fn deposit(blob: Blob, channel: u32, flux: vec4f) {
    // Dust must stay in level 1 or above.
    let finest = 1.91 / pyramid.picture.x;
    let count = count_parts(blob.place, blob.size, finest);
    for (var index = 0u; index < count; index++) {
        let part = part_of(index, blob.place, blob.size, finest);
        deposit_round(Blob(part.xy, part.z, blob.dither, blob.is_alone), channel, flux * part.w);
    }
}
