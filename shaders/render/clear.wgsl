// Zeroes a buffer.

@group(0) @binding(0) var<storage, read_write> items: array<vec4u>;

@compute @workgroup_size(256)
fn clear(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group_index(group) * 256u + thread;
    if index < arrayLength(&items) {
        items[index] = vec4u(0u);
    }
}
