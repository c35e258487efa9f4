// Draws the paths of a few bodies as thin lines that fade with age.

struct Stroke {
    start: vec3f,
    // The body's place among the shown ones.
    member: u32,
    end: vec3f,
    strength: f32,
}

@group(0) @binding(8) var<storage, read> strokes: array<Stroke>;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) across: f32,
    @location(1) light: vec3f,
}

// Half of a line's width, in 1080p pixels.
const HALF_WIDTH = 2.0;

@vertex
fn place_stroke(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Corner {
    let index = instance / COPIES;
    let stroke = strokes[index];
    let corner = quad_corner(vertex);
    // Two strokes take one direction where they meet, and so leave no gap.
    let before = strokes[select(max(index, 1u) - 1u, index, corner.x > 0.0)];
    let after = strokes[select(index, min(index + 1u, raster.strokes - 1u), corner.x > 0.0)];
    let behind = see(select(stroke.start, before.start, before.member == stroke.member));
    let ahead = see(select(stroke.end, after.end, after.member == stroke.member));
    let start = see(stroke.start);
    let end = see(stroke.end);
    if !start.is_visible || !end.is_visible || min(start.distance, end.distance) <= 20.0 * NEAREST {
        return Corner(NOWHERE, 0.0, vec3f());
    }
    let along = between(behind.place, ahead.place) * raster.picture.x + 1e-9;
    let wanted = HALF_WIDTH * lens.dot_size * raster.picture.x;
    let half_width = max(wanted, 1.5);
    let aside = normalize(vec2f(-along.y, along.x)) * corner.y * half_width;
    let first = copy_at(instance, start.place);
    let last = select(end.place, first + between(start.place, end.place), WRAPS);
    let pixel = to_pixels(select(first, last, corner.x > 0.0)) + aside;
    let light = own_color(load_body(stroke.member)) * raster.trail_light * stroke.strength * wanted / half_width;
    return Corner(to_clip(pixel), corner.y, light);
}

@fragment
fn shade_stroke(corner: Corner) -> @location(0) vec4f {
    let inside = max(1.0 - corner.across * corner.across, 0.0);
    return vec4f(corner.light * inside * inside * inside, 0.0);
}
