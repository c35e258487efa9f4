//! Runs whose answers are known, the self-check and the benchmark.

mod real_data;

use crate::support::Sandbox;

#[test]
fn verify_passes_on_this_adapter_and_names_it() {
    let report = Sandbox::new().json("verify --json");
    let checks = report["checks"].as_array().unwrap();
    assert!(checks.iter().all(|check| check["passed"] == true), "{report:#}");
    for part in ["portable kernel, tile 32", "portable kernel, tile 256", "sort", "tree", "rk4", "repeats", "picture"] {
        assert!(checks.iter().any(|check| check["name"].as_str().unwrap().contains(part)), "{part}");
    }
    assert!(!report["adapter"].as_str().unwrap().is_empty());
}

#[test]
fn bench_reports_errors_stages_and_ratios() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "cuda.jsonl",
        "{\"kernel\":\"textbook\",\"bodies\":1024,\"ms_per_step\":2}\n{\"bodies\":1024,\"ms\":3}\n",
    );
    let results = sandbox.json("bench --only direct,tree --kernel auto --bodies 1024 --yardsticks cuda.jsonl --json");
    let steps = results["steps"].as_array().unwrap();
    let (direct, tree) = (&steps[0], steps.last().unwrap());
    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    assert!(number(&direct["p99_error"]) < 1e-5);
    assert!((1e-6..1e-3).contains(&number(&tree["median_error"])));
    assert!(["sort", "nodes", "walk"].iter().all(|stage| number(&tree["stages"][stage]) > 0.0));
    assert_eq!(number(&direct["ratios"][0]["ratio"]), 2.0 / number(&direct["ms_per_step"]));
    assert_eq!(tree["ratios"][0]["yardstick"], "jz-fmm");
}

#[test]
fn bench_times_a_substep_for_one_body_in_a_hundred() {
    let substep = &Sandbox::new().json("bench --only substep --bodies 3000 --json")["substeps"][0];
    assert!((0.003..0.03).contains(&substep["active_share"].as_f64().unwrap()), "{substep}");
    assert!(substep["stages"]["schedule"].as_f64().unwrap() > 0.0, "{substep}");
}

#[test]
#[ignore = "plays the window for half a minute"]
fn bench_plays_the_window_and_moves_a_slider() {
    let window = &Sandbox::new().json("bench --only window --bodies 1000 --json")["window"][0];
    let number = |key: &str| window[key].as_f64().unwrap();
    assert_eq!((number("bodies"), number("full_myr_per_second")), (1000.0, 40.0));
    assert!(number("myr_per_second") > 0.0 && number("plotted_samples") > 0.0, "{window}");
    assert!(number("p99_frame_ms") >= number("median_frame_ms") && number("median_slider_ms") > 0.0, "{window}");
}

#[test]
fn a_run_with_step_levels_counts_them_and_resumes_bit_for_bit() {
    let (sandbox, start) = (Sandbox::new(), "run plummer --bodies 500 --dt 0.1 --step-levels 4");
    let whole = sandbox.json(&format!("{start} --until 0.6 --json"));
    let counts: Vec<u64> = serde_json::from_value(whole["bodies_on_levels"].clone()).unwrap();
    assert!(counts.len() == 4 && counts.iter().sum::<u64>() == 500 && counts[0] < 400, "{counts:?}");
    sandbox.succeeds(&format!("{start} --until 0.25 --out half.hdf5"));
    assert_eq!(sandbox.json("run half.hdf5 --until 0.6 --json"), whole);
    assert!(sandbox.fails(2, &format!("{start} --integrator rk4")).contains("use leapfrog, or 1 level"));
    assert!(sandbox.fails(2, "run plummer --step-levels 13").contains("12"));
    assert!(sandbox.succeeds(&format!("{start} --softening 0 --steps 0")).stderr.contains("takes the shortest step"));
}

#[test]
fn bench_refuses_what_it_cannot_run() {
    let sandbox = Sandbox::new();
    assert!(sandbox.fails(2, "bench --bodies 99999999999").contains("at most"));
    assert!(sandbox.fails(2, "bench --theta NaN").contains("theta"));
    assert!(sandbox.fails(2, "bench --tile-size 100").contains("32, 64"));
    assert!(sandbox.fails(2, "bench --yardsticks missing.jsonl").contains("missing.jsonl"));
}

#[test]
fn an_unknown_adapter_lists_the_real_ones() {
    let message = Sandbox::new().fails(2, "verify --adapter abacus");
    assert!(message.contains("abacus") && message.contains("one of these"), "{message}");
}

#[test]
fn a_missing_adapter_says_what_to_install() {
    let output = Sandbox::new().command("verify").env("WGPU_BACKEND", "webgpu").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("mesa-vulkan-drivers"));
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Sandbox::new().succeeds(&format!("completions {shell}")).stdout;
        assert!(script.contains("render") && script.contains("softening"), "{shell}");
    }
}
