//! Statements that naga would refuse wrongly, compile wrongly or panic on.

use naga::{Arena, Block, Expression, Function, Handle, Literal, Module, Span, Statement, Type};

use crate::failure::{Failure, Kind};

pub fn repair(module: &mut Module) {
    let functions = module.functions.iter_mut().map(|(_, it)| it);
    for function in functions.chain(module.entry_points.iter_mut().map(|it| &mut it.function)) {
        let result = function.result.as_ref().map(|it| it.ty);
        repair_block(&mut function.body, &mut function.expressions, result);
    }
}

fn repair_block(block: &mut Block, all: &mut Arena<Expression>, result: Option<Handle<Type>>) {
    let mut unreachable = false;
    for statement in block.iter_mut() {
        match statement {
            // naga takes `discard` for the end of its block, and drops what follows. In a branch of
            // its own, it can become a demotion that goes on to the branch's end.
            Statement::Kill => {
                let condition =
                    all.append(Expression::Literal(Literal::Bool(true)), Span::UNDEFINED);
                let accept = Block::from_vec(vec![Statement::Kill]);
                *statement = Statement::If { condition, accept, reject: Block::new() };
            }
            // naga ends a function with a bare `return`, even after a loop that only returns.
            Statement::Return { value: value @ None } if unreachable => {
                *value = result.map(|ty| all.append(Expression::ZeroValue(ty), Span::UNDEFINED));
            }
            Statement::Block(body) => repair_block(body, all, result),
            Statement::If { accept, reject, .. } => {
                repair_block(accept, all, result);
                repair_block(reject, all, result);
            }
            Statement::Loop { body, break_if, .. } => {
                repair_block(body, all, result);
                unreachable |= break_if.is_none() && !breaks(body);
            }
            Statement::Switch { cases, .. } => {
                cases.iter_mut().for_each(|it| repair_block(&mut it.body, all, result));
            }
            _ => {}
        }
    }
}

/// Whether it has a `break` that leaves the loop around it.
fn breaks(block: &Block) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Break => true,
        Statement::Block(body) => breaks(body),
        Statement::If { accept, reject, .. } => breaks(accept) || breaks(reject),
        _ => false,
    })
}

/// naga's SPIR-V back end cannot pass a pointer to a part of a variable, and would panic.
pub fn check_pointer_arguments(module: &Module, source: &str) -> Result<(), Failure> {
    let functions = module.functions.iter().map(|(_, it)| it);
    for function in functions.chain(module.entry_points.iter().map(|it| &it.function)) {
        check_calls(module, function, &function.body, source)?;
    }
    Ok(())
}

fn check_calls(
    module: &Module,
    caller: &Function,
    block: &Block,
    source: &str,
) -> Result<(), Failure> {
    for (statement, &span) in block.span_iter() {
        let inner: Vec<&Block> = match statement {
            Statement::Block(body) => vec![body],
            Statement::If { accept, reject, .. } => vec![accept, reject],
            Statement::Loop { body, continuing, .. } => vec![body, continuing],
            Statement::Switch { cases, .. } => cases.iter().map(|it| &it.body).collect(),
            Statement::Call { function, arguments, .. } => {
                let parameters = &module.functions[*function].arguments;
                let passes_part = arguments.iter().zip(parameters).any(|(&given, taken)| {
                    module.types[taken.ty].inner.pointer_space().is_some()
                        && matches!(
                            caller.expressions[given],
                            Expression::Access { .. } | Expression::AccessIndex { .. }
                        )
                });
                if passes_part {
                    let message = "a pointer to an element or member cannot be passed to a \
                                   function; copy it to a variable, and pass a pointer to that";
                    return Err(Failure::new(Kind::Unsupported, message).at(span, source));
                }
                continue;
            }
            _ => continue,
        };
        inner.into_iter().try_for_each(|it| check_calls(module, caller, it, source))?;
    }
    Ok(())
}
