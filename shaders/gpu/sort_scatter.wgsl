// The last third of a radix pass: moves each pair to its place, keeping the order of equal digits.
//
// The threads form 8 teams of 32, and each team ranks its own eighth of the tile. Members with the
// same digit find each other by setting their bits in a shared word, so no subgroups are needed.
// The tile is then put in order in workgroup memory, so that neighbours write to neighbours.

struct Pass {
    count: u32,
    tiles: u32,
    shift: u32,
}

@group(0) @binding(0) var<uniform> this_pass: Pass;
@group(0) @binding(1) var<storage, read> keys: array<u32>;
@group(0) @binding(2) var<storage, read> values: array<u32>;
// For each digit and tile, how many keys in earlier tiles have that digit. With FEW_TILES it has not
// been scanned, and still holds each tile's own counts.
@group(0) @binding(3) var<storage, read> table: array<u32>;
@group(0) @binding(4) var<storage, read> digit_totals: array<u32>;
@group(0) @binding(5) var<storage, read_write> sorted_keys: array<u32>;
@group(0) @binding(6) var<storage, read_write> sorted_values: array<u32>;

const TEAMS = 8u;
const PER_THREAD = TILE / 256u;

// In turn: the teams' bit masks, room for scans, and the tile in order.
var<workgroup> scratch: array<atomic<u32>, TILE>;
// By team and digit: the keys seen so far, and later where the first of them belongs.
var<workgroup> places: array<u32, TEAMS * 256u>;

fn digit_of(key: u32) -> u32 {
    return (key >> this_pass.shift) & 255u;
}

@compute @workgroup_size(256)
fn sort_scatter(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let tile = group_index(group);
    if tile >= this_pass.tiles {
        return;
    }
    let team_row = thread / 32u * 256u;
    let own_bit = 1u << (thread % 32u);
    let first = tile * TILE + thread / 32u * (TILE / TEAMS) + thread % 32u;

    // Keys past the end are all ones, so they rank last.
    var key: array<u32, PER_THREAD>;
    var value: array<u32, PER_THREAD>;
    for (var k = 0u; k < PER_THREAD; k++) {
        let index = min(first + 32u * k, this_pass.count - 1u);
        key[k] = select(0xffffffffu, keys[index], index == first + 32u * k);
        value[k] = values[index];
    }
    var digit_total = 0u;
    var in_earlier_tiles = 0u;
    if this_pass.tiles > FEW_TILES {
        digit_total = digit_totals[thread];
        in_earlier_tiles = table[thread * this_pass.tiles + tile];
    } else {
        for (var other = 0u; other < this_pass.tiles; other++) {
            in_earlier_tiles = select(in_earlier_tiles, digit_total, other == tile);
            digit_total += table[thread * this_pass.tiles + other];
        }
    }
    for (var team = 0u; team < TEAMS; team++) {
        atomicStore(&scratch[team * 256u + thread], 0u);
        places[team * 256u + thread] = 0u;
    }

    var rank: array<u32, PER_THREAD>;
    for (var k = 0u; k < PER_THREAD; k++) {
        let bin = team_row + digit_of(key[k]);
        workgroupBarrier();
        atomicOr(&scratch[bin], own_bit);
        workgroupBarrier();
        let alike = atomicLoad(&scratch[bin]);
        rank[k] = places[bin] + countOneBits(alike & (own_bit - 1u));
        workgroupBarrier();
        if alike >> (thread % 32u) == 1u {
            places[bin] = rank[k] + 1u;
            atomicStore(&scratch[bin], 0u);
        }
    }
    workgroupBarrier();

    // Here each thread looks after the digit with its own number.
    var in_tile = 0u;
    for (var team = 0u; team < TEAMS; team++) {
        in_tile += places[team * 256u + thread];
    }
    let start_in_output = workgroup_scan(thread, digit_total).before + in_earlier_tiles;
    let start_in_tile = workgroup_scan(thread, in_tile).before;
    var place = start_in_tile;
    for (var team = 0u; team < TEAMS; team++) {
        let seen = places[team * 256u + thread];
        places[team * 256u + thread] = place;
        place += seen;
    }
    workgroupBarrier();

    for (var k = 0u; k < PER_THREAD; k++) {
        rank[k] += places[team_row + digit_of(key[k])];
        atomicStore(&scratch[rank[k]], key[k]);
    }
    workgroupBarrier();
    places[thread] = start_in_output - start_in_tile;
    for (var k = 0u; k < PER_THREAD; k++) {
        key[k] = atomicLoad(&scratch[k * 256u + thread]);
    }
    workgroupBarrier();
    for (var k = 0u; k < PER_THREAD; k++) {
        atomicStore(&scratch[rank[k]], value[k]);
    }
    workgroupBarrier();
    for (var k = 0u; k < PER_THREAD; k++) {
        let slot = k * 256u + thread;
        if tile * TILE + slot < this_pass.count {
            let destination = places[digit_of(key[k])] + slot;
            sorted_keys[destination] = key[k];
            sorted_values[destination] = atomicLoad(&scratch[slot]);
        }
    }
}
