//! Carrying on from a snapshot, a checkpoint or an interruption.

use super::{ON_CPU, column, listing, text, with_trio};
use crate::support::Sandbox;

fn assert_restarts_exactly(flags: &str) {
    let sandbox = Sandbox::new();
    let run = format!("run plummer --bodies 300 --dt 0.01 {flags}");
    let whole = sandbox.json(&format!("{run} --until 0.06 --out whole.csv --json"));
    sandbox.succeeds(&format!("{run} --until 0.025 --out half.hdf5"));
    assert_eq!(sandbox.json("run half.hdf5 --until 0.06 --out resumed.csv --json"), whole, "{flags}");
    assert_eq!(text(&sandbox, "resumed.csv"), text(&sandbox, "whole.csv"), "{flags}");
}

#[test]
fn a_snapshot_between_steps_carries_on_bit_for_bit() {
    ["--solver direct", "--solver tree", "--precision double"].into_iter().for_each(assert_restarts_exactly);
}

#[test]
#[ignore = "starts the program 45 times"]
fn every_solver_and_integrator_carries_on_bit_for_bit() {
    for solver in ["--kernel portable", "--solver tree", "--precision double"] {
        for integrator in ["leapfrog", "euler", "symplectic-euler", "rk4", "yoshida4"] {
            assert_restarts_exactly(&format!("{solver} --integrator {integrator}"));
        }
    }
}

#[test]
fn a_resumed_run_adds_to_its_series_and_its_log() {
    let sandbox = with_trio();
    let outputs = "--every 0.1 --out s.hdf5 --log log.csv";
    sandbox.succeeds(&format!("run trio.csv {ON_CPU} --until 0.2 {outputs}"));
    let before = sandbox.read("s_0002.hdf5");
    sandbox.succeeds(&format!("run s_0002.hdf5 --until 0.4 {outputs}"));
    assert_eq!(sandbox.read("s_0002.hdf5"), before);
    assert_eq!(sandbox.json("info s_0004.hdf5 --json")["time"], 0.4);
    assert_eq!(column(&sandbox, "log.csv", "steps"), [0.0, 10.0, 20.0, 30.0, 40.0]);
}

#[test]
fn a_run_that_ends_well_keeps_only_a_named_checkpoint() {
    let sandbox = with_trio();
    sandbox.succeeds(&format!("run trio.csv {ON_CPU} --steps 9 --checkpoint-every 1e-9"));
    sandbox.succeeds(&format!("run trio.csv {ON_CPU} --steps 9 --checkpoint kept.hdf5"));
    assert_eq!(listing(&sandbox), ["kept.hdf5", "trio.csv"]);
}

/// Five steps of `figure-eight` in double precision, in the first format version. It must always open.
#[test]
fn a_frozen_checkpoint_still_carries_on() {
    let sandbox = Sandbox::new();
    sandbox.write("frozen.hdf5", include_bytes!("checkpoint-version-1.hdf5"));
    assert_eq!(sandbox.json("run frozen.hdf5 --steps 2 --json")["steps"], 7);
    sandbox.succeeds("run frozen.hdf5 --until 6.32591398 --out period.csv");
    assert!((column(&sandbox, "period.csv", "x")[0] - 0.97000436).abs() < 1e-4);
}

#[cfg(unix)]
mod signals {
    use super::*;
    use crate::support::Running;

    /// Sends a signal to an endless run once `awaited` exists, and checks the checkpoint that it leaves.
    fn assert_survives(signal: &str, flags: &str, awaited: &str, status: Option<i32>) {
        let sandbox = with_trio();
        let mut command = sandbox.command(&format!("run trio.csv {ON_CPU} --steps 1e9 --out end.csv {flags}"));
        assert_eq!(
            Running::start(&mut command).until(|| sandbox.path(awaited).exists()).signal(signal).end().0,
            status
        );
        let resumed = sandbox.json("run end.checkpoint.hdf5 --steps 3 --json");
        assert_eq!(sandbox.json(&format!("run trio.csv {ON_CPU} --steps {} --json", resumed["steps"])), resumed);
        assert!(!sandbox.path("end.csv").exists());
    }

    #[test]
    fn ctrl_c_and_sigterm_save_a_checkpoint() {
        for signal in ["INT", "TERM"] {
            assert_survives(signal, "--every 1000", "end_0000.csv", Some(1));
        }
    }

    #[test]
    fn a_kill_leaves_the_last_good_checkpoint() {
        assert_survives("KILL", "--checkpoint-every 1e-9", "end.checkpoint.hdf5", None);
    }

    #[test]
    fn a_write_that_runs_out_of_room_leaves_the_last_good_checkpoint() {
        let sandbox = with_trio();
        let run = format!("run trio.csv {ON_CPU} --checkpoint kept.hdf5 --steps");
        sandbox.succeeds(&format!("{run} 5"));
        let good = sandbox.read("kept.hdf5");
        let output = sandbox.command_after("ulimit -f 1", &format!("{run} 9")).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("kept.hdf5: cannot write it"));
        assert_eq!((sandbox.read("kept.hdf5"), listing(&sandbox).len()), (good, 2));
    }
}
