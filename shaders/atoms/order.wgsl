// Gives each entry its slot: by cell, and within a cell by entry, so that sums always have the same order.

@group(0) @binding(5) var<storage, read> starts: array<u32>;
@group(0) @binding(6) var<storage, read> members: array<u32>;
@group(0) @binding(7) var<storage, read_write> slots: array<u32>;
@group(0) @binding(8) var<storage, read_write> sorted_anchors: array<vec4u>;
@group(0) @binding(9) var<storage, read_write> sorted: array<vec4u>;

@compute @workgroup_size(256)
fn order(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let entry = group_index(group) * 256u + thread;
    if entry >= grid.entries {
        return;
    }
    let anchor = anchor_of(entry);
    let first = starts[cell_of(anchor)];
    var slot = first;
    // A fuller cell than this is reported by `list.wgsl`.
    let end = min(starts[cell_of(anchor) + 1u], first + MOST_CANDIDATES);
    for (var member = first; member < end; member++) {
        slot += u32(members[member] < entry);
    }
    let row = entry % sizes.atoms;
    slots[entry] = slot;
    sorted_anchors[slot] = anchor;
    sorted[slot] = vec4u(widened(places[row].xyz, images[row].xyz, entry / sizes.atoms, grid.doublings), places[row].w);
}
