//! Scenes and the flags that change them, from the command line.

use crate::support::Sandbox;

const ORBIT: &str = "title = \"Étoile\"\nunits = \"solar\"\n\n[simulation]\nsoftening = 0\ndt = \"1 day\"\n\
    precision = \"double\"\n\n[[body]]\nmass = 1\n\n[[body]]\nmass = \"1 Mjup\"\nposition = [\"1 au\", 0, 0]\n\
    velocity = [0, \"30 km/s\", 0]\n";

#[test]
fn a_printed_scene_runs_as_the_built_in_one_does() {
    let sandbox = Sandbox::new();
    let list = sandbox.succeeds("scenes").stdout;
    assert!(["antennae", "holmberg-1941", "plummer", "lesson-gpu"].iter().all(|name| list.contains(name)), "{list}");
    sandbox.write("mine.toml", sandbox.succeeds("scenes mice").stdout);
    let start = |input: &str| {
        sandbox.succeeds(&format!("run {input} --bodies 300 --precision double --steps 0 --out start.csv"));
        sandbox.read("start.csv")
    };
    assert!(start("mice") == start("mine.toml") && start("mice") != start("mice --seed 2"));
    assert!(sandbox.fails(2, "scenes antenae").contains("did you mean `antennae`?"));
}

#[test]
fn a_scene_is_read_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let windows = ORBIT.replace('\n', "\r\n");
    let utf16: Vec<u8> = format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = windows.chars().map(|letter| letter as u8).collect();
    sandbox.write("plain.toml", ORBIT);
    let expected = sandbox.succeeds("scenes plain.toml").stdout;
    let marked = format!("\u{feff}{windows}").into_bytes();
    for (name, bytes) in
        [("银河.toml", marked), ("wide.TOML", utf16), ("old.toml", latin1), ("notes.txt", ORBIT.into())]
    {
        sandbox.write(name, bytes);
        assert_eq!(sandbox.succeeds(&format!("scenes {name}")).stdout, expected, "{name}");
    }
}

#[test]
fn a_mistake_is_shown_at_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write("typo.toml", ORBIT.replace("softening", "softning").replace('\n', "\r\n"));
    let expected = "error: typo.toml, line 5: unknown key `softning`; did you mean `softening`?\n    \
        5 | softning = 0\n      | ^^^^^^^^\n";
    assert_eq!(sandbox.fails(2, "run typo.toml --steps 1"), expected);
}

#[test]
fn any_number_as_a_flag_is_taken_or_refused_by_name() {
    let sandbox = Sandbox::new();
    for flag in ["--bodies", "--seed", "--softening", "--dt", "--tile-size", "--theta"] {
        for number in ["0", "-1", "0.5", "NaN", "inf", "1e308", "1e999", "99999999999999999999", "x"] {
            let bodies = if flag == "--bodies" { "" } else { "--bodies 9" };
            let outcome = sandbox.run(&format!("run plummer --precision double --steps 1 {bodies} {flag} {number}"));
            let is_refused = outcome.status == Some(2) && outcome.stderr.contains(&format!("{flag} {number}: "));
            assert!(outcome.status == Some(0) || is_refused, "{flag} {number}: {}", outcome.stderr);
        }
    }
}

#[test]
fn too_many_bodies_are_refused_with_the_limit() {
    let message = Sandbox::new().fails(2, "run antennae --steps 1 --bodies 1e9");
    assert!(message.contains("1,000,000,000") && message.contains("at most"), "{message}");
}

#[test]
fn a_file_beside_its_scene_is_found_from_anywhere_and_thinned_with_its_mass() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("données")).unwrap();
    sandbox.succeeds("run plummer --bodies 500 --precision double --steps 0 --out données/amas.csv");
    sandbox.write("données/scène.toml", "units = 'nbody'\nfile.path = 'amas.csv'");
    let notices =
        sandbox.succeeds("run données/scène.toml --bodies 77 --precision double --steps 0 --out few.csv").stderr;
    assert!(
        ["77 of the file's 500", "--softening sets it", "--dt sets it"].iter().all(|part| notices.contains(part)),
        "{notices}"
    );
    let info = sandbox.json("info few.csv --json");
    assert!(info["bodies"] == 77 && (info["total_mass"].as_f64().unwrap() - 1.0).abs() < 1e-12, "{info}");
}

#[test]
fn a_picture_finds_its_particle_file_when_both_have_moved() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("here")).unwrap();
    sandbox.succeeds("run figure-eight --precision double --steps 0 --out here/three.csv");
    sandbox.succeeds("render here/three.csv --size 32x32 --out here/three.png");
    std::fs::rename(sandbox.path("here"), sandbox.path("there")).unwrap();
    assert!(sandbox.succeeds("scenes there/three.png").stderr.contains("has moved"));
    std::fs::remove_file(sandbox.path("there/three.csv")).unwrap();
    assert!(sandbox.fails(2, "scenes there/three.png").contains("a particle file that it needs again"));
}

#[test]
fn the_schema_is_json_that_refuses_unknown_keys() {
    let schema = Sandbox::new().json("schema");
    assert!(schema["additionalProperties"] == false && schema["properties"]["galaxy"]["type"] == "array");
}
