// Empties the cells.

@group(0) @binding(0) var<storage, read_write> counts: array<u32>;

@compute @workgroup_size(256)
fn clear(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let cell = group_index(group) * 256u + thread;
    if cell < arrayLength(&counts) {
        counts[cell] = 0u;
    }
}
