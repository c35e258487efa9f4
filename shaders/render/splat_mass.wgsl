// Splats mass for the `map` look, with its receding and approaching momentum, since sums have no sign.

@compute @workgroup_size(256)
fn splat_mass(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let member = group_index(group) * 256u + thread;
    if member >= palette.shown {
        return;
    }
    let body = load_body(member);
    let seen = see(body.position);
    if seen.distance > NEAREST {
        let receding = clamp(-dot(velocities[body.row].xyz, lens.toward) / palette.high_speed, -1.0, 1.0);
        let amounts = body.paint.mass * body.weight * vec4f(1.0, max(receding, 0.0), max(-receding, 0.0), 0.0);
        deposit(Blob(seen.place, smoothing_length(member, body), amounts, vec3f(), random(body.row, 0u), false));
    }
}
