// Added to every shader.

// A dimension of a dispatch ends at 65,535, so long ones are folded into rows of GRID_WIDTH.
// The last row may run past the end: a shader must check its index.
fn group_index(workgroup_id: vec3u) -> u32 {
    return workgroup_id.y * GRID_WIDTH + workgroup_id.x;
}

// By the bits, because Metal's fast-math deletes comparisons with NaN.
fn is_within(value: vec3f, bound: f32) -> bool {
    return all((bitcast<vec3u>(value) & vec3u(0x7fffffffu)) <= vec3u(bitcast<u32>(bound)));
}
