//! A scene's timed events, through `run` and `render`.

use crate::support::Sandbox;

const EVENTFUL: &str = r#"
units = "galactic"
bodies = 1500
simulation = { softening = 0.5, dt = 1 }
galaxy = [{ preset = "dwarf" }]

[[event]]
time = "2.5 Myr"
simulation = { dt = "0.5 Myr", softening = "800 pc" }

[[event]]
time = 4
throw = { mass = "1e9 Msun", position = [0, "9 kpc", 0] }

[[event]]
time = 6
throw = { preset = "dwarf", mass = 2e10, position = [12, 0, 0], velocity = ["-100 km/s", 0, 0] }
"#;

fn eventful() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("scene.toml", EVENTFUL);
    sandbox
}

#[test]
fn each_event_happens_at_the_first_step_that_reaches_its_time() {
    let sandbox = eventful();
    for (end, time, steps, bodies) in [
        ("--until 3", 3.0, 3, 1500),
        ("--until 3.9", 3.9, 4, 1500),
        ("--steps 5", 4.0, 5, 1501),
        ("--until 7", 7.0, 11, 2501),
    ] {
        let json = sandbox.json(&format!("run scene.toml {end} --json"));
        assert_eq!(
            [&json["time"], &json["steps"], &json["bodies"]].map(|it| it.as_f64().unwrap()),
            [time, steps.into(), bodies.into()]
        );
    }
}

#[test]
fn a_change_of_setting_is_that_of_a_run_resumed_with_its_flags() {
    let sandbox = eventful();
    sandbox.succeeds("run scene.toml --until 3.5 --out events.csv");
    sandbox.succeeds("run scene.toml --set event=[] --until 3 --out plain.hdf5");
    sandbox.succeeds("run plain.hdf5 --dt 0.5 --set simulation.softening=800pc --until 3.5 --out flags.csv");
    assert!(sandbox.read("events.csv") == sandbox.read("flags.csv"));
}

#[test]
fn a_snapshot_carries_on_through_the_events_that_are_left() {
    let sandbox = eventful();
    sandbox.succeeds("run scene.toml --until 8 --out whole.csv");
    for stop in ["2.7", "4", "5.2", "7"] {
        sandbox.succeeds(&format!("run scene.toml --until {stop} --out part.hdf5"));
        sandbox.succeeds("run part.hdf5 --until 8 --out rest.csv");
        assert!(sandbox.read("whole.csv") == sandbox.read("rest.csv"), "from {stop}");
    }
}

#[test]
fn a_picture_shows_what_was_thrown_and_runs_back_to_it() {
    let sandbox = eventful();
    sandbox.succeeds("render scene.toml --at 7 --size 64x36 --out first.png");
    sandbox.succeeds("render first.png --size 64x36 --out again.png");
    assert!(sandbox.read("first.png") == sandbox.read("again.png"));
    assert_eq!(sandbox.json("run first.png --json")["bodies"], 2501);
    sandbox.succeeds("render scene.toml --until 7 --seconds 0.2 --size 64x36 --out film.gif");
}

#[test]
fn a_faulty_event_is_shown_at_its_line() {
    let sandbox = eventful();
    for (right, wrong, words) in [
        ("time = 4", "time = 1", "line 12: `event.2.time` is earlier"),
        ("\"0.5 Myr\"", "0", "line 9: `event.1.simulation.dt` is 0"),
        ("softening = \"800", "softning = \"800", "did you mean `softening`"),
        ("\"1e9 Msun\"", "-1", "`event.2.throw.mass` is -1"),
        ("mass = 2e10", "bodies = 1e9, mass = 2e10", "too many"),
        ("throw = { mass", "# throw = { mass", "does nothing"),
    ] {
        sandbox.write("bad.toml", EVENTFUL.replace(right, wrong));
        let output = sandbox.command("run bad.toml --steps 1").output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(words), "{message}");
    }
    let backwards = sandbox.command("run scene.toml --backwards --steps 1").output().unwrap();
    assert!(String::from_utf8_lossy(&backwards.stderr).contains("backwards through timed events"));
}

#[test]
fn a_links_text_gives_the_terminal_no_orders() {
    let message = Sandbox::new().fails(2, "run https://a.example/?scene=%1B[2J --steps 0");
    assert!(message.contains("[2J") && !message.contains('\u{1b}'), "{message}");
}
