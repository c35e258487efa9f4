//! `run --backwards`.

use super::{ON_CPU, column, text, with_trio};

#[test]
fn a_run_goes_back_and_then_returns_to_where_it_began() {
    for (precision, tolerance) in [("double", 1e-12), ("single", 2e-5)] {
        let sandbox = with_trio();
        let run = format!("run trio.csv --precision {precision} --softening 0 --dt 0.01");
        let end = sandbox.json(&format!("{run} --backwards --until -2 --out past.hdf5 --json"));
        assert_eq!((end["time"].as_f64(), end["steps"].as_u64()), (Some(-2.0), Some(200)));
        sandbox.succeeds("convert past.hdf5 past.csv");
        // The pair turns at half a radian in a unit of time.
        assert!((column(&sandbox, "past.csv", "y")[1] - (-1f64).sin()).abs() < 1e-4);
        sandbox.succeeds("run past.hdf5 --until 0 --out now.csv");
        let (x, y) = (column(&sandbox, "now.csv", "x"), column(&sandbox, "now.csv", "y"));
        assert!((x[1] - 1.0).abs() < tolerance && (y[2] - 9.0).abs() < 9.0 * tolerance, "{precision}: {x:?} {y:?}");
    }
}

#[test]
fn its_series_and_log_count_back_and_carry_on_bit_for_bit() {
    let sandbox = with_trio();
    let outputs = "--backwards --every 0.125 --out s.hdf5 --log log.csv";
    sandbox.succeeds(&format!("run trio.csv {ON_CPU} --until -0.125 {outputs}"));
    let resumed = sandbox.json(&format!("run s_0001.hdf5 --until -0.375 {outputs} --json"));
    assert_eq!(column(&sandbox, "log.csv", "time"), [0.0, -0.125, -0.25, -0.375]);
    assert_eq!(sandbox.json("info s_0003.hdf5 --json")["time"], -0.375);
    assert_eq!(sandbox.json(&format!("run trio.csv {ON_CPU} --backwards --until -0.375 --json")), resumed);
    assert_eq!(sandbox.json(&format!("run trio.csv {ON_CPU} --backwards --steps 50 --json"))["time"], -0.5);
}

#[test]
fn a_snapshot_between_steps_turns_round_at_its_own_time() {
    let sandbox = with_trio();
    sandbox.succeeds(&format!("run trio.csv {ON_CPU} --backwards --until -0.125 --out past.hdf5"));
    sandbox.succeeds("convert past.hdf5 past.csv");
    assert_eq!(sandbox.json("run past.hdf5 --steps 0 --out same.csv --json")["time"], -0.125);
    assert_eq!(text(&sandbox, "same.csv"), text(&sandbox, "past.csv"));
}

#[test]
fn an_end_on_the_wrong_side_is_refused_with_the_fix() {
    let sandbox = with_trio();
    assert!(sandbox.fails(2, &format!("run trio.csv {ON_CPU} --until -1")).contains("--backwards"));
    assert!(sandbox.fails(2, &format!("run trio.csv {ON_CPU} --backwards --until 1")).contains("must be earlier"));
    assert!(sandbox.fails(2, &format!("run trio.csv {ON_CPU} --backwards --until -1e9")).contains("the limit"));
}
