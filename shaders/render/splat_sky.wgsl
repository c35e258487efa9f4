// Splats a sky of foreground stars, the brightest with a telescope's diffraction spikes. They are
// infinitely far away, so they turn with the camera and never come closer.

struct Sky {
    brightness: f32,
    // The picture's width over its distance, which an orthographic view needs too.
    convergence: f32,
}

@group(0) @binding(1) var<uniform> sky: Sky;
@group(0) @binding(2) var<uniform> pyramid: Pyramid;
@group(0) @binding(3) var<storage, read_write> sums: Sums;

// Both are in 1080p pixels.
const STAR_SIZE = 0.6;
const LONGEST_SPIKE = 60.0;

fn shine(place: vec2f, size: f32, light: vec3f, dither: f32) {
    deposit(Blob(place, size * lens.dot_size, vec4f(light, 0.0), vec3f(), dither, true));
}

@compute @workgroup_size(256)
fn splat_sky(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let star = group_index(group) * 256u + thread;
    let z = 2.0 * random(star, 10u) - 1.0;
    let longitude = 6.2831853 * random(star, 11u);
    let direction = vec3f(sqrt(1.0 - z * z) * vec2f(cos(longitude), sin(longitude)), z);
    let ahead = -dot(direction, lens.toward);
    let place = vec2f(dot(direction, lens.right), -dot(direction, lens.up)) / (max(ahead, 1e-3) * sky.convergence);
    if ahead < 0.1 || any(abs(place) * pyramid.picture.x > 0.5 * pyramid.picture + 0.1 * pyramid.picture.x) {
        return;
    }
    // Counts rise steeply towards faint stars.
    let flux = 0.035 * sky.brightness * pow(random(star, 12u) + 1e-3, -1.25);
    let warmth = 1.1 * (random(star, 13u) - 0.42);
    let light = vec3f(1.0 + warmth, 0.97, 1.0 - warmth) * flux * lens.dot_size * lens.dot_size;
    let dither = random(star, 14u);
    shine(place, STAR_SIZE, light, dither);
    shine(place, 2.0, 0.12 * light, dither);
    shine(place, 6.0, 0.05 * light, dither);
    let reach = min(3.5 * sqrt(flux), LONGEST_SPIKE);
    for (var along = 2.0; along < reach; along += 0.75) {
        let spike = light * 0.03 / (along * along + 4.0) * (1.0 - along / reach);
        let arm = vec2f(0.8, 0.6) * along * lens.dot_size;
        shine(place + arm, STAR_SIZE, spike, dither);
        shine(place - arm, STAR_SIZE, spike, dither);
        shine(place + vec2f(arm.y, -arm.x), STAR_SIZE, spike, dither);
        shine(place - vec2f(arm.y, -arm.x), STAR_SIZE, spike, dither);
    }
}
