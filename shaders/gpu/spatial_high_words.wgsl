// Halfway through a spatial sort: the low words are in order, and the high words take their place.

@group(0) @binding(0) var<uniform> count: u32;
@group(0) @binding(1) var<storage, read> order: array<u32>;
@group(0) @binding(2) var<storage, read> high_words: array<u32>;
@group(0) @binding(3) var<storage, read_write> sort_keys: array<u32>;

@compute @workgroup_size(256)
fn spatial_high_words(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group_index(group) * 256u + thread;
    if index < count {
        sort_keys[index] = high_words[order[index]];
    }
}
