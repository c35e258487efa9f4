//! Compute pipelines, and work that is planned once and run many times.

use super::{Gpu, GpuError, Shader};

/// The width at which a long dispatch folds into a second dimension.
pub(super) const GRID_WIDTH: u32 = 32_768;

/// The workgroups of one dispatch.
#[derive(Clone, Copy, Debug)]
pub struct Groups(pub [u32; 3]);

impl Groups {
    /// Enough groups of `per_group` for `items`. The shader finds its own with `group_index`.
    pub fn covering(items: u32, per_group: u32) -> Self {
        let groups = items.div_ceil(per_group);
        Self([groups.min(GRID_WIDTH), groups.div_ceil(GRID_WIDTH), 1])
    }

    /// The same groups `layers` times over, told apart by `workgroup_id.z`.
    pub fn layered(self, layers: u32) -> Self {
        Self([self.0[0], self.0[1], layers])
    }
}

/// A compiled compute shader with one entry point.
#[derive(Clone)]
pub struct Pipeline {
    name: &'static str,
    pipeline: wgpu::ComputePipeline,
}

/// A pipeline with its resources and size, ready to run any number of times.
#[derive(Clone)]
pub struct Dispatch {
    pub(super) stage: &'static str,
    pipeline: wgpu::ComputePipeline,
    bind_group: wgpu::BindGroup,
    pub(super) groups: Groups,
    cost: f64,
    pub(super) conditions: u32,
    /// Where the GPU finds its size, once it is gated.
    pub(super) indirect: Option<(wgpu::Buffer, u64)>,
}

impl Pipeline {
    /// Binds `buffers` at 0, 1, 2 and so on. The shader must mention every one.
    pub fn dispatch(&self, gpu: &Gpu, buffers: &[&wgpu::Buffer], groups: Groups) -> Result<Dispatch, GpuError> {
        self.dispatch_with(gpu, buffers.iter().map(|buffer| buffer.as_entire_binding()), groups)
    }

    /// As [`Pipeline::dispatch`], for textures and samplers too.
    pub fn dispatch_with<'a>(
        &self,
        gpu: &Gpu,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
        groups: Groups,
    ) -> Result<Dispatch, GpuError> {
        self.bind(gpu, (0..).zip(resources), groups)
    }

    /// As [`Pipeline::dispatch`], for a shader whose bindings have gaps.
    pub fn dispatch_at<'a>(
        &self,
        gpu: &Gpu,
        buffers: impl IntoIterator<Item = (u32, &'a wgpu::Buffer)>,
        groups: Groups,
    ) -> Result<Dispatch, GpuError> {
        self.bind(gpu, buffers.into_iter().map(|(binding, buffer)| (binding, buffer.as_entire_binding())), groups)
    }

    fn bind<'a>(
        &self,
        gpu: &Gpu,
        resources: impl Iterator<Item = (u32, wgpu::BindingResource<'a>)>,
        groups: Groups,
    ) -> Result<Dispatch, GpuError> {
        let entries: Vec<_> = resources.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        let bind_group = gpu.checked(|device| {
            let layout = &self.pipeline.get_bind_group_layout(0);
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(self.name), layout, entries: &entries })
        })?;
        let (stage, pipeline) = (self.name, self.pipeline.clone());
        Ok(Dispatch { stage, pipeline, bind_group, groups, cost: 0.0, conditions: 0, indirect: None })
    }
}

impl Dispatch {
    /// Names the stage that a profile counts this under. The default is the shader's name.
    pub fn in_stage(self, stage: &'static str) -> Self {
        Self { stage, ..self }
    }

    /// States the work, in pair interactions or their like, so that submissions stay short.
    pub fn costing(self, cost: f64) -> Self {
        Self { cost, ..self }
    }

    /// Adds conditions, a bit for each, which count once it is [`gated`](super::gated).
    pub fn only_if(self, conditions: u32) -> Self {
        Self { conditions: self.conditions | conditions, ..self }
    }

    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// Adds this to a pass that the caller submits.
    pub fn record(&self, pass: &mut wgpu::ComputePass<'_>) {
        let [x, y, z] = self.groups.0;
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        match &self.indirect {
            Some((sizes, offset)) => pass.dispatch_workgroups_indirect(sizes, *offset),
            None => pass.dispatch_workgroups(x, y, z),
        }
    }
}

impl Gpu {
    /// Compiles a compute shader, or finds it already compiled. Workgroup memory is not zeroed.
    pub(crate) fn kernel(&self, shader: &Shader) -> Result<Pipeline, GpuError> {
        let key = self.key_of(shader);
        if let Some(known) = self.pipelines().get(&key) {
            return Ok(known.clone());
        }
        let descriptor = wgpu::ComputePipelineDescriptor {
            label: Some(shader.name()),
            layout: None,
            module: &self.module(shader)?,
            entry_point: None,
            // Automatic zeroing is slow, and has lost AMD devices.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        };
        let pipeline = self.checked(|device| device.create_compute_pipeline(&descriptor))?;
        let pipeline = Pipeline { name: shader.name(), pipeline };
        self.pipelines().insert(key, pipeline.clone());
        Ok(pipeline)
    }
}
