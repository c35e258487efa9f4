// Notes where each atom is, for a new list. The lists follow from these anchors alone.

@group(0) @binding(0) var<uniform> sizes: Layout;
@group(0) @binding(1) var<storage, read> places: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> anchors: array<vec4u>;

@compute @workgroup_size(256)
fn anchor(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = group_index(group) * 256u + thread;
    if row < sizes.atoms {
        anchors[row] = vec4u(places[row].xyz, anchors[row].w);
    }
}
