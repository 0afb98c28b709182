//! naga's errors, each as one message and one position.

use std::error::Error;

use naga::front::wgsl::ParseError;
use naga::valid::ValidationError;
use naga::{Span, WithSpan};

#[repr(u8)]
#[derive(Clone, Copy)]
pub enum Kind {
    InvalidShader,
    NotFound,
    InvalidArgument,
    Unsupported,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Position {
    line: u32,
    column: u32,
    length: u32,
}

impl Position {
    pub fn of(span: Span, source: &str) -> Self {
        if !span.is_defined() {
            return Self::default();
        }
        let at = span.location(source);
        Self { line: at.line_number, column: at.line_position, length: at.length }
    }
}

pub struct Failure {
    pub kind: Kind,
    pub position: Position,
    pub message: String,
}

impl Failure {
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self { kind, position: Position::default(), message: message.into() }
    }

    /// An error and its causes, from the most general to the most specific.
    pub fn of_chain(kind: Kind, error: &dyn Error) -> Self {
        let chain = std::iter::successors(Some(error), |&it| it.source());
        Self::new(kind, chain.map(ToString::to_string).collect::<Vec<_>>().join(": "))
    }

    pub fn of_parsing(error: &ParseError, source: &str) -> Self {
        let mut message = error.message().to_owned();
        for remark in error.labels().map(|(_, label)| label).chain(error.notes()) {
            if !message.contains(remark) {
                message = format!("{message}; {remark}");
            }
        }
        let span = error.labels().next().map(|(span, _)| span);
        Self::new(Kind::InvalidShader, message).at(span.unwrap_or_default(), source)
    }

    /// Of the spans that enclose the mistake, the last is the smallest.
    pub fn of_validation(error: &WithSpan<ValidationError>, source: &str) -> Self {
        let span = error.spans().map(|&(span, _)| span).filter(Span::is_defined).last();
        Self::of_chain(Kind::InvalidShader, error.as_inner()).at(span.unwrap_or_default(), source)
    }

    pub fn at(self, span: Span, source: &str) -> Self {
        Self { position: Position::of(span, source), ..self }
    }
}
