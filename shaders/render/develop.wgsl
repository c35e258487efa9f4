// Turns a tile's linear light into finished pixels: bloom, the stretch or a colour map, and packing.

struct Development {
    encoding: u32,
    // 0 for a picture of light.
    map_quantity: u32,
    bloom: f32,
    // The surface brightness below which the stretch is linear, as its inverse. It is 0 for lit surfaces, which need none.
    lift: f32,
    // The surface brightness that it takes to white, before the highlights are rolled off.
    white: f32,
    saturation: f32,
    // The ends of a map's colour bar: the logarithm of the first channel, or a speed.
    low: f32,
    high: f32,
    // A map of speeds is blank where the first channel is under this.
    faintest: f32,
    // The finest level of the bloom that is in use.
    glow_level: u32,
    // How nearly white the brightest cores come out, and the squared excess at which they are halfway there.
    paling: f32,
    paling_from: f32,
    // Half of the part of the picture that the lens fills, in picture widths, and whether that is a circle.
    field: vec2f,
    is_round: u32,
    // In an anaglyph, LEFT_EYE or RIGHT_EYE. The left is drawn first, and gives the red.
    eye: u32,
}

@group(0) @binding(0) var<uniform> tile: Tile;
@group(0) @binding(1) var<uniform> development: Development;
@group(0) @binding(2) var<storage, read> light: array<vec4f>;
@group(0) @binding(3) var<storage, read> glow: array<vec4f>;
@group(0) @binding(4) var<storage, read> color_map: array<u32, 256>;
@group(0) @binding(5) var<storage, read_write> pixels: array<u32>;

// Where the highlights start to be rolled off.
const SHOULDER = 0.62;

// The stretch flattens arms and dust lanes along with everything else. This factor gives some of
// their contrast back, as an astronomer's unsharp mask does.
fn local_contrast(linear: vec3f, around: vec3f, absorbed: f32) -> vec3f {
    let floor = 1.0 / development.lift;
    let excess = (linear.g + floor) / (around.g + floor);
    let transmitted = (linear.g + 1e-9) / (linear.g + absorbed + 1e-9);
    return pow(clamp(excess, 0.3, 8.0), 0.2) * pow(vec3f(max(transmitted, 0.05)), vec3f(0.3, 0.33, 0.34));
}

// After Lupton et al. (2004, PASP 116, 133): the mean of the channels is stretched by asinh and
// their ratios are kept, so a bright core keeps its colour where a curve on each would whiten it.
fn stretch(linear: vec3f, contrast: vec3f) -> vec3f {
    let intensity = (linear.r + linear.g + linear.b) / 3.0;
    if intensity <= 0.0 {
        return vec3f();
    }
    // asinh loses its digits near zero.
    let lifted = development.lift * intensity;
    let level = contrast * select(asinh(lifted), lifted, lifted < 0.01) / asinh(development.lift * development.white);
    let ratios = pow(max(linear / intensity, vec3f(1e-6)), vec3f(0.8 * development.saturation));
    let color = level * ratios * 3.0 / (ratios.r + ratios.g + ratios.b);
    let peak = max(color.r, max(color.g, color.b));
    if peak <= SHOULDER {
        return color;
    }
    // The brightest channel nears 1 without clipping, and the very brightest cores pale.
    let excess = (peak - SHOULDER) / (1.0 - SHOULDER);
    let rolled = 1.0 - (1.0 - SHOULDER) * exp(-excess);
    return rolled * mix(color / peak, vec3f(1.0), development.paling * excess * excess / (excess * excess + development.paling_from));
}

fn mapped_speed(sums: vec4f) -> f32 {
    return select(mean_velocity(sums), dispersion(sums), development.map_quantity == MAP_DISPERSION);
}

fn on_color_map(sums: vec4f) -> vec3f {
    var value = log2(max(sums.x, 1e-30));
    if development.map_quantity == MAP_VELOCITY || development.map_quantity == MAP_DISPERSION {
        if sums.x < development.faintest {
            return vec3f();
        }
        value = mapped_speed(sums);
    }
    let fraction = saturate((value - development.low) / (development.high - development.low));
    return unpack4x8unorm(color_map[u32(255.0 * fraction + 0.5)]).rgb;
}

// Triangular noise of one step hides the bands in faint tails. It is fixed to the picture, which
// costs a video encoder nothing, and it fades out at black, which stays black.
fn dithered(color: vec3f, pixel: vec2u) -> vec3f {
    let seed = pixel.y * 65536u + pixel.x;
    return color + (random(seed, 0u) - random(seed, 1u)) * min(2.0 * color, vec3f(1.0 / 255.0));
}

fn is_in_field(pixel: vec2u) -> bool {
    let place = abs(vec2f(pixel) + 0.5 - 0.5 * vec2f(tile.picture)) / f32(tile.picture.x);
    return all(select(place, vec2f(length(place)), development.is_round != 0u) <= development.field);
}

// Colours that one eye saw and the other did not would flicker, so the left eye gets all of them.
fn for_eye(color: vec3f) -> vec3f {
    return select(color, vec3f(dot(color, vec3f(0.4, 0.45, 0.15))), development.eye == LEFT_EYE);
}

// `red` has the bits of that channel in a pixel's first word.
fn store(index: u32, word: u32, red: u32) {
    if development.eye == RIGHT_EYE {
        pixels[index] = (pixels[index] & red) | (word & ~red);
    } else {
        pixels[index] = word;
    }
}

@compute @workgroup_size(16, 8)
fn develop(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= tile.size) {
        return;
    }
    var total = vec4f();
    for (var y = 0u; y < tile.supersample; y++) {
        let row = (id.y * tile.supersample + y) * tile.size.x * tile.supersample;
        for (var x = 0u; x < tile.supersample; x++) {
            total += light[row + id.x * tile.supersample + x];
        }
    }
    total /= f32(tile.supersample * tile.supersample);
    var linear = total.rgb;

    let pixel = tile.origin + id.xy;
    var color: vec3f;
    if development.lift == 0.0 {
        color = pow(saturate(linear), vec3f(1.0 / 2.2));
    } else if development.map_quantity == 0u {
        let from_middle = (vec2f(pixel) + 0.5 - 0.5 * vec2f(tile.picture)) / f32(max(tile.picture.x, tile.picture.y));
        let level = development.glow_level;
        let wider = glow_at(level, (from_middle + 0.5) * f32(glow_side(level))).rgb;
        // A small picture skips the levels that are finer than its pixels, and is their blur itself.
        let around = mix(linear, wider, pow(WIDER_SHARE, f32(level)));
        linear = mix(linear, around, development.bloom);
        color = stretch(linear, local_contrast(linear, around, total.a));
    } else {
        color = on_color_map(total);
    }

    color = select(vec3f(), for_eye(color), is_in_field(pixel));
    linear = select(vec3f(), for_eye(linear), is_in_field(pixel));
    let index = id.y * tile.stride + id.x;
    var words: vec2u;
    switch development.encoding {
        case SIXTEEN_BITS: {
            words = vec2u(pack2x16unorm(color.rg), pack2x16unorm(vec2f(color.b, 1.0)));
        }
        case LINEAR: {
            let finite = min(linear, vec3f(6e4));
            words = vec2u(pack2x16float(finite.rg), pack2x16float(vec2f(finite.b, 1.0)));
        }
        case GRID: {
            words = bitcast<vec2u>(vec2f(linear.x, mapped_speed(total)));
        }
        default: {
            store(index, pack4x8unorm(vec4f(select(color, dithered(color, pixel), development.map_quantity == 0u), 1.0)), 0xffu);
            return;
        }
    }
    store(2u * index, words.x, 0xffffu);
    pixels[2u * index + 1u] = words.y;
}
