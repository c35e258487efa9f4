// Sums the tree's pull on each body (Barnes and Hut 1986, Nature 324, 446).
//
// A distant node acts through its mass and second moments, and the walk skips its subtree. A near
// one is entered, and a near leaf's sources are summed one by one. Bodies that are neighbours in
// Hilbert order share a thread, and see nearly the same nodes.

struct Stretch {
    first: u32,
    end: u32,
    softening2: f32,
}

@group(0) @binding(0) var<uniform> stretch: Stretch;
@group(0) @binding(1) var<storage, read> nodes: array<Node>;
@group(0) @binding(2) var<storage, read> sources: array<vec4f>;
@group(0) @binding(3) var<storage, read> sorted_positions: array<vec4f>;
@group(0) @binding(4) var<storage, read> order: array<u32>;
// For each sorted body, how many sources come before it. Read only if TRACERS.
@group(0) @binding(5) var<storage, read> ranks: array<u32>;
// In input order, and in the tree's. Read only if MIXED_SOFTENING.
@group(0) @binding(6) var<storage, read> half_softenings: array<f32>;
@group(0) @binding(7) var<storage, read> source_half_softenings: array<f32>;
// w is 1 where the walk did not reach the end.
@group(0) @binding(8) var<storage, read_write> totals: array<vec4f>;

// The moments are not traceless, so that the expansion holds for the softened law too.
fn add_multipole(sum: vec3f, node: Node, offset: vec3f, square: f32) -> vec3f {
    let inverse = inverseSqrt(square);
    let inverse2 = inverse * inverse;
    let inverse3 = inverse * inverse2;
    let half_trace = 0.5 * (node.squares.x + node.squares.y + node.squares.z);
    let turned = fma(node.squares, offset, fma(node.products.xxy, offset.yxx, node.products.yzz * offset.zzy));
    let along = dot(offset, turned) * inverse2;
    if POTENTIAL {
        return vec3f(sum.x - node.mass * inverse + inverse3 * (0.5 * along - half_trace / 3.0), 0.0, 0.0);
    }
    let inverse5 = inverse3 * inverse2;
    let radial = fma(inverse5, fma(-2.5, along, half_trace), node.mass * inverse3);
    return fma(offset, vec3f(radial), fma(turned, vec3f(inverse5), sum));
}

fn rank_at(place: u32) -> u32 {
    if TRACERS {
        return ranks[place];
    }
    return place;
}

@compute @workgroup_size(THREADS)
fn walk(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let groups = (stretch.end - stretch.first + THREADS * PER_THREAD - 1u) / (THREADS * PER_THREAD);
    if group_index(group) >= groups {
        return;
    }
    // The sparse outskirts are last in order and have the longest walks, so they start first.
    let own_group = select(group_index(group), groups - 1u - group_index(group), REVERSE);
    // Threads past the end repeat the last body, because they still have to vote.
    let first = stretch.first + (own_group * THREADS + thread) * PER_THREAD;
    var own: array<vec3f, PER_THREAD>;
    var own_rank: array<u32, PER_THREAD>;
    var own_half_softening: array<f32, PER_THREAD>;
    var sum: array<vec3f, PER_THREAD>;
    for (var b = 0u; b < PER_THREAD; b++) {
        let place = min(first + b, stretch.end - 1u);
        own[b] = sorted_positions[place].xyz;
        own_rank[b] = select(NONE, rank_at(place), sorted_positions[place].w > 0.0);
        if MIXED_SOFTENING {
            own_half_softening[b] = half_softenings[order[place]];
        }
    }
    let lowest_rank = rank_at(min(first, stretch.end - 1u));
    let highest_rank = rank_at(min(first + PER_THREAD - 1u, stretch.end - 1u));

    var index = ROOT;
    var upcoming = nodes[ROOT];
    while index != NONE {
        var node = upcoming;
        if PREFETCH == 0u {
            node = nodes[index];
        }
        if PREFETCH == 2u {
            node.squares = nodes[index].squares;
            node.products = nodes[index].products;
            node.mass = nodes[index].mass;
        }
        var offset: array<vec3f, PER_THREAD>;
        var square: array<f32, PER_THREAD>;
        var nearest = 1e38;
        for (var b = 0u; b < PER_THREAD; b++) {
            offset[b] = node.center - own[b];
            let softening2 = select(stretch.softening2, own_half_softening[b] + node.half_softening, MIXED_SOFTENING);
            square[b] = softened_square(offset[b], softening2);
            nearest = min(nearest, square[b]);
        }
        // However soft the law, a body must not feel its own mass through a multipole.
        let holds_own = (node.first <= highest_rank) & (lowest_rank < node.end);

        let is_open = must_open(holds_own | (nearest < node.opening_radius2));
        index = select(node.next, node.child, is_open & (node.child != NONE));
        if PREFETCH != 0u {
            upcoming = nodes[select(index, ROOT, index == NONE)];
        }

        if !is_open {
            for (var b = 0u; b < PER_THREAD; b++) {
                sum[b] = add_multipole(sum[b], node, offset[b], square[b]);
            }
        } else if node.child == NONE {
            for (var rank = node.first; rank < node.end; rank++) {
                let source = sources[rank];
                for (var b = 0u; b < PER_THREAD; b++) {
                    var softening2 = stretch.softening2;
                    if MIXED_SOFTENING {
                        softening2 = own_half_softening[b] + source_half_softenings[rank];
                    }
                    sum[b] = add_source(sum[b], source.xyz - own[b], source.w, softening2, rank == own_rank[b]);
                }
            }
        }
    }

    // Mesa's software driver silently ends a thread's loops after 65,535 rounds.
    let unfinished = f32(index != NONE);
    for (var b = 0u; b < PER_THREAD; b++) {
        if first + b < stretch.end {
            totals[order[first + b]] = vec4f(sum[b], unfinished);
        }
    }
}
