// Puts each entry in its cell. An entry is one copy of one atom: `row + copy × atoms`.
// The lists follow from the anchors alone, so a restart finds the same ones by binning without IS_ANCHORING.

@group(0) @binding(0) var<uniform> sizes: Layout;
@group(0) @binding(1) var<uniform> grid: Grid;
@group(0) @binding(2) var<storage, read> places: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> anchors: array<vec4u>;
@group(0) @binding(4) var<storage, read> images: array<vec4i>;
// Each cell's count, and the last entry to come. Each entry links to the one before, so their order depends on timing.
// The counts here and of the batches must start at zero, as `starts.wgsl` and `order.wgsl` leave them.
@group(0) @binding(5) var<storage, read_write> bins: array<array<atomic<u32>, 2>>;
@group(0) @binding(6) var<storage, read_write> links: array<u32>;
@group(0) @binding(7) var<storage, read_write> batch_counts: array<atomic<u32>>;
@group(0) @binding(8) var<storage, read_write> binned: array<Entry>;

@compute @workgroup_size(256)
fn bin(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let entry = group_index(group) * 256u + thread;
    if entry >= grid.entries {
        return;
    }
    let row = entry % sizes.atoms;
    let copy = entry / sizes.atoms;
    let place = places[row];
    var anchor = place.xyz;
    if !IS_ANCHORING {
        anchor = anchors[row].xyz;
    } else if copy == 0u {
        anchors[row] = vec4u(anchor, anchors[row].w);
    }
    let image = images[row].xyz - crossings(place.xyz, anchor);
    anchor = widened(anchor, image, copy, grid.doublings);
    binned[entry] = Entry(
        vec4u(anchor, dot(bitcast<vec3u>(image), sizes.lap_weights)),
        vec4u(widened(place.xyz, images[row].xyz, copy, grid.doublings), place.w));
    let cell = cell_number(cell_at(anchor, grid.cells), grid.cells);
    atomicAdd(&bins[cell][0], 1u);
    atomicAdd(&batch_counts[cell / CELL_BATCH * COUNT_STRIDE], 1u);
    links[entry] = atomicExchange(&bins[cell][1], entry);
}
