// Finds the leaves that may hold a particle's neighbours. The including shader binds `boxes`.
//
// A leaf is eight particles in a row along the curve, and each box above bounds eight of the level below. So the
// walk needs no stack, and nothing is listed that could overflow. It meets neighbours in the curve's order, whatever
// the boxes are, which keeps every sum the same to the bit.

struct Search {
    // Where the level starts among the boxes, which is zero once the walk is over, and the place in that level.
    level: u32,
    index: u32,
    // The first particle of the leaf that was last found.
    found: u32,
}

fn new_search() -> Search {
    return Search(1u, 0u, 0u);
}

// If `is_mutual`, it also finds the particles whose own smoothing length reaches `position`.
fn find_leaf(search: ptr<function, Search>, position: vec3f, radius: f32, is_mutual: bool) -> bool {
    var level = (*search).level;
    var index = (*search).index;
    var is_found = false;
    while level != 0u && !is_found {
        let bounds = boxes[level + index];
        let gap = max(max(bounds.low - position, position - bounds.high), vec3f());
        let reach = select(radius, max(radius, bounds.reach), is_mutual);
        let is_near = dot(gap, gap) < reach * reach;
        if is_near && level != law.first_leaf {
            level = 8u * level + 1u;
            index *= 8u;
        } else {
            is_found = is_near;
            (*search).found = 8u * index;
            index++;
            let climb = countTrailingZeros(index) / 3u * 3u;
            level >>= climb;
            index >>= climb;
        }
    }
    (*search).level = level;
    (*search).index = index;
    return is_found;
}
