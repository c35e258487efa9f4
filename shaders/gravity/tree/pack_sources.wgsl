// Copies the sources out from among the tracers, so that the tree holds only what pulls.

@group(0) @binding(0) var<uniform> tree: Tree;
@group(0) @binding(1) var<storage, read> ranks: array<u32>;
@group(0) @binding(2) var<storage, read> sorted_positions: array<vec4f>;
@group(0) @binding(3) var<storage, read> sorted_keys: array<vec2u>;
@group(0) @binding(4) var<storage, read_write> sources: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> source_keys: array<vec2u>;

@compute @workgroup_size(256)
fn pack_sources(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let place = group_index(group) * 256u + thread;
    if place < tree.bodies && sorted_positions[place].w > 0.0 {
        let rank = ranks[place];
        sources[rank] = sorted_positions[place];
        source_keys[rank] = sorted_keys[place];
    }
}
