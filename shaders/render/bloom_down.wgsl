// Fills one level of the bloom with a blurred copy of the last, half its size.

@group(0) @binding(0) var<uniform> level: u32;
@group(0) @binding(1) var<storage, read_write> glow: array<vec4f>;

@compute @workgroup_size(16, 8)
fn bloom_down(@builtin(global_invocation_id) id: vec3u) {
    if all(vec2i(id.xy) < vec2i(glow_side(level))) {
        // Four bilinear samples make the binomial filter 1, 3, 3, 1.
        let middle = 2.0 * vec2f(id.xy) + 1.0;
        let total = glow_at(level - 1u, middle - 0.75) + glow_at(level - 1u, middle + vec2f(0.75, -0.75))
            + glow_at(level - 1u, middle + 0.75) + glow_at(level - 1u, middle + vec2f(-0.75, 0.75));
        glow[glow_index(level, vec2i(id.xy))] = 0.25 * total;
    }
}
