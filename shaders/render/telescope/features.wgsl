// Splats the listed scenery, a piece for each thread. A feature that is small in the picture has fewer pieces.

struct Features {
    count: u32,
    list: array<Feature>,
}

@group(0) @binding(1) var<storage, read> features: Features;

const PIECES = 64u;
// The red of hydrogen, with a little of its blue.
const NEBULA = vec3f(1.9, 0.47, 0.68);
// Glowing gas beside the stars that light it. Pictures of galaxies add a narrow filter's light, and so does this.
const NEBULA_LIGHT = 1.5;

fn signed_random(seed: u32, stream: u32) -> f32 {
    return 2.0 * random(seed, stream) - 1.0;
}

// About Gaussian, with a spread of 1 along each axis.
fn scatter(seed: u32, stream: u32) -> vec3f {
    let bits = hash(hash(seed) + stream);
    return 2.45 * (unpack4x8unorm(bits).xyz - unpack4x8unorm(hash(bits)).xyz);
}

// Three waves, each finer and weaker than the last.
fn wander(seed: u32, at: f32) -> f32 {
    let chance = unpack4x8unorm(hash(seed));
    return dot(sin(vec3f(2.3, 6.1, 15.0) * (0.7 + 0.6 * chance.w) * at + 6.283 * chance.xyz), vec3f(1.0, 0.42, 0.2));
}

// From a feature's own axes, in its sizes, to the scene's. It bends to follow its orbit.
fn placed(feature: Feature, local: vec3f) -> vec3f {
    let offset = local * feature.size;
    let bent = offset.y - 0.5 * feature.curvature * offset.x * offset.x;
    return feature.position + offset.x * feature.along + bent * feature.outward + offset.z * cross(feature.along, feature.outward);
}

// A point on a filament, `at` from 0 to 1 along its trunk, which is limb 0, or along a branch.
fn on_filament(seed: u32, limb: u32, at: f32) -> vec3f {
    let root = select(0.8 * signed_random(seed, 20u + limb), 2.0 * at - 1.0, limb == 0u);
    let trunk = vec3f(root, 0.13 * wander(seed, root), 0.06 * wander(seed + 1u, root));
    let turn = signed_random(seed, 30u + limb);
    let angle = sign(turn) * 0.35 + 0.9 * turn + select(0.0, 3.14159, root < 0.0);
    let heading = vec3f(cos(angle), sin(angle), 0.3 * signed_random(seed, 40u + limb));
    let across = vec3f(-heading.y, heading.x, 0.0) * 0.12 * (wander(seed + 2u + limb, at) - wander(seed + 2u + limb, 0.0));
    return trunk + select((0.25 + 0.5 * random(seed, 50u + limb)) * (at * heading + across), vec3f(), limb == 0u);
}

// A piece's place, and the rest of it in units of the feature.
struct Piece {
    local: vec3f,
    // From one of its blobs to the next.
    step: vec3f,
    size: f32,
    flux: vec4f,
}

// `firmness` is from 0 where the gas is thin, and its clouds are mere haze, to 1.
fn of_filament(feature: Feature, piece: u32, count: f32, firmness: f32) -> Piece {
    // Every other piece is on the trunk. Reversed bits spread any number of pieces evenly.
    let limb = select(0u, 1u + piece / 2u % 4u, piece % 2u == 1u);
    let number = select(piece / 8u, piece / 2u, limb == 0u);
    let at = fract(f32(reverseBits(number) >> 24u) / 256.0 + 0.53);
    let gap = select(8.0, 2.0, limb == 0u) / count;
    let local = on_filament(feature.seed, limb, at);
    let step = on_filament(feature.seed, limb, at + 0.6 * min(gap, 0.2)) - local;
    let lumps = exp(0.9 * wander(feature.seed + 9u + limb, 3.0 * at));
    let taper = select(0.9 - 0.7 * at, 1.5 * sqrt(4.0 * at * (1.0 - at)) + 0.1, limb == 0u);
    // Where it is thick it frays into clumps of many sizes.
    let girth = -0.026 * feature.age * sqrt(lumps) * taper;
    let size = girth * exp2(3.0 * pow(random(feature.seed, 300u + piece), 2.5) - 0.9) + 0.25 * pow(1.0 - firmness, 4.0) + 0.03 * (1.0 - firmness);
    let frayed = local + 0.55 * girth * scatter(feature.seed, 100u + piece);
    return Piece(frayed, step, max(0.9 / count, size), vec4f(0.0, 0.0, 0.0, 0.85 * lumps * taper));
}

fn of_group(feature: Feature, piece: u32) -> Piece {
    // Stars are born in a few knots, and drift apart.
    let seed = feature.seed + piece;
    let which = u32(9.0 * pow(random(seed, 60u), 1.6));
    let knot = scatter(feature.seed, which) * vec3f(1.2, 0.5, 0.15) * (0.4 + 0.13 * f32(which));
    let offset = scatter(seed, 61u) * vec3f(1.0 + 0.01 * feature.age, 1.0, 0.4);
    let rank = random(seed, 62u);
    let color = vivid(color_at(feature.age));
    if piece % 2u == 1u {
        let glow = NEBULA_LIGHT * (1.0 - smoothstep(3.0, 12.0, feature.age));
        // The gas is blown into arcs of a ragged shell. Once it is dark, these pieces are the haze of fainter stars.
        let radius = (0.3 + 0.06 * min(feature.age, 12.0) + 0.012 * feature.age) * (0.4 + rank);
        let shell = radius * offset * inverseSqrt(dot(offset, offset) + 0.5);
        let size = 0.045 * exp2(3.6 * rank * rank) * (1.0 + 0.12 * feature.age);
        let arc = 1.6 * size * unit_vector(cross(shell, scatter(seed, 63u) + vec3f(0.0, 0.0, 2.0)));
        return Piece(knot + shell, arc, size, vec4f((2.0 * glow * NEBULA + 1.1 * color) * (0.25 + 2.25 * rank * rank), 0.0));
    }
    let spread = (0.12 + 0.025 * feature.age) * (0.2 + 1.6 * rank);
    return Piece(knot + spread * offset, vec3f(), 0.0, vec4f(0.9 * luminosity(rank, 0.55) * color, 0.0));
}

fn of_field(feature: Feature, piece: u32) -> Piece {
    let seed = feature.seed + piece;
    // Giants and dwarfs have the colours of younger and older bursts.
    let color = color_at(feature.age * exp2(7.0 * random(seed, 64u) - 4.5));
    return Piece(scatter(seed, 61u), vec3f(), 0.0, vec4f(0.5 * luminosity(random(seed, 62u), 0.85) * color, 0.0));
}

// How fast the gas here should form stars: by Kennicutt's law, from its column as seen face-on.
fn vigor(column: f32) -> f32 {
    return pow(min(column, 12.0) + 1e-6, 0.4) * (0.25 + 0.75 * smoothstep(0.05, 0.9, column));
}

fn piece_streak(index: u32, number: u32) -> Streak {
    var streak = Streak();
    if index >= min(features.count, arrayLength(&features.list)) {
        return streak;
    }
    let feature = features.list[index];
    let middle = see(feature.position);
    let is_dust = feature.age < 0.0;
    let pixels = feature.size * lens.scale / max(middle.footprint, NEAREST) * min(pyramid.picture.x, 1.0 / lens.dot_size);
    let count = clamp(pixels * select(3.0 + 0.1 * feature.age, 2.0, is_dust), 2.0, f32(PIECES));
    // Pieces fade in as the feature grows.
    let share = saturate(count - f32(number)) / count;
    if share == 0.0 || !middle.is_visible {
        return streak;
    }
    let moments = dust_moments_at(middle.place);
    let column = moments.x * max(abs(dot(cross(feature.along, feature.outward), lens.toward)), 0.12);
    var piece: Piece;
    if is_dust {
        piece = of_filament(feature, number, count, max(smoothstep(0.0, 0.6, column), feature.follows_gas));
    } else if feature.age >= GROUP_LIFE {
        piece = of_field(feature, number);
    } else {
        piece = of_group(feature, number);
    }
    let seen = see(placed(feature, piece.local));
    if !seen.is_visible {
        return streak;
    }
    let size = piece.size * feature.size * lens.scale;
    var flux = piece.flux * feature.flux * share * clearance(seen, max(size, 0.002)) / footprint_area(seen);
    var behind = 0.0;
    if is_dust || (piece.size > 0.0 && feature.age < 12.0) {
        let next = see(placed(feature, piece.local + piece.step));
        streak.reach = 1.0;
        streak.step = select(vec2f(), between(seen.place, next.place), next.is_visible) * saturate(3.0 - 0.25 * feature.age);
    }
    if is_dust {
        flux *= mix(porous_share(moments.x), 1.0, feature.follows_gas);
    } else {
        // Young stars blow holes in the dust.
        flux *= mix(1.0, vigor(column), feature.follows_gas);
        behind = share_behind(in_depth(middle), moments, feature.opacity * porous_share(moments.x));
        behind = (1.0 - 0.2 / (1.0 + 0.3 * moments.x)) * without_leaks(behind, moments.x);
    }
    let width = max(size / seen.footprint, STAR_SIZE * lens.dot_size);
    streak.middle = Blob(seen.place, width, random(feature.seed, 200u + number), piece.size == 0.0);
    streak.is_dust = is_dust;
    streak.flux = in_planes(flux, behind);
    return streak;
}

@compute @workgroup_size(THREADS)
fn splat_features(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let per_group = THREADS / PIECES;
    let count = min(features.count, arrayLength(&features.list));
    for (var first = group.x * per_group; first < count; first += GROUPS * per_group) {
        deposit_together(thread, piece_streak(first + thread / PIECES, thread % PIECES));
    }
}
