// Writes the size of each dispatch of a list: its own if its conditions are met, and otherwise none.

// The first word of this buffer.
@group(0) @binding(0) var<storage, read> met: u32;
// The groups along each axis, and a bit for each condition.
@group(0) @binding(1) var<storage, read> planned: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> sizes: array<vec4u>;

@compute @workgroup_size(64)
fn gate(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group_index(group) * 64u + thread;
    if index < arrayLength(&planned) {
        sizes[index] = select(vec4u(), planned[index], (planned[index].w & ~met) == 0u);
    }
}
