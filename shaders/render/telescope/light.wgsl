// Splats each body's smooth starlight and dust, and a few sharp stars. What is left to `features.wgsl` is left out.

fn sharp_star(body: Body, seen: Seen, flux: vec3f) -> vec3f {
    let rank = random(body.row, 1u) / body.paint.star_chance;
    let warmth = 0.7 * (random(body.row, 2u) - 0.5);
    let light = flux * body.paint.star_light * luminosity(rank, 0.5) / footprint_area(seen);
    // A star that the camera nears stops brightening, or it would flash as it passed.
    let brightest = 12.0 * lens.dot_size * lens.dot_size;
    return light * vec3f(1.0 + warmth, 1.0, 1.0 - warmth) * brightest / (light.g + brightest) * clearance(seen, 0.02);
}

fn light_streaks(member: u32) -> array<Streak, 2> {
    var smoothed = Streak();
    var sharp = Streak();
    if member >= palette.shown {
        return array(smoothed, sharp);
    }
    let body = load_body(member);
    let seen = see(body.position);
    if !seen.is_visible {
        return array(smoothed, sharp);
    }
    let stars = stars_of(member, body);
    let flux = stars.flux * select(1.0, 1.0 - grouped_share(stars.age), stars.age > 0.0);
    let moments = dust_moments_at(seen.place);
    let dust = dust_in(member, body) * palette.opacity * (1.0 - FILAMENT_SHARE) * porous_share(moments.x);
    // New stars are few among their gas, whose spacing they have.
    let size = smoothing_length(member, body) * select(1.0, 1.0 + smoothstep(10.0, 100.0, stars.age), body.paint.nature == CLOUD);
    let behind = without_leaks(share_behind(in_depth(seen), moments, palette.opacity * porous_share(moments.x)), moments.x);
    let dither = random(body.row, 0u);
    let haze = (1.0 - body.paint.star_chance * body.paint.star_light) * smoothstep(0.3, 5.5, distance_of(body.position));
    smoothed.middle = Blob(seen.place, size / seen.footprint, dither, false);
    smoothed.flux = in_planes(vec4f(flux * haze, dust * (1.0 - nearness(body.position))) * clearance(seen, size) / footprint_area(seen), behind);
    if random(body.row, 1u) < body.paint.star_chance && flux.g > 0.0 {
        sharp.middle = Blob(seen.place, STAR_SIZE * lens.dot_size, dither, true);
        sharp.flux = in_planes(vec4f(sharp_star(body, seen, flux), 0.0), behind);
    }
    return array(smoothed, sharp);
}

@compute @workgroup_size(THREADS)
fn splat_light(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let both = light_streaks(group_index(group) * THREADS + thread);
    var streak = both[0];
    for (var turn = 0u; turn < 2u; turn++) {
        deposit_together(thread, streak);
        streak = both[1];
    }
}
