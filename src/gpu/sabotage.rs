//! Breaking a shader on purpose, to show that a check can fail.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Gpu;

pub(super) struct Sabotage {
    right: &'static str,
    wrong: &'static str,
    has_matched: AtomicBool,
}

impl Sabotage {
    pub fn apply(&self, source: &str) -> String {
        self.has_matched.fetch_or(source.contains(self.right), Ordering::Relaxed);
        source.replace(self.right, self.wrong)
    }
}

/// A test whose text is in no shader that ran has tested nothing.
impl Drop for Sabotage {
    fn drop(&mut self) {
        let is_fine = *self.has_matched.get_mut() || std::thread::panicking();
        assert!(is_fine, "no shader that was compiled holds `{}`", self.right);
    }
}

impl Gpu {
    /// The same device with `right` replaced by `wrong` in its shaders.
    pub(crate) fn sabotaged(&self, right: &'static str, wrong: &'static str) -> Self {
        let mut gpu = self.clone();
        gpu.sabotage = Some(Arc::new(Sabotage { right, wrong, has_matched: AtomicBool::new(false) }));
        gpu
    }
}

#[test]
#[should_panic(expected = "no shader that was compiled holds `not in any shader`")]
fn sabotage_that_matches_nothing_fails_its_test() {
    let gpu = crate::testing::gpu().sabotaged("not in any shader", "");
    gpu.kernel(&super::scan::shaders()[0]).unwrap();
}
