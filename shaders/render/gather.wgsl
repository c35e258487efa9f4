// Copies the chosen rows of a buffer into a shorter one.

@group(0) @binding(0) var<uniform> count: u32;
// The top bit of a row is a flag.
@group(0) @binding(1) var<storage, read> rows: array<u32>;
@group(0) @binding(2) var<storage, read> everything: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> chosen: array<vec4f>;

@compute @workgroup_size(256)
fn gather(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group_index(group) * 256u + thread;
    if index < count {
        chosen[index] = everything[rows[index] & 0x7fffffffu];
    }
}
