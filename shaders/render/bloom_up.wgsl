// Mixes the next, wider level of the bloom into this one. Repeated from the top down, that gives
// a glow with a bright middle and wide wings, and conserves the light.

@group(0) @binding(0) var<uniform> level: u32;
@group(0) @binding(1) var<storage, read_write> glow: array<vec4f>;

@compute @workgroup_size(16, 8)
fn bloom_up(@builtin(global_invocation_id) id: vec3u) {
    if all(vec2i(id.xy) < vec2i(glow_side(level))) {
        let index = glow_index(level, vec2i(id.xy));
        glow[index] = mix(glow[index], glow_at(level + 1u, 0.5 * (vec2f(id.xy) + 0.5)), WIDER_SHARE);
    }
}
