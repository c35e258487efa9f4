// Lists the scenery that the bodies carry. All of it follows from a body's row, place, motion and age, so it moves
// with the body and never flickers. The list's order varies, which the pyramid's integer sums do not show.

struct Features {
    count: atomic<u32>,
    list: array<Feature>,
}

@group(0) @binding(8) var<storage, read_write> features: Features;

// In Myr: how often a cloud lights up.
const CYCLE = 70.0;
// In square kiloparsecs: a cloud's cross-section in a single large spiral.
const USUAL_CLOUD = 0.022;

// A feature that trails behind the body's orbit, as shear would leave it.
fn feature_of(body: Body, seed: u32, size: f32, flux: f32, age: f32) -> Feature {
    let radial = body.position - palette.centers[body.group].xyz;
    let flow = unit_vector(velocities[body.row].xyz - palette.drifts[body.group].xyz);
    let aside = unit_vector(radial) - flow * dot(flow, unit_vector(radial));
    let pitch = 0.12 + 1.0 * pow(random(seed, 7u), 2.5);
    // Near a centre everything is smaller.
    let radius = length(radial) / epoch.length;
    let scaled = size * epoch.length * pow((radius + 0.05) / (radius + 5.0), 0.7);
    let curvature = 1.0 / max(radius * epoch.length, scaled);
    let along = flow * cos(pitch) - aside * sin(pitch);
    let outward = aside * cos(pitch) + flow * sin(pitch);
    // A body's further clouds lie around it.
    let beside = (random(seed, 10u) - 0.5) * along + (random(seed, 11u) - 0.5) * outward;
    let position = body.position + select(2.0 * scaled / size, 0.0, seed == body.row) * beside;
    return Feature(position, scaled, along, flux, outward, age, curvature, hash(seed), 0.0, palette.opacity);
}

fn append(feature: Feature) {
    if feature.flux > 0.0 {
        let place = atomicAdd(&features.count, 1u);
        if place < arrayLength(&features.list) {
            features.list[place] = feature;
        }
    }
}

// A power law with a mean of 1, which gives a few giants among many dwarfs. `rank` is uniform from 0 to 1.
fn richness(rank: f32, slope: f32, least: f32) -> f32 {
    return (1.0 - slope) * pow(rank + least, -slope) / (pow(1.0 + least, 1.0 - slope) - pow(least, 1.0 - slope));
}

// Glowing gas is made as bright as a narrow filter shows it, but from inside a galaxy it is seen as the eye would.
fn dimming(body: Body) -> f32 {
    return mix(0.04, 1.0, smoothstep(2.0, 18.0, distance_of(body.position)));
}

fn list_cloud(member: u32, body: Body, seed: u32, rank: f32) {
    let dust = dust_in(member, body);
    let weight = richness(rank, 0.97, 0.005);
    let near = nearness(body.position);
    let cross_section = dust * weight * palette.opacity * FILAMENT_SHARE / body.paint.cloud_chance;
    // Where each cloud must hold more dust it is larger and stouter, or all would be black twigs.
    let load = body.paint.dust / (body.paint.cloud_chance * USUAL_CLOUD * pow(lens.scale * epoch.length, 2.0));
    let stoutness = clamp(pow(load, 0.4), 1.0, 2.5);
    append(feature_of(body, seed, 0.72 * pow(weight, 0.4) * sqrt(stoutness), cross_section * (1.0 - near), -stoutness));

    // Each burst is another, so the cloud has a new seed for it.
    let cycles = epoch.clock / CYCLE + random(seed, 8u);
    let burst = hash(seed) + u32(i32(floor(cycles)));
    let age = CYCLE * fract(cycles);
    let wealth = richness(random(burst, 0u), 1.25, 0.01);
    let left = 1.0 - smoothstep(0.0, 10.0, spacings[epoch.shown + member]);
    let fading = 1.0 - smoothstep(0.1, 1.0, fract(cycles));
    let flux = body.paint.knot_light * wealth * starlight_at(age).g * emergence(age) * fading * left;
    var stars = feature_of(body, seed, 0.17 * pow(wealth, 0.38), flux * epoch.youth * dimming(body), age);
    stars.seed = hash(burst);
    stars.follows_gas = 1.0;
    append(stars);

    // The stars of its earlier bursts lie all around.
    if rank < 0.3 {
        var field = feature_of(body, seed, 0.3, 28.0 * body.paint.knot_light * epoch.youth * left * dimming(body), 60.0);
        field.follows_gas = 1.0;
        append(field);
    }
}

fn list_nearby(member: u32, body: Body, near: f32) {
    let spacing = spacings[member] * body.paint.smoothing;
    let chance = min(NEARBY_CLOUDS * body.paint.cloud_chance, 1.0);
    let rank = random(body.row, 12u) / chance;
    if rank < 1.0 {
        let weight = richness(rank, 1.5, 0.01);
        var cloud = feature_of(body, body.row, 1.0, near * weight * dust_in(member, body) * palette.opacity / chance, -1.9);
        cloud.size = 2.4 * sqrt(cloud.flux / near) / lens.scale;
        cloud.follows_gas = 1.0;
        append(cloud);
    }
    if random(body.row, 1u) < body.paint.star_chance {
        let stars = stars_of(member, body);
        let age = select(3000.0, max(stars.age, GROUP_LIFE), stars.age > 0.0);
        let flux = stars.flux.g * select(1.0, 1.0 - grouped_share(stars.age), stars.age > 0.0);
        var field = feature_of(body, body.row, 1.0, near * flux * 0.1 * min(distance_of(body.position), 4.0) / body.paint.star_chance, age);
        field.size = spacing;
        field.curvature = 0.0;
        append(field);
    }
}

@compute @workgroup_size(256)
fn list_features(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let member = group_index(group) * 256u + thread;
    if member >= palette.shown {
        return;
    }
    let body = load_body(member);
    let near = nearness(body.position);
    if near > 0.0 {
        list_nearby(member, body, near);
    }
    // Where bodies are few, each carries several clouds.
    let tries = ceil(body.paint.cloud_chance);
    for (var cloud = 0u; cloud < u32(tries); cloud++) {
        let seed = body.row + (cloud << 28u);
        let rank = random(seed, 6u) * tries / body.paint.cloud_chance;
        if rank < 1.0 {
            list_cloud(member, body, seed, rank);
        }
    }
    if random(body.row, 9u) < body.paint.knot_chance {
        let stars = stars_of(member, body);
        if stars.age > 0.0 && stars.age < GROUP_LIFE {
            let wealth = richness(random(body.row, 9u) / body.paint.knot_chance, 0.6, 0.02);
            let flux = stars.flux.g * grouped_share(stars.age) * wealth / body.paint.knot_chance;
            let own = mix(epoch.own_share, 1.0, smoothstep(5.0, 40.0, stars.age));
            var group = feature_of(body, body.row, body.paint.knot_size * pow(wealth, 0.36), own * flux * dimming(body), stars.age);
            // Tracers stay young wherever they go, and must not blaze where there is no gas.
            group.follows_gas = select(0.0, 0.75, body.paint.nature == YOUNG_TRACER);
            append(group);
        }
    }
}
