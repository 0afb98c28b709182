// What a program has to ship: the libraries that this process has loaded, as if stripped.
#include <dlfcn.h>
#include <wgpu.h>

#include <filesystem>
#include <fstream>
#include <halyard/os/elf_file.hpp>
#include <sstream>
#include <stdexcept>

#include "workloads/families.hpp"

namespace halyard::bench {
namespace {

template <class Function>
std::filesystem::path library_of(Function* function) {
  Dl_info info{};
  if (dladdr(reinterpret_cast<void*>(function), &info) == 0 ||
      std::filesystem::equivalent(info.dli_fname, "/proc/self/exe")) {
    throw std::runtime_error("only a shared library can be measured");
  }
  return info.dli_fname;
}

/// The file without its symbol table and debug sections. This needs no `strip` program, and exceeds
/// what one leaves only by some padding and section names.
double stripped_kilobytes(const std::filesystem::path& library) {
  std::ostringstream bytes;
  bytes << std::ifstream(library, std::ios::binary).rdbuf();
  os::ElfFile file(bytes.view());
  std::uint64_t size = bytes.view().size();
  for (std::uint32_t index = 0; index < file.header().sections; ++index) {
    const os::ElfFile::Section section = file.section(index);
    const std::string_view name = file.name_of(section);
    if (name == ".symtab" || name == ".strtab" || name.starts_with(".debug_")) {
      size -= section.size + sizeof section;
    }
  }
  if (file.is_damaged()) throw std::runtime_error("cannot read " + library.string() + " as ELF");
  return static_cast<double>(size) / 1e3;
}

}  // namespace

void run_size(Bench& bench) {
  const double halyard = stripped_kilobytes(library_of(&open_device));
  const double wgpu = stripped_kilobytes(library_of(&wgpuCreateInstance));
  bench.report().add("the runtime library, stripped",
                     {{"Halyard", halyard, " kB"},
                      {"wgpu-native", wgpu, " kB"},
                      {"wgpu-native / Halyard", wgpu / halyard, "x", at_least(4)}});
}

}  // namespace halyard::bench
