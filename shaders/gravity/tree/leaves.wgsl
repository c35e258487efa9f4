// Lists the leaves in order, and sums up the sources of each.

@group(0) @binding(0) var<uniform> tree: Tree;
@group(0) @binding(1) var<storage, read> cuts: array<u32>;
@group(0) @binding(2) var<storage, read> leaf_of_slot: array<u32>;
@group(0) @binding(3) var<storage, read> keys: array<vec2u>;
@group(0) @binding(4) var<storage, read> sources: array<vec4f>;
// Read only if MIXED_SOFTENING.
@group(0) @binding(5) var<storage, read> half_softenings: array<f32>;
// The first source's key, its place, and the place past the last.
@group(0) @binding(6) var<storage, read_write> leaves: array<vec4u>;
@group(0) @binding(7) var<storage, read_write> summaries: array<SummaryWords>;

fn summary_of_source(rank: u32) -> Summary {
    var half_softening = 0.0;
    if MIXED_SOFTENING {
        half_softening = half_softenings[u32(TRACERS) * tree.bodies + rank];
    }
    return summary_of_body(sources[rank], half_softening);
}

@compute @workgroup_size(128)
fn sum_leaves(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let slot = group_index(group) * 128u + thread;
    if slot >= tree.slots || cuts[slot] == NONE {
        return;
    }
    let first = cuts[slot];
    var end = NONE;
    for (var later = slot + 1u; later < tree.slots && end == NONE; later++) {
        end = cuts[later];
    }
    end = min(end, tree.sources);

    var summary = summary_of_source(first);
    for (var rank = first + 1u; rank < end; rank++) {
        summary = merged(summary, summary_of_source(rank));
    }
    leaves[leaf_of_slot[slot]] = vec4u(keys[first], first, end);
    summaries[leaf_of_slot[slot]] = words_of(summary);
}
