//! Stills and films, always made offscreen.
//!
//! A [`Shoot`] holds the runs that are in the picture. Each frame is a function of its number
//! alone, so a film does not depend on the machine's speed and any part of it can be made apart.
//! Frames pass through three threads, which simulate and draw, read back, and encode.

mod direction;
mod encoders;
mod error;
mod figure;
mod frame;
mod image;
mod lettering;
mod output;
mod overlay;
mod pane;
mod pipeline;
mod progress;
mod reel;
mod shoot;

pub use error::CaptureError;
pub use output::{Output, OutputKind, Resuming};
pub use pane::Frozen;
pub use shoot::{Captured, Shoot, Watch};
