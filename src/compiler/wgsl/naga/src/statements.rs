//! Statements that naga would refuse or compile wrongly.

use naga::{Arena, Block, Expression, Handle, Literal, Module, Span, Statement, Type};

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
            Statement::Loop { body, continuing, break_if } => {
                repair_block(body, all, result);
                repair_block(continuing, all, result);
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

/// Visits a block, and then those within it.
pub fn each_block(block: &mut Block, visit: &mut impl FnMut(&mut Block)) {
    visit(block);
    for statement in block.iter_mut() {
        let inner: Vec<&mut Block> = match statement {
            Statement::Block(body) => vec![body],
            Statement::If { accept, reject, .. } => vec![accept, reject],
            Statement::Loop { body, continuing, .. } => vec![body, continuing],
            Statement::Switch { cases, .. } => cases.iter_mut().map(|it| &mut it.body).collect(),
            _ => continue,
        };
        inner.into_iter().for_each(|it| each_block(it, visit));
    }
}
