//! Reads WGSL, where naga's front end alone would refuse too much or too little.

use std::borrow::Cow;
use std::ops::Range;

use naga::front::wgsl::{ParseError, parse_str};
use naga::{Block, Expression, Function, Module, Statement};

use crate::failure::{Failure, Kind};

/// Positions in the module are those in `source`.
pub fn parse(source: &str) -> Result<Module, Failure> {
    let mut text = Cow::Borrowed(source);
    loop {
        let error = match parse_str(&text) {
            Ok(module) => return Ok(module),
            Err(error) => error,
        };
        let Some(directive) = enable_subgroups(&error, &text) else {
            return Err(Failure::of_parsing(&error, source));
        };
        let blank: String = text[directive.clone()]
            .bytes()
            .map(|it| if it == b'\n' { '\n' } else { ' ' })
            .collect();
        text.to_mut().replace_range(directive, &blank);
    }
}

/// The position of the first token from `at` on.
fn skip_blanks(text: &str, mut at: usize) -> usize {
    let mut depth = 0; // Block comments nest.
    while let Some(next) = text[at..].chars().next() {
        let rest = &text[at..];
        at += if rest.starts_with("/*") {
            depth += 1;
            2
        } else if depth > 0 && rest.starts_with("*/") {
            depth -= 1;
            2
        } else if depth == 0 && rest.starts_with("//") {
            rest.find(['\n', '\r']).unwrap_or(rest.len())
        } else if depth > 0 || next.is_whitespace() {
            next.len_utf8()
        } else {
            break;
        };
    }
    at
}

/// naga always has the subgroup operations, but refuses `enable subgroups`. If that is the error,
/// this is the text to leave out: the word with its comma, or a directive that has nothing else.
fn enable_subgroups(error: &ParseError, text: &str) -> Option<Range<usize>> {
    let word = error.labels().next()?.0.to_range()?;
    if text.get(word.clone())? != "subgroups" || !error.message().contains("enable-extension") {
        return None;
    }
    let past = |mark: char, at| {
        let at = skip_blanks(text, at);
        text[at..].starts_with(mark).then_some(at + 1)
    };
    let end = past(',', word.end).unwrap_or(word.end);
    let mut keywords = text[..word.start].rmatch_indices("enable");
    let keyword = keywords.find(|(at, it)| skip_blanks(text, at + it.len()) == word.start);
    Some(match (keyword, past(';', end)) {
        (Some((start, _)), Some(end)) => start..end,
        _ => word.start..end,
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
