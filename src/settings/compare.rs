//! Further runs beside the first, with the same seed, camera and clock.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::SettingError;

/// The most runs that are shown at once.
pub const MOST_RUNS: usize = 6;

/// The columns and rows of panes for so many runs.
pub fn pane_grid(runs: usize) -> [u32; 2] {
    match runs {
        ..=3 => [runs.max(1) as u32, 1],
        4 => [2, 2],
        _ => [3, 2],
    }
}

/// New values for a scene's keys, written as in a scene: `{ simulation.dt = "2 Myr" }`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Changes(#[schemars(with = "serde_json::Map<String, serde_json::Value>")] toml::Table);

impl Changes {
    /// Sets the dotted `key`, in place of any value that it had.
    pub fn set(&mut self, key: &str, value: impl Into<toml::Value>) {
        self.0 = self.entries().into_iter().collect();
        self.0.insert(key.to_owned(), value.into());
    }

    /// Every value with its dotted key, as `--set` takes them.
    pub fn entries(&self) -> Vec<(String, toml::Value)> {
        fn flatten(prefix: &str, table: &toml::Table, entries: &mut Vec<(String, toml::Value)>) {
            for (key, value) in table {
                match value {
                    toml::Value::Table(inner) => flatten(&format!("{prefix}{key}."), inner, entries),
                    value => entries.push((format!("{prefix}{key}"), value.clone())),
                }
            }
        }
        let mut entries = Vec::new();
        flatten("", &self.0, &mut entries);
        entries
    }

    /// Whether nothing is changed.
    pub fn is_empty(&self) -> bool {
        self.entries().is_empty()
    }
}

/// A run for each value of one key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sweep {
    /// As `--set` names it, such as `encounter.pericenter`.
    pub key: String,
    /// From two to six.
    #[schemars(with = "Vec<serde_json::Value>")]
    pub values: Vec<toml::Value>,
}

/// Further runs beside the first, with the same seed, camera and clock.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CompareSettings {
    /// What differs in the second run, such as `{ simulation.integrator = "euler" }`.
    pub set: Changes,
    /// The same for a third run, and so on up to a sixth.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub more: Vec<Changes>,
    /// The names above the runs; left out, they are the values that differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<Vec<String>>,
}

impl CompareSettings {
    /// What all the runs share, and none may therefore change.
    const SHARED: [&str; 7] = ["version", "units", "lookback_time", "camera", "film", "lesson", "compare"];

    /// What differs in each run after the first, with the key that says so.
    pub fn changes(&self) -> impl Iterator<Item = (String, &Changes)> {
        let more = self.more.iter().zip(1..).map(|(changes, number)| (format!("compare.more.{number}"), changes));
        [("compare.set".to_owned(), &self.set)].into_iter().chain(more)
    }

    /// Each key that differs in any run, with the first value that it is given.
    pub fn entries(&self) -> Vec<(String, toml::Value)> {
        let mut entries: Vec<(String, toml::Value)> = Vec::new();
        for (key, value) in self.changes().flat_map(|(_, changes)| changes.entries()) {
            entries.extend(entries.iter().all(|(known, _)| *known != key).then_some((key, value)));
        }
        entries
    }

    /// Refuses a comparison of nothing, of too many runs, or of what they all share.
    pub fn validate(&self) -> Result<(), SettingError> {
        let runs = 2 + self.more.len();
        if runs > MOST_RUNS {
            let problem = format!("makes {runs} runs, and the limit is {MOST_RUNS}; `holmberg run --vary` takes more");
            return Err(SettingError::new("compare.more", problem));
        }
        if let Some(count) = self.labels.as_ref().map(Vec::len).filter(|&count| count != runs) {
            return Err(SettingError::new("compare.labels", format!("has {count} names, and there are {runs} runs")));
        }
        let is_shared = |key: &str| key.split('.').next().is_some_and(|table| Self::SHARED.contains(&table));
        for (place, changes) in self.changes() {
            if changes.is_empty() {
                let problem = "is empty; name what differs, such as `set = { simulation.integrator = \"euler\" }`";
                return Err(SettingError::new(place, problem));
            }
            if let Some((key, _)) = changes.entries().into_iter().find(|(key, _)| is_shared(key)) {
                return Err(SettingError::new(place, format!("changes `{key}`, which both runs share")));
            }
        }
        Ok(())
    }
}
