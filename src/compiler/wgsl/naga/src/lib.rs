//! The C interface of `../naga.hpp`.

mod compile;
mod failure;
mod overrides;
mod parse;

use std::ffi::c_void;
use std::sync::Once;
use std::{panic, ptr, slice, str, thread};

use failure::{Failure, Kind};

#[repr(C)]
pub struct Text {
    data: *const u8,
    size: usize,
}

#[repr(C)]
pub struct Override {
    name: Text,
    value: f64,
}

#[repr(C)]
pub struct Desc {
    source: Text,
    overrides: *const Override,
    override_count: usize,
    bounds_checks: bool,
    zero_workgroup_memory: bool,
}

#[repr(C)]
pub struct Error {
    kind: Kind,
    line: u32,
    column: u32,
    message: Text,
}

type Done = extern "C" fn(*mut c_void, *const u32, usize, *const Error);

/// Unlike Rust's, an empty array of C's may be null.
unsafe fn items<'a, T>(data: *const T, count: usize) -> &'a [T] {
    if count == 0 { &[] } else { unsafe { slice::from_raw_parts(data, count) } }
}

unsafe fn text<'a>(text: &Text) -> Result<&'a str, Failure> {
    str::from_utf8(unsafe { items(text.data, text.size) }).map_err(|_| {
        Failure::new(Kind::InvalidShader, "is in a legacy encoding, and WGSL has to be UTF-8")
    })
}

unsafe fn compile_desc(desc: &Desc) -> Result<Vec<u32>, Failure> {
    let overrides = unsafe { items(desc.overrides, desc.override_count) }
        .iter()
        .map(|it| Ok((unsafe { text(&it.name) }?, it.value)))
        .collect::<Result<Vec<_>, Failure>>()?;
    let options = compile::Options {
        overrides: &overrides,
        bounds_checks: desc.bounds_checks,
        zero_workgroup_memory: desc.zero_workgroup_memory,
    };
    compile_on_thread(unsafe { text(&desc.source) }?, &options)
}

/// naga recurses once for each operator of an expression, which could overflow the caller's stack.
/// The thread's stack is only reserved, until it is used. The thread also contains a panic.
fn compile_on_thread(source: &str, options: &compile::Options) -> Result<Vec<u32>, Failure> {
    let stack = source.len().saturating_add(256).saturating_mul(4096).min(1 << 30);
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(stack);
        let compiling =
            builder.spawn_scoped(scope, || compile::compile(source, options)).map_err(|it| {
                Failure::new(Kind::Unsupported, format!("cannot start a thread: {it}"))
            })?;
        compiling.join().unwrap_or_else(|_| {
            Err(Failure::new(Kind::Unsupported, "it meets a bug in naga, the WGSL compiler"))
        })
    })
}

/// # Safety
///
/// The pointers in `desc` must be valid for their sizes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn halyard_naga_compile(desc: &Desc, done: Done, context: *mut c_void) {
    // The hook belongs to this library's own copy of Rust's runtime. The default one prints.
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| panic::set_hook(Box::new(|_| {})));

    match unsafe { compile_desc(desc) } {
        Ok(words) => done(context, words.as_ptr(), words.len(), ptr::null()),
        Err(Failure { kind, line, column, message }) => {
            let message = Text { data: message.as_ptr(), size: message.len() };
            done(context, ptr::null(), 0, &Error { kind, line, column, message });
        }
    }
}
