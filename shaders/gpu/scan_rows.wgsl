// Replaces each row of `values` by its exclusive prefix sums, and stores the row's total.
// One workgroup takes one row.

struct Rows {
    count: u32,
    row_length: u32,
}

@group(0) @binding(0) var<uniform> rows: Rows;
@group(0) @binding(1) var<storage, read_write> values: array<u32>;
@group(0) @binding(2) var<storage, read_write> totals: array<u32>;

const PER_THREAD = 8u;

var<workgroup> scratch: array<atomic<u32>, 512>;

@compute @workgroup_size(256)
fn scan_rows(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let start = group.x * rows.row_length;
    let end = min(start + rows.row_length, rows.count);
    var carried = 0u;
    for (var stretch = start; stretch < end; stretch += 256u * PER_THREAD) {
        let first = stretch + thread * PER_THREAD;
        var before: array<u32, PER_THREAD>;
        var sum = 0u;
        for (var k = 0u; k < PER_THREAD; k++) {
            before[k] = sum;
            if first + k < end {
                sum += values[first + k];
            }
        }
        let scanned = workgroup_scan(thread, sum);
        for (var k = 0u; k < PER_THREAD; k++) {
            if first + k < end {
                values[first + k] = carried + scanned.before + before[k];
            }
        }
        carried += scanned.total;
    }
    if thread == 0u {
        totals[group.x] = carried;
    }
}
