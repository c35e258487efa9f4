// Finds where the dust lies along each line of sight: its optical depth, and the sums that give the
// mean and the spread of its distance.

@compute @workgroup_size(256)
fn splat_dust(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let member = group_index(group) * 256u + thread;
    if member >= palette.shown {
        return;
    }
    let body = load_body(member);
    if body.paint.dust == 0.0 {
        return;
    }
    let seen = see_sheared(body, heading_of(body));
    let size = smoothing_length(member, body);
    if seen.distance > NEAREST {
        let dust = dust_of(body) * clearance(seen, size) / (seen.distance * seen.distance);
        let depth = depth_of(seen);
        let moments = dust * vec4f(1.0, depth, depth * depth, 0.0);
        // Stars read this pyramid from level 1, so nothing may fall in level 0.
        let width = max(size / seen.distance, 1.91 / pyramid.picture.x);
        deposit(Blob(seen.place, width, moments, vec3f(), random(body.row, 0u), false));
    }
}
