//! Tests that a host struct lies in memory as naga lays out its WGSL twin.

use super::Shader;

pub fn parse(shader: &Shader) -> naga::Module {
    let source = shader.source();
    naga::front::wgsl::parse_str(&source).unwrap_or_else(|e| panic!("{}: {}", shader.name(), e.emit_to_string(&source)))
}

/// The size of a WGSL struct, and the name and offset of each member.
pub fn of_struct(shader: &Shader, name: &str) -> (usize, Vec<(String, usize)>) {
    let module = parse(shader);
    let found = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name));
    let Some((_, naga::Type { inner: naga::TypeInner::Struct { members, span }, .. })) = found else {
        panic!("{} has no struct {name}", shader.name());
    };
    (*span as usize, members.iter().map(|m| (m.name.clone().unwrap(), m.offset as usize)).collect())
}

/// `assert_layout!(shader, Params { a, b })` compares `Params` with the WGSL struct of that name.
/// List every WGSL member; padding that only the host has is left out.
macro_rules! assert_layout {
    ($shader:expr, $host:ident { $($field:ident),+ $(,)? }) => {
        assert_eq!(
            $crate::gpu::layout::of_struct(&$shader, stringify!($host)),
            (size_of::<$host>(), vec![$((stringify!($field).to_owned(), std::mem::offset_of!($host, $field))),+]),
        )
    };
}

pub(crate) use assert_layout;
