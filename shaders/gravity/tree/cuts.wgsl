// Finds where leaves start. A cell is cut in two when it holds more than LEAF sources.
//
// Each slot keeps only its coarsest cut. That bounds the number of leaves whatever the bodies do,
// so no buffer can overflow; the price is that a rare leaf takes in a few of its neighbour's sources.

@group(0) @binding(0) var<uniform> tree: Tree;
@group(0) @binding(1) var<storage, read> keys: array<vec2u>;
// The source at which a leaf starts in each slot, or NONE.
@group(0) @binding(2) var<storage, read_write> cuts: array<u32>;
@group(0) @binding(3) var<storage, read_write> marks: array<u32>;

fn depth_between(a: u32, b: u32) -> i32 {
    return shared_bits(vec3u(keys[a], a), vec3u(keys[b], b));
}

fn cut_in(slot: u32) -> u32 {
    if slot == 0u {
        return 0u;
    }
    var cut = slot * SLOT;
    var depth = depth_between(cut - 1u, cut);
    for (var other = slot * SLOT + 1u; other < min(slot * SLOT + SLOT, tree.sources); other++) {
        let other_depth = depth_between(other - 1u, other);
        if other_depth < depth {
            cut = other;
            depth = other_depth;
        }
    }

    // Search back for the cell's first source, then see whether the one LEAF further on is inside too.
    var first = cut;
    for (var stride = 1u << firstLeadingBit(LEAF); stride > 0u; stride /= 2u) {
        if first >= stride && depth_between(first - stride, cut) >= depth {
            first -= stride;
        }
    }
    let last = max(first + LEAF, cut);
    return select(NONE, cut, last < tree.sources && depth_between(cut, min(last, tree.sources - 1u)) >= depth);
}

@compute @workgroup_size(256)
fn find_cuts(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let slot = group_index(group) * 256u + thread;
    if slot < tree.slots {
        let cut = cut_in(slot);
        cuts[slot] = cut;
        marks[slot] = u32(cut != NONE);
    }
}
