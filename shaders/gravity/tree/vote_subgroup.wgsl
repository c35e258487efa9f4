// A subgroup walks as one: it opens a node if any of its bodies must, and so never diverges.

fn any_thread(is_near: bool) -> bool {
    return subgroupAny(is_near);
}
