// How the all-pairs kernels see the bodies: by rank, with the sources before the tracers.

@group(0) @binding(1) var<storage, read> positions: array<vec4f>;
// The body at each rank. Read only if TRACERS.
@group(0) @binding(2) var<storage, read> order: array<u32>;
// Half of each population's ε², so that a pair's is the sum. These are read only if MIXED_SOFTENING.
@group(0) @binding(3) var<storage, read> half_softenings: array<f32>;
@group(0) @binding(4) var<storage, read> populations: array<u32>;

// Fills the end of a tile. It is so far away that 1/r³ underflows to zero.
const PADDING = vec4f(1e18, 0.0, 0.0, 0.0);

fn body_at(rank: u32) -> u32 {
    if TRACERS {
        return order[rank];
    }
    return rank;
}

fn position_at(rank: u32, end: u32) -> vec4f {
    return select(PADDING, positions[body_at(min(rank, end - 1u))], rank < end);
}

fn half_softening_of(body: u32) -> f32 {
    if MIXED_SOFTENING {
        return half_softenings[population_of(body)];
    }
    return 0.0;
}

fn half_softening_at(rank: u32, end: u32) -> f32 {
    return half_softening_of(body_at(min(rank, end - 1u)));
}
