//! Reads WGSL, where naga's front end alone would refuse too much.

use std::borrow::Cow;
use std::ops::Range;

use naga::Module;
use naga::front::wgsl::{Frontend, Options, ParseError};
use naga::valid::Capabilities;

use crate::failure::Failure;

/// Positions in the module are those in `source`. It may not enable what is `barred`.
pub fn parse(source: &str, barred: Capabilities) -> Result<Module, Failure> {
    let mut text = Cow::Borrowed(source);
    loop {
        let options = Options { capabilities: !barred, ..Options::new() };
        let error = match Frontend::new_with_options(options).parse(&text) {
            Ok(module) => return Ok(module),
            Err(error) => error,
        };
        let subgroups =
            enable_subgroups(&error, &text).filter(|_| !barred.contains(Capabilities::SUBGROUP));
        let Some(directive) = subgroups.or_else(|| inner_diagnostic(&error, &text)) else {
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

/// naga refuses `@diagnostic` on a statement. It only affects the uniformity analysis that naga
/// lacks, so if that is the error, this is the text to leave out.
fn inner_diagnostic(error: &ParseError, text: &str) -> Option<Range<usize>> {
    if !error.message().contains("`@diagnostic(…)` attribute(s) not yet implemented") {
        return None;
    }
    let label = error.labels().next()?.0.to_range()?;
    let start = text.get(..label.start + 1)?.rfind('@')?;
    Some(start..start + text[start..].find(')')? + 1)
}
