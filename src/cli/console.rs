//! Results go to standard output; progress, warnings and guesses go to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressStyle};

use super::Failure;

/// Prints a result and a line break. Unlike `println!`, it does not panic on a closed pipe.
pub fn print(result: impl Display) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    writeln!(out, "{result}").and_then(|()| out.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::PipeClosed,
        _ => Failure::Run(format!("cannot write to standard output: {error}")),
    })
}

/// Prints a result as JSON.
pub fn print_json(result: &impl serde::Serialize) -> Result<(), Failure> {
    print(serde_json::to_string_pretty(result).map_err(Failure::run)?)
}

/// Prints a line on standard error. If that is closed, there is nobody to tell.
pub fn remark(text: impl Display) {
    // A message may quote a link or a file, whose control characters must not reach the terminal.
    let plain = text.to_string().replace(|letter: char| letter.is_control() && !letter.is_whitespace(), "\u{fffd}");
    let _ = writeln!(io::stderr(), "{plain}");
}

/// Tells the user of each guess or warning.
pub fn notices(notices: impl IntoIterator<Item = impl Display>) {
    notices.into_iter().for_each(|notice| remark(format!("note: {notice}")));
}

/// Tells the user of a result that cannot be trusted.
pub fn warning(text: impl Display) {
    remark(format!("warning: {text}"));
}

/// A bar over `total` of `what`, with the time left. It shows only on a terminal.
pub fn progress(total: u64, what: &'static str) -> ProgressBar {
    let template = "{wide_bar} {human_pos}/{human_len} {prefix}, {eta} left {msg}";
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(total).with_style(style).with_prefix(what).with_finish(indicatif::ProgressFinish::AndClear)
}

/// From this call on, Ctrl-C, SIGTERM and a hang-up set the flag so that work can end cleanly. A second one quits.
pub fn catch_interrupts() -> &'static AtomicBool {
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let handler = || {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(130);
            }
        };
        // Past a limit on file sizes, a write should fail and be reported, and not kill the program.
        // SAFETY: ignoring a signal runs no code of ours.
        #[cfg(unix)]
        let ignore = |signal| unsafe { libc::signal(signal, libc::SIG_IGN) } == libc::SIG_IGN;
        #[cfg(unix)]
        let [_, is_under_nohup] = [libc::SIGXFSZ, libc::SIGHUP].map(ignore);
        let installed = ctrlc::set_handler(handler);
        #[cfg(unix)]
        if is_under_nohup {
            ignore(libc::SIGHUP);
        }
        if let Err(error) = installed {
            notices([format!("Ctrl-C will stop at once, without saving: {error}")]);
        }
    });
    &INTERRUPTED
}
