// The camera, for every shader that places something in the picture.
//
// Places and sizes in the picture are in units of its width, measured right and down from its
// middle, so that nothing here depends on the number of pixels.

struct Lens {
    right: vec3f,
    // The picture's width over the distance to its centre; 0 in an orthographic view.
    convergence: f32,
    up: vec3f,
    // Picture widths per unit of length.
    scale: f32,
    toward: vec3f,
    // One pixel of a 1080p picture, which is what the sizes of stars and lines are given in.
    dot_size: f32,
    center: vec3f,
}

@group(0) @binding(0) var<uniform> lens: Lens;

struct Seen {
    place: vec2f,
    // Towards the viewer from the picture's centre, in picture widths.
    height: f32,
    // From the camera, where the picture's centre is at 1.
    distance: f32,
}

// Anything nearer than this is behind the camera.
const NEAREST = 1e-3;

fn see(position: vec3f) -> Seen {
    let offset = (position - lens.center) * lens.scale;
    if !is_within(offset, 1e18) {
        return Seen(vec2f(), 0.0, -1.0);
    }
    let height = dot(offset, lens.toward);
    let distance = 1.0 - height * lens.convergence;
    return Seen(vec2f(dot(offset, lens.right), -dot(offset, lens.up)) / max(distance, NEAREST), height, distance);
}

// Falls to 0 as the camera comes within a few radii of something, so that it does not pop out of sight.
fn clearance(seen: Seen, radius: f32) -> f32 {
    let reach = radius * lens.convergence + NEAREST;
    return smoothstep(reach, 4.0 * reach, seen.distance);
}
