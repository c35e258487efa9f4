//! What can go wrong with a GPU.

use crate::units::grouped;

const INSTALL_ADVICE: &str = "Install your graphics card's driver or, on Linux, Mesa's software one \
    (Debian and Ubuntu: sudo apt install libvulkan1 mesa-vulkan-drivers)";

/// A GPU that is missing, too small, or has failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum GpuError {
    #[error("no graphics adapter with compute shaders was found. {INSTALL_ADVICE}")]
    NoAdapter,
    #[error("no adapter matches `{wanted}`; give --adapter a part of one of these: {}", found.join("; "))]
    UnknownAdapter { wanted: String, found: Vec<String> },
    #[error("{adapter} would not start: {reason}. Update its driver, or choose another with --adapter")]
    Refused { adapter: String, reason: String },
    #[error(
        "the {what} would take {} MiB, and this adapter's limit for one buffer is {} MiB; use fewer bodies or a smaller picture",
        grouped(bytes.div_ceil(1 << 20)), grouped(limit >> 20)
    )]
    TooLarge { what: String, bytes: u64, limit: u64 },
    #[error("the GPU has run out of memory; use fewer bodies or a smaller picture, or close other programs")]
    OutOfMemory,
    #[error("the GPU was lost ({0}); its driver may have been reset")]
    Lost(String),
    #[error("the GPU driver refused a command: {0}\nPlease report this, with the output of `holmberg verify`")]
    Rejected(String),
}

impl GpuError {
    /// Whether the request was at fault, and not the machine.
    pub(crate) fn is_bad_input(&self) -> bool {
        matches!(self, Self::UnknownAdapter { .. } | Self::TooLarge { .. })
    }
}

impl From<wgpu::Error> for GpuError {
    fn from(error: wgpu::Error) -> Self {
        match error {
            wgpu::Error::OutOfMemory { .. } => Self::OutOfMemory,
            other => Self::Rejected(other.to_string()),
        }
    }
}
