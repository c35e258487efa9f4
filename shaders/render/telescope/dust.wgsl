// Finds where the dust lies along each line of sight, as `splat_dust.wgsl` does.

fn dust_streak(member: u32) -> Streak {
    var streak = Streak();
    if member >= palette.shown {
        return streak;
    }
    let body = load_body(member);
    if body.paint.dust == 0.0 {
        return streak;
    }
    let seen = see(body.position);
    let size = smoothing_length(member, body);
    if seen.is_visible {
        let depth = depth_of(in_depth(seen));
        streak.middle = Blob(seen.place, max(size / seen.footprint, 1.91 / pyramid.picture.x), random(body.row, 0u), false);
        streak.flux[0] = dust_in(member, body) * clearance(seen, size) / footprint_area(seen) * vec4f(1.0, depth, depth * depth, 0.0);
    }
    return streak;
}

@compute @workgroup_size(THREADS)
fn splat_dust(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    deposit_together(thread, dust_streak(group_index(group) * THREADS + thread));
}
