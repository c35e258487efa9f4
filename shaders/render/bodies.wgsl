// A body's light and colour, for every shader that draws bodies.
//
// Light is a flux: surface brightness times area in picture widths squared, where a surface
// brightness of 1 is the typical one at the automatic exposure.

struct Palette {
    // The colours of speeds, radii or galaxies.
    ramp: array<vec4f, 16>,
    // Each group's own centre and velocity.
    centers: array<vec4f, 16>,
    drifts: array<vec4f, 16>,
    color_by: u32,
    // The number of entries in `members`.
    shown: u32,
    // The speed at the top of the ramp.
    high_speed: f32,
    // The flux of a traced body; 0 when none is traced.
    traced_light: f32,
    // A factor on the optical depth.
    opacity: f32,
    // The starting radii at the two ends of the ramp.
    inner_radius: f32,
    outer_radius: f32,
}

// Amounts are those of a body with the population's mean mass.
struct Paint {
    inner_color: vec3f,
    light: f32,
    outer_color: vec3f,
    // The dust's cross-section.
    dust: f32,
    // The share of all the mass in a map.
    mass: f32,
    // Turns the distance between neighbours into a Gaussian's width.
    smoothing: f32,
    // The chance of being a sharp star, and the mean flux of one.
    star_chance: f32,
    star_light: f32,
    // The same for star-forming knots, which have a size of their own.
    knot_chance: f32,
    knot_light: f32,
    knot_size: f32,
    // The mass over that of the heaviest body.
    relative_mass: f32,
    // How far a blob is drawn out along the flow, in its own widths.
    streak: f32,
    // How far a body may be moved along the flow.
    slide: f32,
    // What its bodies are to the `telescope` look, and how many clouds one carries there on average.
    nature: u32,
    cloud_chance: f32,
}

struct Attributes {
    weight: f32,
    tags: u32,
}

@group(0) @binding(1) var<uniform> palette: Palette;
// Three for each population: one for each role that its bodies may play.
@group(0) @binding(2) var<storage, read> paints: array<Paint>;
// The rows of the shown bodies, with the top bit set on those that are traced.
@group(0) @binding(3) var<storage, read> members: array<u32>;
@group(0) @binding(4) var<storage, read> positions: array<vec4f>;
@group(0) @binding(5) var<storage, read> velocities: array<vec4f>;
@group(0) @binding(6) var<storage, read> attributes: array<Attributes>;

const TRACED = 0x80000000u;
const TRACED_COLOR = vec3f(2.2, 0.7, 0.1);
const UNTRACED_COLOR = vec3f(0.85, 0.97, 1.18);
// However heavy, one body gives no more light than this many of its kind.
const BRIGHTEST = 30.0;

struct Body {
    row: u32,
    is_traced: bool,
    position: vec3f,
    paint: Paint,
    // Its mass over its population's mean.
    weight: f32,
    // Where it started: 0 at its galaxy's centre, 0.5 at the half-light radius and 1 far away.
    radius: f32,
    group: u32,
    // Uniform from 0 to 1, and shared by bodies that started close together.
    activity: f32,
}

fn load_body(member: u32) -> Body {
    let row = members[member] & ~TRACED;
    let tags = attributes[row].tags;
    return Body(
        row,
        members[member] >= TRACED,
        positions[row].xyz,
        paints[3u * (tags & 0xffffu) + ((tags >> 16u) & 3u)],
        attributes[row].weight,
        (f32((tags >> 18u) & 63u) + 0.5) / 64.0,
        (tags >> 24u) & 15u,
        (f32(tags >> 28u) + 0.5) / 16.0,
    );
}

fn along_ramp(fraction: f32) -> vec3f {
    let place = clamp(fraction * 15.0, 0.0, 14.999);
    return mix(palette.ramp[u32(place)].rgb, palette.ramp[u32(place) + 1u].rgb, fract(place));
}

// Linear red, green and blue whose mean is 1.
fn color_of(body: Body) -> vec3f {
    if palette.traced_light > 0.0 {
        return UNTRACED_COLOR;
    }
    switch palette.color_by {
        case BY_GALAXY: {
            return palette.ramp[body.group].rgb;
        }
        case BY_SPEED: {
            return along_ramp(length(velocities[body.row].xyz) / palette.high_speed);
        }
        case BY_STARTING_RADIUS: {
            return along_ramp((palette.outer_radius - body.radius) / (palette.outer_radius - palette.inner_radius));
        }
        case BY_STEP_LEVEL: {
            return palette.ramp[min(u32(velocities[body.row].w), 15u)].rgb;
        }
        default: {
            return mix(body.paint.inner_color, body.paint.outer_color, smoothstep(0.2, 0.65, body.radius));
        }
    }
}

fn light_of(body: Body) -> f32 {
    return body.paint.light * min(body.weight, BRIGHTEST);
}

// Among a few bodies: 1 for the heaviest, and about a third for one a million times lighter.
fn prominence(body: Body) -> f32 {
    return max(pow(max(body.paint.relative_mass * body.weight, 1e-12), 1.0 / 12.0), 0.3);
}

// Among a few bodies of one kind, each has a colour of its own, unless it outweighs the rest.
fn own_color(body: Body) -> vec3f {
    if palette.color_by != BY_POPULATION || palette.shown > 16u || palette.traced_light > 0.0 {
        return color_of(body);
    }
    let is_sun = body.paint.relative_mass * body.weight > 0.99 && body.paint.mass * body.weight > 0.9;
    return select(palette.ramp[body.row % 16u].rgb, vec3f(1.5, 1.05, 0.45), is_sun);
}

// A body's share of its population's dust: patchy, and little at the centre of a galaxy.
fn dust_of(body: Body) -> f32 {
    return body.paint.dust * (0.4 + 1.2 * body.activity) * smoothstep(0.05, 0.4, body.radius);
}
