//! No finished work is destroyed by resuming, by a clash of names, or by a failure.

use super::assert_says;
use crate::files::{column, listing, text};
use crate::support::Sandbox;

#[test]
fn a_series_resumed_at_another_interval_numbers_on() {
    for extension in ["hdf5", "gadget", "tipsy", "csv"] {
        let sandbox = Sandbox::new();
        sandbox.succeeds(&format!("run kepler --until 1 --every 0.125 --out s.{extension}"));
        let read_all = || Vec::from_iter((0..9).map(|number| sandbox.read(&format!("s_000{number}.{extension}"))));
        let (before, until) = (read_all(), if extension == "csv" { 1 } else { 2 });
        let flags = format!("--units nbody --precision double --dt 0.001 --until {until} --every 0.5");
        let notices = sandbox.succeeds(&format!("run s_0008.{extension} {flags} --out s.{extension}")).stderr;
        assert_says(&notices, &["carries on with s_0009"]);
        assert!(read_all() == before, "{extension}");
        let times = &sandbox.json(&format!("info s_*.{extension} --json"))["snapshot_times"];
        assert_eq!(times.as_array().unwrap()[7..], [0.875, 1.0, 1.5, 2.0], "{extension}");
    }
}

#[test]
fn later_snapshots_are_overwritten_only_by_themselves() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("run kepler --until 1 --every 0.25 --out s.hdf5 --log log.csv");
    let last = sandbox.json("run s_0004.hdf5 --steps 0 --json");
    for change in ["--every 0.1", "--every 0.25 --integrator euler"] {
        assert_says(
            &sandbox.fails(2, &format!("run s_0002.hdf5 --until 2 {change} --out s.hdf5")),
            &["s_0003.hdf5", "--out"],
        );
    }
    sandbox.succeeds("run s_0002.hdf5 --until 1.5 --every 0.25 --out s.hdf5");
    assert_eq!(sandbox.json("run s_0004.hdf5 --steps 0 --json"), last);

    let whole = text(&sandbox, "log.csv");
    sandbox.succeeds("run s_0001.hdf5 --until 0.5 --every 0.25 --log log.csv");
    assert_eq!(
        (text(&sandbox, "log.earlier-1.csv"), column(&sandbox, "log.csv", "time")),
        (whole, vec![0.0, 0.25, 0.5])
    );
}

#[test]
fn a_resumed_log_and_plot_keep_their_rows_and_their_grid() {
    let (sandbox, outputs) = (Sandbox::new(), "--log-every 0.25 --log log.csv --plot energies=plot.csv");
    sandbox.succeeds(&format!("run kepler --until 0.6 --out half.hdf5 {outputs}"));
    // A log from an older release has fewer columns.
    let shorter = text(&sandbox, "log.csv")
        .lines()
        .map(|row| row.rsplit_once(',').unwrap().0.to_owned() + "\n")
        .collect::<String>();
    sandbox.write("log.csv", shorter + "0.7,half a ro");
    sandbox.succeeds(&format!("run half.hdf5 --until 1 {outputs}"));
    for name in ["log.csv", "plot.csv"] {
        assert_eq!(column(&sandbox, name, "time"), [0.0, 0.25, 0.5, 0.6, 0.75, 1.0]);
        let widths = Vec::from_iter(text(&sandbox, name).lines().map(|row| row.split(',').count()));
        assert!(widths.iter().all(|&width| width == widths[0]), "{widths:?}");
    }
}

#[test]
fn no_output_takes_the_place_of_an_input_or_of_another_output() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", "version = 1\n");
    std::fs::create_dir(sandbox.path("sub")).unwrap();
    for (command, reason) in [
        ("run kepler --steps 1 --scene mine.toml --log mine.toml", "is an input"),
        ("measure kepler --scene mine.toml --log sub/../mine.toml", "is an input"),
        ("convert kepler o.hdf5 --scene mine.toml --swift-params ./mine.toml", "is an input"),
        ("run kepler --steps 1 --out o.csv --log sub/../o.csv", "two outputs"),
        ("run kepler --until 1 --every 0.5 --out o.csv --log o.csv.series", "two outputs"),
    ] {
        assert_says(&sandbox.fails(2, command), &[reason]);
    }
    assert_eq!((listing(&sandbox).len(), text(&sandbox, "mine.toml").as_str()), (2, "version = 1\n"));
}

#[test]
fn too_many_bodies_to_convert_are_refused_at_once() {
    assert_says(&Sandbox::new().fails(2, "convert plummer big.hdf5 --bodies 1e9"), &["too many", "memory"]);
}

#[cfg(unix)]
mod while_it_runs {
    use super::*;
    use crate::support::Running;

    const ENDLESS: &str = "run kepler --steps 1e9 --log log.csv --log-every 1";

    fn rows(sandbox: &Sandbox) -> usize {
        std::fs::read_to_string(sandbox.path("log.csv")).map_or(0, |log| log.lines().count())
    }

    #[test]
    fn a_folder_that_is_removed_costs_no_steps() {
        for (flags, saved) in [("--checkpoint ck.hdf5", "ck.hdf5"), ("", "end.checkpoint.hdf5")] {
            let sandbox = Sandbox::new();
            std::fs::create_dir(sandbox.path("o")).unwrap();
            let mut run = Running::start(
                &mut sandbox.command(&format!("{ENDLESS} --every 20000 --out o/end.csv {flags} --dt 0.01")),
            );
            run.until(|| rows(&sandbox) > 2).signal("STOP");
            std::fs::remove_dir_all(sandbox.path("o")).unwrap();
            let (status, message) = run.signal("CONT").end();
            assert!(status == Some(1) && message.contains(&format!("is in {saved};")), "{message}");
            assert!(sandbox.json(&format!("run {saved} --steps 0 --json"))["time"].as_f64() > Some(19_999.0));
        }
    }

    #[test]
    fn a_log_has_one_writer_and_nohup_is_obeyed() {
        let sandbox = Sandbox::new();
        let mut run = Running::start(&mut sandbox.command_after("trap '' HUP", ENDLESS));
        run.until(|| rows(&sandbox) > 2).signal("HUP");
        assert_says(&sandbox.fails(2, "run kepler --steps 1 --log log.csv"), &["another run"]);
        let after_hang_up = rows(&sandbox);
        assert_eq!(run.until(|| rows(&sandbox) > after_hang_up + 20).signal("TERM").end().0, Some(1));
        assert_eq!(column(&sandbox, "log.csv", "time")[..3], [0.0, 1.0, 2.0]);
    }
}
