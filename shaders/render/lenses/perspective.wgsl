// A pinhole camera. With a convergence of 0 it is infinitely far away, and the view is orthographic.

fn project(point: vec3f) -> Seen {
    let distance = 1.0 - point.z * lens.convergence;
    let place = vec2f(point.x, -point.y) / max(distance, NEAREST);
    // Off the axis a surface is spread over more of the picture than its depth alone would say.
    let slope = place * lens.convergence;
    let secant = select(1.0, sqrt(1.0 + dot(slope, slope)), lens.is_even != 0u);
    // What is near fades by its distance and not its depth, as far aside as any picture reaches.
    return Seen(distance > NEAREST, place, select(distance, distance * inverseSqrt(secant), lens.is_even != 0u), distance * min(secant, 3.0), point.z);
}

fn project_direction(direction: vec3f) -> Seen {
    let ahead = -direction.z;
    var seen = Seen();
    // No field of view reaches further aside.
    seen.is_visible = ahead >= 0.1;
    seen.place = vec2f(direction.x, -direction.y) / (max(ahead, 1e-3) * lens.angular_scale);
    return seen;
}

// Steps are short, so their depth is ignored.
fn project_heading(seen: Seen, heading: vec3f) -> vec2f {
    return vec2f(heading.x, -heading.y);
}
