// Moves the operators' clock on, once they have acted.

@group(0) @binding(0) var<storage, read_write> clock: Now;

@compute @workgroup_size(1)
fn count_step() {
    clock.steps++;
    clock.steps_on_grid++;
}
