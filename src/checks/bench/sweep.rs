//! Sweeps kernel parameters: each line of the file is `solver input count key=a,b key=c`.
#![allow(clippy::unwrap_used)]
use super::*;
use crate::checks::samples::HARD_INPUTS;
use crate::gravity::ExactGravity;
use crate::settings::Kernel;

pub fn run(gpu: &Gpu, text: &str) {
    for line in text.lines().filter(|line| !line.is_empty()) {
        let words: Vec<&str> = line.split_whitespace().collect();
        let solver = if words[0] == "tree" { Solver::Tree } else { Solver::Direct };
        let input = match words[1] {
            "eq" => Input::EqualMasses,
            "un" => Input::UnequalMasses,
            index => Input::Hard(&HARD_INPUTS[index.parse::<usize>().unwrap()]),
        };
        let mut case = Case::new(input, words[2].parse().unwrap(), solver);
        case.settings.kernel = words[0].parse().unwrap_or(Kernel::Auto);
        let bodies = Arc::new(input.bodies(case.bodies));
        let sample: Vec<usize> = (1..if case.bodies > 5_000_000 { 512 } else { 2048 }).collect();
        let exact = ExactGravity::new(&bodies, &case.settings).felt_by(&sample, &bodies.positions);
        let mut variants: Vec<Vec<(String, f64)>> = vec![vec![]];
        for word in &words[3..] {
            let (keys, values) = word.split_once('=').unwrap();
            let with = |v: &Vec<(String, f64)>, value: &str| {
                let mut v = v.clone();
                v.extend(keys.split('/').zip(value.split('/')).map(|(k, x)| (k.to_owned(), x.parse().unwrap())));
                v
            };
            variants = variants.iter().flat_map(|v| values.split(',').map(move |value| with(v, value))).collect();
        }
        println!("## {line}");
        for variant in variants {
            *crate::tuning::VALUES.lock().unwrap() = variant.iter().cloned().collect();
            let mut settings = case.settings.clone();
            settings.theta = crate::tuning::get("theta", settings.theta);
            settings.tile_size = Some(crate::tuning::get("tile", 0) as u32).filter(|&tile| tile > 0);
            let attempt = || -> Result<String, SimulationError> {
                let begun = Instant::now();
                let mut simulation = Simulation::new(gpu, bodies.clone(), &settings)?;
                let found = simulation.forces()?.accelerations;
                let mut errors: Vec<f64> = sample
                    .iter()
                    .zip(&exact)
                    .map(|(&b, e)| found[b].distance(e.acceleration) / e.acceleration.length())
                    .collect();
                let ready = begun.elapsed().as_secs_f64();
                let ms = median_milliseconds(|steps| simulation.step(steps))?;
                let stages: Vec<String> = simulation
                    .profile_step()?
                    .iter()
                    .map(|s| format!("{} {:.3}", &s.stage[..4], s.milliseconds))
                    .collect();
                let rate = (case.bodies as f64).powi(2) / ms * 1e-6;
                let note = if simulation.solver().note.is_some() { "FELL BACK" } else { "" };
                Ok(format!(
                    "{ms:.4}ms {rate:.0}G setup {ready:.1}s med {:.1e} p99 {:.1e} | {} {note}",
                    quantile(&mut errors, 0.5),
                    quantile(&mut errors, 0.99),
                    stages.join(" ")
                ))
            };
            let name: Vec<String> = variant.iter().map(|(_, value)| format!("{value}")).collect();
            println!("{}: {}", name.join(" "), attempt().unwrap_or_else(|error| error.to_string()));
        }
    }
}
