// Adds each atom's energy and shear stress to its copy for drawing, as half floats in the velocity's fourth word.

@group(0) @binding(0) var<uniform> sizes: Layout;
@group(0) @binding(1) var<storage, read> slots: array<u32>;
@group(0) @binding(2) var<storage, read> tallies: array<array<vec4f, 2>>;
@group(0) @binding(3) var<storage, read_write> drawn_velocities: array<vec4u>;

@compute @workgroup_size(256)
fn label(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = group_index(group) * 256u + thread;
    if row < sizes.atoms {
        let squares = tallies[slots[row]][0];
        let products = tallies[slots[row]][1].xyz;
        // Von Mises's stress, times the atom's volume.
        let differences = squares.xyz - squares.yzx;
        let shear = sqrt(0.5 * dot(differences, differences) + 3.0 * dot(products, products));
        drawn_velocities[row].w = pack2x16float(clamp(vec2f(squares.w, shear), vec2f(-3e4), vec2f(3e4)));
    }
}
