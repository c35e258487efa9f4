//! The scene and moment that a PNG was made from, kept in the PNG's own text.

use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::Files;

const KEYWORD: &str = "Holmberg";
const VERSION: u32 = 1;
const PNG_SIGNATURE: &[u8; 8] = b"\x89PNG\r\n\x1a\n";
/// The most text that is unpacked from a picture.
const LONGEST_TEXT: usize = 64 << 20;

/// How to get back to the moment that a picture shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// The simulated time.
    pub time: f64,
    /// The whole scene as TOML, with its seed, camera and look.
    pub scene: String,
    /// Why running the scene would not give this picture. Release 0.1 wrote it, having no events.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub obstacle: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<StartingFile>,
}

/// The particle file that a picture's run started from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StartingFile {
    /// Its path, if it is a snapshot of the scene's own run. Any other file is named in the scene.
    pub snapshot: Option<String>,
    /// Of its bodies.
    pub checksum: u32,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    contents: T,
}

/// A picture that cannot be run back to its moment.
#[derive(Debug, thiserror::Error)]
#[error("{} {problem}", path.display())]
pub(crate) struct ProvenanceError {
    path: PathBuf,
    problem: String,
}

impl Provenance {
    /// What a PNG says of itself; `None` if the file is not a PNG.
    pub fn read(files: &Files, path: &Path) -> Result<Option<Self>, ProvenanceError> {
        if !files.is_file(path) || !files.head(path, PNG_SIGNATURE.len()).is_ok_and(|head| head == PNG_SIGNATURE) {
            return Ok(None);
        }
        let text = read_text(files, path).map_err(|error| format!("is a damaged PNG: {error}"));
        let provenance = text.and_then(|text| Self::from_text(text.as_deref()));
        provenance.map(Some).map_err(|problem| ProvenanceError { path: path.to_owned(), problem })
    }

    /// Whether a file is a PNG with Holmberg's text in it, whatever that says.
    pub fn is_in(files: &Files, path: &Path) -> bool {
        read_text(files, path).is_ok_and(|text| text.is_some())
    }

    pub(super) fn from_text(text: Option<&str>) -> Result<Self, String> {
        let text = text.ok_or(
            "is a picture with no scene in it: Holmberg did not make it, or another program has saved it since and dropped the scene",
        )?;
        let damaged = |error: serde_json::Error| format!("holds a damaged scene: {error}");
        let version = serde_json::from_str::<Versioned<serde_json::Value>>(text).map_err(damaged)?.version;
        if version > VERSION {
            return Err(format!("was made by a newer Holmberg (picture format {version}); update to open it"));
        }
        match serde_json::from_str::<Versioned<Self>>(text).map_err(damaged)?.contents {
            Self { obstacle: Some(obstacle), .. } => Err(format!("cannot be run back to its moment: {obstacle}")),
            provenance => Ok(provenance),
        }
    }

    /// Adds this to a PNG that is about to be written.
    pub(crate) fn attach(&self, encoder: &mut png::Encoder<impl std::io::Write>) -> std::io::Result<()> {
        let text = serde_json::to_string(&Versioned { version: VERSION, contents: self })?;
        encoder.add_text_chunk("Software".into(), concat!("Holmberg ", env!("CARGO_PKG_VERSION")).into())?;
        Ok(encoder.add_itxt_chunk(KEYWORD.into(), text)?)
    }
}

fn read_text(files: &Files, path: &Path) -> Result<Option<String>, png::DecodingError> {
    let mut decoder = png::Decoder::new(BufReader::new(files.open(path)?.reader()));
    decoder.set_limits(png::Limits { bytes: 2 * LONGEST_TEXT });
    let reader = decoder.read_info()?;
    let Some(mut chunk) = reader.info().utf8_text.iter().find(|chunk| chunk.keyword == KEYWORD).cloned() else {
        return Ok(None);
    };
    chunk.decompress_text_with_limit(LONGEST_TEXT)?;
    chunk.get_text().map(Some)
}
