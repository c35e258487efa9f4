// Lists the active bodies for all pairs. Their order depends on the threads' timing, but no sum depends on it.

struct Listed {
    count: u32,
    cursor: atomic<u32>,
    bodies: array<u32>,
}

@group(0) @binding(0) var<uniform> count: u32;
@group(0) @binding(1) var<storage, read> tick: Tick;
@group(0) @binding(2) var<storage, read> levels: array<u32>;
@group(0) @binding(3) var<storage, read_write> listed: Listed;

@compute @workgroup_size(256)
fn list_active(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let body = group_index(group) * 256u + thread;
    if body < count && levels[body] >= tick.lowest {
        let index = atomicAdd(&listed.cursor, 1u);
        listed.bodies[index] = body;
        // The last one leaves the list ready for the next time.
        if index + 1u == tick.active_bodies {
            listed.count = index + 1u;
            atomicStore(&listed.cursor, 0u);
        }
    }
}
