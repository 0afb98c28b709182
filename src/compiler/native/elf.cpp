#include <elf.h>

#include <algorithm>
#include <optional>

#include "compiler/failure.hpp"
#include "compiler/native/code.hpp"

namespace halyard::compiler::native {
namespace {

/// Reads parts of a file. One that lies outside it reads as empty or zero, and is remembered.
class ElfFile {
 public:
  explicit ElfFile(std::string_view bytes) : bytes_(bytes), header_(read<Elf64_Ehdr>(bytes, 0)) {}

  const Elf64_Ehdr& header() const { return header_; }
  bool damaged() const { return damaged_; }

  std::string_view part(std::string_view whole, std::uint64_t offset, std::uint64_t size) {
    if (offset <= whole.size() && size <= whole.size() - offset) return whole.substr(offset, size);
    damaged_ = true;
    return {};
  }

  template <class T>
  T read(std::string_view whole, std::uint64_t offset) {
    T value{};
    part(whole, offset, sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  Elf64_Shdr section(std::uint64_t index) {
    const auto table = part(bytes_, header_.e_shoff, header_.e_shnum * sizeof(Elf64_Shdr));
    return read<Elf64_Shdr>(table, index * sizeof(Elf64_Shdr));
  }

  std::string_view contents(const Elf64_Shdr& section) {
    return part(bytes_, section.sh_offset, section.sh_size);
  }

  std::string_view string(std::uint32_t table, std::uint32_t offset) {
    const std::string_view strings = contents(section(table));
    return part(strings, offset, strings.find('\0', offset) - offset);
  }

  /// The first section that `matches`.
  template <class Matches>
  std::optional<Elf64_Shdr> find(const Matches& matches) {
    for (std::uint32_t i = 0; i < header_.e_shnum; ++i) {
      if (const Elf64_Shdr each = section(i); matches(each)) return each;
    }
    return std::nullopt;
  }

  /// The functions that a symbol table of that type defines, and that `is_kernel` accepts.
  template <class IsKernel>
  std::vector<Kernel> kernels(std::uint32_t type, const IsKernel& is_kernel) {
    std::vector<Kernel> found;
    const auto table = find([&](const Elf64_Shdr& each) { return each.sh_type == type; });
    if (!table) return found;
    const std::string_view symbols = contents(*table);
    for (std::size_t at = 0; at < symbols.size(); at += sizeof(Elf64_Sym)) {
      const auto symbol = read<Elf64_Sym>(symbols, at);
      const int kind = ELF64_ST_TYPE(symbol.st_info);
      if ((kind != STT_FUNC && kind != STT_GNU_IFUNC) || symbol.st_shndx == SHN_UNDEF) continue;
      const std::string_view name = string(table->sh_link, symbol.st_name);
      if (is_kernel(symbol, name)) found.push_back({std::string(name)});
    }
    std::ranges::sort(found, {}, &Kernel::name);
    return found;
  }

 private:
  bool damaged_ = false;
  std::string_view bytes_;
  Elf64_Ehdr header_;
};

Code read_shared_object(ElfFile& file, const std::string& machine) {
  // Names with a leading underscore are C++'s, or the toolchain's own, such as _init. Those with a
  // dot are the compiler's, such as the resolver of a function with target_clones.
  const auto is_exported = [](const Elf64_Sym& symbol, std::string_view name) {
    return ELF64_ST_BIND(symbol.st_info) != STB_LOCAL && !name.starts_with('_') &&
           !name.contains('.');
  };
  return {"elf-" + machine, machine, file.kernels(SHT_DYNSYM, is_exported)};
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
  const std::string name = ".nv.info." + kernel;
  const auto section = file.find([&](const Elf64_Shdr& each) {
    return file.string(file.header().e_shstrndx, each.sh_name) == name;
  });
  const std::string_view attributes = section ? file.contents(*section) : "";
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
  const bool is_moved = file.header().e_ident[EI_ABIVERSION] >= 8;
  const std::uint32_t flags = file.header().e_flags;
  const bool is_specific = (flags & (is_moved ? 0x8 : 0x800)) != 0;
  Code code{"cubin",
            fmt::format("sm_{}{}", (is_moved ? flags >> 8 : flags) & 0xFF, is_specific ? "a" : ""),
            file.kernels(SHT_SYMTAB, [](const Elf64_Sym& symbol, std::string_view) {
              return (symbol.st_other & kIsEntry) != 0;
            })};
  for (Kernel& kernel : code.kernels) kernel.parameter_sizes = parameter_sizes(file, kernel.name);
  return code;
}

}  // namespace

Result<Code> read_elf(std::string_view bytes) {
  ElfFile file(bytes);
  const Elf64_Ehdr& header = file.header();
  Code code;
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB) {
    return failure(ErrorCode::invalid_shader, "not a 64-bit little-endian ELF file");
  }
  if (header.e_machine == EM_CUDA && header.e_type == ET_EXEC) {
    code = read_cubin(file);
  } else if (header.e_machine == EM_X86_64 && header.e_type == ET_DYN) {
    code = read_shared_object(file, "x86_64");
  } else if (header.e_machine == EM_AARCH64 && header.e_type == ET_DYN) {
    code = read_shared_object(file, "aarch64");
  } else {
    return failure(ErrorCode::invalid_shader,
                   "neither a linked cubin nor a shared object for x86-64 or AArch64");
  }
  if (file.damaged()) {
    return failure(ErrorCode::invalid_shader, "the ELF file is truncated or damaged");
  }
  return code;
}

}  // namespace halyard::compiler::native
