//! A second run beside the first, with the same seed, camera and clock.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::SettingError;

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

/// A second run beside the first, with the same seed, camera and clock.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CompareSettings {
    /// What differs in the second run, such as `{ simulation.integrator = "euler" }`.
    pub set: Changes,
    /// The names above the two runs; left out, they are the values that differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<[String; 2]>,
}

impl CompareSettings {
    /// What the two runs share, and the second may therefore not change.
    const SHARED: [&str; 7] = ["version", "units", "lookback_time", "camera", "film", "lesson", "compare"];

    /// Refuses a comparison of nothing, or of what both runs share.
    pub fn validate(&self) -> Result<(), SettingError> {
        if self.set.is_empty() {
            let problem = "is empty; name what differs, such as `set = { simulation.integrator = \"euler\" }`";
            return Err(SettingError::new("compare.set", problem));
        }
        let is_shared = |key: &str| key.split('.').next().is_some_and(|table| Self::SHARED.contains(&table));
        match self.set.entries().into_iter().find(|(key, _)| is_shared(key)) {
            Some((key, _)) => Err(SettingError::new("compare.set", format!("changes `{key}`, which both runs share"))),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_and_nested_keys_are_the_same_change() {
        let nested: CompareSettings = toml::from_str("set.simulation.dt = 2").unwrap();
        let mut quoted: CompareSettings = toml::from_str("set = { \"simulation.dt\" = 2 }").unwrap();
        assert_eq!(nested.set.entries(), quoted.set.entries());
        quoted.set.set("simulation.dt", 3);
        assert_eq!(quoted.set.entries(), [("simulation.dt".to_owned(), toml::Value::from(3))]);
    }

    #[test]
    fn the_second_run_must_differ_and_keep_the_camera() {
        assert!(CompareSettings::default().validate().unwrap_err().problem.starts_with("is empty"));
        let camera: CompareSettings = toml::from_str("set.camera.distance = 2").unwrap();
        assert!(camera.validate().unwrap_err().problem.contains("`camera.distance`"));
    }
}
