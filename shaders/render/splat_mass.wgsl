// Splats mass for the `map` look, with the moments of its velocity.

struct Mapping {
    // Whether gas that has become stars is left out, and the time now.
    leaves_out_stars: f32,
    time: f32,
    // For a position-velocity cut, and otherwise zero: half the slit's width, in picture widths,
    half_slit: f32,
    // the picture's height likewise, and how far up it a body at `palette.high_speed` would be.
    height: f32,
    rise: f32,
}

@group(0) @binding(10) var<uniform> mapping: Mapping;
@group(0) @binding(11) var<storage, read> births: array<f32>;

fn has_become_star(row: u32) -> bool {
    return mapping.leaves_out_stars != 0.0 && births[row] != 0.0 && births[row] <= mapping.time;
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
        streak.flux[0] = body.paint.mass * body.weight * moments(receding);
        if mapping.half_slit > 0.0 {
            streak.middle.place.y = -receding * mapping.rise;
            streak.flux[0] = vec4f(select(0.0, streak.flux[0].x * mapping.height, abs(seen.place.y) <= mapping.half_slit), vec3f());
        }
    }
    return streak;
}

@compute @workgroup_size(THREADS)
fn splat_mass(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    deposit_together(thread, mass_streak(group_index(group) * THREADS + thread));
}
