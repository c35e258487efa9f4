//! A check that cannot fail would be worth nothing.

use pollster::FutureExt;

use super::*;
use crate::testing::gpu;

fn outcome(gpu: &Gpu, name: &str) -> Check {
    trials(gpu).iter().find(|trial| trial.name == name).unwrap().run().block_on()
}

#[test]
fn a_broken_shader_fails_its_check() {
    for (name, right, wrong) in [
        ("portable kernel, tile 64, unequal masses", "stretch < filled", "stretch + UNROLL < filled"),
        ("pair-once kernel, tile 64, equal masses", "(lane + 1u) % LANES", "(lane + 2u) % LANES"),
        ("sort", "countOneBits(alike & (own_bit - 1u))", "countOneBits(alike >> (thread % 32u)) - 1u"),
        ("tree, unequal masses", "fma(-2.5, along", "fma(2.5, along"),
        ("rk4 integrator", "stage.trial * acceleration", "stage.weight * acceleration"),
        ("direct block steps", "demand * share_of(2u * level)", "demand * share_of(3u * level)"),
        ("tree block steps", "level >= tick.lowest &&", "level > tick.lowest &&"),
        ("Lennard-Jones atoms", "4.0 * dot(gone, gone) > skin", "0.2 * dot(gone, gone) > skin"),
        ("embedded atoms, narrow and open", "if ELEMENTS > 1u {", "if ELEMENTS > 2u {"),
        ("crystal structure", "vec4u(4u, 4u, 2u, 0u)", "vec4u(4u, 4u, 2u, 1u)"),
        ("spheres, as a share of wrong pixels", "disc.height + disc.bulge", "disc.height - disc.bulge"),
        ("scan", "carried + scanned.before", "this does not compile"),
    ] {
        assert!(outcome(&gpu(), name).passed, "{name}");
        assert!(!outcome(&gpu().sabotaged(right, wrong).with_runtime_checks(), name).passed, "{name}");
    }
}
