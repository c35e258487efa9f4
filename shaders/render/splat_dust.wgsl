// Finds where the dust lies along each line of sight: its optical depth, and the sums that give the
// mean and the spread of its distance.

fn dust_streak(member: u32) -> Streak {
    var streak = Streak();
    if member >= palette.shown {
        return streak;
    }
    let body = load_body(member);
    if body.paint.dust == 0.0 {
        return streak;
    }
    let seen = see_sheared(body, heading_of(body));
    let size = smoothing_length(member, body);
    if seen.is_visible {
        let dust = dust_of(body) * clearance(seen, size) / footprint_area(seen);
        let depth = depth_of(seen);
        // Stars read this pyramid from level 1, so nothing may fall in level 0.
        let width = max(size / seen.footprint, 1.91 / pyramid.picture.x);
        streak.middle = Blob(seen.place, width, random(body.row, 0u), false);
        streak.flux[0] = dust * vec4f(1.0, depth, depth * depth, 0.0);
    }
    return streak;
}

@compute @workgroup_size(THREADS)
fn splat_dust(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    deposit_together(thread, dust_streak(group_index(group) * THREADS + thread));
}
