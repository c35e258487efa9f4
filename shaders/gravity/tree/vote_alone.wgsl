// Without subgroups, each thread decides for its own bodies.

fn must_open(is_near: bool) -> bool {
    return is_near;
}
