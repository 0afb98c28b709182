//! Gives a module's overrides their values.

use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use naga::valid::ModuleInfo;
use naga::{AddressSpace, EntryPoint, GlobalVariable, Handle, Module, Type, TypeInner};

use crate::failure::{Failure, Kind, Position};
use crate::interface::Scalar;

/// A name or an id, and a value.
pub type Given<'a> = (&'a str, f64);

#[derive(Clone)]
pub struct Declared {
    pub name: String,
    pub id: Option<u16>,
    pub scalar: Scalar,
    pub position: Position,
    pub value: Option<f64>,
    pub missing: bool,
}

impl Declared {
    /// naga knows an override that has an id only by that.
    fn key(&self) -> String {
        self.id.map_or_else(|| self.name.clone(), |id| id.to_string())
    }
}

/// Without those that naga makes for expressions, which have no name.
pub fn declared_in(module: &Module, source: &str) -> Vec<Declared> {
    let named = module.overrides.iter().filter_map(|(handle, it)| {
        Some(Declared {
            name: it.name.clone()?,
            id: it.id,
            scalar: Scalar::of(module.types[it.ty].inner.scalar()?),
            position: Position::of(module.overrides.get_span(handle), source),
            value: None,
            missing: false,
        })
    });
    named.collect()
}

/// Replaces any value that an earlier call gave.
pub fn assign(all: &mut [Declared], given: &[Given], lenient: bool) -> Result<(), Failure> {
    let mut seen = vec![false; all.len()];
    for &(name, value) in given {
        let Some(index) = all.iter().position(|it| it.name == name || it.key() == name) else {
            if lenient {
                continue;
            }
            return Err(Failure::new(Kind::NotFound, format!("it declares no override '{name}'")));
        };
        let declared = &mut all[index];
        let complaint = if std::mem::replace(&mut seen[index], true) {
            "is given twice".to_owned()
        } else if !declared.scalar.can_hold(value) {
            format!("cannot hold {value}")
        } else {
            declared.value = Some(value);
            continue;
        };
        let message = format!("the override '{}' {complaint}", declared.name);
        let position = declared.position;
        return Err(Failure { kind: Kind::InvalidArgument, position, message });
    }
    Ok(())
}

pub enum Resolved {
    /// It has to be validated again.
    Module(Box<Module>),
    /// The index of an override that is used, and has neither a default nor a value.
    Lacks(usize),
}

/// For one entry point, or for all.
pub fn resolve(
    module: &Module,
    info: &ModuleInfo,
    only: Option<&EntryPoint>,
    declared: &[Declared],
    source: &str,
) -> Result<Resolved, Failure> {
    let values = declared.iter().filter_map(|it| Some((it.key(), it.value?))).collect();
    let only = only.map(|it| (it.stage, it.name.as_str()));
    let error = match process_overrides(module, info, only, &values) {
        Ok((resolved, _)) => {
            let mut resolved = Box::new(resolved.into_owned());
            restore_unused_bindings(module, info, &mut resolved);
            return Ok(Resolved::Module(resolved));
        }
        Err(error) => error,
    };
    match &error {
        PipelineConstantError::MissingValue(key) => {
            declared.iter().position(|it| it.key() == *key).map(Resolved::Lacks)
        }
        PipelineConstantError::ValidationError(it) => {
            return Err(Failure::of_validation(it, source));
        }
        _ => None,
    }
    .ok_or_else(|| Failure::of_chain(Kind::InvalidShader, &error))
}

/// naga drops what no entry point uses, which would shift the bindings that follow in the list.
fn restore_unused_bindings(from: &Module, info: &ModuleInfo, to: &mut Module) {
    for (handle, variable) in from.global_variables.iter() {
        let is_bound = variable.binding.is_some() || variable.space == AddressSpace::Immediate;
        let is_unused = (0..from.entry_points.len())
            .all(|index| info.get_entry_point(index)[handle].is_empty());
        let is_dropped = to.global_variables.iter().all(|(_, it)| it.name != variable.name);
        if is_bound && is_unused && is_dropped {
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
