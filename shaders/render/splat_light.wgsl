// Splats starlight and dust for the `photo` look.
//
// The pyramid has two planes: the light in front of the dust with the dust's optical depth, and the
// light behind it. Each star is divided between the two so that it loses exactly what the dust in
// front of it would take. Lanes then stay sharp even where the starlight is smoothed widely.

@group(0) @binding(10) var<uniform> dust_pyramid: Pyramid;
@group(0) @binding(11) var<storage, read> dust_moments: array<vec4f>;

const KNOT_PINK = vec3f(1.85, 0.36, 0.79);
const CLUSTER_BLUE = vec3f(0.55, 0.85, 1.6);
// Dust is drawn this many of its own thicknesses nearer than it is, which deepens face-on lanes.
const DUST_LEAD = 0.8;
// The width of a sharp star, in 1080p pixels.
const STAR_SIZE = 0.6;

fn dust_moments_at(place: vec2f) -> vec3f {
    let level = dust_pyramid.levels[1];
    let pixel = clamp(place, vec2f(-8.0), vec2f(8.0)) * dust_pyramid.picture.x + 0.5 * dust_pyramid.picture;
    let texel = 0.5 * pixel - 0.5;
    let corner = vec2i(floor(texel));
    let f = fract(texel);
    let above = mix(dust_moments[texel_index(level, corner)], dust_moments[texel_index(level, corner + vec2i(1, 0))], f.x);
    let below = mix(dust_moments[texel_index(level, corner + vec2i(0, 1))], dust_moments[texel_index(level, corner + 1)], f.x);
    return mix(above, below, f.y).xyz;
}

// The share of a star's light that must pass through all of the dust.
fn share_behind(seen: Seen) -> f32 {
    let moments = dust_moments_at(seen.place);
    let optical_depth = moments.x;
    if optical_depth < 1e-4 {
        return 0.0;
    }
    let mean = moments.y / optical_depth;
    let spread = sqrt(max(moments.z / optical_depth - mean * mean, 0.0) + 1e-6);
    // A logistic curve stands in for the Gaussian's cumulative distribution.
    let in_front = 1.0 / (1.0 + exp(-1.7 * clamp((depth_of(seen) - mean) / spread + DUST_LEAD, -20.0, 20.0)));
    let thickness = max(optical_depth, 0.01);
    return (1.0 - exp(-in_front * thickness)) / (1.0 - exp(-thickness));
}

// A power law with a mean of 1: many faint and a few bright. `rank` is uniform from 0 to 1.
fn luminosity(rank: f32, slope: f32) -> f32 {
    return (1.0 - slope) * pow(rank + 2e-4, -slope);
}

@compute @workgroup_size(256)
fn splat_light(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let member = group_index(group) * 256u + thread;
    if member >= palette.shown {
        return;
    }
    let body = load_body(member);
    let seen = see(body.position);
    if seen.distance <= NEAREST {
        return;
    }
    let paint = body.paint;
    let size = smoothing_length(member, body);
    let dimming = 1.0 / (seen.distance * seen.distance);
    let dither = random(body.row, 0u);
    let color = color_of(body);
    var behind = 0.0;
    if paint.light > 0.0 {
        behind = share_behind(seen);
    }

    let fading = dimming * clearance(seen, size);
    let glow = color * light_of(body) * fading;
    let first = vec4f(glow * (1.0 - behind), paint.dust * fading);
    deposit(Blob(seen.place, size / seen.distance, first, glow * behind, dither, false));

    // A few bodies are also seen alone: as a traced body, a star-forming knot or a sharp star.
    let rank = random(body.row, 1u);
    var spot = vec3f();
    var spot_size = 0.0;
    if body.is_traced {
        spot = TRACED_COLOR * palette.traced_light;
        behind = 0.0;
    } else if rank < paint.knot_chance {
        let brightness = luminosity(rank / paint.knot_chance, 0.6);
        let tint = select(CLUSTER_BLUE, KNOT_PINK, random(body.row, 2u) < 0.6);
        spot_size = paint.knot_size * pow(brightness, 0.3) * lens.scale;
        spot = tint * paint.knot_light * brightness * smoothstep(0.15, 0.45, body.radius) * dimming * clearance(seen, spot_size);
    } else if 1.0 - rank < paint.star_chance {
        let warmth = 0.7 * (random(body.row, 2u) - 0.5);
        let tint = color * vec3f(1.0 + warmth, 1.0, 1.0 - warmth);
        let flux = paint.star_light * luminosity((1.0 - rank) / paint.star_chance, 0.55) * dimming;
        // A star that the camera nears stops brightening, or it would flash as it passed.
        let brightest = 150.0 * lens.dot_size * lens.dot_size;
        spot = tint * flux * brightest / (flux + brightest) * clearance(seen, 0.02);
    } else {
        return;
    }
    let width = length(vec2f(spot_size / seen.distance, STAR_SIZE * lens.dot_size));
    deposit(Blob(seen.place, width, vec4f(spot * (1.0 - behind), 0.0), spot * behind, dither, true));
}
