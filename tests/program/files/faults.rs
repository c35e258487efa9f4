//! Bad requests are refused before the work starts, and a failed run loses nothing.

use std::process::Stdio;

use super::{ON_CPU, TRIO, listing, text, with_trio};

#[test]
fn bad_flags_are_refused_with_a_reason() {
    let sandbox = with_trio();
    for (flags, reason) in [
        ("", "--until T or --steps K"),
        ("--steps 1e12", "limit of 1,000,000,000"),
        ("--steps -1", "whole number"),
        ("--steps 1 --until 1", "cannot be used with"),
        ("--until 1e308", "limit is 1,000,000,000"),
        ("--until NaN", "not a finite number"),
        ("--until -1", "before the input's time"),
        ("--until 3Myr", "no physical scale"),
        ("--until 1 --every 0 --out a.csv", "above zero"),
        ("--until 1 --every 1e-300 --out a.csv", "limit is 100,000"),
        ("--until 1 --every 0.5", "needs --out"),
        ("--until 1 --out a.txt", ".hdf5, .gadget, .tipsy, .csv"),
        ("--until 1 --out nowhere/a.csv", "no folder nowhere"),
        ("--until 1 --out a.csv --log ./a.csv", "two outputs"),
        ("--until 1 --checkpoint a.csv", "must be an .hdf5"),
        ("--until 1 --checkpoint-every NaN", "seconds"),
        ("--until 1 --plot seperation=a.csv", "did you mean `separation`"),
    ] {
        let message = sandbox.fails(2, &format!("run trio.csv {ON_CPU} {flags}"));
        assert!(message.contains(reason), "{flags}: {message}");
    }
    assert_eq!(listing(&sandbox), ["trio.csv"]);
}

#[test]
fn an_output_never_overwrites_its_input() {
    let sandbox = with_trio();
    sandbox.write("s_0001.csv", TRIO);
    sandbox.write("scene.toml", "version = 1\n[file]\npath = \"trio.csv\"\n");
    for command in [
        "convert trio.csv ./trio.csv".to_owned(),
        "convert scene.toml trio.csv".to_owned(),
        format!("run trio.csv {ON_CPU} --steps 1 --out trio.csv"),
        format!("run scene.toml {ON_CPU} --steps 1 --log trio.csv"),
        format!("run s_0001.csv {ON_CPU} --until 1 --every 0.5 --out s.csv"),
    ] {
        assert!(sandbox.fails(2, &command).contains("never overwrites"), "{command}");
    }
    assert_eq!([text(&sandbox, "trio.csv"), text(&sandbox, "s_0001.csv")], [TRIO; 2]);
}

#[cfg(unix)]
#[test]
fn an_output_never_replaces_a_link() {
    let sandbox = with_trio();
    sandbox.write("elsewhere", "");
    std::os::unix::fs::symlink("elsewhere", sandbox.path("link.csv")).unwrap();
    assert!(sandbox.fails(2, &format!("run trio.csv {ON_CPU} --steps 1 --log link.csv")).contains("plain file"));
    assert!(sandbox.path("link.csv").is_symlink());
}

#[test]
fn a_run_that_blows_up_names_the_step_and_writes_no_bad_snapshot() {
    let sandbox = with_trio();
    sandbox.write("heavy.csv", "mass,x,y\n1e100,-1,0\n1e100,1,0\n1,0,5\n");
    let message = sandbox
        .fails(1, "run heavy.csv --units nbody --precision double --softening 0 --dt 1e60 --steps 9 --out end.csv");
    assert!(message.contains("NaN in step 1,") && message.contains("--dt"), "{message}");

    // These coast out of single precision's range, which takes a few steps.
    sandbox.write("fast.csv", "mass,x,y,vx\n1e-80,-1,0,1\n1e-80,1,1,-1\n");
    let message = sandbox.fails(1, "run fast.csv --units nbody --softening 0 --dt 1e15 --steps 9000 --out end.csv");
    let last_good = sandbox.json("run end.checkpoint.hdf5 --steps 0 --json")["steps"].as_u64().unwrap();
    assert!(message.contains(&format!("NaN in step {},", last_good + 1)), "{message}");
    assert!(!sandbox.path("end.csv").exists());
}

#[test]
fn ambiguous_units_stop_a_run_but_not_info() {
    let sandbox = with_trio();
    sandbox.write("mixed.csv", "m,x,y,vx,vy\n2e30,0,0,0,0\n6e24,1,0,0,0.0172\n");
    assert!(sandbox.fails(2, "run mixed.csv --steps 1").contains("--units kg,au,au/day"));
    assert!(sandbox.fails(2, "convert mixed.csv out.hdf5").contains("--units kg,au,au/day"));
    let info = sandbox.json("info mixed.csv --json");
    assert_eq!((&info["bodies"], &info["units"]), (&2.into(), &serde_json::Value::Null));
}

#[test]
fn info_convert_and_double_precision_need_no_gpu() {
    let sandbox = with_trio();
    for command in [
        "info trio.csv",
        "convert trio.csv a.hdf5",
        "convert plummer b.csv --bodies 9",
        &format!("run trio.csv {ON_CPU} --steps 1"),
    ] {
        let mut command = sandbox.command(command);
        let command = command
            .env("VK_DRIVER_FILES", "none.json")
            .env("VK_ICD_FILENAMES", "none.json")
            .env("WGPU_BACKEND", "vulkan");
        assert!(command.output().unwrap().status.success());
    }
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let sandbox = with_trio();
    for command in ["info trio.csv", &format!("run trio.csv {ON_CPU} --steps 1 --json")] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status =
            sandbox.command(command).stdin(Stdio::null()).stderr(writer.try_clone().unwrap()).stdout(writer).status();
        assert!(status.unwrap().success());
    }
}
