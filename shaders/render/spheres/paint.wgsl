// Gives each atom that is shown its colour and adds it to the grid, and strings the beads of the box.

@group(0) @binding(0) var<uniform> scene: Spheres;
// The rows of the shown atoms, with the top bit set on those that are traced.
@group(0) @binding(1) var<storage, read> members: array<u32>;
@group(0) @binding(2) var<storage, read> positions: array<vec4f>;
// The fourth word has an atom's energy and its stress, as half floats.
@group(0) @binding(3) var<storage, read> velocities: array<vec4u>;
// The low half of the second word is the population.
@group(0) @binding(4) var<storage, read> attributes: array<vec2u>;
@group(0) @binding(5) var<storage, read> population_colors: array<vec4f>;
@group(0) @binding(6) var<storage, read> orders: array<vec2f>;
@group(0) @binding(7) var<storage, read_write> spheres: array<Sphere>;
@group(0) @binding(8) var<storage, read_write> fullness: array<atomic<u32>>;

const TRACED = 0x80000000u;

fn along_ramp(value: f32) -> vec3f {
    let place = clamp(15.0 * (value - scene.low) / (scene.high - scene.low), 0.0, 14.999);
    return mix(scene.ramp[u32(place)].rgb, scene.ramp[u32(place) + 1u].rgb, fract(place));
}

fn color_of(row: u32) -> vec3f {
    switch scene.color_by {
        case BY_SPEED: {
            return along_ramp(length(bitcast<vec3f>(velocities[row].xyz)));
        }
        case BY_ENERGY: {
            return along_ramp(unpack2x16float(velocities[row].w).x);
        }
        case BY_STRESS: {
            return along_ramp(unpack2x16float(velocities[row].w).y);
        }
        case BY_CENTROSYMMETRY: {
            return along_ramp(orders[row].y);
        }
        case BY_STRUCTURE: {
            return scene.ramp[u32(orders[row].x)].rgb;
        }
        default: {
            return population_colors[attributes[row].y & 0xffffu].rgb;
        }
    }
}

fn bead(index: u32) -> Sphere {
    let each = scene.beads / 12u;
    let edge = index / each;
    let along = f32(index % each) / f32(each - 1u);
    let fractions = vec3f(along, f32(edge & 1u), f32((edge >> 1u) & 1u));
    let turned = select(select(fractions, fractions.zxy, edge / 4u == 1u), fractions.yzx, edge / 4u == 2u);
    return Sphere(scene.origin + scene.edges * turned, 0xffa0968cu);
}

@compute @workgroup_size(256)
fn paint(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group_index(group) * 256u + thread;
    if index >= scene.atoms {
        if index < scene.atoms + scene.beads {
            spheres[index] = bead(index - scene.atoms);
        }
        return;
    }
    let row = members[index] & ~TRACED;
    let center = positions[row].xyz;
    if dot(center, scene.slice_from) > scene.slice_at || (scene.hidden < 16u && u32(orders[row].x) == scene.hidden) {
        spheres[index] = Sphere(center, 0u);
        return;
    }
    let traced = select(vec3f(0.3, 0.33, 0.38), vec3f(1.0, 0.35, 0.03), members[index] >= TRACED);
    spheres[index] = Sphere(center, pack4x8unorm(vec4f(sqrt(select(color_of(row), traced, scene.has_traced == 1u)), 1.0)));
    let spot = grid_spot(scene.grid_corner, scene.cell, center);
    for (var corner = 0u; corner < 8u && is_in_grid(spot); corner++) {
        atomicAdd(&fullness[corner_index(spot, corner)], u32(WHOLE_ATOM * corner_weight(spot, corner) + 0.5));
    }
}
