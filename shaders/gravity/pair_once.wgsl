// All-pairs gravity that finds each pair's force once and applies it to both bodies.
//
// The bodies are cut into blocks, and workgroup (x, y) meets block x with block x + diagonal. Its
// threads hold block x in registers while the other block passes through in tiles. The threads form
// rings of LANES within their subgroups: a source's reaction is handed round a ring with it, and is
// home after LANES turns. There are no atomics, and every sum has a fixed order.

struct Batch {
    sources: u32,
    blocks: u32,
    first_diagonal: u32,
    softening2: f32,
}

// What all of a block's bodies have in common. The mass is zero if they differ.
struct Likeness {
    mass: f32,
    half_softening: f32,
}

@group(0) @binding(0) var<uniform> batch: Batch;
// Two slots for each diagonal of a batch: the pulls, then the reactions.
@group(0) @binding(5) var<storage, read_write> partial_sums: array<vec4f>;
@group(0) @binding(6) var<storage, read> likenesses: array<Likeness>;

const BLOCK = TILE * PER_THREAD;
const RINGS = TILE / LANES;

// Each run of LANES sources is stored twice, so a lane reads round it without a modulo.
var<workgroup> tile: array<vec4f, 2u * TILE>;
var<workgroup> tile_half_softenings: array<f32, 1u + (2u * TILE - 1u) * u32(MIXED_SOFTENING)>;
var<workgroup> reactions: array<vec3f, TILE>;

var<private> own: array<vec4f, PER_THREAD>;
var<private> own_half_softening: array<f32, PER_THREAD>;
var<private> pull: array<vec3f, PER_THREAD>;

// Takes one run of sources round this ring. Between alike blocks the masses are applied afterwards.
fn go_round(start: u32, next_lane: u32, carried: vec3f, alike: bool, shared_softening2: f32) -> vec3f {
    var reaction = carried;
    for (var stretch = 0u; stretch < LANES; stretch += UNROLL) {
        for (var step = 0u; step < UNROLL; step++) {
            let source = tile[start + stretch + step];
            for (var b = 0u; b < PER_THREAD; b++) {
                var softening2 = shared_softening2;
                if MIXED_SOFTENING && !alike {
                    softening2 = own_half_softening[b] + tile_half_softenings[start + stretch + step];
                }
                let offset = source.xyz - own[b].xyz;
                let inverse = inverseSqrt(softened_square(offset, softening2));
                let inverse3 = inverse * inverse * inverse;
                pull[b] = fma(offset, vec3f(select(inverse3 * source.w, inverse3, alike)), pull[b]);
                reaction = fma(offset, vec3f(select(inverse3 * own[b].w, inverse3, alike)), reaction);
            }
            reaction = subgroupShuffle(reaction, next_lane);
        }
    }
    return reaction;
}

// Later batches add to what the first one stored.
fn store(slot: u32, rank: u32, sum: vec3f) {
    if rank < batch.sources {
        var total = sum;
        if batch.first_diagonal > 0u {
            total += partial_sums[slot * batch.sources + rank].xyz;
        }
        partial_sums[slot * batch.sources + rank] = vec4f(total, 0.0);
    }
}

@compute @workgroup_size(TILE)
fn pair_once(
    @builtin(workgroup_id) group: vec3u,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_size) subgroup_size: u32,
    @builtin(subgroup_invocation_id) subgroup_lane: u32,
) {
    // Nothing promises that lanes follow local_invocation_index, so threads are numbered by lane.
    let thread = (subgroup * subgroup_size + subgroup_lane) % TILE;
    let ring = thread / LANES;
    let lane = thread % LANES;
    let next_lane = subgroup_lane - lane + (lane + 1u) % LANES;

    let diagonal = batch.first_diagonal + group.y;
    let other_block = (group.x + diagonal) % batch.blocks;
    let first_own = group.x * BLOCK + thread;
    let first_source = other_block * BLOCK + thread;
    if 2u * diagonal == batch.blocks && group.x > other_block {
        // Opposite blocks would meet twice.
        for (var offset = 0u; offset < BLOCK; offset += TILE) {
            store(2u * group.y, first_own + offset, vec3f());
            store(2u * group.y + 1u, first_source + offset, vec3f());
        }
        return;
    }

    let ours = likenesses[group.x];
    let theirs = likenesses[other_block];
    let alike = ANY_ALIKE && ours.mass > 0.0 && theirs.mass > 0.0;
    let softening2 = select(batch.softening2, ours.half_softening + theirs.half_softening, MIXED_SOFTENING);
    // A block with itself meets each pair from both sides already.
    let reaction_factor = select(-select(1.0, ours.mass, alike), 0.0, diagonal == 0u);
    for (var b = 0u; b < PER_THREAD; b++) {
        own[b] = position_at(first_own + b * TILE, batch.sources);
        if MIXED_SOFTENING {
            own_half_softening[b] = half_softening_at(first_own + b * TILE, batch.sources);
        }
    }

    for (var offset = 0u; offset < BLOCK; offset += TILE) {
        let place = 2u * LANES * ring + lane;
        let source = position_at(first_source + offset, batch.sources);
        tile[place] = source;
        tile[place + LANES] = source;
        if MIXED_SOFTENING {
            let half_softening = half_softening_at(first_source + offset, batch.sources);
            tile_half_softenings[place] = half_softening;
            tile_half_softenings[place + LANES] = half_softening;
        }
        reactions[thread] = vec3f();
        workgroupBarrier();

        // The rings take the runs in staggered order, so no two add to the same reactions at once.
        for (var phase = 0u; phase < RINGS; phase++) {
            let run = (ring + phase) % RINGS;
            let home = run * LANES + lane;
            if !ANY_UNALIKE || alike {
                reactions[home] = go_round(home + run * LANES, next_lane, reactions[home], true, softening2);
            } else {
                reactions[home] = go_round(home + run * LANES, next_lane, reactions[home], false, softening2);
            }
            workgroupBarrier();
        }
        store(2u * group.y + 1u, first_source + offset, reactions[thread] * reaction_factor);
    }
    for (var b = 0u; b < PER_THREAD; b++) {
        store(2u * group.y, first_own + b * TILE, pull[b] * select(1.0, theirs.mass, alike));
    }
}
