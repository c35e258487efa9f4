// Longitude across and latitude up. It supplies what `edged.wgsl` does too.
//
// Towards the poles a round blob is drawn out sideways, so it becomes a row of smaller ones. What spills over
// the left or right edge comes in at the other, and what spills over a pole is folded back.

const WRAPS = true;
const LEAST_COSINE = 1e-3;
const LONGEST_ROW = 24.0;
// No level of a pyramid carries a blob further than this many of its widths.
const SPILL = 10.0;

fn flatten(direction: vec3f) -> vec3f {
    let level = length(direction.xz);
    return vec3f(atan2(direction.x, direction.z + 1e-20), -atan2(direction.y, level + 1e-20), 1.0 / max(level, LEAST_COSINE));
}

fn flatten_step(angles: vec2f, step: vec3f) -> vec2f {
    let cosine = max(cos(angles.y), LEAST_COSINE);
    let east = step.x * cos(angles.x) - step.z * sin(angles.x);
    let north = step.y * cosine + sin(angles.y) * (step.x * sin(angles.x) + step.z * cos(angles.x));
    return vec2f(east / cosine, -north) * sqrt(cosine);
}

// The length of the equator.
fn circuit() -> f32 {
    return 6.2831853 / lens.angular_scale;
}

fn between(start: vec2f, end: vec2f) -> vec2f {
    return end - start - vec2f(circuit() * round((end.x - start.x) / circuit()), 0.0);
}

fn across_seam(place: vec2f) -> vec2f {
    return place - vec2f(select(-circuit(), circuit(), place.x > 0.0), 0.0);
}

struct Row {
    count: u32,
    size: f32,
    length: f32,
    // 2 where it spills over a side, and over a pole, and otherwise 1.
    copies: vec2u,
}

// `size` is that of a round blob of the right area.
fn row_of(place: vec2f, size: f32, finest: f32) -> Row {
    let cosine = max(cos(place.y * lens.angular_scale), LEAST_COSINE);
    let height = max(size * sqrt(cosine), min(size, finest));
    // An even row that makes up the rest of the blob's variance.
    let length = min(sqrt(12.0 * max(size * size / cosine - height * height, 0.0)), circuit());
    let each = max(height, 0.5 * length / LONGEST_ROW);
    let spills = abs(place) + vec2f(0.5 * length, 0.0) + SPILL * max(each, finest) > vec2f(0.5, 0.25) * circuit();
    let count = clamp(u32(ceil(0.5 * length / max(each, finest))), 1u, u32(LONGEST_ROW));
    return Row(count, each, length, 1u + vec2u(spills));
}

fn count_parts(place: vec2f, size: f32, finest: f32) -> u32 {
    let row = row_of(place, size, finest);
    return row.count * row.copies.x * row.copies.y;
}

fn part_of(index: u32, place: vec2f, size: f32, finest: f32) -> vec4f {
    let row = row_of(place, size, finest);
    let copy = index / row.count;
    var at = between(vec2f(), place + vec2f(row.length * ((f32(index % row.count) + 0.5) / f32(row.count) - 0.5), 0.0));
    if copy % row.copies.x == 1u {
        at = across_seam(at);
    }
    if copy >= row.copies.x {
        at.y = select(-0.5, 0.5, at.y > 0.0) * circuit() - at.y;
    }
    return vec4f(at, row.size, 1.0 / f32(row.count));
}
