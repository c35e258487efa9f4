// Copies the gas's positions out to be sorted. What has become a star goes to the end.

@group(0) @binding(0) var<uniform> law: Law;
@group(0) @binding(1) var<storage, read> slots: array<Slot>;
@group(0) @binding(2) var<storage, read> positions: array<vec4f>;
// Read only if FORMS_STARS.
@group(0) @binding(3) var<storage, read> births: array<f32>;
@group(0) @binding(4) var<storage, read_write> gathered: array<vec4f>;

@compute @workgroup_size(256)
fn gather(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let slot = group_index(group) * 256u + thread;
    if slot < law.count {
        let row = slots[slot].row;
        gathered[slot] = select(positions[row], vec4f(FAR), FORMS_STARS && births[row] != 0.0);
    }
}
