//! WGSL to SPIR-V.

use naga::back::spv::{self, WriterFlags, ZeroInitializeWorkgroupMemoryMode as Zeroing};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{EntryPoint, Module};

use crate::failure::{Failure, Kind};
use crate::interface::{Request, Stage};
use crate::overrides::{self, Declared, Given, Resolved};
use crate::{immediates, parse, pointers, statements};

pub struct Options<'a> {
    pub overrides: Vec<Given<'a>>,
    /// Each entry point to compile, with its own overrides. Empty for all.
    pub entry_points: Vec<(&'a str, &'a Request, Vec<Given<'a>>)>,
    pub ignore_undeclared: bool,
    pub bounds_checks: bool,
    pub zero_workgroup_memory: bool,
    pub driver_zeroes: bool,
}

pub struct Entry {
    pub name: String,
    pub stage: Stage,
    pub overrides: Vec<Declared>,
}

/// A SPIR-V module and its entry points. It has no words if one lacks an override's value.
pub struct Part {
    pub words: Vec<u32>,
    pub entries: Vec<Entry>,
}

pub fn compile(source: &str, options: &Options) -> Result<Vec<Part>, Failure> {
    let mut module = repaired_module(source, Capabilities::empty())?;
    let mut info = validate(&module, source)?;
    if immediates::copy_arrays(&mut module, &info) {
        info = validate(&module, source)?;
    }
    let mut declared = overrides::declared_in(&module, source);
    overrides::assign(&mut declared, &options.overrides, options.ignore_undeclared)?;
    if module.entry_points.is_empty() {
        return Err(Failure::new(Kind::InvalidShader, "it has no entry point"));
    }
    let compiler = Compiler { source, options, module: &module, info: &info };
    if options.entry_points.is_empty() {
        let whole = compiler.part(None, declared.clone())?;
        if !whole.words.is_empty() {
            return Ok(vec![whole]);
        }
        let each_alone = module.entry_points.iter();
        return each_alone.map(|it| compiler.part(Some(it), declared.clone())).collect();
    }
    let requested = options.entry_points.iter().map(|(name, request, given)| {
        let mut own = declared.clone();
        overrides::assign(&mut own, given, options.ignore_undeclared)?;
        compiler.part(Some(find_entry_point(&module, name, request)?), own)
    });
    requested.collect()
}

pub fn repaired_module(source: &str, barred: Capabilities) -> Result<Module, Failure> {
    let mut module = parse::parse(source, barred)?;
    statements::repair(&mut module);
    pointers::specialize(&mut module);
    Ok(module)
}

fn find_entry_point<'a>(
    module: &'a Module,
    name: &str,
    request: &Request,
) -> Result<&'a EntryPoint, Failure> {
    let named = |name: &str| module.entry_points.iter().find(|it| it.name == name);
    let found = named(name).or_else(|| named("main").filter(|_| request.may_be_main));
    found.ok_or_else(|| {
        let names: Vec<&str> = module.entry_points.iter().map(|it| it.name.as_str()).collect();
        let message = format!("it has no entry point '{name}'; it has: {}", names.join(", "));
        Failure::new(Kind::NotFound, message)
    })
}

struct Compiler<'a> {
    source: &'a str,
    options: &'a Options<'a>,
    module: &'a Module,
    info: &'a ModuleInfo,
}

impl Compiler<'_> {
    /// Of one entry point, or of all.
    fn part(&self, only: Option<&EntryPoint>, mut values: Vec<Declared>) -> Result<Part, Failure> {
        let words = if only.is_none() && values.is_empty() {
            self.write(self.module, self.info)?
        } else {
            match overrides::resolve(self.module, self.info, only, &values, self.source)? {
                Resolved::Module(module) => {
                    self.write(&module, &validate(&module, self.source)?)?
                }
                Resolved::Lacks(index) => {
                    values[index].missing = true;
                    Vec::new()
                }
            }
        };
        let entry_points = only.map_or(&self.module.entry_points[..], std::slice::from_ref);
        let entries = entry_points.iter().map(|it| Entry {
            name: it.name.clone(),
            stage: Stage::of(it.stage),
            overrides: values.clone(),
        });
        Ok(Part { words, entries: entries.collect() })
    }

    fn write(&self, module: &Module, info: &ModuleInfo) -> Result<Vec<u32>, Failure> {
        spv::write_vec(module, info, &writer_options(self.options), None)
            .map_err(|it| Failure::of_chain(Kind::Unsupported, &it))
    }
}

fn validate(module: &Module, source: &str) -> Result<ModuleInfo, Failure> {
    validate_without(Capabilities::empty(), module, source)
}

pub fn validate_without(
    barred: Capabilities,
    module: &Module,
    source: &str,
) -> Result<ModuleInfo, Failure> {
    let supported = spv::supported_capabilities() | Capabilities::TEXTURE_EXTERNAL;
    Validator::new(ValidationFlags::all(), supported - barred)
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
        zero_initialize_workgroup_memory: match (
            options.zero_workgroup_memory,
            options.driver_zeroes,
        ) {
            (false, _) => Zeroing::None,
            (true, false) => Zeroing::Polyfill,
            (true, true) => Zeroing::Native,
        },
        // It only keeps a driver from removing those checks after a loop that might never end.
        force_loop_bounding: options.bounds_checks,
        // Stages then pass halves as floats, which every device can.
        use_storage_input_output_16: false,
        ..spv::Options::default()
    }
}
