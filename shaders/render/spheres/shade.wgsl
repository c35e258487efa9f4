// Lights the sphere at each sample. Occlusion and shadows come from the grid, so they need no other sample, have no
// seams between tiles, and hold still as the camera moves.

@group(0) @binding(4) var<storage, read> nearest: array<vec2u>;
@group(0) @binding(5) var<storage, read> fullness: array<u32>;
@group(0) @binding(6) var<storage, read_write> light: array<vec4f>;

// Towards the lamp, in view space: above and to the left of the viewer.
const LAMP = vec3f(-0.45, 0.6, 0.66);

// About 1 inside a solid, and 0 in the open.
fn fullness_at(point: vec3f) -> f32 {
    let spot = grid_spot(scene.grid_corner, scene.cell, point);
    var atoms = 0.0;
    for (var corner = 0u; corner < 8u && is_in_grid(spot); corner++) {
        atoms += corner_weight(spot, corner) * f32(fullness[corner_index(spot, corner)]);
    }
    let share = scene.radius / scene.cell;
    return min(5.7 * share * share * share * atoms / WHOLE_ATOM, 1.0);
}

fn in_world(direction: vec3f) -> vec3f {
    return direction.x * lens.right + direction.y * lens.up + direction.z * lens.toward;
}

// The share of light that comes from a direction, judged at ever longer distances from `first` cells.
fn openness(point: vec3f, direction: vec3f, first: f32, count: u32, weight: f32) -> f32 {
    var open = 1.0;
    var distance = first * scene.cell;
    for (var sample = 0u; sample < count; sample++) {
        open *= 1.0 - weight * fullness_at(point + distance * direction);
        distance *= 1.7;
    }
    return open;
}

fn lit(center: vec3f, color: vec3f, normal: vec3f) -> vec3f {
    let outward = in_world(normal);
    let point = center + scene.radius * outward;
    let ambient = openness(point, outward, 0.9, 4u, 0.45);
    let lamp = openness(point + 0.5 * scene.cell * outward, in_world(LAMP), 1.8, 5u, 0.6);
    let sky = mix(vec3f(0.26, 0.24, 0.24), vec3f(0.46, 0.52, 0.62), 0.5 + 0.5 * normal.y) * (0.45 + 0.55 * normal.z);
    let facing = max(dot(normal, LAMP), 0.0);
    let glint = pow(max(dot(normal, normalize(LAMP + vec3f(0.0, 0.0, 1.0))), 0.0), 48.0);
    return color * (ambient * sky + lamp * facing * vec3f(0.86, 0.8, 0.7)) + lamp * glint * mix(color, vec3f(1.0), 0.5) * 0.45;
}

@compute @workgroup_size(16, 8)
fn shade(@builtin(global_invocation_id) id: vec3u) {
    let size = tile.size * tile.supersample;
    if any(id.xy >= size) {
        return;
    }
    let found = nearest[id.y * size.x + id.x].y;
    var color = vec3f(0.003, 0.004, 0.007);
    if found != 0u {
        let sphere = spheres[found - 1u];
        let roots = unpack4x8unorm(sphere.color).rgb;
        color = roots * roots;
        if found <= scene.atoms {
            let offset = offset_in(disc_of(found - 1u), id.xy);
            let normal = vec3f(offset.x, -offset.y, sqrt(max(1.0 - dot(offset, offset), 0.0)));
            color = scene.exposure * lit(sphere.center, color, normal);
        }
    }
    light[id.y * size.x + id.x] = vec4f(color, 0.0);
}
