// Splats a sky of foreground stars, the brightest with a telescope's diffraction spikes. They are
// infinitely far away, so they turn with the camera and never come closer.

@group(0) @binding(1) var<uniform> brightness: f32;
@group(0) @binding(2) var<uniform> pyramid: Pyramid;
@group(0) @binding(3) var<storage, read_write> sums: Sums;

// These are in 1080p pixels.
const STAR_SIZE = 0.6;
const LONGEST_SPIKE = 60.0;
const SPIKE_STEP = 0.75;

@compute @workgroup_size(256)
fn splat_sky(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let star = group_index(group) * 256u + thread;
    let channel = group.z;
    let z = 2.0 * random(star, 10u) - 1.0;
    let longitude = 6.2831853 * random(star, 11u);
    let direction = vec3f(sqrt(1.0 - z * z) * vec2f(cos(longitude), sin(longitude)), z);
    let seen = project_direction(to_view(direction));
    if !seen.is_visible || any(abs(seen.place) * pyramid.picture.x > 0.5 * pyramid.picture + 0.1 * pyramid.picture.x) {
        return;
    }
    // Counts rise steeply towards faint stars.
    let flux = 0.035 * brightness * pow(random(star, 12u) + 1e-3, -1.25);
    let warmth = 1.1 * (random(star, 13u) - 0.42);
    let light = vec3f(1.0 + warmth, 0.97, 1.0 - warmth) * flux * lens.dot_size * lens.dot_size;
    // A star is a core, two haloes, and then a row of dots along each of its four spikes.
    let reach = min(3.5 * sqrt(flux), LONGEST_SPIKE);
    let parts = 3u + 4u * u32(max(reach - 2.0, 0.0) / SPIKE_STEP);
    for (var part = 0u; part < parts; part++) {
        var offset = vec2f();
        var size = STAR_SIZE;
        var share = 1.0;
        if part >= 3u {
            let along = 2.0 + SPIKE_STEP * f32((part - 3u) / 4u);
            let angle = 0.6 + 1.5707963 * f32(part % 4u);
            offset = along * vec2f(cos(angle), sin(angle));
            share = 0.04 / (along * along + 4.0) * (1.0 - along / reach);
        } else if part > 0u {
            size = select(2.0, 6.0, part == 2u);
            share = select(0.12, 0.05, part == 2u);
        }
        let blob = Blob(seen.place + offset * lens.dot_size, size * lens.dot_size, random(star, 14u), true);
        deposit(blob, channel, vec4f(light[channel] * share));
    }
}
