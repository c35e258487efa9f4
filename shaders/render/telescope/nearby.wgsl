// What changes where the camera is among the stars: haze resolves into stars, and dust into smaller clouds.

@group(0) @binding(12) var<uniform> epoch: Epoch;

// In kpc.
fn distance_of(position: vec3f) -> f32 {
    // The camera is at a distance of 1 in this unit, which is zero in an orthographic view.
    let per_length = lens.scale * lens.convergence;
    return length((position - lens.center) * per_length - lens.toward) / max(per_length * epoch.length, 1e-9);
}

// How far what lies here is resolved, from 0 to 1.
fn nearness(position: vec3f) -> f32 {
    return 1.0 - smoothstep(3.0, 7.0, distance_of(position));
}

// However narrow the view, depths must tell the near side of a galaxy from the far.
fn in_depth(seen: Seen) -> Seen {
    var deep = seen;
    deep.height /= max(4.0 * epoch.length * lens.scale, 1.0);
    return deep;
}
