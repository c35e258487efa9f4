//! No command: open the window.

use super::options::InputOptions;
use super::{Failure, console};
use crate::app::{self, Input, Notice, Start, Tone, WindowError};
use crate::scene;

#[derive(clap::Args)]
pub struct WindowArgs {
    /// A built-in scene, a scene file, a particle file, a folder of snapshots, a Holmberg PNG, a class or a link
    #[arg(default_value = scene::DEFAULT)]
    input: String,
    /// Show errors on the screen, as when started from an icon
    #[arg(long)]
    keep_open: bool,
    #[command(flatten)]
    options: InputOptions,
}

pub fn run(args: WindowArgs) -> Result<(), Failure> {
    let is_from_icon = args.keep_open || app::is_from_icon();
    let scene =
        (!is_from_icon && !app::is_class(args.input.as_ref())).then(|| args.options.open(&args.input)).transpose()?;
    let input = Input { name: args.input, overrides: args.options.overrides() };
    let outcome = app::run(Start { input, scene, echo }, args.options.gpu_options());
    if is_from_icon && let Err(error) = &outcome {
        app::alert(error);
    }
    Ok(outcome?)
}

fn echo(notice: &Notice) {
    match notice.tone {
        Tone::Error => console::remark(format!("error: {}", notice.text)),
        Tone::Note | Tone::Done => console::notices([&notice.text]),
    }
}

impl From<WindowError> for Failure {
    fn from(error: WindowError) -> Self {
        match error {
            WindowError::Gpu(error) => error.into(),
            error => Self::run(error),
        }
    }
}
