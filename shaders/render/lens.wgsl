// The camera, for every shader that places something in the picture.
//
// Places and sizes in the picture are in units of its width, measured right and down from its
// middle, so that nothing here depends on the number of pixels.
//
// Files from `lenses/` supply the projection. Each of these functions takes a vector in view space:
//
//     fn project(point: vec3f) -> Seen
//     fn project_direction(direction: vec3f) -> Seen               a point of the sky: its place and visibility
//     fn project_heading(seen: Seen, heading: vec3f) -> vec2f      which way a small step from `seen` points
//
// They also say how the picture's edges join, as `edged.wgsl` does.

struct LensUniform {
    right: vec3f,
    // The camera's width over its distance from the target; 0 in an orthographic view.
    convergence: f32,
    up: vec3f,
    // Camera widths per unit of length.
    scale: f32,
    toward: vec3f,
    // One pixel of a 1080p picture, which is what the sizes of stars and lines are given in.
    dot_size: f32,
    center: vec3f,
    // Radians of sky per picture width, in the middle of the picture.
    angular_scale: f32,
    // These three are for `spherical.wgsl`: the cosine and sine of the angle from the line of sight up to the picture's middle,
    tilt: vec2f,
    // how far to the right the eye is, over the target's distance, and the largest angle from the middle that is drawn.
    parallax: f32,
    reach: f32,
    // Whether a pinhole keeps surfaces as bright towards its edges.
    is_even: u32,
}

@group(0) @binding(0) var<uniform> lens: LensUniform;

struct Seen {
    // If it is false, the rest means nothing.
    is_visible: bool,
    place: vec2f,
    // The local scale: how many of the camera's widths a picture width spans here.
    footprint: f32,
    // From the camera, where the target is at 1.
    distance: f32,
    // How much nearer than the target it is, in camera widths.
    height: f32,
}

// Anything nearer than this is behind the camera.
const NEAREST = 1e-3;

// View space runs right, up and towards the viewer.
fn to_view(vector: vec3f) -> vec3f {
    return vec3f(dot(vector, lens.right), dot(vector, lens.up), dot(vector, lens.toward));
}

fn see(position: vec3f) -> Seen {
    let offset = (position - lens.center) * lens.scale;
    if !is_within(offset, 1e18) {
        return Seen();
    }
    return project(to_view(offset));
}

// Sizes are divided by the footprint and fluxes by this, which keeps surface brightness the same everywhere.
fn footprint_area(seen: Seen) -> f32 {
    return seen.footprint * seen.footprint;
}

// Falls to 0 as the camera comes within a few radii of something, so that it does not pop out of sight.
fn clearance(seen: Seen, radius: f32) -> f32 {
    let reach = radius * lens.convergence + NEAREST;
    return smoothstep(reach, 4.0 * reach, seen.distance);
}
