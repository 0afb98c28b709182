//! WGSL to SPIR-V.

use naga::Module;
use naga::back::spv::{self, WriterFlags, ZeroInitializeWorkgroupMemoryMode as Zeroing};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{ModuleInfo, ValidationFlags, Validator};

use crate::failure::{Failure, Kind};
use crate::{overrides, parse};

pub struct Options<'a> {
    pub overrides: &'a [(&'a str, f64)],
    pub bounds_checks: bool,
    pub zero_workgroup_memory: bool,
}

pub fn compile(source: &str, options: &Options) -> Result<Vec<u32>, Failure> {
    let mut module = parse::parse(source)?;
    let mut info = validate(&module, source)?;
    let values = overrides::values_of(&module, options.overrides)?;
    if module.entry_points.is_empty() {
        return Err(Failure::new(Kind::InvalidShader, "it has no entry point"));
    }
    if !module.overrides.is_empty() {
        module = overrides::resolve(&module, &info, &values, source)?;
        info = validate(&module, source)?;
    }
    parse::check_pointer_arguments(&module, source)?;
    spv::write_vec(&module, &info, &writer_options(options), None)
        .map_err(|it| Failure::of_chain(Kind::Unsupported, &it))
}

fn validate(module: &Module, source: &str) -> Result<ModuleInfo, Failure> {
    Validator::new(ValidationFlags::all(), spv::supported_capabilities())
        .validate(module)
        .map_err(|it| Failure::of_validation(&it, source))
}

fn writer_options(options: &Options) -> spv::Options<'static> {
    // Writes at a clamped index are dropped afterwards. Clamping a texel's coordinates gives invalid
    // code if they are unsigned.
    let checked =
        |policy| if options.bounds_checks { policy } else { BoundsCheckPolicy::Unchecked };
    spv::Options {
        lang_version: (1, 4),
        // DEBUG gives the names. Vulkan draws points only with a shader that writes their size.
        flags: WriterFlags::DEBUG
            | WriterFlags::LABEL_VARYINGS
            | WriterFlags::FORCE_POINT_SIZE
            | WriterFlags::CLAMP_FRAG_DEPTH,
        bounds_check_policies: BoundsCheckPolicies {
            index: checked(BoundsCheckPolicy::Restrict),
            buffer: checked(BoundsCheckPolicy::Restrict),
            image_load: checked(BoundsCheckPolicy::ReadZeroSkipWrite),
            binding_array: BoundsCheckPolicy::Unchecked,
        },
        zero_initialize_workgroup_memory: if options.zero_workgroup_memory {
            Zeroing::Polyfill
        } else {
            Zeroing::None
        },
        // Stages then pass halves as floats, which every device can.
        use_storage_input_output_16: false,
        ..spv::Options::default()
    }
}
