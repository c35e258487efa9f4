// Finds each cell's first slot, and empties its bin. A workgroup takes one batch of cells.

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var<storage, read> batch_counts: array<u32>;
@group(0) @binding(2) var<storage, read_write> bins: array<array<u32, 2>>;
@group(0) @binding(3) var<storage, read_write> starts: array<u32>;

var<workgroup> scratch: array<atomic<u32>, 512>;

@compute @workgroup_size(CELL_BATCH)
fn find_starts(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let batch = group_index(group);
    // One more start marks the end of the last cell.
    let cells = grid.cells.x * grid.cells.y * grid.cells.z;
    if batch * CELL_BATCH > cells {
        return;
    }
    var before = 0u;
    for (var earlier = thread; earlier < batch; earlier += CELL_BATCH) {
        before += batch_counts[earlier * COUNT_STRIDE];
    }
    before = workgroup_scan(thread, before).total;
    let cell = batch * CELL_BATCH + thread;
    starts[cell] = before + workgroup_scan(thread, bins[cell][0]).before;
    bins[cell][0] = 0u;
}
