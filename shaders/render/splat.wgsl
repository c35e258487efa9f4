// What the passes that splat into a pyramid share.

@group(0) @binding(8) var<uniform> pyramid: Pyramid;
@group(0) @binding(9) var<storage, read_write> sums: Sums;

// A row of blobs that fade towards its ends.
struct Streak {
    middle: Blob,
    // From one blob to the next, and how many there are on each side of the middle.
    step: vec2f,
    reach: f32,
    // Whether all its flux is in channel 3.
    is_dust: bool,
    flux: array<vec4f, PLANES>,
}

var<workgroup> streaks: array<Streak, THREADS>;

// Deposits every `stride`th blob of a streak, from the `first`.
fn deposit_streak(middle: Blob, step: vec2f, reach: f32, first: u32, stride: u32, channel: u32, flux: vec4f) {
    for (var part = f32(first) - reach; part <= reach; part += f32(stride)) {
        var blob = middle;
        blob.place += part * step;
        deposit(blob, channel, flux * (reach + 1.0 - abs(part)) / ((reach + 1.0) * (reach + 1.0)));
    }
}

// Deposits every thread's streak. All of the workgroup must call it.
//
// On a GPU, neighbouring threads take the channels of one streak, so that their atomics fall side by side and
// reach the memory as one. A CPU gains nothing by that, so there a thread takes four channels of its own streak.
fn deposit_together(thread: u32, own: Streak) {
    if SPAN == 4u {
        var fluxes = own.flux;
        for (var plane = 0u; plane < PLANES; plane++) {
            if any(fluxes[plane] > vec4f()) {
                deposit_streak(own.middle, own.step, own.reach, 0u, 1u, 4u * plane, fluxes[plane]);
            }
        }
    } else {
        streaks[thread] = own;
        workgroupBarrier();
        let lane = thread % CHANNELS;
        for (var owner = thread / CHANNELS; owner < THREADS; owner += THREADS / CHANNELS) {
            // Dust has one channel and many blobs, so its threads take a blob each.
            let is_dust = streaks[owner].is_dust;
            let channel = select(lane, 3u, is_dust);
            let flux = streaks[owner].flux[channel / 4u][channel % 4u];
            if flux > 0.0 {
                let share = select(vec2u(0u, 1u), vec2u(lane, CHANNELS), is_dust);
                let step = streaks[owner].step;
                deposit_streak(streaks[owner].middle, step, streaks[owner].reach, share.x, share.y, channel, vec4f(flux));
            }
        }
        workgroupBarrier();
    }
}

// Depth from 0 to 1, with the finest steps near the picture's centre.
fn depth_of(seen: Seen) -> f32 {
    return 0.5 - 0.5 * seen.height / (1.0 + abs(seen.height));
}
