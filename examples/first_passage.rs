//! How close two galaxies really come, against the pericentre that their orbit was given.
//!
//! A scene is written as text, changed for each run, and stepped on the GPU. Extended galaxies
//! pull each other less than point masses would, so they pass wider than they were aimed.
//!
//!     cargo run --release --example first_passage

use std::error::Error;

use holmberg::{Gpu, GpuOptions, Structure, scene_from_toml};

fn encounter(pericenter: f64) -> String {
    format!(
        r#"
version = 1
units = "galactic"
bodies = 4096

[encounter]
pericenter = {pericenter}
eccentricity = 1
separation = "120 kpc"

[[galaxy]]
preset = "milky-way"

[[galaxy]]
preset = "milky-way"
"#
    )
}

fn main() -> Result<(), Box<dyn Error>> {
    let gpu = Gpu::new(&GpuOptions::default())?;
    for pericenter in [10.0, 20.0, 40.0] {
        let mut simulation = scene_from_toml(&encounter(pericenter))?.build_for(&gpu)?.start(&gpu)?;
        let mut closest = f64::INFINITY;
        while let Some(separation) = Structure::of(&simulation.bodies()?).separation
            && separation < closest
        {
            closest = separation;
            simulation.step(10)?;
        }
        println!("aimed at {pericenter} kpc, they passed at {closest:.1} kpc, before {:.0} Myr", simulation.time());
    }
    Ok(())
}
