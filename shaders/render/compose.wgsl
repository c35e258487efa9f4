// Resolves a pyramid's finest level into the tile's pixels. With two planes, the second is the
// light behind the dust, and is dimmed and reddened on the way.

@group(0) @binding(3) var<storage, read_write> light: array<vec4f>;

// Optical depth in red, green and blue, relative to green.
const REDDENING = vec3f(0.75, 1.0, 1.32);

@compute @workgroup_size(16, 8)
fn compose(@builtin(global_invocation_id) id: vec3u) {
    let finest = pyramid.levels[0];
    let size = finest.size - 2u * MARGIN;
    if any(id.xy >= size) {
        return;
    }
    let texel = finest.origin + vec2i(id.xy + MARGIN);
    var total = resolve(0u, texel, 0u);
    if PLANES == 2u {
        let behind = resolve(0u, texel, 1u).rgb;
        let passed = behind * exp(-clumpy(total.a) * REDDENING);
        // The fourth channel becomes the green light that the dust took.
        total = vec4f(total.rgb + passed, behind.g - passed.g);
    }
    light[id.y * size.x + id.x] = total;
}
