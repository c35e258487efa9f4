// Counts the entries in each cell. Their ranks there depend on timing, until `order.wgsl` has sorted them.

@group(0) @binding(5) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> ranks: array<vec2u>;

@compute @workgroup_size(256)
fn count(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let entry = group_index(group) * 256u + thread;
    if entry < grid.entries {
        let cell = cell_of(anchor_of(entry));
        ranks[entry] = vec2u(cell, atomicAdd(&counts[cell], 1u));
    }
}
