// Ends a spatial sort: lays the positions and their keys out in order.

@group(0) @binding(0) var<uniform> count: u32;
@group(0) @binding(1) var<storage, read> order: array<u32>;
@group(0) @binding(2) var<storage, read> positions: array<vec4f>;
// In order. They start with the tier.
@group(0) @binding(3) var<storage, read> high_words: array<u32>;
@group(0) @binding(4) var<storage, read_write> sorted_positions: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> keys: array<vec2u>;

@compute @workgroup_size(256)
fn spatial_gather(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group_index(group) * 256u + thread;
    if index < count {
        let position = positions[order[index]];
        sorted_positions[index] = position;
        // Working the key out again is quicker than a second scattered read.
        keys[index] = key_of(high_words[index] >> 30u, position.xyz);
    }
}
