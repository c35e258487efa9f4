// Light that has dust in front of it, for the `photo` and `telescope` looks.
//
// The pyramid has two planes: the light in front of the dust with the dust's optical depth, and the
// light behind it. Each star is divided between the two so that it loses exactly what the dust in
// front of it would take. Lanes then stay sharp even where the starlight is smoothed widely.

@group(0) @binding(10) var<uniform> dust_pyramid: Pyramid;
@group(0) @binding(11) var<storage, read> dust_moments: array<vec4f>;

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
fn share_behind(seen: Seen, moments: vec3f, opacity: f32) -> f32 {
    let optical_depth = moments.x * opacity;
    if optical_depth < 1e-4 {
        return 0.0;
    }
    let mean = moments.y / moments.x;
    let spread = sqrt(max(moments.z / moments.x - mean * mean, 0.0) + 1e-6);
    // The cumulative distribution of Student's t with two degrees of freedom. Its long tails allow
    // for dust in several clumps along the line of sight.
    let past = (depth_of(seen) - mean) / spread + DUST_LEAD / (1.0 + 0.4 * optical_depth);
    let in_front = 0.5 + 0.5 * past * inverseSqrt(past * past + 2.0);
    let thickness = max(optical_depth, 0.01);
    return (1.0 - exp(-clumpy(in_front * thickness))) / (1.0 - exp(-clumpy(thickness)));
}

// A power law with a mean of 1: many faint and a few bright. `rank` is uniform from 0 to 1.
fn luminosity(rank: f32, slope: f32) -> f32 {
    return (1.0 - slope) * pow(rank + 1e-3, -slope);
}

fn in_planes(flux: vec4f, behind: f32) -> array<vec4f, PLANES> {
    return array(vec4f(flux.rgb * (1.0 - behind), flux.a), vec4f(flux.rgb * behind, 0.0));
}
