//! The browser's side of the window. These are the functions that the page's scripts, in `web/`, call.

mod inspect;
mod reports;
mod shell;

use std::cell::RefCell;
use std::path::Path;

use wasm_bindgen::prelude::*;

use super::action::{Action, Reading};
use super::{App, Input, Notice, Start};
use crate::files::in_page;
use crate::helper::Task;
use crate::page;
use crate::scene::{self, Link, Scene};

thread_local!(static APP: RefCell<Option<App>> = const { RefCell::new(None) });

/// Calls `work` between two frames, once the window is open.
fn with_app<T>(work: impl FnOnce(&mut App) -> T) -> Option<T> {
    APP.with_borrow_mut(|app| app.as_mut().map(work))
}

fn apply(action: Action) {
    with_app(|app| app.session.apply(action));
    repaint();
}

#[wasm_bindgen]
pub fn repaint() {
    with_app(|app| app.context.lock().iter().for_each(|context| context.request_repaint()));
}

/// Opens the window on the page's own address. It returns only if the GPU cannot be had, or had again.
#[wasm_bindgen]
pub async fn run(canvas: web_sys::HtmlCanvasElement, is_embedded: bool) -> Result<(), JsError> {
    let address = page::address();
    let link = Link::parse(&address).ok();
    let mut name = if link.as_ref().is_some_and(|link| link.is_bare()) { scene::DEFAULT.into() } else { address };
    let mut trouble = None;
    if let Some((file, path)) = link.as_ref().and_then(Link::site_file) {
        match page::fetch_scene(file).await {
            Ok(bytes) => in_page::insert(&path, js_sys::Uint8Array::from(bytes).to_vec()),
            Err(why) => {
                (name, trouble) = (scene::DEFAULT.into(), Some(Notice::error(js_sys::Error::from(why).message())))
            }
        }
    }
    let start = Start { input: Input { name, ..Input::default() }, scene: None, echo: |_| {} };
    Ok(shell::run(canvas, start, trouble, is_embedded).await?)
}

/// Puts a file that the user gave, or one that was kept, among the page's files.
#[wasm_bindgen(js_name = addFile)]
pub fn add_file(path: &str, bytes: Vec<u8>) {
    in_page::insert(Path::new(path), bytes);
}

#[wasm_bindgen(js_name = forgetFiles)]
pub fn forget_files() {
    in_page::forget_given();
}

/// Opens one of the page's files or folders, or a link.
#[wasm_bindgen]
pub fn open(input: String) {
    apply(Action::Open(input));
}

#[wasm_bindgen(js_name = useParameters)]
pub fn use_parameters(path: String) {
    apply(Action::Reread(Reading::Parameters(path.into())));
}

/// Shows a notice from the page in the window.
#[wasm_bindgen]
pub fn tell(text: &str, is_error: bool) {
    apply(Action::Notify(if is_error { Notice::error(text) } else { Notice::note(text) }));
}

/// Ends presenting, since the browser has left its full screen.
#[wasm_bindgen(js_name = stopPresenting)]
pub fn stop_presenting() {
    with_app(|app| app.panels.workspace.presenting = false);
    repaint();
}

/// In the helper, does a task. The answer is empty if it cannot be done.
#[wasm_bindgen]
pub fn help(task: &str, request: &str) -> Vec<u8> {
    let answer = match task.parse() {
        Ok(Task::Draw) => Scene::draw_as_helper(request).map(|bodies| postcard::to_stdvec(&bodies)),
        Ok(Task::Read) => crate::formats::in_helper::answer(request).map(|answer| postcard::to_stdvec(&answer)),
        Err(_) => None,
    };
    answer.and_then(Result::ok).unwrap_or_default()
}
