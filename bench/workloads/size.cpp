// What a program has to ship: the libraries that this process has loaded, as if stripped.
#include <dlfcn.h>
#include <elf.h>
#include <fmt/format.h>
#include <wgpu.h>

#include <filesystem>
#include <fstream>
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
  std::ifstream file(library, std::ios::binary);
  const auto read = [&](std::uint64_t offset, std::span<std::byte> bytes) {
    file.seekg(static_cast<std::streamoff>(offset));
    file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    if (!file) throw std::runtime_error(fmt::format("cannot read {} as ELF", library.string()));
  };
  Elf64_Ehdr header{};
  read(0, std::as_writable_bytes(std::span(&header, 1)));
  std::vector<Elf64_Shdr> sections(header.e_shnum);
  read(header.e_shoff, writable_bytes_of(sections));
  std::vector<char> names(sections.at(header.e_shstrndx).sh_size);
  read(sections[header.e_shstrndx].sh_offset, writable_bytes_of(names));

  std::uint64_t size = std::filesystem::file_size(library);
  for (const Elf64_Shdr& section : sections) {
    const std::string_view name = &names.at(section.sh_name);
    if (name == ".symtab" || name == ".strtab" || name.starts_with(".debug_")) {
      size -= section.sh_size + sizeof section;
    }
  }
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
