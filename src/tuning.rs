//! Overrides for sweeping kernel parameters.
use std::collections::BTreeMap;
use std::sync::Mutex;
pub static VALUES: Mutex<BTreeMap<String, f64>> = Mutex::new(BTreeMap::new());
pub fn get(name: &str, default: impl Into<f64>) -> f64 {
    VALUES.lock().ok().and_then(|values| values.get(name).copied()).unwrap_or(default.into())
}
