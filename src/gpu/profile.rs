//! Timing planned work, stage by stage.

use web_time::Instant;

use super::{Dispatch, Gpu, GpuError};

/// How long the dispatches of one stage took together.
#[derive(Clone, Debug, PartialEq)]
pub struct StageTime {
    pub stage: &'static str,
    pub milliseconds: f64,
}

impl Gpu {
    /// Runs `work` once and returns each stage's time, in order of first appearance.
    pub(crate) async fn profile<'a>(
        &self,
        work: impl IntoIterator<Item = &'a Dispatch>,
    ) -> Result<Vec<StageTime>, GpuError> {
        let work: Vec<&Dispatch> = work.into_iter().collect();
        let budget = self.class().submission_budget();
        let mut times: Vec<StageTime> = Vec::new();
        for run in work.chunk_by(|a, b| a.stage == b.stage && a.cost() + b.cost() < 0.1 * budget) {
            let (stage, milliseconds) = (run[0].stage, self.time(run).await?);
            match times.iter_mut().find(|time| time.stage == stage) {
                Some(time) => time.milliseconds += milliseconds,
                None => times.push(StageTime { stage, milliseconds }),
            }
        }
        Ok(times)
    }

    async fn time(&self, work: &[&Dispatch]) -> Result<f64, GpuError> {
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        let has_timestamps = self.device().features().contains(wgpu::Features::TIMESTAMP_QUERY);
        let queries = has_timestamps.then(|| self.device().create_query_set(&descriptor));
        let ticks =
            self.allocate("timestamps", 16, wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC)?;

        let mut encoder = self.encoder();
        let timestamp_writes = queries.as_ref().map(|query_set| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        });
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        work.iter().for_each(|dispatch| dispatch.record(&mut pass));
        drop(pass);
        if let Some(queries) = &queries {
            encoder.resolve_query_set(queries, 0..2, &ticks, 0);
        }

        self.idle().await?;
        let start = Instant::now();
        self.finished(self.submit(encoder)).await?;
        let by_clock = start.elapsed().as_secs_f64() * 1e3;
        let ticks = self.read::<u64>(&ticks, 2).await?;
        // Timestamps can be missing, or all zero as on macOS.
        Ok(match ticks[1].saturating_sub(ticks[0]) {
            0 => by_clock,
            elapsed => elapsed as f64 * f64::from(self.queue().get_timestamp_period()) * 1e-6,
        })
    }
}
