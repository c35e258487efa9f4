// The first third of a radix pass: counts each 8-bit digit in each tile of keys.

struct Pass {
    count: u32,
    tiles: u32,
    shift: u32,
}

@group(0) @binding(0) var<uniform> this_pass: Pass;
@group(0) @binding(1) var<storage, read> keys: array<u32>;
// One row for each digit, and one column for each tile.
@group(0) @binding(2) var<storage, read_write> table: array<u32>;

var<workgroup> tally: array<atomic<u32>, 256>;

@compute @workgroup_size(256)
fn sort_count(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let tile = group_index(group);
    if tile >= this_pass.tiles {
        return;
    }
    atomicStore(&tally[thread], 0u);
    workgroupBarrier();
    for (var k = 0u; k < TILE / 256u; k++) {
        let index = tile * TILE + k * 256u + thread;
        if index < this_pass.count {
            atomicAdd(&tally[(keys[index] >> this_pass.shift) & 255u], 1u);
        }
    }
    workgroupBarrier();
    table[thread * this_pass.tiles + tile] = atomicLoad(&tally[thread]);
}
