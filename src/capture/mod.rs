//! Stills and films, always made offscreen.
//!
//! A [`Shoot`] holds the runs that are in the picture. Each frame is a function of its number
//! alone, so a film does not depend on the machine's speed and any part of it can be made apart.
//! Frames pass through three stages on threads of their own, which simulate and draw, read back, and encode.
//! A page has one thread and makes no films, so its stills take the short way in `direct`.

mod curve;
#[cfg(target_family = "wasm")]
mod direct;
mod direction;
#[cfg(not(target_family = "wasm"))]
mod encoders;
mod error;
mod figure;
#[cfg(not(target_family = "wasm"))]
mod finish;
mod fonts;
mod frame;
mod graph;
mod grid;
mod image;
mod layout;
mod lettering;
mod outcome;
mod output;
mod overlay;
mod pane;
#[cfg(not(target_family = "wasm"))]
mod pipeline;
mod placard;
#[cfg(not(target_family = "wasm"))]
mod progress;
mod props;
#[cfg(not(target_family = "wasm"))]
mod reel;
#[cfg(not(target_family = "wasm"))]
mod shoot;
mod still_files;
mod subtitles;
mod viewing;
mod words;

#[cfg(target_family = "wasm")]
pub use direct::still_without_threads;
pub use direction::{Direction, out_of_frame};
#[cfg(not(target_family = "wasm"))]
pub use encoders::sound::check as check_sound;
pub use error::CaptureError;
pub use graph::graph_as_png;
pub use layout::{Layout, Pictured};
pub use outcome::{Captured, Watch};
pub use output::{Output, OutputKind, Resuming};
pub use pane::Frozen;
pub use props::Props;
#[cfg(not(target_family = "wasm"))]
pub use shoot::{Instant, Shoot};
pub use subtitles::write_subtitles;
pub use words::Words;
