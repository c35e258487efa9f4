//! Telling apart the runs in one folder whose names differ only in a number, as `run1_007` and `run2_007` do.

use std::collections::BTreeMap;

use super::index::name_of;
use super::series::Found;

/// A name cut into its runs of digits and what lies between them.
fn pieces(snapshot: &Found) -> Vec<Vec<u8>> {
    let name = name_of(&snapshot.path).into_bytes();
    name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(<[u8]>::to_vec).collect()
}

/// The snapshots' places, grouped by all of their names but the piece that counts them.
fn groups(names: &[Vec<Vec<u8>>], counter: usize) -> Vec<Vec<usize>> {
    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    for (place, name) in names.iter().enumerate() {
        let rest = name.iter().enumerate().filter(|&(at, piece)| at != counter || !piece[0].is_ascii_digit());
        groups.entry(Vec::from_iter(rest)).or_default().push(place);
    }
    groups.into_values().collect()
}

/// Keeps the longest run, if there are several whose times overlap. Those that follow one another are one series.
pub fn keep_one(snapshots: &mut Vec<Found>, notices: &mut Vec<String>) {
    let names: Vec<_> = snapshots.iter().map(pieces).collect();
    let longest = |groups: &Vec<Vec<usize>>| groups.iter().map(Vec::len).max();
    let counters = 0..names.iter().map(Vec::len).max().unwrap_or(0);
    // Where there are as many runs as snapshots in each, it is the snapshots' times that differ.
    let distinct_times = |groups: &Vec<Vec<usize>>| {
        let differ =
            |group: &&Vec<usize>| group.iter().any(|&at| snapshots[at].stamp.time != snapshots[group[0]].stamp.time);
        groups.iter().filter(differ).count() == groups.iter().filter(|group| group.len() > 1).count()
    };
    let choices = counters.map(|counter| groups(&names, counter)).filter(|groups| longest(groups) > Some(1));
    let Some(mut runs) = choices.max_by_key(|groups| (distinct_times(groups), longest(groups))) else { return };
    runs.sort_by_key(|run| (std::cmp::Reverse(run.len()), run[0]));
    let span = |run: &[usize]| {
        let times: Vec<f64> = run.iter().map(|&at| snapshots[at].stamp.time).collect::<Option<_>>()?;
        Some(
            times
                .iter()
                .fold([f64::INFINITY, f64::NEG_INFINITY], |[first, last], &time| [first.min(time), last.max(time)]),
        )
    };
    let played = span(&runs[0]);
    let overlaps = |run: &&Vec<usize>| match played.zip(span(run)) {
        Some((played, other)) => played[0] < other[1] && other[0] < played[1],
        None => true,
    };
    if let Some(other) = runs[1..].iter().filter(|run| run.len() > 1).find(overlaps) {
        notices.push(choice_notice(&name_of(&snapshots[runs[0][0]].path), &name_of(&snapshots[other[0]].path)));
        *snapshots = runs[0].iter().map(|&at| snapshots[at].clone()).collect();
    }
}

pub fn choice_notice(played: &str, other: &str) -> String {
    format!("the series that starts with {played} is played; for that of {other}, give a pattern with *")
}
