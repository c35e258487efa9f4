// Draws each body as a soft disc, straight from the simulation's buffers. The discs add up.

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    @location(1) light: vec3f,
    @location(2) sharpness: f32,
}

// Any smaller, and a moving sprite would flicker as it crossed the pixels.
const SMALLEST_RADIUS = 1.8;
// A large sprite is a small, bright core in a wide glow, as a star is through a telescope.
const SHARPEST = 45.0;

// The profile in `shade_sprite`, integrated over a disc of radius 1.
fn profile_area(sharpness: f32) -> f32 {
    return 3.14159265 * (log(1.0 + sharpness) + sharpness * (0.5 * sharpness - 1.0)) / (sharpness * sharpness * sharpness);
}

@vertex
fn place_sprite(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Corner {
    let body = load_body(instance / COPIES);
    let seen = see(body.position);
    let is_marker = raster.marker_light > 0.0;
    if !seen.is_visible || !(is_marker || body.is_traced || body.paint.light > 0.0) {
        return Corner(NOWHERE, vec2f(), vec3f(), 1.0);
    }
    let nominal = raster.radius * lens.dot_size * clamp(inverseSqrt(seen.distance), 0.7, 3.0);
    var flux = color_of(body) * light_of(body) / footprint_area(seen);
    var wanted = nominal;
    if is_marker {
        wanted = nominal * prominence(body);
        flux = own_color(body) * raster.marker_light * prominence(body) * profile_area(SHARPEST) * wanted * wanted;
    }
    if body.is_traced {
        flux = TRACED_COLOR * max(palette.traced_light, select(0.0, flux.g, is_marker));
    }
    let radius = max(wanted, SMALLEST_RADIUS / raster.picture.x);
    let sharpness = clamp(0.25 * pow(radius * raster.picture.x, 2.0), 1.0, SHARPEST);
    let peak = flux * clearance(seen, 0.02) / (profile_area(sharpness) * radius * radius);
    let offset = quad_corner(vertex);
    return Corner(to_clip(to_pixels(copy_at(instance, seen.place) + offset * radius)), offset, min(peak, vec3f(3e4)), sharpness);
}

@fragment
fn shade_sprite(corner: Corner) -> @location(0) vec4f {
    let inside = max(1.0 - dot(corner.offset, corner.offset), 0.0);
    let core = 1.0 + corner.sharpness * dot(corner.offset, corner.offset);
    return vec4f(corner.light * inside * inside / (core * core * core), 0.0);
}
