//! SPIR-V passes a function only pointers to whole variables of the invocation's own. A call with
//! any other pointer goes to a copy of the function, which finds the place for itself from the
//! variable and the indices.

use std::collections::HashMap;

use naga::{
    AddressSpace, Arena, Block, Expression, Function, FunctionArgument, GlobalVariable, Handle,
    Module, Range, Scalar, Span, Statement, Type, TypeInner, UniqueArena,
};

use crate::statements::each_block;

unsafe extern "Rust" {
    /// Puts that many literals before a function's expressions. It is added by ../patch.cmake.
    safe fn halyard_prepend_expressions(function: &mut Function, count: usize);
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Root {
    Global(Handle<GlobalVariable>),
    /// A pointer of this type is passed.
    Passed(Handle<Type>),
}

/// Where a pointer argument leads. An index that is not known is passed.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Path {
    argument: usize,
    root: Root,
    indices: Vec<Option<u32>>,
}

/// Leaves only the functions that SPIR-V can have.
pub fn specialize(module: &mut Module) {
    let is_pointer = |it: &FunctionArgument| module.types[it.ty].inner.pointer_space().is_some();
    if !module.functions.iter().any(|(_, it)| it.arguments.iter().any(is_pointer)) {
        return;
    }
    let originals = std::mem::take(&mut module.functions);
    let mut copier = Copier {
        originals: &originals,
        types: &mut module.types,
        functions: &mut module.functions,
        copies: HashMap::new(),
    };
    for (handle, function) in originals.iter() {
        if function.arguments.iter().all(|it| copier.can_pass(it.ty)) {
            copier.copy_of(handle, Vec::new());
        }
    }
    for entry in &mut module.entry_points {
        copier.redirect_calls(&mut entry.function);
    }
}

struct Copier<'a> {
    originals: &'a Arena<Function>,
    types: &'a mut UniqueArena<Type>,
    functions: &'a mut Arena<Function>,
    copies: HashMap<(Handle<Function>, Vec<Path>), Handle<Function>>,
}

fn emit(expression: Handle<Expression>) -> Statement {
    Statement::Emit(Range::new_from_bounds(expression, expression))
}

impl Copier<'_> {
    fn can_pass(&self, ty: Handle<Type>) -> bool {
        use AddressSpace::{Storage, Uniform, WorkGroup};
        !matches!(self.types[ty].inner.pointer_space(), Some(Storage { .. } | Uniform | WorkGroup))
    }

    fn type_of(&mut self, inner: TypeInner) -> Handle<Type> {
        self.types.insert(Type { name: None, inner }, Span::UNDEFINED)
    }

    /// A function's callees are added before it, as naga requires.
    fn copy_of(&mut self, original: Handle<Function>, paths: Vec<Path>) -> Handle<Function> {
        let key = (original, paths);
        if let Some(&copy) = self.copies.get(&key) {
            return copy;
        }
        let mut function = self.originals[original].clone();
        for path in &key.1 {
            self.follow(path, &mut function);
        }
        self.redirect_calls(&mut function);
        let copy = self.functions.append(function, self.originals.get_span(original));
        self.copies.insert(key, copy);
        copy
    }

    /// The argument becomes the root, or an unused number. The indices are added at the end.
    fn follow(&mut self, path: &Path, function: &mut Function) {
        let number = self.type_of(TypeInner::Scalar(Scalar::U32));
        let argument = Expression::FunctionArgument(path.argument as u32);
        halyard_prepend_expressions(function, 2 * path.indices.len());
        let all = &mut function.expressions;
        let pointer = all.fetch_if(|it| *it == argument);
        let spare: Vec<_> = all.iter().map(|it| it.0).take(2 * path.indices.len()).collect();

        let (mut place, ty) = match path.root {
            Root::Global(variable) => (Expression::GlobalVariable(variable), number),
            Root::Passed(ty) => (argument, ty),
        };
        function.arguments[path.argument].ty = ty;
        let mut start = Vec::new();
        let mut set = |all: &mut Arena<Expression>, handle, value: Expression| {
            start.extend((!value.needs_pre_emit()).then(|| emit(handle)));
            all[handle] = value;
        };
        for (known, slots) in path.indices.iter().zip(spare.chunks(2)) {
            let (base, index) = (slots[0], slots[1]);
            set(all, base, place);
            place = if let Some(index) = *known {
                Expression::AccessIndex { base, index }
            } else {
                set(all, index, Expression::FunctionArgument(function.arguments.len() as u32));
                function.arguments.push(FunctionArgument { name: None, ty: number, binding: None });
                Expression::Access { base, index }
            };
        }
        if let Some(pointer) = pointer {
            set(all, pointer, place);
        }
        function.body.splice(0..0, Block::from_vec(start));
    }

    fn redirect_calls(&mut self, caller: &mut Function) {
        let mut body = std::mem::take(&mut caller.body);
        each_block(&mut body, &mut |block| {
            for (mut statement, span) in std::mem::take(block).span_into_iter() {
                if let Statement::Call { function, arguments, result } = &mut statement {
                    let paths = self.take_paths(caller, *function, arguments, block);
                    *function = self.copy_of(*function, paths);
                    if let Some(result) = *result {
                        caller.expressions[result] = Expression::CallResult(*function);
                    }
                }
                block.push(statement, span);
            }
        });
        caller.body = body;
    }

    /// Changes a call's arguments to those that `follow` makes the callee take.
    fn take_paths(
        &mut self,
        caller: &mut Function,
        callee: Handle<Function>,
        arguments: &mut Vec<Handle<Expression>>,
        block: &mut Block,
    ) -> Vec<Path> {
        let mut paths = Vec::new();
        let parameters = &self.originals[callee].arguments;
        if parameters.len() != arguments.len() {
            return paths; // The validator reports it.
        }
        for (argument, parameter) in parameters.iter().enumerate() {
            if self.types[parameter.ty].inner.pointer_space().is_none() {
                continue;
            }
            let (mut base, mut indices, mut passed) = (arguments[argument], Vec::new(), Vec::new());
            loop {
                base = match caller.expressions[base] {
                    Expression::AccessIndex { base, index } => {
                        indices.insert(0, Some(index));
                        base
                    }
                    Expression::Access { base, index } => {
                        indices.insert(0, None);
                        passed.insert(0, index);
                        base
                    }
                    _ => break,
                };
            }
            if indices.is_empty() && self.can_pass(parameter.ty) {
                continue;
            }
            let root = match caller.expressions[base] {
                Expression::GlobalVariable(variable) => {
                    let unused = Expression::Literal(naga::Literal::U32(0));
                    base = caller.expressions.append(unused, Span::UNDEFINED);
                    Root::Global(variable)
                }
                Expression::LocalVariable(variable) => {
                    let base = caller.local_variables[variable].ty;
                    Root::Passed(
                        self.type_of(TypeInner::Pointer { base, space: AddressSpace::Function }),
                    )
                }
                Expression::FunctionArgument(index) => {
                    Root::Passed(caller.arguments[index as usize].ty)
                }
                _ => continue,
            };
            arguments[argument] = base;
            for expr in passed {
                let unsigned = Expression::As { expr, target: Scalar::U32 };
                arguments.push(caller.expressions.append(unsigned, Span::UNDEFINED));
                block.push(emit(arguments[arguments.len() - 1]), Span::UNDEFINED);
            }
            paths.push(Path { argument, root, indices });
        }
        paths
    }
}
