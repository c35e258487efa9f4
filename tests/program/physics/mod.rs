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
