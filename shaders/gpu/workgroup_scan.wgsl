// An exclusive prefix sum over the 256 threads of a workgroup, in three rounds of width 8, 8 and 4.
// The including shader declares `scratch`, at least 512 words of workgroup atomics.

struct Scanned {
    before: u32,
    total: u32,
}

fn workgroup_scan(thread: u32, value: u32) -> Scanned {
    workgroupBarrier();
    atomicStore(&scratch[thread], value);
    workgroupBarrier();
    var before = 0u;
    for (var other = thread & ~7u; other < thread; other++) {
        before += atomicLoad(&scratch[other]);
    }
    if thread % 8u == 7u {
        atomicStore(&scratch[256u + thread / 8u], before + value);
    }
    workgroupBarrier();
    for (var other = (thread / 8u) & ~7u; other < thread / 8u; other++) {
        before += atomicLoad(&scratch[256u + other]);
    }
    if thread % 64u == 63u {
        atomicStore(&scratch[288u + thread / 64u], before + value);
    }
    workgroupBarrier();
    var total = 0u;
    for (var other = 0u; other < 4u; other++) {
        let sum = atomicLoad(&scratch[288u + other]);
        before += select(0u, sum, other < thread / 64u);
        total += sum;
    }
    return Scanned(before, total);
}
