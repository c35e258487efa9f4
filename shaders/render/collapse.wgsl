// Resolves one level of a pyramid. The levels run from the coarsest down.

@group(0) @binding(3) var<uniform> level_index: u32;

@compute @workgroup_size(16, 8)
fn collapse(@builtin(global_invocation_id) id: vec3u) {
    let level = pyramid.levels[level_index];
    if all(id.xy < level.size) {
        let texel = level.origin + vec2i(id.xy);
        resolved[PLANES * texel_index(level, texel) + id.z] = resolve(level_index, texel, id.z);
    }
}
