// The incomplete gamma functions, for orders s between 0 and 1.

// γ(s, y) over yˢe⁻ʸ, for y up to 1.
fn lower_gamma_series(s: f32, y: f32) -> f32 {
    var sum = 1.0;
    for (var n = 11.0; n > 0.0; n -= 1.0) {
        sum = 1.0 + sum * y / (s + n);
    }
    return sum / s;
}

// Γ(s, y) over yˢe⁻ʸ, for y from 1 up, by Legendre's continued fraction.
fn upper_gamma_fraction(s: f32, y: f32) -> f32 {
    var tail = 0.0;
    for (var n = 20.0; n > 0.0; n -= 1.0) {
        tail = n * (n - s) / (y + 2.0 * n + 1.0 - s - tail);
    }
    return 1.0 / (y + 1.0 - s - tail);
}
