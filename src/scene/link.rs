//! Links: a built-in scene by name, or a whole scene and its moment packed into the fragment.
//!
//! ```text
//! https://any.host/folder/?scene=NAME&set=KEY=VALUE&embed
//! https://any.host/folder/#v1.PACKED
//! ```
//!
//! PACKED is JSON, deflated and then in URL-safe base 64. A link may come from anyone, so its scene can reach no file.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};

use super::document::Document;
use super::{Assignment, Overrides, Scene, SceneError, built_in, open};
use crate::choice::closest;
use crate::files::Files;
use crate::settings::Plot;
use crate::units::grouped;

const VERSION: u32 = 1;
/// In characters. Every browser and Unix shell takes this many.
const LONGEST: usize = 64_000;
/// The most that a fragment unpacks to, in bytes.
const LARGEST_CONTENTS: usize = 1_000_000;
const NAME: &str = "the link";

/// What the panels show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PanelView {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plot: Option<Plot>,
    /// A lesson's, from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    /// As TOML.
    scene: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    time: Option<f64>,
    #[serde(flatten)]
    view: PanelView,
}

pub struct Link {
    contents: Option<Contents>,
    /// The value of `scene=`, which a fragment overrules.
    name: Option<String>,
    assignments: Vec<Assignment>,
}

fn refusal(problem: impl Into<String>) -> SceneError {
    SceneError::within(NAME, problem)
}

fn check_length(link: &str) -> Result<(), SceneError> {
    let [length, most] = [link.len(), LONGEST].map(|count| grouped(count as u64));
    let problem = format!("it has {length} characters, and the limit is {most}; hand out the scene's file instead");
    if link.len() > LONGEST { Err(refusal(problem)) } else { Ok(()) }
}

/// `None` for a fragment that is not one of ours, such as a course page's anchor.
fn unpack(fragment: &str) -> Result<Option<Contents>, SceneError> {
    let versioned = fragment.strip_prefix('v').and_then(|rest| rest.split_once('.'));
    let Some((Ok(version), packed)) = versioned.map(|(version, packed)| (version.parse::<u32>(), packed)) else {
        return Ok(None);
    };
    if version > VERSION {
        return Err(refusal(format!("it is from a newer Holmberg (link format {version}); update to open it")));
    }
    let damaged = || refusal("it is cut short or damaged; copy the whole of it, or ask for it again");
    // Mail wraps a long link, and a sentence puts its stop after one.
    let packed: String = packed.replace("%20", "").split_whitespace().collect();
    let deflated = URL_SAFE_NO_PAD.decode(packed.trim_end_matches(['.', ',', ')', '>', '='])).map_err(|_| damaged())?;
    let mut json = Vec::new();
    let mut unpacker = flate2::read::ZlibDecoder::new(&deflated[..]).take(LARGEST_CONTENTS as u64 + 1);
    unpacker.read_to_end(&mut json).map_err(|_| damaged())?;
    if json.len() > LARGEST_CONTENTS {
        return Err(refusal("its scene is past a link's limit of 1 MB; hand out the scene's file instead"));
    }
    serde_json::from_slice(&json).map(Some).map_err(|_| damaged())
}

impl Scene {
    /// Returns whether there were any.
    fn drop_film_files(&mut self) -> bool {
        let had_any = self.film.files().next().is_some();
        (self.film.font, self.film.logo, self.film.sound) = (None, None, None);
        had_any
    }
}

impl Link {
    /// Whether `input` is a link, and not a path or a scene's name.
    pub fn is_one(input: &str) -> bool {
        input
            .trim_start()
            .split_once("://")
            .is_some_and(|(scheme, _)| ["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known)))
    }

    pub fn parse(text: &str) -> Result<Self, SceneError> {
        check_length(text)?;
        let (address, fragment) = text.trim().split_once('#').unwrap_or((text.trim(), ""));
        let mut link = Self { contents: unpack(fragment)?, name: None, assignments: Vec::new() };
        for (key, value) in form_urlencoded::parse(address.split_once('?').unwrap_or_default().1.as_bytes()) {
            match (&*key, value.split_once('=')) {
                ("scene", _) => link.name = Some(value.trim().to_owned()),
                ("set", Some((key, typed))) => {
                    link.assignments.push(Assignment::flag(format!("set={value}"), key.trim(), typed.trim()));
                }
                ("set", None) => return Err(refusal("write set=KEY=VALUE, such as set=encounter.pericenter=20kpc")),
                // The rest are the page's own, or were added on the way.
                _ => {}
            }
        }
        Ok(link)
    }

    /// The link to the page at `address` that opens `scene`, runs it to `time`, and puts up `view`.
    pub fn to(address: &str, scene: &Scene, time: Option<f64>, view: PanelView) -> Result<String, SceneError> {
        if scene.origin.particles.is_some() {
            return Err(refusal("it cannot hold a particle file or a checkpoint; hand out the file instead"));
        }
        let unwritable = |error: std::io::Error| SceneError::Unwritable(error.to_string());
        let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::best());
        let mut scene = scene.clone();
        scene.drop_film_files();
        let json = serde_json::to_vec(&Contents { scene: scene.to_toml()?, time, view }).unwrap_or_default();
        let deflated = packer.write_all(&json).and_then(|()| packer.finish()).map_err(unwritable)?;
        let link = format!("{address}#v{VERSION}.{}", URL_SAFE_NO_PAD.encode(deflated));
        // A lesson's experiment may name a file too, and that shows on opening.
        Self::parse(&link)?.open(&Overrides::default()).map(|_| link)
    }

    /// Whether it is only a page's address, which stands for the default scene.
    #[cfg(target_family = "wasm")]
    pub fn is_bare(&self) -> bool {
        self.contents.is_none() && self.name.is_none() && self.assignments.is_empty()
    }

    /// Whether it holds a scene as someone had it on screen.
    pub fn is_shared(&self) -> bool {
        self.contents.is_some()
    }

    /// Whether it has a `set=` for this top-level key.
    pub fn sets(&self, key: &str) -> bool {
        self.assignments.iter().any(|assignment| assignment.root() == key)
    }

    pub fn view(&self) -> Option<PanelView> {
        self.contents.as_ref().map(|contents| contents.view).filter(|view| *view != PanelView::default())
    }

    /// The scene file that it names on its own site, and the path under which a page must put that before it is opened.
    pub fn site_file(&self) -> Option<(&str, PathBuf)> {
        let is_file = |name: &&str| self.contents.is_none() && name.to_lowercase().ends_with(".toml");
        let name = self.name.as_deref().filter(is_file)?;
        Some((name, Path::new("site").join(String::from_iter(form_urlencoded::byte_serialize(name.as_bytes())))))
    }

    fn document(&self) -> Result<Document, SceneError> {
        let name = self.name.as_deref().unwrap_or(super::DEFAULT);
        match (&self.contents, self.site_file(), built_in::find(name)) {
            (Some(contents), ..) => Document::parse("the link's scene", &contents.scene),
            (_, Some((_, path)), _) if cfg!(target_family = "wasm") => {
                let mut document = Document::read(&Files::default(), &path)?;
                document.name = name.to_owned();
                Ok(document)
            }
            (_, Some(_), _) => Err(refusal(format!(
                "it names {name}, a file on its own site, which only a browser fetches; download it, and open that"
            ))),
            (_, _, Some(scene)) => Document::parse(scene.name, scene.text),
            _ => Err(refusal(match closest(name, built_in::all().map(|scene| scene.name)) {
                Some(near) => format!("`{name}` is not a built-in scene; did you mean `{near}`?"),
                None => format!("`{name}` is neither a built-in scene nor a .toml file"),
            })),
        }
    }

    pub(super) fn open(&self, overrides: &Overrides) -> Result<Scene, SceneError> {
        let assignments = [&self.assignments[..], &overrides.assignments].concat();
        let document = self.document()?;
        if document.has("file") || assignments.iter().any(|assignment| assignment.root() == "file") {
            return Err(refusal("its scene names a particle file, which a link may not; open that file itself"));
        }
        let mut scene = open::read(&Files::none(), document, &Overrides { assignments, ..overrides.clone() }, None)?;
        if scene.drop_film_files() {
            scene
                .origin
                .notices
                .push("a link may name no file, so its film has no font, logo or sound of its own".into());
        }
        scene.check_variants()?;
        let pages = scene.lesson.iter().flat_map(|lesson| &lesson.pages);
        let variants = pages.flat_map(|page| &page.experiments).map(|experiment| scene.with_experiment(experiment));
        if variants.flatten().any(|variant| variant.film.files().next().is_some()) {
            return Err(refusal("an experiment names a font, a logo or a sound, which a link may not"));
        }
        scene.take_in_pictures(&Files::none(), None)?;
        scene.origin.moment = self.contents.as_ref().and_then(|contents| contents.time);
        if scene.title.is_empty() {
            scene.title = "A shared scene".into();
        }
        Ok(scene)
    }
}
