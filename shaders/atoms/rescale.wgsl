// Strains the box, and lets it yield to the pressure by stochastic cell rescaling (Bernetti and Bussi 2020).
// It runs again once the atoms have been tallied in the new box, to note the work that this took.

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var<uniform> drive: Drive;
@group(0) @binding(2) var<uniform> steps: u32;
@group(0) @binding(3) var<storage, read> of_batches: array<Sums>;
@group(0) @binding(4) var<storage, read_write> strain: Strain;
@group(0) @binding(5) var<storage, read_write> energy_before: f32;

// A box that is far from its pressure yields no faster than this in a move.
const MOST_STRAIN = 0.005;

fn yielding(sums: Sums) -> vec3f {
    let axes = max(dot(drive.free, vec3f(1.0)), 1.0);
    var excess = (sums.squares.xyz + sums.moving_squares.xyz) / grid.volume - drive.pressure;
    var noise = normals(hash(hash(~drive.seed) + steps));
    if drive.is_isotropic == 1u {
        excess = vec3f(dot(excess, drive.free) / axes);
        noise = vec3f(noise.x / sqrt(axes));
    }
    let share = drive.compliance / axes;
    return drive.free * (share * excess + sqrt(2.0 * drive.warmth * share / grid.volume) * noise);
}

@compute @workgroup_size(128)
fn rescale(@builtin(local_invocation_index) thread: u32) {
    var sums = Sums();
    for (var batch = thread; batch < arrayLength(&of_batches); batch += 128u) {
        sums = added(sums, of_batches[batch]);
    }
    sums = of_group(sums, thread);
    if thread != 0u {
        return;
    }
    let energy = sums.squares.w - sums.momentum.w;
    if IS_AFTER {
        strain.work += energy - energy_before;
    } else {
        energy_before = energy;
        let change = drive.strain + clamp(yielding(sums), vec3f(-MOST_STRAIN), vec3f(MOST_STRAIN));
        strain.total += vec3i(round(clamp(change, vec3f(-1.0), vec3f(1.0)) / STRAIN_UNIT));
    }
}
