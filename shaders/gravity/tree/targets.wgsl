// How the two passes of the walk see the nodes and the bodies that they pull.

// The groups of one dispatch.
struct Stretch {
    first: u32,
    end: u32,
    bodies: u32,
    softening2: f32,
    // The square of the least distance of a distant node, over that of the spread of a group's bodies.
    far_ratio2: f32,
}

@group(0) @binding(0) var<uniform> stretch: Stretch;
@group(0) @binding(1) var<storage, read> nodes: array<NodeWords>;
@group(0) @binding(2) var<storage, read> sorted_positions: array<vec4f>;
// For each sorted body, how many sources come before it. Read only if TRACERS.
@group(0) @binding(3) var<storage, read> ranks: array<u32>;
// Read only if MIXED_SOFTENING.
@group(0) @binding(4) var<storage, read> half_softenings: array<f32>;

fn count_of(group: u32) -> u32 {
    if group >= stretch.end {
        return 0u;
    } else if ONLY_ACTIVE {
        return groups[group].count;
    }
    return min(GROUP, stretch.bodies - group * GROUP);
}

fn place_of(group: u32, member: u32) -> u32 {
    if ONLY_ACTIVE {
        return groups[group].places[member];
    }
    return group * GROUP + member;
}

// The position and the half softening.
fn target_at(place: u32) -> vec4f {
    var half_softening = 0.0;
    if MIXED_SOFTENING {
        half_softening = half_softenings[place];
    }
    return vec4f(sorted_positions[place].xyz, half_softening);
}

fn rank_at(place: u32) -> u32 {
    if TRACERS {
        return ranks[place];
    }
    return place;
}

// However soft the law, a body must not feel its own mass through a multipole.
fn holds_any(node: Node, own_ranks: vec2u) -> bool {
    return (node.first <= own_ranks.y) & (own_ranks.x < node.end);
}

fn softening2_between(body: vec4f, half_softening: f32) -> f32 {
    return select(stretch.softening2, body.w + half_softening, MIXED_SOFTENING);
}
