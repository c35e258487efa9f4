// Adds up one body's partial sums, in a fixed order. The including shader binds `partial_sums`.
//
// In the first of them, a positive w marks an unfinished sum. A negative one is minus one over the longest step that
// the flow of the gas allows.

fn total_of(index: u32, count: u32, slots: u32) -> vec3f {
    var total = vec3f();
    var slot = 0u;
    // Eight reads at a time, because at small N their latency is much of a step.
    for (; slot + 8u <= slots; slot += 8u) {
        var part: array<vec3f, 8>;
        for (var k = 0u; k < 8u; k++) {
            part[k] = partial_sums[(slot + k) * count + index].xyz;
        }
        total += ((part[0] + part[1]) + (part[2] + part[3])) + ((part[4] + part[5]) + (part[6] + part[7]));
    }
    for (; slot < slots; slot++) {
        total += partial_sums[slot * count + index].xyz;
    }
    return total;
}
