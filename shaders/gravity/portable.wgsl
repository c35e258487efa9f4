// All-pairs gravity in tiles (Nyland, Harris and Prins 2007, GPU Gems 3, chapter 31).
//
// A workgroup copies TILE sources into its fast memory, one for each thread, and every thread then
// reads them all. A thread holds PER_THREAD targets, so each read serves several pairs. The layers
// of the dispatch take a slice of the sources each, which fills a large GPU even at small N.

struct Sweep {
    first_target: u32,
    targets: u32,
    first_source: u32,
    sources: u32,
    slice_length: u32,
    softening2: f32,
}

@group(0) @binding(0) var<uniform> sweep: Sweep;
// One slot of partial sums for each slice.
@group(0) @binding(5) var<storage, read_write> partial_sums: array<vec4f>;
// With ONLY_ACTIVE the targets are these bodies, and their sums are stored by body and not by rank.
@group(0) @binding(6) var<storage, read> listed: Listed;

struct Listed {
    count: u32,
    cursor: u32,
    bodies: array<u32>,
}

const UNROLL = 16u;

var<workgroup> tile: array<vec4f, TILE>;
var<workgroup> tile_half_softenings: array<f32, 1u + (TILE - 1u) * u32(MIXED_SOFTENING)>;

@compute @workgroup_size(TILE)
fn portable(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    var targets = sweep.targets;
    if ONLY_ACTIVE {
        targets = listed.count;
        if group_index(group) * TILE * PER_THREAD >= targets {
            return;
        }
    }
    // Threads past the last target work on too: every thread must reach the barriers.
    let first = group_index(group) * TILE * PER_THREAD + thread;
    let targets_end = sweep.first_target + sweep.targets;
    var own: array<vec3f, PER_THREAD>;
    var own_half_softening: array<f32, PER_THREAD>;
    var sum: array<vec3f, PER_THREAD>;
    for (var b = 0u; b < PER_THREAD; b++) {
        if ONLY_ACTIVE {
            let body = listed.bodies[min(first + b * TILE, targets - 1u)];
            own[b] = positions[body].xyz;
            own_half_softening[b] = half_softening_of(body);
        } else {
            own[b] = position_at(sweep.first_target + first + b * TILE, targets_end).xyz;
            own_half_softening[b] = half_softening_at(sweep.first_target + first + b * TILE, targets_end);
        }
    }

    let start = sweep.first_source + group.z * sweep.slice_length;
    let end = min(start + sweep.slice_length, sweep.sources);
    for (var base = start; base < end; base += TILE) {
        tile[thread] = position_at(base + thread, end);
        if MIXED_SOFTENING {
            tile_half_softenings[thread] = half_softening_at(base + thread, end);
        }
        // Nobody reads the tile until everybody has written to it.
        workgroupBarrier();

        let filled = min(TILE, end - base);
        for (var stretch = 0u; stretch < filled; stretch += UNROLL) {
            for (var step = 0u; step < UNROLL; step++) {
                let k = stretch + step;
                let source = tile[k];
                for (var b = 0u; b < PER_THREAD; b++) {
                    var softening2 = sweep.softening2;
                    if MIXED_SOFTENING {
                        softening2 = own_half_softening[b] + tile_half_softenings[k];
                    }
                    let is_self = base + k == sweep.first_target + first + b * TILE;
                    sum[b] = add_source(sum[b], source.xyz - own[b], source.w, softening2, is_self);
                }
            }
        }
        // Nobody overwrites the tile until everybody has finished reading it.
        workgroupBarrier();
    }

    for (var b = 0u; b < PER_THREAD; b++) {
        if first + b * TILE < targets {
            var slot = group.z * sweep.targets + first + b * TILE;
            if ONLY_ACTIVE {
                slot = group.z * sweep.targets + listed.bodies[first + b * TILE];
            }
            if sweep.first_source > 0u {
                sum[b] += partial_sums[slot].xyz;
            }
            partial_sums[slot] = vec4f(sum[b], 0.0);
        }
    }
}
