//! Times one frame, and each stage of it.

use std::time::Instant;

use pollster::FutureExt;

use crate::bodies::quantile;
use crate::checks::fixed_view::FixedView;
use crate::gpu::{Dispatch, Gpu, GpuError, StageTime};
use crate::render::{Encoding, PictureFormat};

/// How long a whole frame takes.
#[derive(Clone, Debug)]
pub struct FrameTime {
    /// The median by the clock, from the survey and the sort to the finished pixels.
    pub milliseconds: f64,
    /// The GPU's time in each stage of one frame.
    pub stages: Vec<StageTime>,
}

/// Times `frames` whole frames of these bodies, each drawn as if they had just moved.
pub fn time_frame(gpu: &Gpu, view: &mut FixedView, size: [u32; 2], frames: u32) -> Result<FrameTime, GpuError> {
    let format = PictureFormat { size, supersample: 1, encoding: Encoding::EightBits };
    let mut times = Vec::new();
    // The first one also compiles the shaders and makes the buffers.
    for _ in 0..=frames.max(1) {
        let start = Instant::now();
        view.survey_again().block_on()?;
        view.with_shot(|renderer, shot| renderer.draw_tiles(shot, format, |_, _| Ok::<_, GpuError>(())))?;
        gpu.idle().block_on()?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    view.survey_again().block_on()?;
    let mut stages = Vec::new();
    let profile = |work: &[Dispatch]| gpu.profile(work).block_on().map(|times| stages.extend(times));
    view.with_shot(|renderer, shot| renderer.draw_through(shot, format, profile, |_, _| Ok::<_, GpuError>(())))?;
    Ok(FrameTime { milliseconds: quantile(&mut times[1..], 0.5), stages })
}
