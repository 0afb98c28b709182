//! Vulkan lets push constants be indexed only with a value that all invocations share. So immediate
//! data that holds an array is copied to a private variable, which takes its place.

use naga::valid::ModuleInfo;
use naga::{
    AddressSpace, Block, Expression, GlobalVariable, Handle, Module, Span, Statement, Type,
    TypeInner,
};

/// Returns whether it changed the module, which then has to be validated again.
pub fn copy_arrays(module: &mut Module, info: &ModuleInfo) -> bool {
    let variables = module.global_variables.iter();
    let with_arrays: Vec<Handle<GlobalVariable>> = variables
        .filter(|(_, it)| it.space == AddressSpace::Immediate && has_array(module, it.ty))
        .map(|(handle, _)| handle)
        .collect();
    for &private in &with_arrays {
        let original = module.global_variables[private].clone();
        let span = module.global_variables.get_span(private);
        module.global_variables[private].space = AddressSpace::Private;
        let immediate = module.global_variables.append(original, span);
        for (index, entry) in module.entry_points.iter_mut().enumerate() {
            if info.get_entry_point(index)[private].is_empty() {
                continue;
            }
            let all = &mut entry.function.expressions;
            let pointer = all.append(Expression::GlobalVariable(private), Span::UNDEFINED);
            let source = all.append(Expression::GlobalVariable(immediate), Span::UNDEFINED);
            let value = all.append(Expression::Load { pointer: source }, Span::UNDEFINED);
            let load = Statement::Emit(all.range_from(value.index()));
            let copy = Block::from_vec(vec![load, Statement::Store { pointer, value }]);
            entry.function.body.splice(0..0, copy);
        }
    }
    !with_arrays.is_empty()
}

fn has_array(module: &Module, ty: Handle<Type>) -> bool {
    match &module.types[ty].inner {
        TypeInner::Array { .. } => true,
        TypeInner::Struct { members, .. } => members.iter().any(|it| has_array(module, it.ty)),
        _ => false,
    }
}
