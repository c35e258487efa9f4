//! Ordinary work that could lose a result or give a wrong one in silence. The files in `inputs` are our own.

mod exports;
mod films;
mod lost_work;
mod measuring;
mod reading;
mod warnings;

use std::path::Path;

use crate::support::Sandbox;

/// A sandbox with copies of these files and folders from `inputs`.
fn with(names: &[&str]) -> Sandbox {
    let (sandbox, inputs) = (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/program/faults/inputs"));
    for name in names {
        let inside = inputs.join(name).read_dir().into_iter().flatten();
        let files = Vec::from_iter(inside.map(|file| Path::new(name).join(file.unwrap().file_name())));
        for file in if files.is_empty() { vec![name.into()] } else { files } {
            let copy = sandbox.path("").join(&file);
            std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
            std::fs::copy(inputs.join(&file), copy).unwrap();
        }
    }
    sandbox
}

#[track_caller]
fn assert_says(text: &str, words: &[&str]) {
    assert!(words.iter().all(|word| text.contains(word)), "{words:?} is not all in\n{text}");
}
