//! `--vary`: a run for each value of a key, or for each point of a grid, and a table of what came of them.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::atomic::Ordering;

use serde_json::{Map, Value, json};

use super::schedule::Request;
use super::{RunArgs, run_once};
use crate::analysis::Outcome;
use crate::cli::destinations::Destinations;
use crate::cli::measure::{PlotFile, failed_write};
use crate::cli::summary::Summary;
use crate::cli::{Failure, console};
use crate::formats::text_cell;
use crate::scene::{Assignment, Scene, split_values};
use crate::units::grouped;

const MOST_RUNS: usize = 10_000;

/// The value of `--vary`.
#[derive(Clone)]
pub struct Variation {
    key: String,
    values: Vec<String>,
}

impl FromStr for Variation {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let advice = "write a key and its values, such as encounter.pericenter=10kpc,20kpc,40kpc";
        let (key, values) = text.split_once('=').ok_or(advice)?;
        let values = Some(split_values(values)).filter(|values| !values.contains(&"")).ok_or(advice)?;
        Ok(Self { key: key.trim().to_owned(), values: values.into_iter().map(str::to_owned).collect() })
    }
}

/// One run of the sweep.
struct Point {
    args: RunArgs,
    /// Each key's value, as it was typed and as the scene has it.
    typed: Vec<String>,
    values: Map<String, Value>,
}

fn numbered(path: &Path, number: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number:03}"));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

impl Point {
    /// The run with this number, from 1. The last key changes fastest.
    fn new(args: &RunArgs, number: usize) -> Result<(Self, Scene), Failure> {
        let (mut own, mut typed, mut rest) = (args.clone(), Vec::new(), number - 1);
        for Variation { key, values } in args.vary.iter().rev() {
            let value = &values[rest % values.len()];
            own.options.set.push(Assignment::flag(format!("--vary {key}={value}"), key, value));
            typed.insert(0, value.clone());
            rest /= values.len();
        }
        let paths = own.out.iter_mut().chain(&mut own.checkpoint).chain(own.measured.paths_mut());
        paths.for_each(|path| *path = numbered(path, number));
        let scene = own.options.open(&own.input)?;
        Request::new(&own, &scene)?;
        let value = |(Variation { key, .. }, typed): (&Variation, &String)| {
            (key.clone(), scene.get(key).map_or(json!(typed), |value| json!(value)))
        };
        let values = args.vary.iter().zip(&typed).map(value).collect();
        Ok((Self { args: own, typed, values }, scene))
    }
}

fn count_runs(variations: &[Variation]) -> Result<usize, Failure> {
    let is_repeated =
        |(index, one): &(usize, &Variation)| variations[..*index].iter().any(|other| other.key == one.key);
    if let Some((_, Variation { key, .. })) = variations.iter().enumerate().find(is_repeated) {
        return Err(Failure::input(format!("--vary names `{key}` twice; give all of its values at once")));
    }
    match variations.iter().fold(1_usize, |count, variation| count.saturating_mul(variation.values.len())) {
        count @ ..=MOST_RUNS => Ok(count),
        count => {
            let [count, most] = [count, MOST_RUNS].map(|number| grouped(number as u64));
            Err(Failure::input(format!("--vary asks for {count} runs, and the limit is {most}")))
        }
    }
}

pub fn run(mut args: RunArgs) -> Result<(), Failure> {
    let (count, plots) = (count_runs(&args.vary)?, args.measured.take_sweep_plots());
    // A mistake in the last run is found before the first has taken an hour.
    let (first, mut points) = (Point::new(&args, 1)?.1, Vec::new());
    let mut destinations = Destinations::sparing(first.input_files());
    plots.iter().try_for_each(|file| destinations.claim(&file.path))?;
    for number in 1..=count {
        let point = Point::new(&args, number)?.0;
        point.args.measured.claim(&mut destinations)?;
        point.args.out.iter().chain(&point.args.checkpoint).try_for_each(|path| destinations.claim(path))?;
        points.push(point);
    }
    let (mut gpu, mut results) = (None, Vec::new());
    for (point, number) in points.iter().zip(1..) {
        console::remark(format!("run {number} of {count}: {}", point.typed.join(", ")));
        let result = point.args.options.open(&args.input).and_then(|scene| run_once(&point.args, &scene, &mut gpu));
        match result {
            // What is wrong with the first run's input is wrong with them all.
            Err(failure @ Failure::Input(_)) if number == 1 => return Err(failure),
            Err(ref failure) => console::remark(format!("error: {failure}")),
            Ok(_) => {}
        }
        results.push((point, result));
        if console::catch_interrupts().load(Ordering::Relaxed) {
            break;
        }
    }
    let finished = Vec::from_iter(results.iter().filter_map(|(point, result)| Some((*point, result.as_ref().ok()?))));
    plots.iter().try_for_each(|file| write_plot(file, &finished))?;
    match args.json {
        true => console::print_json(&Vec::from_iter(results.iter().map(|(point, result)| as_json(point, result))))?,
        false => console::print(table(&args.vary, &finished, &first))?,
    }
    match count - finished.len() {
        0 => Ok(()),
        missing => Err(Failure::run(format!("{missing} of the {count} runs did not finish"))),
    }
}

fn as_json(point: &Point, result: &Result<Summary, Failure>) -> Value {
    let mut object =
        result.as_ref().map_or_else(|failure| json!({ "error": failure.to_string() }), |summary| json!(summary));
    object["vary"] = json!(point.values);
    object
}

fn table(variations: &[Variation], runs: &[(&Point, &Summary)], scene: &Scene) -> String {
    let keys = Vec::from_iter(variations.iter().map(|variation| variation.key.as_str())).join(", ");
    let outcomes = Vec::from_iter(runs.iter().map(|(point, summary)| (point.typed.join(", "), summary.outcome())));
    let galaxies = runs.first().map_or(&[][..], |(_, summary)| &summary.galaxies);
    let mut rows = Outcome::table(&keys, &outcomes, galaxies, &scene.unit_labels());
    rows[0].extend(["End".into(), "Energy error".into()]);
    for (row, (_, Summary { diagnostics: end, .. })) in rows[1..].iter_mut().zip(runs) {
        row.extend([scene.unit_labels().moment(end.time), crate::units::significant(end.energy_error, 2)]);
    }
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..rows[0].len()).map(width));
    let line =
        |row: &Vec<String>| String::from_iter(row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  ")));
    Vec::from_iter(rows.iter().map(|row| line(row).trim_end().to_owned())).join("\n")
}

/// A row for each run: its values, and then its outcome.
fn write_plot(PlotFile { plot, path }: &PlotFile, runs: &[(&Point, &Summary)]) -> Result<(), Failure> {
    let mut lines = Vec::new();
    for (point, summary) in runs {
        let outcomes = summary.outcome().values(*plot, &runs[0].1.galaxies);
        if lines.is_empty() {
            let columns = point.values.keys().chain(outcomes.iter().map(|(_, column, _)| column));
            lines.push(Vec::from_iter(columns.map(|name| text_cell(name))));
        }
        let cell = |value: &Value| match value {
            Value::Number(number) => number.to_string(),
            Value::String(text) => text_cell(text),
            other => text_cell(&other.to_string()),
        };
        let found = outcomes.iter().map(|(.., value)| value.map(|value| format!("{value:?}")).unwrap_or_default());
        lines.push(point.values.values().map(cell).chain(found).collect());
    }
    crate::files::write_atomically(path, |out| lines.iter().try_for_each(|cells| writeln!(out, "{}", cells.join(","))))
        .map_err(failed_write(path))
}
