//! The questions and answers that pass between a page and its helper.

use std::cell::RefCell;
use std::collections::HashMap;

use serde::de::DeserializeOwned;

use super::{Task, Waiting};
use crate::page;

#[derive(Default)]
struct Exchange {
    /// An empty one means that the helper could not do it.
    answers: HashMap<(Task, String), Vec<u8>>,
    unanswered: Option<(Task, String)>,
}

thread_local! {
    /// Present only while `without_freezing` runs its work.
    static EXCHANGE: RefCell<Option<Exchange>> = const { RefCell::new(None) };
}

/// Runs `work` as often as it takes to have all its questions answered. It must change nothing when it fails.
pub async fn without_freezing<T>(mut work: impl FnMut() -> T) -> T {
    let mut exchange = Exchange::default();
    loop {
        EXCHANGE.set(Some(exchange));
        let outcome = work();
        exchange = EXCHANGE.take().unwrap_or_default();
        let Some((task, request)) = exchange.unanswered.take() else { return outcome };
        let answer = js_sys::Uint8Array::from(page::ask_helper(task.name(), &request).await).to_vec();
        exchange.answers.insert((task, request), answer);
    }
}

/// The helper's result, or `None` if the caller must work it out for itself.
pub fn ask<T: DeserializeOwned>(task: Task, request: impl FnOnce() -> Option<String>) -> Option<Result<T, Waiting>> {
    EXCHANGE.with_borrow_mut(|exchange| {
        let (exchange, question) = (exchange.as_mut()?, (task, request()?));
        let Some(answer) = exchange.answers.get(&question) else {
            exchange.unanswered.get_or_insert(question);
            return Some(Err(Waiting));
        };
        postcard::from_bytes(answer).ok().map(Ok)
    })
}

/// In the helper, tells the page what share of its task is done.
pub fn report(fraction: f64) {
    page::report_progress(fraction);
}

/// In the page, the share of the helper's task that is done, if it has one.
pub fn progress() -> Option<f32> {
    page::helper_progress()
}
