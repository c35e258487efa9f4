//! Cuts the inner part out of any particle file, and writes it in any format.
//!
//!     cargo run --release --example cut_out -- snapshot.hdf5 30kpc inner.csv

use std::error::Error;
use std::path::Path;

use holmberg::{Dimension, ReadOptions, WriteOptions, read_particles, write_particles};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [input, radius, output] = &arguments[..] else {
        return Err("give an input file, a radius and an output file".into());
    };
    let file = read_particles(Path::new(input), &ReadOptions::default())?;
    let bodies = &file.bodies;
    let (center, radius) = (bodies.center_of_mass(), bodies.units.parse(radius, Dimension::Length)?);
    let inside: Vec<usize> =
        (0..bodies.len()).filter(|&body| bodies.positions[body].distance(center) < radius).collect();
    let losses = write_particles(Path::new(output), &bodies.select(&inside), &WriteOptions::default())?;
    for notice in file.notices.iter().chain(&losses) {
        eprintln!("note: {notice}");
    }
    println!("kept {} of {} bodies", inside.len(), bodies.len());
    Ok(())
}
