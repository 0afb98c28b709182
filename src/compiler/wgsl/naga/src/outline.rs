//! Validates a module, and describes its entry points, without compiling it.

use naga::valid::{Capabilities, ModuleInfo};
use naga::{
    AddressSpace, Binding, BuiltIn, GlobalVariable, Handle, ImageClass, Interpolation, Module,
    Sampling, ShaderStage, StorageAccess, Type, TypeInner,
};

use crate::compile;
use crate::failure::Failure;
use crate::interface::{Array, Outline, Resource, Stage, Varying};

/// For one of Halyard's capabilities.
pub fn capabilities_named(name: &str) -> Capabilities {
    match name {
        "float16" => Capabilities::SHADER_FLOAT16,
        "float64" => Capabilities::FLOAT64,
        "int64" => Capabilities::SHADER_INT64,
        "clip-distance" => Capabilities::CLIP_DISTANCES,
        "dual-source-blending" => Capabilities::DUAL_SOURCE_BLENDING,
        "primitive-id" => Capabilities::PRIMITIVE_INDEX,
        "subgroup-basic" => Capabilities::SUBGROUP | Capabilities::SUBGROUP_BARRIER,
        _ => Capabilities::empty(),
    }
}

pub fn check(source: &str, barred: Capabilities) -> Result<(Module, ModuleInfo), Failure> {
    let module = compile::repaired_module(source, barred)?;
    let info = compile::validate_without(barred, &module, source)?;
    Ok((module, info))
}

pub fn each_entry_point(module: &Module, info: &ModuleInfo, receive: impl Fn(&Outline)) {
    for (index, entry) in module.entry_points.iter().enumerate() {
        let uses = info.get_entry_point(index);
        let used = module.global_variables.iter().filter(|(handle, _)| !uses[*handle].is_empty());
        let used: Vec<&GlobalVariable> = used.map(|(_, it)| it).collect();
        let resources: Vec<Resource> =
            used.iter().filter_map(|it| resource_of(module, it)).collect();
        let immediates = used.iter().find(|it| it.space == AddressSpace::Immediate);
        let arguments = entry.function.arguments.iter();
        let inputs: Vec<Port> =
            arguments.flat_map(|it| ports(module, it.ty, &it.binding)).collect();
        let result = entry.function.result.iter();
        let outputs: Vec<Port> = result.flat_map(|it| ports(module, it.ty, &it.binding)).collect();
        let passed = if entry.stage == ShaderStage::Fragment { &inputs } else { &outputs };
        let varyings: Vec<Varying> = passed.iter().filter_map(|it| varying_of(it.0)).collect();
        receive(&Outline {
            name: Array::of(entry.name.as_bytes()),
            resources: Array::of(&resources),
            varyings: Array::of(&varyings),
            immediate_words: immediates.map_or(0, |it| words_of(module, it.ty, 0)),
            built_in_varyings: passed.iter().map(|&it| built_in_size(module, it)).sum(),
            stage: Stage::of(entry.stage),
            writes_sample_mask: outputs
                .iter()
                .any(|it| *it.0 == Binding::BuiltIn(BuiltIn::SampleMask)),
        });
    }
}

/// An input or an output of a stage.
type Port<'a> = (&'a Binding, Handle<Type>);

/// An argument or a result, or else its members.
fn ports<'a>(module: &'a Module, ty: Handle<Type>, own: &'a Option<Binding>) -> Vec<Port<'a>> {
    match &module.types[ty].inner {
        TypeInner::Struct { members, .. } => {
            members.iter().filter_map(|it| Some((it.binding.as_ref()?, it.ty))).collect()
        }
        _ => own.iter().map(|it| (it, ty)).collect(),
    }
}

/// In inter-stage variables, each of which has 16 bytes.
fn built_in_size(module: &Module, (binding, ty): Port) -> u32 {
    match binding {
        Binding::Location { .. } | Binding::BuiltIn(BuiltIn::Position { .. }) => 0,
        Binding::BuiltIn(_) => module.types[ty].inner.size(module.to_ctx()).div_ceil(16),
    }
}

/// A bit for each word that holds data, in a value at byte `offset`.
fn words_of(module: &Module, ty: Handle<Type>, offset: u32) -> u64 {
    const END: u32 = 4 * u64::BITS;
    let run = |from: u32, size: u32| {
        (from..END.min(from + size)).fold(0, |words, byte| words | 1 << (byte / 4))
    };
    let inner = &module.types[ty].inner;
    let size = inner.size(module.to_ctx());
    let starts = |stride: u32| (offset..END.min(offset + size)).step_by(stride as usize);
    match *inner {
        TypeInner::Struct { ref members, .. } => {
            members.iter().fold(0, |words, it| words | words_of(module, it.ty, offset + it.offset))
        }
        TypeInner::Array { base, stride, .. } => {
            starts(stride).fold(0, |words, at| words | words_of(module, base, at))
        }
        TypeInner::Matrix { columns, rows, scalar } => starts(size / columns as u32)
            .fold(0, |words, at| words | run(at, rows as u32 * u32::from(scalar.width))),
        _ => run(offset, size),
    }
}

fn varying_of(binding: &Binding) -> Option<Varying> {
    let &Binding::Location { location, interpolation, sampling, .. } = binding else {
        return None;
    };
    let kind = interpolation.unwrap_or(Interpolation::Perspective);
    let usual = if kind == Interpolation::Flat { Sampling::First } else { Sampling::Center };
    Some(Varying { location, interpolation: (kind as u32) << 8 | sampling.unwrap_or(usual) as u32 })
}

fn resource_of(module: &Module, variable: &GlobalVariable) -> Option<Resource> {
    let binding = variable.binding.as_ref()?;
    let ty = &module.types[variable.ty].inner;
    let access = match (variable.space, ty) {
        (AddressSpace::Storage { access }, _)
        | (_, &TypeInner::Image { class: ImageClass::Storage { access, .. }, .. }) => access,
        _ => StorageAccess::LOAD,
    };
    Some(Resource {
        name: Array::of(variable.name.as_deref().unwrap_or_default().as_bytes()),
        set: binding.group,
        binding: binding.binding,
        access: u8::from(access.contains(StorageAccess::LOAD))
            | u8::from(access.contains(StorageAccess::STORE)) << 1,
        is_depth: matches!(
            ty,
            TypeInner::Sampler { comparison: true }
                | TypeInner::Image { class: ImageClass::Depth { .. }, .. }
        ),
        is_external: matches!(ty, TypeInner::Image { class: ImageClass::External, .. }),
    })
}
