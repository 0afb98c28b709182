
#include <algorithm>

#include "compiler/failure.hpp"
#include "compiler/native/code.hpp"
#include "halyard/os/elf_file.hpp"

namespace halyard::compiler::native {
namespace {

using os::ElfFile;

/// The functions that a symbol table of that type defines, and that `is_kernel` accepts.
template <class IsKernel>
std::vector<Kernel> kernels_in(ElfFile& file, std::uint32_t type, const IsKernel& is_kernel) {
  std::vector<Kernel> found;
  for (const ElfFile::Symbol& symbol : file.symbols(type)) {
    if (symbol.is_function && is_kernel(symbol)) found.push_back({std::string(symbol.name)});
  }
  std::ranges::sort(found, {}, &Kernel::name);
  return found;
}

Code read_shared_object(ElfFile& file) {
  // Names with a leading underscore are C++'s, or the toolchain's own, such as _init. Those with a
  // dot are the compiler's, such as the resolver of a function with target_clones.
  const auto is_exported = [](const ElfFile::Symbol& it) {
    return !it.is_local && !it.name.starts_with('_') && !it.name.contains('.');
  };
  const std::string machine(file.architecture());
  return {"elf-" + machine, machine, kernels_in(file, ElfFile::kDynamicSymbols, is_exported)};
}

/// A cubin has a section of attributes for each kernel, with one attribute for each parameter.
std::vector<std::uint32_t> parameter_sizes(ElfFile& file, const std::string& kernel) {
  struct Attribute {
    std::uint8_t form, kind;
    std::uint16_t size;  ///< Of what follows, if the form is kSized.
  };
  struct ParameterAttribute {
    std::uint32_t index;
    std::uint16_t ordinal, offset;
    std::uint32_t size_and_flags;
  };
  constexpr std::uint8_t kSized = 4, kParameter = 0x17, kLargeParameter = 0x45;

  std::vector<std::uint32_t> sizes;
  const std::string_view attributes = file.section_named(".nv.info." + kernel);
  for (std::size_t at = 0; at < attributes.size();) {
    const auto attribute = file.read<Attribute>(attributes, at);
    at += sizeof attribute;
    if (attribute.form != kSized) continue;
    if (attribute.kind == kParameter || attribute.kind == kLargeParameter) {
      const auto parameter = file.read<ParameterAttribute>(attributes, at);
      if (parameter.ordinal >= sizes.size()) sizes.resize(parameter.ordinal + 1);
      sizes[parameter.ordinal] = attribute.kind == kParameter ? parameter.size_and_flags >> 18
                                                              : parameter.size_and_flags & 0xFFFF;
    }
    at += attribute.size;
  }
  return sizes;
}

Code read_cubin(ElfFile& file) {
  constexpr unsigned kIsEntry = 0x10;
  // Version 8 of NVIDIA's ELF ABI moved the architecture, and the mark of its "a" form.
  const bool is_moved = file.header().abi_version >= 8;
  const std::uint32_t flags = file.header().flags;
  const bool is_specific = (flags & (is_moved ? 0x8 : 0x800)) != 0;
  Code code{"cubin",
            fmt::format("sm_{}{}", (is_moved ? flags >> 8 : flags) & 0xFF, is_specific ? "a" : ""),
            kernels_in(file, ElfFile::kSymbols, [](const ElfFile::Symbol& symbol) {
              return (symbol.other & kIsEntry) != 0;
            })};
  for (Kernel& kernel : code.kernels) kernel.parameter_sizes = parameter_sizes(file, kernel.name);
  return code;
}

}  // namespace

Result<Code> read_elf(std::string_view bytes) {
  ElfFile file(bytes);
  const ElfFile::Header& header = file.header();
  Code code;
  if (!file.is_64_bit_little_endian()) {
    return failure(ErrorCode::invalid_shader, "not a 64-bit little-endian ELF file");
  }
  if (header.machine == ElfFile::kCuda && header.type == ElfFile::kExecutable) {
    code = read_cubin(file);
  } else if (!file.architecture().empty() && header.type == ElfFile::kSharedObject) {
    code = read_shared_object(file);
  } else {
    return failure(ErrorCode::invalid_shader,
                   "neither a linked cubin nor a shared object for x86-64 or AArch64");
  }
  if (file.is_damaged()) {
    return failure(ErrorCode::invalid_shader, "the ELF file is truncated or damaged");
  }
  return code;
}

}  // namespace halyard::compiler::native
