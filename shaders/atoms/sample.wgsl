// Copies every so many vectors, so that no others need be read back.

@group(0) @binding(0) var<uniform> stride: u32;
@group(0) @binding(1) var<storage, read> every: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> chosen: array<vec4u>;

@compute @workgroup_size(256)
fn choose(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group_index(group) * 256u + thread;
    if index < arrayLength(&chosen) {
        chosen[index] = every[index * stride];
    }
}
