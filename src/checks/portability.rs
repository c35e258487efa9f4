//! Shaders that only Macs and Windows machines would compile, translated here without a GPU.

use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::gpu::{Shader, layout};

fn every_variant() -> Vec<Shader> {
    let modules = [
        crate::gpu::shader_variants(),
        crate::atoms::shader_variants(),
        crate::forces::shader_variants(),
        crate::operators::shader_variants(),
        crate::simulation::shader_variants(),
        crate::render::shader_variants(),
    ];
    modules.concat()
}

#[test]
fn every_variant_translates_to_metal_and_hlsl() {
    for shader in every_variant() {
        let (name, module) = (shader.name(), layout::parse(&shader));
        let capabilities = Capabilities::default() | Capabilities::SUBGROUP | Capabilities::SHADER_FLOAT16_IN_FLOAT32;
        let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module);
        let info = info.unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(&shader.source())));

        let metal = msl::Options { lang_version: (2, 4), ..Default::default() };
        let (_, translated) = msl::write_string(&module, &info, &metal, &Default::default()).expect(name);
        assert!(translated.entry_point_names.iter().all(Result::is_ok), "{name} to Metal");

        let direct3d = hlsl::Options { shader_model: hlsl::ShaderModel::V6_0, ..Default::default() };
        let translated =
            hlsl::Writer::new(&mut String::new(), &direct3d, &Default::default()).write(&module, &info, None);
        assert!(translated.expect(name).entry_point_names.iter().all(Result::is_ok), "{name} to HLSL");
    }
}

#[test]
fn every_shader_file_is_part_of_a_variant() {
    let sources: Vec<String> = every_variant().iter().map(Shader::source).collect();
    let files: Vec<_> =
        glob::glob(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/**/*.wgsl")).unwrap().flatten().collect();
    assert!(!files.is_empty());
    for file in files {
        let text = std::fs::read_to_string(&file).unwrap();
        assert!(sources.iter().any(|source| source.contains(&text)), "{}", file.display());
    }
}

/// wgpu does not check workgroup memory when it makes a pipeline, and too much can hang a driver.
#[test]
fn every_variant_fits_in_the_default_workgroup_memory_and_size() {
    let limits = wgpu::Limits::default();
    for shader in every_variant() {
        let module = layout::parse(&shader);
        let shared = module.global_variables.iter().filter(|(_, global)| global.space == naga::AddressSpace::WorkGroup);
        let bytes: u32 =
            shared.map(|(_, global)| module.types[global.ty].inner.size(module.to_ctx()).next_multiple_of(16)).sum();
        assert!(bytes <= limits.max_compute_workgroup_storage_size, "{}: {bytes} bytes", shader.name());
        let threads = module.entry_points.iter().map(|entry| entry.workgroup_size.iter().product::<u32>());
        assert!(threads.max() <= Some(limits.max_compute_invocations_per_workgroup), "{}", shader.name());
    }
}
