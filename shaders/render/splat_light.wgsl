// Splats starlight and dust for the `photo` look.

const KNOT_PINK = vec3f(1.5, 0.52, 0.98);
const CLUSTER_BLUE = vec3f(0.55, 0.85, 1.6);
// From one blob of a streak to the next, in their own widths.
const STREAK_STEP = 1.8;

// A few bodies are also seen alone: as a traced body, a star-forming knot or a sharp star.
// Gives the flux and the width, or zeros.
fn spot_of(body: Body, seen: Seen, color: vec3f, gas: f32) -> vec4f {
    let paint = body.paint;
    let rank = random(body.row, 1u);
    let dimming = 1.0 / footprint_area(seen);
    let point_size = STAR_SIZE * lens.dot_size;
    if body.is_traced {
        return vec4f(TRACED_COLOR * palette.traced_light, point_size);
    }
    // Knots crowd into the active patches, and are pink in the most active.
    let knot_chance = 4.0 * paint.knot_chance * pow(body.activity, 3.0);
    if rank < knot_chance {
        let brightness = luminosity(rank / knot_chance, 0.65);
        let tint = select(CLUSTER_BLUE, KNOT_PINK, random(body.row, 2u) < body.activity * body.activity);
        let size = paint.knot_size * pow(brightness, 0.3) * lens.scale;
        // Stars form where the gas is dense, and few in a bulge.
        let vigor = smoothstep(0.15, 0.45, body.radius) * 2.0 * gas / (gas + 2.5);
        let flux = paint.knot_light * brightness * vigor * dimming * clearance(seen, size);
        return vec4f(tint * flux, length(vec2f(size / seen.footprint, point_size)));
    }
    if 1.0 - rank < paint.star_chance {
        let warmth = 0.7 * (random(body.row, 2u) - 0.5);
        let flux = paint.star_light * luminosity((1.0 - rank) / paint.star_chance, 0.5) * dimming;
        // A star that the camera nears stops brightening, or it would flash as it passed.
        let brightest = 150.0 * lens.dot_size * lens.dot_size;
        let held = flux * brightest / (flux + brightest) * clearance(seen, 0.02);
        return vec4f(color * vec3f(1.0 + warmth, 1.0, 1.0 - warmth) * held, point_size);
    }
    return vec4f();
}

// A body's smooth light and dust, and its spot.
fn light_streaks(member: u32) -> array<Streak, 2> {
    var smoothed = Streak();
    if member >= palette.shown {
        return array(smoothed, smoothed);
    }
    let body = load_body(member);
    let heading = heading_of(body);
    let seen = see_sheared(body, heading);
    if !seen.is_visible {
        return array(smoothed, smoothed);
    }
    let size = smoothing_length(member, body);
    let width = size / seen.footprint;
    let color = color_of(body);
    let fading = clearance(seen, size) / footprint_area(seen);
    let dust = dust_moments_at(seen.place);
    let behind = select(share_behind(seen, dust, palette.opacity), 0.0, body.is_traced);
    let dither = random(body.row, 0u);
    smoothed.middle = Blob(seen.place, width, dither, false);
    smoothed.flux = in_planes(vec4f(color * light_of(body), dust_of(body) * palette.opacity) * fading, behind);
    smoothed.is_dust = body.paint.light == 0.0;
    // Gas is sheared into filaments, so dust and young stars are each a row of blobs along their flow.
    if body.paint.streak * width * pyramid.picture.x > 0.5 {
        smoothed.reach = body.paint.streak;
        smoothed.step = STREAK_STEP * width * project_heading(seen, to_view(heading));
    }
    let spot = spot_of(body, seen, color, dust.x);
    let alone = Blob(seen.place, spot.a, dither, true);
    return array(smoothed, Streak(alone, vec2f(), 0.0, false, in_planes(vec4f(spot.rgb, 0.0), behind)));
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
