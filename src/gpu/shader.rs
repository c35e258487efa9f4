//! Assembling a shader from its WGSL files and the constants of one variant.

use super::{Gpu, GpuError};

/// The embedded file `shaders/<name>.wgsl`, as a [`Shader`].
macro_rules! shader {
    ($name:literal) => {
        $crate::gpu::Shader::new($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $name, ".wgsl")))
    };
}

pub(crate) use shader;

/// A value that can be a WGSL `const`.
pub trait Constant {
    fn literal(self) -> String;
}

impl Constant for u32 {
    fn literal(self) -> String {
        format!("{self}u")
    }
}

impl Constant for f32 {
    fn literal(self) -> String {
        format!("{self:e}f")
    }
}

impl Constant for bool {
    fn literal(self) -> String {
        self.to_string()
    }
}

/// One variant of a shader. Constants are injected as text, which more drivers take than overrides.
#[derive(Clone, Debug)]
pub struct Shader {
    name: &'static str,
    constants: String,
    files: Vec<&'static str>,
    trusted: bool,
}

impl Shader {
    /// A shader made of one file, and of `shaders/gpu/prelude.wgsl`.
    pub fn new(name: &'static str, source: &'static str) -> Self {
        let files = vec![source, include_str!("../../shaders/gpu/prelude.wgsl")];
        Self { name, constants: String::new(), files, trusted: false }
            .constant("GRID_WIDTH", super::dispatch::GRID_WIDTH)
    }

    /// Adds the declarations of another shader's own file.
    pub fn with(mut self, library: Shader) -> Self {
        self.files.push(library.files[0]);
        self
    }

    /// Declares `const name = value;`.
    pub fn constant(mut self, name: &str, value: impl Constant) -> Self {
        self.constants += &format!("const {name} = {};\n", value.literal());
        self
    }

    /// Drops naga's bounds checks and loop counters, which stop drivers from unrolling.
    /// Only for shaders whose indices stay in range and whose loops end, whatever the data.
    pub fn trusted(self) -> Self {
        Self { trusted: true, ..self }
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The whole text. The shader's own file comes first, so that errors give its line numbers.
    pub fn source(&self) -> String {
        self.files.join("\n") + &self.constants
    }

    fn is_checked_on(&self, gpu: &Gpu) -> bool {
        !self.trusted || gpu.checks_every_shader
    }
}

/// What tells one compiled shader from another. Every frame looks some up, so the files go by their addresses.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct ShaderKey {
    files: Vec<usize>,
    constants: String,
    is_checked: bool,
}

impl Gpu {
    pub(super) fn key_of(&self, shader: &Shader) -> ShaderKey {
        let files = shader.files.iter().map(|file| file.as_ptr().addr()).collect();
        let key = ShaderKey { files, constants: shader.constants.clone(), is_checked: shader.is_checked_on(self) };
        #[cfg(test)]
        if self.sabotage.is_some() {
            return ShaderKey { constants: self.source_of(shader), ..key };
        }
        key
    }

    /// The text that is compiled for `shader`.
    fn source_of(&self, shader: &Shader) -> String {
        #[cfg(test)]
        if let Some(sabotage) = &self.sabotage {
            return sabotage.apply(&shader.source());
        }
        shader.source()
    }

    /// Compiles a shader, for a render pipeline. Compute shaders go through [`Gpu::kernel`].
    pub(crate) fn module(&self, shader: &Shader) -> Result<wgpu::ShaderModule, GpuError> {
        let source = wgpu::ShaderSource::Wgsl(self.source_of(shader).into());
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(shader.name), source };
        self.checked(|device| {
            if shader.is_checked_on(self) {
                return device.create_shader_module(descriptor);
            }
            // SAFETY: `Shader::trusted` is a promise that every index is in range and every loop
            // ends. The tests also run these shaders with the checks on, and expect the same answers.
            unsafe { device.create_shader_module_trusted(descriptor, wgpu::ShaderRuntimeChecks::unchecked()) }
        })
    }
}
