// The step that is about to be taken. Its time is counted and never summed, so batching changes no bit of it.

struct Now {
    steps: u32,
    steps_on_grid: u32,
    origin: f32,
    dt: f32,
}
