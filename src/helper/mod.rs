//! Long work on the CPU, kept off a page's only thread.
//!
//! A page runs a second copy of the program in a Web Worker, the helper. Code that is about to make a galaxy or read a
//! file [`ask`]s for the result. The first time it is told to wait, and fails; [`without_freezing`] then gets the answer
//! from the helper and runs that code again. So the code between the two stays plain, and is the same on the desktop,
//! where the window's worker has a thread of its own and nothing is asked.

cfg_select! {
    target_family = "wasm" => {
        mod in_page;
        pub use in_page::{ask, progress, report, without_freezing};
    }
    _ => {
        pub async fn without_freezing<T>(mut work: impl FnMut() -> T) -> T {
            work()
        }

        pub fn ask<T>(_: Task, _: impl FnOnce() -> Option<String>) -> Option<Result<T, Waiting>> {
            None
        }

        pub fn report(_: f64) {}

        pub fn progress() -> Option<f32> {
            None
        }
    }
}

crate::choice::choice! {
    /// What the helper can do.
    pub enum Task {
        /// Makes a scene's bodies.
        Draw = "draw",
        /// Reads a particle file.
        Read = "read",
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the helper has yet to answer")]
#[cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "the desktop never waits for one"))]
pub struct Waiting;
