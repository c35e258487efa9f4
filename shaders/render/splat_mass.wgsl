// Splats mass for the `map` look, with its receding and approaching momentum, since sums have no sign.

// Whether gas that has become stars is left out, and the time now.
@group(0) @binding(10) var<uniform> gas_at: vec2f;
@group(0) @binding(11) var<storage, read> births: array<f32>;

fn has_become_star(row: u32) -> bool {
    return gas_at.x != 0.0 && births[row] != 0.0 && births[row] <= gas_at.y;
}

fn mass_streak(member: u32) -> Streak {
    var streak = Streak();
    if member >= palette.shown {
        return streak;
    }
    let body = load_body(member);
    let seen = see(body.position);
    if seen.is_visible && !has_become_star(body.row) {
        let receding = clamp(-to_view(velocities[body.row].xyz).z / palette.high_speed, -1.0, 1.0);
        streak.middle = Blob(seen.place, smoothing_length(member, body), random(body.row, 0u), false);
        streak.flux[0] = body.paint.mass * body.weight * vec4f(1.0, max(receding, 0.0), max(-receding, 0.0), 0.0);
    }
    return streak;
}

@compute @workgroup_size(THREADS)
fn splat_mass(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    deposit_together(thread, mass_streak(group_index(group) * THREADS + thread));
}
