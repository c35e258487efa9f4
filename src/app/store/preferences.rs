//! The choices that belong to the user and to no scene.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{StoreError, read_toml, write_toml};
use crate::scene::Link;

const VERSION: i64 = 1;

/// Where a release is on the web, or else where `scripts/web` serves it.
const USUAL_ADDRESS: &str = match option_env!("HOLMBERG_PAGE") {
    Some(address) if !address.is_empty() => address,
    _ => "http://localhost:8000/",
};

/// The factors on the size of text and controls.
pub const TEXT_SIZES: RangeInclusive<f32> = 0.75..=2.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub version: i64,
    /// In the desktop's logical pixels.
    pub window_size: [u32; 2],
    pub maximized: bool,
    pub text_size: f32,
    /// The most that the timeline's checkpoints may take.
    pub timeline_megabytes: u32,
    /// Whether a slow GPU may draw fewer pixels while the picture moves.
    pub adaptive_resolution: bool,
    /// Where pictures, films and exports go, in place of the usual folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capture_folder: Option<PathBuf>,
    /// Where Holmberg is on the web, for the links that the desktop program makes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page_address: Option<String>,
    /// The class whose bookmarks are open.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub class: String,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            version: VERSION,
            window_size: [1280, 720],
            maximized: false,
            text_size: 1.0,
            timeline_megabytes: if crate::app::IS_PAGE { 250 } else { 1000 },
            adaptive_resolution: true,
            capture_folder: None,
            page_address: None,
            class: String::new(),
        }
    }
}

impl Preferences {
    pub const TIMELINE_MEGABYTES: RangeInclusive<u32> = 1..=if crate::app::IS_PAGE { 1000 } else { 65_536 };

    /// The stored preferences, or the defaults before the first sitting.
    pub fn read(path: &Path) -> Result<Self, StoreError> {
        if crate::files::Files::default().exists(path) {
            read_toml(path, VERSION).map(Self::usable)
        } else {
            Ok(Self::default())
        }
    }

    /// The size to open at on a screen of this logical size, and whether to maximise. A window that would reach under
    /// the taskbar is maximised, since only the desktop knows how much room there is.
    pub fn window_on(&self, screen: Option<[u32; 2]>) -> ([u32; 2], bool) {
        const TITLE_BAR_AND_TASKBAR: u32 = 96;
        let [width, height] = screen.unwrap_or([u32::MAX; 2]);
        let size = [
            self.window_size[0].min(width),
            self.window_size[1].min(height.saturating_sub(TITLE_BAR_AND_TASKBAR).max(240)),
        ];
        (size, self.maximized || size[1] < self.window_size[1])
    }

    /// The address that links start with.
    pub fn address(&self) -> String {
        let usual = cfg_select! {
            target_family = "wasm" => crate::page::address(),
            _ => USUAL_ADDRESS.to_owned(),
        };
        let written = self.page_address.as_ref().unwrap_or(&usual);
        let bare = written.trim().split(['?', '#']).next().unwrap_or_default().replace(' ', "%20");
        if Link::is_one(&bare) { bare } else { format!("https://{bare}") }
    }

    pub fn timeline_bytes(&self) -> usize {
        (self.timeline_megabytes as usize).saturating_mul(1_000_000)
    }

    pub fn write(&self, path: &Path) -> Result<(), StoreError> {
        write_toml(path, self)
    }

    /// The nearest values that leave a window in which they can be changed again.
    pub fn usable(self) -> Self {
        let text_size = if self.text_size.is_nan() { 1.0 } else { self.text_size };
        let [least, most] = [*Self::TIMELINE_MEGABYTES.start(), *Self::TIMELINE_MEGABYTES.end()];
        Self {
            window_size: self.window_size.map(|side| side.clamp(360, 8192)),
            text_size: text_size.clamp(*TEXT_SIZES.start(), *TEXT_SIZES.end()),
            timeline_megabytes: self.timeline_megabytes.clamp(least, most),
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT_1: &str = "version = 1\nwindow_size = [1600, 900]\nmaximized = true\ntext_size = 1.5\n\
        timeline_megabytes = 256\nadaptive_resolution = false\ncapture_folder = \"talks\"\n";

    fn read(text: &str) -> Result<Preferences, StoreError> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        Preferences::read(file.path())
    }

    #[test]
    fn the_first_format_is_still_read_and_written() {
        let preferences = read(FORMAT_1).unwrap();
        assert_eq!((preferences.window_size, preferences.text_size), ([1600, 900], 1.5));
        assert_eq!(toml::to_string(&preferences).unwrap(), FORMAT_1);
        assert_eq!(read(&format!("\u{feff}{}", FORMAT_1.replace('\n', "\r\n"))).unwrap(), preferences);
    }

    #[test]
    fn the_timeline_never_opens_under_the_taskbar() {
        let opened =
            [Some([1280, 720]), Some([1920, 1080]), None].map(|screen| Preferences::default().window_on(screen));
        assert_eq!(opened, [([1280, 624], true), ([1280, 720], false), ([1280, 720], false)]);
    }

    #[test]
    fn no_stored_value_makes_the_window_unusable() {
        let preferences = read("window_size = [0, 4000000000]\ntext_size = nan\ntimeline_megabytes = 0").unwrap();
        assert_eq!((preferences.window_size, preferences.text_size), ([360, 8192], 1.0));
        assert!(matches!(read("version = 2"), Err(StoreError::Newer { version: 2, .. })));
        assert!(matches!(read("text_size = 'big'"), Err(StoreError::Damaged { .. })));
    }
}
