//! What a browser's page does for the program. `web/host.js` is the other side, and describes each call.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    pub fn memory() -> f64;
    pub fn keep(path: &str, bytes: Option<&[u8]>);
    pub fn download(name: &str, bytes: &[u8]);
    pub async fn pause(milliseconds: u32);
    #[wasm_bindgen(js_name = askHelper)]
    pub async fn ask_helper(task: &str, request: &str) -> JsValue;
    #[wasm_bindgen(js_name = reportProgress)]
    pub fn report_progress(fraction: f64);
    #[wasm_bindgen(js_name = helperProgress)]
    pub fn helper_progress() -> Option<f32>;
    #[wasm_bindgen(js_name = fetchScene, catch)]
    pub async fn fetch_scene(name: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = chooseFiles)]
    pub fn choose_files(purpose: &str);
    pub fn address() -> String;
    #[wasm_bindgen(js_name = setTitle)]
    pub fn set_title(title: &str);
    #[wasm_bindgen(js_name = setFullscreen)]
    pub fn set_fullscreen(is_on: bool);
    #[wasm_bindgen(js_name = warnOnLeaving)]
    pub fn warn_on_leaving(has_unsaved_work: bool);
}
