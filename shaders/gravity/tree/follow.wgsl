// Moves the sorted bodies to where they are now, and leaves their order as it is.

@group(0) @binding(0) var<uniform> tree: Tree;
@group(0) @binding(1) var<storage, read> order: array<u32>;
@group(0) @binding(2) var<storage, read> positions: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> sorted_positions: array<vec4f>;

@compute @workgroup_size(256)
fn follow(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let place = group_index(group) * 256u + thread;
    if place < tree.bodies {
        sorted_positions[place] = positions[order[place]];
    }
}
