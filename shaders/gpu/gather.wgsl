// Adds up the partial sums of a range of ranks, and stores each total with its body.

struct Gather {
    first_rank: u32,
    count: u32,
    slots: u32,
}

@group(0) @binding(0) var<uniform> range: Gather;
@group(0) @binding(1) var<storage, read> partial_sums: array<vec4f>;
// Read only if TRACERS.
@group(0) @binding(2) var<storage, read> order: array<u32>;
@group(0) @binding(3) var<storage, read_write> totals: array<vec4f>;

@compute @workgroup_size(64)
fn gather(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group_index(group) * 64u + thread;
    if index >= range.count {
        return;
    }
    var body = range.first_rank + index;
    if TRACERS {
        body = order[body];
    }
    totals[body] = vec4f(total_of(index, range.count, range.slots), 0.0);
}
