//! Validates a module, and describes its entry points, without compiling it.

use naga::valid::{Capabilities, ModuleInfo};
use naga::{
    AddressSpace, Binding, BuiltIn, GlobalVariable, Handle, ImageClass, Interpolation, Module,
    Sampling, ShaderStage, StorageAccess, Type, TypeInner,
};

use crate::failure::Failure;
use crate::interface::{Array, Outline, Resource, Stage, Varying};
use crate::{compile, parse, statements};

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
    let mut module = parse::parse(source)?;
    statements::repair(&mut module);
    let info = compile::validate_without(barred, &module, source)?;
    Ok((module, info))
}

pub fn each_entry_point(module: &Module, info: &ModuleInfo, receive: impl Fn(&Outline)) {
    for (index, entry) in module.entry_points.iter().enumerate() {
        let uses = info.get_entry_point(index);
        let used = module.global_variables.iter().filter(|(handle, _)| !uses[*handle].is_empty());
        let resources: Vec<Resource> = used.filter_map(|(_, it)| resource_of(module, it)).collect();
        let arguments = entry.function.arguments.iter();
        let inputs: Vec<&Binding> =
            arguments.flat_map(|it| bindings_of(module, it.ty, &it.binding)).collect();
        let result = entry.function.result.iter();
        let outputs: Vec<&Binding> =
            result.flat_map(|it| bindings_of(module, it.ty, &it.binding)).collect();
        let passed = if entry.stage == ShaderStage::Fragment { &inputs } else { &outputs };
        let varyings: Vec<Varying> = passed.iter().copied().filter_map(varying_of).collect();
        receive(&Outline {
            name: Array::of(entry.name.as_bytes()),
            resources: Array::of(&resources),
            varyings: Array::of(&varyings),
            stage: Stage::of(entry.stage),
            writes_sample_mask: outputs.contains(&&Binding::BuiltIn(BuiltIn::SampleMask)),
        });
    }
}

/// Of an argument or a result, or else of its members.
fn bindings_of<'a>(
    module: &'a Module,
    ty: Handle<Type>,
    own: &'a Option<Binding>,
) -> Vec<&'a Binding> {
    match &module.types[ty].inner {
        TypeInner::Struct { members, .. } => members.iter().flat_map(|it| &it.binding).collect(),
        _ => own.iter().collect(),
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
    })
}
