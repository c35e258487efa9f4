// Without subgroups, each thread decides for its own bodies.

fn any_thread(is_near: bool) -> bool {
    return is_near;
}
