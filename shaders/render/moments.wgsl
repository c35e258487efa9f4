// What a map sums of each body's velocity along the line of sight. Sums have no sign, so each way has a channel.

// Speeds are fractions of three times the fastest that was sampled, and their squares would use few of a sum's steps.
const SQUARE_GAIN = 9.0;

fn moments(receding: f32) -> vec4f {
    return vec4f(1.0, max(receding, 0.0), max(-receding, 0.0), SQUARE_GAIN * receding * receding);
}

fn mean_velocity(sums: vec4f) -> f32 {
    return (sums.y - sums.z) / max(sums.x, 1e-30);
}

fn dispersion(sums: vec4f) -> f32 {
    let mean = mean_velocity(sums);
    return sqrt(max(sums.w / (SQUARE_GAIN * max(sums.x, 1e-30)) - mean * mean, 0.0));
}
