// Gives each entry its slot: by cell, and within a cell by entry, so that sums always have the same order.

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var<storage, read> binned: array<Entry>;
@group(0) @binding(2) var<storage, read> bins: array<array<u32, 2>>;
@group(0) @binding(3) var<storage, read> links: array<u32>;
@group(0) @binding(4) var<storage, read> starts: array<u32>;
@group(0) @binding(5) var<storage, read_write> batch_counts: array<u32>;
@group(0) @binding(6) var<storage, read_write> slots: array<u32>;
@group(0) @binding(7) var<storage, read_write> sorted_anchors: array<vec4u>;
@group(0) @binding(8) var<storage, read_write> sorted: array<vec4u>;

@compute @workgroup_size(256)
fn order(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group_index(group) * 256u + thread;
    // Ready for the next sort.
    if index < arrayLength(&batch_counts) {
        batch_counts[index] = 0u;
    }
    if index >= grid.entries {
        return;
    }
    let entry = binned[index];
    let cell = cell_number(cell_at(entry.anchor.xyz, grid.cells), grid.cells);
    var slot = starts[cell];
    var member = bins[cell][1];
    // A fuller cell than this is reported by `list.wgsl`.
    for (var left = min(starts[cell + 1u] - slot, MOST_CANDIDATES); left > 0u; left--) {
        slot += u32(member < index);
        member = links[member];
    }
    slots[index] = slot;
    sorted_anchors[slot] = entry.anchor;
    sorted[slot] = entry.place;
}
