// Counts a step, for the random numbers of the next.

@group(0) @binding(0) var<storage, read_write> steps: u32;

@compute @workgroup_size(1)
fn tick() {
    steps += 1u;
}
