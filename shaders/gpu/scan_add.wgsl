// Finishes a long scan: adds to each value the sum of all the rows before its own.

struct Rows {
    count: u32,
    row_length: u32,
}

@group(0) @binding(0) var<uniform> rows: Rows;
@group(0) @binding(1) var<storage, read_write> values: array<u32>;
@group(0) @binding(2) var<storage, read> row_starts: array<u32>;

@compute @workgroup_size(256)
fn scan_add(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group_index(group) * 256u + thread;
    if index < rows.count {
        values[index] += row_starts[index / rows.row_length];
    }
}
