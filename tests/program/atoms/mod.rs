//! Atoms, from a scene or a file to what a run writes.

mod real_data;

use crate::support::{Sandbox, passes_checks, passes_script};

const COPPER: &str = "version = 1\nunits = \"metal\"\n\n[atoms]\npotential = \"copper\"\n\n\
    [lattice]\ncrystal = \"fcc\"\nconstant = \"3.615 Å\"\ncells = [4, 4, 5]\ntemperature = 600\n";

fn with_copper() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("copper.toml", COPPER);
    sandbox
}

#[test]
fn a_lattice_starts_at_its_cohesive_energy_and_temperature() {
    let start = with_copper().json("run copper.toml --steps 0 --json");
    assert_eq!(start["bodies"], 320);
    assert!((start["potential_energy"].as_f64().unwrap() / 320.0 + 3.53998).abs() < 1e-4, "{start}");
    assert!((start["temperature"].as_f64().unwrap() - 600.0).abs() < 0.01, "{start}");
    // At its own lattice constant, the crystal has the pressure of an ideal gas.
    let pressure: f64 = (0..3).map(|axis| start["pressure"][axis].as_f64().unwrap() / 3.0).sum();
    assert!((pressure / 6992.0 - 1.0).abs() < 0.01, "{start}");
}

#[test]
fn a_driven_run_carries_on_from_its_snapshot_bit_for_bit() {
    let sandbox = with_copper();
    let run = "run copper.toml --set simulation.thermostat=langevin --set simulation.temperature=900 --set simulation.barostat=isotropic";
    sandbox.succeeds(&format!("{run} --steps 70 --out whole.data"));
    sandbox.succeeds(&format!("{run} --until 61fs --out part.hdf5"));
    sandbox.succeeds("run part.hdf5 --until 140fs --out resumed.data");
    assert!(sandbox.read("whole.data") == sandbox.read("resumed.data"));
}

/// 30 steps of 108 atoms of copper, under a thermostat, a barostat and a strain. It must always open.
#[test]
fn a_frozen_checkpoint_of_atoms_still_carries_on() {
    let sandbox = Sandbox::new();
    sandbox.write("frozen.hdf5", include_bytes!("checkpoint-version-2.hdf5"));
    let end = sandbox.json("run frozen.hdf5 --steps 20 --json");
    assert_eq!([&end["steps"], &end["bodies"]], [50, 108]);
    for (key, expected) in [("potential_energy", -377.094), ("temperature", 307.06), ("supplied_energy", 1.1682)] {
        assert!((end[key].as_f64().unwrap() / expected - 1.0).abs() < 1e-3, "{key} in {end}");
    }
}

#[test]
#[ignore = "needs Python with numpy"]
fn warm_copper_keeps_its_energy() {
    passes_checks("check_atoms.py", &["energy"]);
}

#[test]
fn settings_of_the_other_kind_and_missing_elements_are_refused_with_the_reason() {
    let sandbox = with_copper();
    sandbox.succeeds("convert copper.toml copper.data");
    for (command, reason) in [
        ("run copper.toml --softening 0.1", "is for gravity, and these are atoms"),
        ("run copper.toml --solver tree", "is for gravity, and these are atoms"),
        ("run plummer --set atoms.potential=copper", "is for `metal` or `lj` units"),
        ("run plummer --set simulation.temperature=300", "is for atoms"),
        ("run plummer --bodies 100 --out stars.data", "a .data file is for atoms"),
        ("run copper.toml --set atoms.potential=coper", "did you mean `copper`?"),
        ("run copper.toml --set simulation.thermostat=langevin", "give `simulation.temperature`"),
        ("run copper.data", "--set atoms.potential=copper"),
        ("run copper.data --set atoms.potential=iron", "type 1 is Cu, and the potential has Fe"),
        ("run copper.data --set atoms.potential=copper --bodies 100", "would leave holes"),
    ] {
        let message = sandbox.fails(2, &format!("{command} --steps 1"));
        assert!(message.contains(reason), "{command}: {message}");
    }
}

#[test]
#[ignore = "needs Python with ASE; set PYTHON to choose the interpreter"]
fn ase_reads_what_we_write_and_we_read_what_it_writes() {
    passes_script("atoms/with_ase.py");
}

#[test]
fn a_dump_of_several_frames_is_measured_and_drawn_between_them() {
    let sandbox = with_copper();
    let run = "run copper.toml --set simulation.strain_rate=[0,0,0.5] --until 0.12 --every 0.04";
    sandbox.succeeds(&format!("{run} --out frame.dump --log run.csv"));
    sandbox.succeeds(&format!("{run} --out again.dump --plot stress-strain=stress.csv"));
    sandbox.write(
        "all.dump",
        (0..4).flat_map(|frame| sandbox.read(&format!("frame_000{frame}.dump"))).collect::<Vec<_>>(),
    );
    let table = |name: &str| {
        let text = String::from_utf8(sandbox.read(name)).unwrap();
        Vec::from_iter(
            text.lines().skip(1).map(|row| Vec::from_iter(row.split(',').map(|cell| cell.parse::<f64>().unwrap()))),
        )
    };
    let [strain, stress] = table("stress.csv")[3][..] else { panic!() };
    let [along_x, _, along_z] = table("run.csv")[3][15..18] else { panic!() };
    assert!((strain - 0.06).abs() < 1e-6 && stress == -along_z, "{strain} {stress}");
    assert!(along_z < along_x && along_x < 0.0, "{along_x} {along_z}");

    sandbox.succeeds(
        "measure all.dump --set atoms.potential=copper --plot pressure=again.csv --plot radial-distribution=g.csv",
    );
    for (again, first) in table("again.csv").iter().zip(table("run.csv")) {
        assert!(again[0] == first[0] && (again[1] - first[10]).abs() < 5.0, "{again:?} {first:?}");
    }
    assert_eq!((table("again.csv").len(), table("g.csv").len()), (4, 160));

    let render = "render all.dump --size 160x90 --no-text --set look.color_by=structure";
    let [between, last] = ["0.1", "0.12"].map(|time| {
        sandbox.succeeds(&format!("{render} --at {time} --out {time}.png"));
        image::open(sandbox.path(&format!("{time}.png"))).unwrap().into_rgb8()
    });
    assert!(between != last && between.pixels().filter(|pixel| pixel[1] > pixel[0].saturating_add(40)).count() > 1000);
    let refusal = sandbox.fails(2, "render all.dump --set look.color_by=energy --out energy.png");
    assert!(refusal.contains("a playback has none"), "{refusal}");
}
