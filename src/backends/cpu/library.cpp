#include "backends/cpu/library.hpp"

#include <algorithm>
#include <system_error>

#include "halyard/backend_failure.hpp"
#include "halyard/os/elf_file.hpp"
#include "halyard/os/shared_library.hpp"
#include "os/memory_library.hpp"
#include "os/processor.hpp"

namespace halyard::cpu {
namespace {

abi::Failure invalid(const std::string& why) {
  return {HALYARD_INVALID_SHADER, "the shared object " + why};
}

/// The system's loader reports a foreign file as missing, and crashes on a truncated one.
void check_headers(os::ElfFile file, std::size_t size) {
  const auto cut_short = [&] {
    return invalid("is cut short or damaged, at " + std::to_string(size) + " bytes");
  };
  if (!file.is_elf()) throw invalid("is not an ELF file");
  if (file.is_damaged()) throw cut_short();
  if (!file.is_64_bit_little_endian()) throw invalid("is not for a 64-bit little-endian machine");
  const std::string format = file.architecture().empty()
                                 ? "for ELF machine " + std::to_string(file.header().machine)
                                 : "elf-" + std::string(file.architecture());
  if (format != os::kNativeFormat) {
    throw invalid("is " + format + ", and this machine runs " + os::kNativeFormat);
  }
  if (file.header().type != os::ElfFile::kSharedObject) {
    throw invalid("is another kind of ELF file; link it with -shared");
  }
  if (!file.is_whole()) throw cut_short();
  if (file.header().sections == 0)
    throw invalid("has no section headers, and so lists no functions");
}

std::shared_ptr<void> load(std::string_view code) try {
  check_headers(os::ElfFile(code), code.size());
  auto library = os::open_library_in_memory(code);
  if (!library) throw invalid("cannot be loaded: " + library.error());
  return std::move(*library);
} catch (const std::system_error& error) {
  const bool is_full =
      error.code() == std::errc::not_enough_memory || error.code() == std::errc::no_space_on_device;
  throw abi::Failure(is_full ? HALYARD_OUT_OF_MEMORY : HALYARD_DRIVER_FAILURE, error.what());
}

}  // namespace

Library::Library(std::string_view code) : library_(load(code)) {
  for (const auto& symbol : os::ElfFile(code).symbols(os::ElfFile::kDynamicSymbols)) {
    if (!symbol.is_data) functions_.emplace_back(symbol.name);
  }
}

HalyardCpuKernel Library::find(const char* symbol) const {
  // The system's lookup alone would also find variables, and the functions of other libraries.
  void* address = os::find_symbol(library_.get(), symbol);
  if (address == nullptr || std::ranges::count(functions_, symbol) == 0) {
    throw invalid(std::string("exports no function \"") + symbol +
                  "\"; is it defined with HALYARD_CPU_KERNEL?");
  }
  return reinterpret_cast<HalyardCpuKernel>(address);
}

}  // namespace halyard::cpu
