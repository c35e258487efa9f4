// Marks the sorted bodies that have mass. A scan then turns the marks into ranks among the sources.

@group(0) @binding(0) var<uniform> tree: Tree;
@group(0) @binding(1) var<storage, read> sorted_positions: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> marks: array<u32>;

@compute @workgroup_size(256)
fn mark_sources(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let place = group_index(group) * 256u + thread;
    if place < tree.bodies {
        marks[place] = u32(sorted_positions[place].w > 0.0);
    }
}
