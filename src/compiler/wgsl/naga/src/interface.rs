//! The types of `../naga.hpp`.

use std::ffi::c_void;
use std::{slice, str};

use naga::{ScalarKind, ShaderStage};

use crate::failure::{Failure, Kind, Position};

#[repr(C)]
pub struct Array<T> {
    data: *const T,
    size: usize,
}

pub type Text = Array<u8>;

impl<T> Array<T> {
    pub fn of(items: &[T]) -> Self {
        Self { data: items.as_ptr(), size: items.len() }
    }

    /// Unlike Rust's, an empty array of C's may be null.
    pub unsafe fn items(&self) -> &[T] {
        if self.size == 0 { &[] } else { unsafe { slice::from_raw_parts(self.data, self.size) } }
    }
}

impl Text {
    pub unsafe fn text(&self) -> Result<&str, Failure> {
        str::from_utf8(unsafe { self.items() }).map_err(|_| {
            Failure::new(Kind::InvalidShader, "is in a legacy encoding, and WGSL has to be UTF-8")
        })
    }
}

#[repr(C)]
pub struct Value {
    pub name: Text,
    pub value: f64,
}

#[repr(C)]
pub struct Request {
    pub name: Text,
    pub overrides: Array<Value>,
    pub may_be_main: bool,
}

// SAFETY: nothing is written through its pointers.
unsafe impl Sync for Request {}

#[repr(C)]
pub struct Desc {
    pub source: Text,
    pub overrides: Array<Value>,
    pub entry_points: Array<Request>,
    pub ignore_undeclared: bool,
    pub bounds_checks: bool,
    pub zero_workgroup_memory: bool,
    pub driver_zeroes: bool,
}

#[repr(u8)]
#[derive(Clone, Copy)]
pub enum Stage {
    Compute,
    Vertex,
    Fragment,
    Task,
    Mesh,
}

impl Stage {
    /// Ray tracing stages are refused later, from their SPIR-V.
    pub fn of(stage: ShaderStage) -> Self {
        match stage {
            ShaderStage::Vertex => Self::Vertex,
            ShaderStage::Fragment => Self::Fragment,
            ShaderStage::Task => Self::Task,
            ShaderStage::Mesh => Self::Mesh,
            _ => Self::Compute,
        }
    }
}

/// The values are those of `halyard::ScalarType`.
#[repr(u8)]
#[derive(Clone, Copy)]
pub enum Scalar {
    Bool = 0,
    I16 = 3,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl Scalar {
    pub fn of(scalar: naga::Scalar) -> Self {
        let widths = match scalar.kind {
            ScalarKind::Bool => return Self::Bool,
            ScalarKind::Sint => [Self::I16, Self::I32, Self::I64],
            ScalarKind::Uint => [Self::U16, Self::U32, Self::U64],
            _ => [Self::F16, Self::F32, Self::F64],
        };
        widths[usize::from(scalar.width / 4)]
    }

    /// An integer takes the whole part of a number, as in WebGPU.
    pub fn can_hold(self, value: f64) -> bool {
        match self {
            Self::Bool => true,
            Self::I32 => (i32::MIN.into()..=i32::MAX.into()).contains(&value.trunc()),
            Self::U32 => (0.0..=u32::MAX.into()).contains(&value.trunc()),
            Self::F16 => value.abs() < 65520.0,
            Self::F32 => (value as f32).is_finite(),
            _ => value.is_finite(),
        }
    }
}

#[repr(C)]
pub struct Override {
    pub name: Text,
    pub value: f64,
    pub position: Position,
    pub id: u16,
    pub scalar: Scalar,
    pub has_id: bool,
    pub has_value: bool,
    pub missing: bool,
}

#[repr(C)]
pub struct Receiver {
    pub context: *mut c_void,
    pub module: extern "C" fn(*mut c_void, Array<u32>),
    pub entry_point: extern "C" fn(*mut c_void, Text, Stage, Array<Override>),
    pub error: extern "C" fn(*mut c_void, Kind, Position, Text),
}

#[repr(C)]
pub struct Resource {
    pub name: Text,
    pub set: u32,
    pub binding: u32,
    /// The value of a `halyard::Access`.
    pub access: u8,
    pub is_depth: bool,
    pub is_external: bool,
}

#[repr(C)]
pub struct Varying {
    pub location: u32,
    pub interpolation: u32,
}

#[repr(C)]
pub struct Outline {
    pub name: Text,
    pub resources: Array<Resource>,
    pub varyings: Array<Varying>,
    pub immediate_words: u64,
    pub built_in_varyings: u32,
    pub stage: Stage,
    pub writes_sample_mask: bool,
}

#[repr(C)]
pub struct OutlineReceiver {
    pub context: *mut c_void,
    pub entry_point: extern "C" fn(*mut c_void, &Outline),
    pub error: extern "C" fn(*mut c_void, Kind, Position, Text),
}
