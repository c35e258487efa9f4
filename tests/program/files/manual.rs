//! Every command and scene in the README and the docs is run, scaled down.
//!
//! Each page runs from top to bottom in a folder of its own, beside stand-ins for a reader's files.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::Sandbox;

const BODIES: &str = "1500";
/// Simulated times are shortened by this factor, and keep their units.
const HASTE: f64 = 1e-3;

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut pages: Vec<_> = docs.filter(|path| path.extension().is_some_and(|kind| kind == "md")).collect();
    pages.sort();
    pages.insert(0, root.join("README.md"));
    pages
}

/// The files that the docs speak of without making them.
fn stand_ins() -> Sandbox {
    let sandbox = Sandbox::new();
    let mut table = "mass,x,y,z,vx,vy,vz,population\n".to_owned();
    for row in 0..60_000 {
        let [x, y, z] = [1.0, 2.1, 3.7].map(|rate: f64| 20.0 * (rate * f64::from(row)).sin());
        writeln!(table, "1e-3,{x},{y},{z},{},{},0,{}", -9.0 * y, 9.0 * x, if row < 40_000 { "halo" } else { "disc" })
            .unwrap();
    }
    sandbox.write("table.csv", table);
    sandbox.succeeds("convert table.csv galaxy.gadget --units gadget");
    for name in ["galaxy.dat", "galaxy_littleendian.dat"] {
        sandbox.write(name, sandbox.read("galaxy.gadget"));
    }
    sandbox.write("galaxy.param", "TimeMax 0.003\nSofteningHalo 1.0\nSofteningDisk 0.4\n");
    sandbox.succeeds("convert plummer stars.csv --bodies 100");
    sandbox.succeeds(&format!("convert evrard ball.gadget --bodies {BODIES}"));
    sandbox.write("gassphere.dat", sandbox.read("ball.gadget"));
    std::fs::create_dir(sandbox.path("output")).unwrap();
    sandbox.succeeds(&format!("run antennae --bodies {BODIES} --until 4Myr --every 2Myr --out output/snapshot.hdf5"));
    sandbox
}

/// A command's arguments, which the shell has split and expanded.
struct Arguments(Vec<String>);

impl Arguments {
    fn of(command: &str) -> Self {
        let script = format!("holmberg() {{ for word; do echo \"$word\"; done; }}; {command}");
        let output = Command::new("sh").args(["-f", "-c", &script]).env("SLURM_ARRAY_TASK_ID", "0").output().unwrap();
        assert!(output.status.success(), "{command}");
        Self(String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect())
    }

    fn value(&mut self, flag: &str) -> Option<&mut String> {
        let at = self.0.iter().position(|word| word == flag)?;
        self.0.get_mut(at + 1)
    }

    fn set(&mut self, flag: &str, value: &str) {
        match self.value(flag) {
            Some(old) => *old = value.to_owned(),
            None => self.0.extend([flag, value].map(str::to_owned)),
        }
    }

    fn scale_down(&mut self) {
        for flag in ["--until", "--every", "--log-every", "--at"] {
            if let Some(time) = self.value(flag) {
                let (number, unit) =
                    time.split_at(time.find(|c: char| c.is_alphabetic() && c != 'e').unwrap_or(time.len()));
                *time = format!("{}{unit}", number.trim().parse::<f64>().unwrap() * HASTE);
            }
        }
        let command = self.0.first().cloned().unwrap_or_default();
        // Atoms from a file cannot be thinned.
        let is_fixed = self.0.get(1).is_some_and(|input| input.ends_with(".data"));
        if !is_fixed && (matches!(&*command, "run" | "render" | "bench") || self.value("--bodies").is_some()) {
            self.set("--bodies", BODIES);
        }
        if let Some(steps) = self.value("--steps").filter(|steps| *steps != "0") {
            *steps = "2".into();
        }
        if command == "render" {
            self.set("--size", "320x180");
            let out = self.value("--out").unwrap().clone();
            if [".mp4", ".gif", ".mov", "#", "%"].iter().any(|sign| out.contains(sign))
                || self.value("--frames").is_some()
            {
                self.set("--frames", "0..2");
            } else if self.value("--at").is_none() && !self.0[1].ends_with(".png") {
                self.set("--at", "0");
            }
        }
    }

    fn opens_window(&self) -> bool {
        let commands =
            ["run", "render", "measure", "info", "convert", "scenes", "bench", "verify", "schema", "completions"];
        self.0.first().is_none_or(|first| !commands.contains(&first.as_str()) && !self.0.contains(&"--help".into()))
    }
}

fn run_line(sandbox: &Sandbox, line: &str) -> Result<(), String> {
    let command = line.split(" | ").next().unwrap();
    let (command, saved_as) =
        command.split_once(" > ").map_or((command, None), |(command, file)| (command, Some(file)));
    let mut arguments = Arguments::of(command);
    arguments.scale_down();
    let output = sandbox.command("").args(&arguments.0).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    // With no display, a window gets as far as opening its input.
    if !(output.status.success() || (arguments.opens_window() && message.contains("display"))) {
        return Err(format!("{line}\n  as {}\n  {message}", arguments.0.join(" ")));
    }
    if let Some(name) = saved_as.and_then(|file| Path::new(file.split_whitespace().next()?).file_name()?.to_str()) {
        sandbox.write(name, output.stdout);
    }
    Ok(())
}

fn run_scene(sandbox: &Sandbox, text: &str) -> Result<(), String> {
    let name = text.lines().next().and_then(|first| first.strip_prefix("# ")).filter(|name| name.ends_with(".toml"));
    let name = name.unwrap_or("scene.toml");
    let table: toml::Table = text.parse().map_err(|error| format!("{text}{error}"))?;
    let has_bodies =
        ["galaxy", "sphere", "cloud", "body", "file", "lattice"].iter().any(|key| table.contains_key(*key));
    let galaxies = "[encounter]\npericenter = 20\neccentricity = 1\n[[galaxy]]\n[[galaxy]]\n";
    sandbox.write(
        name,
        if has_bodies { text.to_owned() } else { format!("version = 1\nunits = \"galactic\"\n{text}\n{galaxies}") },
    );
    run_line(sandbox, &format!("holmberg run {name} --steps 1")).map_err(|failure| format!("{text}{failure}"))
}

#[test]
#[ignore = "runs the program for every example in the docs, which takes minutes without a GPU"]
fn every_command_and_scene_in_the_docs_runs() {
    let (stand_ins, mut outcomes, mut self_contained) = (stand_ins(), Vec::new(), HashSet::new());
    for page in pages() {
        let sandbox = Sandbox::new();
        assert!(Command::new("cp").arg("-R").args([stand_ins.path("."), sandbox.path("")]).status().unwrap().success());
        let text = std::fs::read_to_string(&page).unwrap().replace("\\\n", " ");
        let mut record =
            |outcome: Result<(), String>| outcomes.push(outcome.map_err(|why| format!("{}: {why}", page.display())));
        for (language, block) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
            let commands = block.lines().map(str::trim).filter(|line| line.split(' ').next() == Some("holmberg"));
            // Slow commands that read and write nothing need not run again for each page.
            let is_new = |line: &&str| {
                !(line.contains(" verify") || line.contains(" bench")) || self_contained.insert((*line).to_owned())
            };
            match language {
                "sh" => commands.filter(is_new).for_each(|line| record(run_line(&sandbox, line))),
                "toml" => record(run_scene(&sandbox, block)),
                _ => {}
            }
        }
    }
    let failures: Vec<String> = outcomes.iter().filter_map(|outcome| outcome.clone().err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(outcomes.len() > 30, "only {} examples were found", outcomes.len());
}
