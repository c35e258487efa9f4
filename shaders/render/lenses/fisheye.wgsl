// The distance from the picture's middle is in proportion to the angle from it.

fn flatten(direction: vec3f) -> vec3f {
    let aside = max(length(direction.xy), 1e-12);
    let angle = atan2(aside, direction.z);
    let stretch = select(angle / aside, 1.0, angle < 1e-3);
    return vec3f(stretch * vec2f(direction.x, -direction.y), select(0.0, stretch, angle < lens.reach));
}

fn flatten_step(angles: vec2f, step: vec3f) -> vec2f {
    let angle = max(length(angles), 1e-12);
    let outward = select(angles / angle, vec2f(1.0, 0.0), angle < 1e-3);
    let around = vec2f(-outward.y, outward.x);
    let stretch = select(angle / sin(angle), 1.0, angle < 0.01);
    let across = vec2f(step.x, -step.y);
    let moved = (dot(across, outward) * cos(angle) - step.z * sin(angle)) * outward + stretch * dot(across, around) * around;
    return moved * inverseSqrt(stretch);
}
