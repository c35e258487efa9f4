//! Submitting work in short pieces, and the two waits that there are: for work to finish, and for a buffer to map.
//!
//! A browser calls back from its own event loop, so there these futures yield. A desktop driver calls back only
//! from within a poll, so there the task's own thread sleeps in that poll.

use std::collections::VecDeque;
#[cfg(test)]
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_channel::oneshot;

use super::receipts::{RECEIPT_BYTES, Receipts};
use super::{AdapterClass, Dispatch, Gpu, GpuError};

/// The GPU starts on a short list while the CPU is still encoding the next.
const MOST_DISPATCHES: usize = 128;
/// Enough to keep the GPU fed. Submitting without ever waiting exhausts memory.
const SUBMISSIONS_IN_FLIGHT: usize = 2;

/// Submitted work that can be waited for.
pub struct Submission {
    index: wgpu::SubmissionIndex,
    /// The receipt that shows all before it to have run.
    receipt: u32,
    /// Only where the device is not polled.
    done: Option<oneshot::Receiver<()>>,
}

impl Gpu {
    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device().create_command_encoder(&Default::default())
    }

    /// Submits without waiting. Errors show at the next wait or check.
    pub(crate) fn submit(&self, encoder: wgpu::CommandEncoder) -> Submission {
        self.submit_filling(encoder, None)
    }

    /// Submits work that fills `staging`, for [`Gpu::read_mapped`].
    pub(crate) fn submit_filling(
        &self,
        mut encoder: wgpu::CommandEncoder,
        staging: Option<&wgpu::Buffer>,
    ) -> Submission {
        self.receipts().into_iter().for_each(|receipts| receipts.record(&mut encoder, staging));
        #[cfg(test)]
        if self
            .receipts()
            .is_some_and(|it| it.until_dropped.try_update(Relaxed, Relaxed, |left| left.checked_sub(1)) == Ok(1))
        {
            encoder = self.encoder();
        }
        let commands = encoder.finish();
        let (index, receipt) =
            self.in_turn(|| (self.queue().submit([commands]), self.receipts().map_or(0, Receipts::count)));
        let done = (!self.is_polled).then(|| {
            let (sender, done) = oneshot::channel();
            self.queue().on_submitted_work_done(move || sender.send(()).unwrap_or_default());
            done
        });
        Submission { index, receipt, done }
    }

    /// `work` in order, cut into submissions of bounded cost.
    fn encode<'a>(&self, work: impl IntoIterator<Item = &'a Dispatch>) -> impl Iterator<Item = wgpu::CommandEncoder> {
        let budget = self.class().submission_budget();
        let mut work = work.into_iter().peekable();
        std::iter::from_fn(move || {
            work.peek()?;
            let mut encoder = self.encoder();
            let mut pass = encoder.begin_compute_pass(&Default::default());
            let (mut count, mut cost) = (0, 0.0);
            while let Some(dispatch) =
                work.next_if(|next| count == 0 || (count < MOST_DISPATCHES && cost + next.cost() <= budget))
            {
                dispatch.record(&mut pass);
                count += 1;
                cost += dispatch.cost();
            }
            drop(pass);
            Some(encoder)
        })
    }

    /// Submits a short list, such as one frame's, without waiting.
    pub(crate) fn enqueue<'a>(&self, work: impl IntoIterator<Item = &'a Dispatch>) -> Result<(), GpuError> {
        for encoder in self.encode(work) {
            self.submit(encoder);
        }
        self.check()
    }

    /// Submits a list of any length, keeping only a little ahead of the GPU. The end may still be running on return.
    pub(crate) async fn run<'a>(&self, work: impl IntoIterator<Item = &'a Dispatch>) -> Result<(), GpuError> {
        let mut in_flight = VecDeque::new();
        for encoder in self.encode(work) {
            if in_flight.len() == SUBMISSIONS_IN_FLIGHT
                && let Some(oldest) = in_flight.pop_front()
            {
                self.finished(oldest).await?;
            }
            in_flight.push_back(self.submit(encoder));
        }
        self.check()
    }

    /// Waits for one submission, and so for all before it.
    pub(crate) async fn finished(&self, submission: Submission) -> Result<(), GpuError> {
        let Some(done) = submission.done else {
            // Submissions are short, so a GPU that is silent for this long has hung. A busy CPU may just be slow.
            let timeout = (self.class() != AdapterClass::Software).then_some(Duration::from_secs(60));
            return self.poll(wgpu::PollType::Wait { submission_index: Some(submission.index), timeout });
        };
        done.await.map_err(|_| self.give_up())?;
        self.check()
    }

    /// Waits for everything submitted so far.
    pub(crate) async fn idle(&self) -> Result<(), GpuError> {
        self.finished(self.submit(self.encoder())).await
    }

    /// Waits for `submission`, which fills the `MAP_READ` buffer `staging`, and shows its bytes to `look`.
    pub(crate) async fn read_mapped<R>(
        &self,
        staging: &wgpu::Buffer,
        submission: Submission,
        look: impl FnOnce(&[u8]) -> R,
    ) -> Result<R, GpuError> {
        let (sender, mapped) = oneshot::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |outcome| sender.send(outcome.is_ok()).unwrap_or_default());
        let expected = submission.receipt;
        self.finished(submission).await?;
        let view = (mapped.await == Ok(true)).then(|| staging.get_mapped_range(..).ok()).flatten();
        let Some(view) = view else {
            return self.idle().await.and(Err(GpuError::Rejected("a buffer could not be read back".to_owned())));
        };
        let (bytes, receipt) = view.split_at(view.len() - RECEIPT_BYTES as usize);
        let missing = expected.wrapping_sub(bytemuck::pod_read_unaligned(&receipt[..4]));
        let result = self.check_receipts(missing).map(|()| look(bytes));
        drop(view);
        staging.unmap();
        result
    }

    /// `Device::poll`, which panics on a lost device, turned into an error.
    pub(super) fn poll(&self, how: wgpu::PollType) -> Result<(), GpuError> {
        let status = self.catching_loss(|| self.device().poll(how))?;
        self.check()?;
        status.map(drop).map_err(|error| match error {
            wgpu::PollError::Timeout => self.give_up(),
            other => GpuError::Rejected(other.to_string()),
        })
    }
}
