// Adds one force's partial sums to the total of all forces.

struct Addend {
    count: u32,
    slots: u32,
    is_first: u32,
}

@group(0) @binding(0) var<uniform> addend: Addend;
@group(0) @binding(1) var<storage, read> partial_sums: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> totals: array<vec4f>;

@compute @workgroup_size(64)
fn add(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let body = group_index(group) * 64u + thread;
    if body >= addend.count {
        return;
    }
    // The w marks an unfinished sum, which must not go unnoticed.
    var total = vec4f(total_of(body, addend.count, addend.slots), partial_sums[body].w);
    if addend.is_first == 0u {
        total += totals[body];
    }
    totals[body] = total;
}
