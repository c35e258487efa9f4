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

    var low = vec4f(own[0], own_half_softening[0]);
    var high = low;
    for (var b = 1u; b < PER_THREAD; b++) {
        low = min(low, vec4f(own[b], own_half_softening[b]));
        high = max(high, vec4f(own[b], own_half_softening[b]));
    }
    let middle = 0.5 * (low + high);
    let spread = 0.5 * (high - low);
    let far2 = FAR * FAR * (dot(spread.xyz, spread.xyz) + 4.0 * spread.w);
    var far_field = FarField();

    var index = ROOT;
    while index != NONE {
        let node = nodes[index];
        // However soft the law, a body must not feel its own mass through a multipole.
        let holds_own = (node.first <= highest_rank) & (lowest_rank < node.end);

        if !POTENTIAL && FAR > 0.0 {
            let offset = node.center - middle.xyz;
            let square = softened_square(offset, select(stretch.softening2, middle.w + node.half_softening, MIXED_SOFTENING));
            let is_open = any_thread(holds_own | (square < node.opening_radius2));
            if is_open && node.child != NONE {
                index = node.child;
                continue;
            }
            if !is_open && !any_thread(square < far2) {
                far_field = add_far_node(far_field, node, offset, square);
                index = node.next;
                continue;
            }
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
        if !any_thread(holds_own | (nearest < node.opening_radius2)) {
            for (var b = 0u; b < PER_THREAD; b++) {
                sum[b] = add_multipole(sum[b], node, offset[b], square[b]);
            }
        } else if node.child != NONE {
            index = node.child;
            continue;
        } else {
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
        index = node.next;
    }

    // Mesa's software driver silently ends a thread's loops after 65,535 rounds.
    let unfinished = f32(index != NONE);
    for (var b = 0u; b < PER_THREAD; b++) {
        if first + b < stretch.end {
            totals[order[first + b]] = vec4f(sum[b] + far_field_at(far_field, own[b] - middle.xyz), unfinished);
        }
    }
}
