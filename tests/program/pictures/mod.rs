//! Stills, figures and films, made as a user makes them.

mod direction;
mod faults;
mod figures;
pub mod films;
mod spheres;
mod stills;

use crate::support::Sandbox;

/// Two small, quick galaxies with a directed film of 20 frames.
const GALAXIES: &str = r#"
version = 1
units = "galactic"
bodies = 4000
restricted = true
simulation = { softening = 0.3, dt = 5 }
encounter = { pericenter = 15, separation = 50 }
galaxy = [{ name = "A", preset = "spiral" }, { name = "B", preset = "spiral", inclination = 60 }]
[film]
fps = 10
title = "Two galaxies"
captions = [{ from = 1, to = 2, text = "They meet" }]
keyframes = [
    { second = 1, time = 90, follow = "A", width = 60 },
    { second = 1.5, time = 90, azimuth = 40, exposure = 1 },
    { second = 2, time = 120, follow = "B" },
]
"#;

pub fn studio() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("two.toml", GALAXIES);
    sandbox
}

/// A decoded PNG, with every channel from 0 to 1.
#[derive(PartialEq)]
struct Picture {
    size: [usize; 2],
    bits: u8,
    levels: Vec<f64>,
}

impl Picture {
    fn read(sandbox: &Sandbox, name: &str) -> Self {
        let mut reader = png::Decoder::new(std::io::Cursor::new(sandbox.read(name))).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        let bits = info.bit_depth as u8;
        let level = |sample: &[u8]| sample.iter().fold(0.0, |sum, byte| 256.0 * sum + f64::from(*byte));
        let levels = bytes.chunks(usize::from(bits / 8)).map(|sample| level(sample) / (f64::from(bits).exp2() - 1.0));
        Self { size: [info.width as usize, info.height as usize], bits, levels: levels.collect() }
    }

    fn mean(&self) -> f64 {
        self.levels.iter().sum::<f64>() / self.levels.len() as f64
    }

    fn mean_difference(&self, other: &[f64]) -> f64 {
        assert_eq!(self.levels.len(), other.len());
        self.levels.iter().zip(other).map(|(a, b)| (a - b).abs()).sum::<f64>() / other.len() as f64
    }
}
