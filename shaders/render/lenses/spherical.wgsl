// A camera that sees all round. Another file lays the sphere flat, for directions that run right, up and ahead:
//
//     fn flatten(direction: vec3f) -> vec3f                radians right and down, and the factor on areas or 0 if unseen
//     fn flatten_step(angles: vec2f, step: vec3f) -> vec2f  the change of those angles, over the root of that factor

fn tilted(vector: vec3f) -> vec3f {
    return vec3f(vector.x, lens.tilt.x * vector.y + lens.tilt.y * vector.z, lens.tilt.y * vector.y - lens.tilt.x * vector.z);
}

fn project(point: vec3f) -> Seen {
    let ray = point * lens.convergence - vec3f(0.0, 0.0, 1.0);
    let distance = length(ray);
    if distance <= NEAREST {
        return Seen();
    }
    // Each direction is seen by a head that is turned towards it.
    let laid = flatten(tilted(normalize(ray - lens.parallax / distance * vec3f(-ray.z, 0.0, ray.x))));
    let footprint = distance * lens.angular_scale / lens.convergence * inverseSqrt(max(laid.z, 1.0));
    return Seen(laid.z > 0.0, laid.xy / lens.angular_scale, footprint, distance, (1.0 - distance) / lens.convergence);
}

fn project_direction(direction: vec3f) -> Seen {
    let laid = flatten(tilted(direction));
    var seen = Seen();
    seen.is_visible = laid.z > 0.0;
    seen.place = laid.xy / lens.angular_scale;
    return seen;
}

fn project_heading(seen: Seen, heading: vec3f) -> vec2f {
    return flatten_step(seen.place * lens.angular_scale, tilted(heading));
}
