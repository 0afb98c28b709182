//! Gives a module's overrides their values.

use naga::back::PipelineConstants;
use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use naga::valid::ModuleInfo;
use naga::{AddressSpace, GlobalVariable, Handle, Module, Type, TypeInner};

use crate::failure::{Failure, Kind};

/// naga knows an override that has an id only by that.
fn key_of(declared: &naga::Override) -> String {
    declared.id.map(|id| id.to_string()).or_else(|| declared.name.clone()).unwrap_or_default()
}

pub fn values_of(module: &Module, given: &[(&str, f64)]) -> Result<PipelineConstants, Failure> {
    let mut values = PipelineConstants::default();
    for &(name, value) in given {
        let mut all = module.overrides.iter().map(|(_, it)| it);
        let Some(declared) = all.find(|it| it.name.as_deref() == Some(name) || key_of(it) == name)
        else {
            let message = format!("it declares no override '{name}'");
            return Err(Failure::new(Kind::UnknownOverride, message));
        };
        if values.insert(key_of(declared), value).is_some() {
            let name = declared.name.as_deref().unwrap_or(name);
            let message = format!("the override '{name}' is given twice");
            return Err(Failure::new(Kind::RepeatedOverride, message));
        }
    }
    Ok(values)
}

/// The result keeps all of the module's bindings, and has to be validated again.
pub fn resolve(
    module: &Module,
    info: &ModuleInfo,
    values: &PipelineConstants,
    source: &str,
) -> Result<Module, Failure> {
    let (resolved, _) =
        process_overrides(module, info, None, values).map_err(|error| match &error {
            PipelineConstantError::MissingValue(key) => missing(module, key, source),
            PipelineConstantError::ValidationError(it) => Failure::of_validation(it, source),
            _ => Failure::of_chain(Kind::InvalidShader, &error),
        })?;
    let mut resolved = resolved.into_owned();
    restore_unused_bindings(module, &mut resolved);
    Ok(resolved)
}

fn missing(module: &Module, key: &str, source: &str) -> Failure {
    let found = module.overrides.iter().find(|(_, it)| key_of(it) == key);
    let name = found.and_then(|(_, it)| it.name.as_deref()).unwrap_or(key);
    let span = found.map(|(handle, _)| module.overrides.get_span(handle));
    let message = format!("the override '{name}' has no default, and is given no value");
    Failure::new(Kind::InvalidShader, message).at(span.unwrap_or_default(), source)
}

/// naga drops what no entry point uses, which would shift the bindings that follow in the list.
fn restore_unused_bindings(from: &Module, to: &mut Module) {
    for (handle, variable) in from.global_variables.iter() {
        let is_bound = variable.binding.is_some() || variable.space == AddressSpace::Immediate;
        if is_bound && to.global_variables.iter().all(|(_, it)| it.name != variable.name) {
            let ty = copy_type(from, variable.ty, to);
            let span = from.global_variables.get_span(handle);
            to.global_variables.append(GlobalVariable { ty, ..variable.clone() }, span);
        }
    }
}

/// Only workgroup memory can have a type that depends on an override.
fn copy_type(from: &Module, handle: Handle<Type>, to: &mut Module) -> Handle<Type> {
    let mut copy = from.types[handle].clone();
    match &mut copy.inner {
        TypeInner::Array { base, .. } | TypeInner::BindingArray { base, .. } => {
            *base = copy_type(from, *base, to);
        }
        TypeInner::Struct { members, .. } => {
            for member in members {
                member.ty = copy_type(from, member.ty, to);
            }
        }
        _ => {}
    }
    to.types.insert(copy, from.types.get_span(handle))
}
