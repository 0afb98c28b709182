//! The functions of `../naga.hpp`.

mod compile;
mod failure;
mod fold;
mod immediates;
mod interface;
mod outline;
mod overrides;
mod parse;
mod pointers;
mod statements;

use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use compile::{Options, Part};
use failure::{Failure, Kind};
use interface::{Array, Desc, OutlineReceiver, Override, Receiver, Text, Value};
use overrides::{Declared, Given};

unsafe fn given(values: &Array<Value>) -> Result<Vec<Given<'_>>, Failure> {
    unsafe { values.items().iter().map(|it| Ok((it.name.text()?, it.value))).collect() }
}

unsafe fn compile_desc(desc: &Desc) -> Result<Vec<Part>, Failure> {
    let entry_points = unsafe { desc.entry_points.items() }
        .iter()
        .map(|it| unsafe { Ok((it.name.text()?, it, given(&it.overrides)?)) });
    let options = Options {
        overrides: unsafe { given(&desc.overrides) }?,
        entry_points: entry_points.collect::<Result<_, Failure>>()?,
        ignore_undeclared: desc.ignore_undeclared,
        bounds_checks: desc.bounds_checks,
        zero_workgroup_memory: desc.zero_workgroup_memory,
        driver_zeroes: desc.driver_zeroes,
    };
    let source = unsafe { desc.source.text() }?;
    with_enough_stack(source, || compile::compile(source, &options))
}

/// naga recurses once for each operator of an expression. If that could overflow the caller's stack,
/// the work runs on another, which is only reserved until it is used. A panic is contained.
fn with_enough_stack<T>(
    source: &str,
    work: impl FnOnce() -> Result<T, Failure>,
) -> Result<T, Failure> {
    // The hook belongs to this library's own copy of Rust's runtime. The default one prints.
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| panic::set_hook(Box::new(|_| {})));

    let operators = source.bytes().filter(|it| b"+-*/%&|^<>=!~([{.".contains(it)).count();
    let stack = operators.saturating_add(128).saturating_mul(8192).min(1 << 30);
    panic::catch_unwind(AssertUnwindSafe(|| stacker::maybe_grow(stack, stack, work)))
        .unwrap_or_else(|_| {
            Err(Failure::new(Kind::Unsupported, "it meets a bug in naga, the WGSL compiler"))
        })
}

fn for_c(declared: &Declared) -> Override {
    Override {
        name: Array::of(declared.name.as_bytes()),
        value: declared.value.unwrap_or_default(),
        position: declared.position,
        id: declared.id.unwrap_or_default(),
        scalar: declared.scalar,
        has_id: declared.id.is_some(),
        has_value: declared.value.is_some(),
        missing: declared.missing,
    }
}

/// # Safety
///
/// The pointers in `desc` must be valid for their sizes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn halyard_naga_compile(desc: &Desc, to: &Receiver) {
    let parts = match unsafe { compile_desc(desc) } {
        Ok(parts) => parts,
        Err(Failure { kind, position, message }) => {
            return (to.error)(to.context, kind, position, Array::of(message.as_bytes()));
        }
    };
    for part in parts {
        (to.module)(to.context, Array::of(&part.words));
        for entry in part.entries {
            let overrides: Vec<Override> = entry.overrides.iter().map(for_c).collect();
            let name = Array::of(entry.name.as_bytes());
            (to.entry_point)(to.context, name, entry.stage, Array::of(&overrides));
        }
    }
}

/// # Safety
///
/// The pointers in `source` and `barred` must be valid for their sizes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn halyard_naga_check(
    source: Text,
    barred: Array<Text>,
    to: &OutlineReceiver,
) {
    let names = unsafe { barred.items() }.iter().flat_map(|it| unsafe { it.text() });
    let barred = names.map(outline::capabilities_named).collect();
    let checked = unsafe { source.text() }
        .and_then(|source| with_enough_stack(source, || outline::check(source, barred)));
    match checked {
        Ok((module, info)) => {
            outline::each_entry_point(&module, &info, |it| (to.entry_point)(to.context, it))
        }
        Err(Failure { kind, position, message }) => {
            (to.error)(to.context, kind, position, Array::of(message.as_bytes()))
        }
    }
}
