//! The pictures in a lesson's text. They are read into the scene, so that it is one file wherever it is saved or sent.

use std::path::{Component, Path};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{Scene, SceneError};
use crate::files::Files;
use crate::photograph::{Photograph, PhotographError};
use crate::settings::{Lesson, SettingError};

/// Of all of a lesson's pictures, in bytes.
const LARGEST: usize = 5_000_000;

impl Lesson {
    pub(crate) fn picture(&self, name: &str) -> Result<Photograph, PhotographError> {
        let text = String::from_iter(self.pictures.get(name).ok_or(PhotographError::Unknown)?.split_whitespace());
        Photograph::decode(&STANDARD.decode(text).map_err(|error| PhotographError::Damaged(error.to_string()))?)
    }
}

impl Scene {
    /// Reads each picture that its lesson names from `folder`. One that the scene holds already need not be there.
    pub(super) fn take_in_pictures(&mut self, files: &Files, folder: Option<&Path>) -> Result<(), SceneError> {
        let Some(mut lesson) = self.lesson.clone() else { return Ok(()) };
        let named = |(key, text): (String, &str)| crate::prose::pictures(text).map(move |name| (key.clone(), name));
        for (key, name) in Vec::from_iter(lesson.texts().into_iter().flat_map(named)) {
            let refusal = |problem: String| {
                self.locate(SettingError::new(&key, format!("shows the picture `{name}`, but {problem}")))
            };
            // A lesson may come from anyone, and must not carry off a picture from elsewhere on the disk.
            let is_beside =
                Path::new(&name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
            let path = folder.filter(|_| is_beside).map(|folder| folder.join(name.replace("%20", " ")));
            if let Some(path) = path.filter(|path| files.is_file(path)) {
                let bytes = files
                    .head(&path, LARGEST + 1)
                    .map_err(|error| refusal(PhotographError::from(error).to_string()))?;
                lesson.pictures.insert(name.clone(), STANDARD.encode(bytes));
            }
            if lesson.pictures.values().map(String::len).sum::<usize>() > LARGEST / 3 * 4 {
                return Err(refusal(
                    "that takes the lesson's pictures past the limit of 5 MB; shrink it, or save it as a JPEG".into(),
                ));
            }
            if !lesson.pictures.contains_key(&name) {
                return Err(refusal(
                    "there is no such file in the lesson's folder; put a PNG or a JPEG there, and name it from there"
                        .into(),
                ));
            }
            lesson.picture(&name).map_err(|error| refusal(error.to_string()))?;
        }
        self.lesson = Some(lesson);
        Ok(())
    }
}
