//! `run`, `info` and `convert`, and the files that they read and write.

mod backwards;
mod checkpoints;
mod faults;
#[cfg(unix)]
mod manual;
mod other_tools;
mod outputs;
mod real_data;

use crate::support::Sandbox;

/// Two unit masses on a circular orbit, and a tracer.
const TRIO: &str = "name,mass,x,y,z,vx,vy,vz\nA,1,-1,0,0,0,-0.5,0\nB,1,1,0,0,0,0.5,0\n=C,0,0,9,0,0.4,0,0\n";
const ON_CPU: &str = "--precision double --softening 0 --dt 0.01";

fn with_trio() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("trio.csv", TRIO);
    sandbox
}

pub fn text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

/// A column of numbers from a CSV file that has no quotes.
pub fn column(sandbox: &Sandbox, file: &str, name: &str) -> Vec<f64> {
    let text = text(sandbox, file);
    let mut rows = text.lines().map(|line| line.split(','));
    let at = rows.next().unwrap().position(|label| label == name).unwrap();
    rows.map(|mut row| row.nth(at).unwrap().parse().unwrap()).collect()
}

pub fn listing(sandbox: &Sandbox) -> Vec<String> {
    let entries = sandbox.path("").read_dir().unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
