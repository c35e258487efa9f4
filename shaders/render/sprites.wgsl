// Draws each body as a soft disc, straight from the simulation's buffers. The discs add up.

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    @location(1) light: vec3f,
}

// Any smaller, and a moving sprite would flicker as it crossed the pixels.
const SMALLEST_RADIUS = 1.8;
// The profile below, integrated over a disc of radius 1.
const PROFILE_AREA = 0.44879895;

@vertex
fn place_sprite(@builtin(vertex_index) vertex: u32, @builtin(instance_index) member: u32) -> Corner {
    let body = load_body(member);
    let seen = see(body.position);
    let is_marker = raster.marker_light > 0.0;
    if seen.distance <= NEAREST || !(is_marker || body.is_traced || body.paint.light > 0.0) {
        return Corner(NOWHERE, vec2f(), vec3f());
    }
    let nominal = raster.radius * lens.dot_size * clamp(inverseSqrt(seen.distance), 0.7, 3.0);
    var flux = color_of(body) * light_of(body) / (seen.distance * seen.distance);
    var wanted = nominal;
    if is_marker {
        wanted = nominal * prominence(body);
        flux = own_color(body) * raster.marker_light * prominence(body) * PROFILE_AREA * wanted * wanted;
    }
    if body.is_traced {
        flux = TRACED_COLOR * max(palette.traced_light, select(0.0, flux.g, is_marker));
    }
    let radius = max(wanted, SMALLEST_RADIUS / raster.picture.x);
    let peak = flux * clearance(seen, 0.02) / (PROFILE_AREA * radius * radius);
    let offset = quad_corner(vertex);
    return Corner(to_clip(to_pixels(seen.place + offset * radius)), offset, min(peak, vec3f(3e4)));
}

@fragment
fn shade_sprite(corner: Corner) -> @location(0) vec4f {
    let inside = max(1.0 - dot(corner.offset, corner.offset), 0.0);
    var profile = inside * inside * inside;
    profile *= profile;
    if raster.marker_light > 0.0 {
        // A small, bright core in a wide glow.
        let core = 1.0 + 45.0 * dot(corner.offset, corner.offset);
        profile = inside * inside / (core * core * core);
    }
    return vec4f(corner.light * profile, 0.0);
}
