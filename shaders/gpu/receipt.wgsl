// Ends every submission, so that the host can tell whether each of them ran to its end.

@group(0) @binding(0) var<storage, read_write> finished: u32;

@compute @workgroup_size(1)
fn receipt() {
    finished += 1u;
}
