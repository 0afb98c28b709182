#include "backends/cpu/library.hpp"

#include <dlfcn.h>
#include <elf.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <string>
#include <system_error>

#include "halyard/backend_failure.hpp"

namespace halyard::cpu {
namespace {

using Code = std::span<const std::byte>;

abi::Failure invalid(const std::string& why) {
  return {HALYARD_INVALID_SHADER, "the shared object " + why};
}

void check_holds(Code code, std::uint64_t offset, std::uint64_t size) {
  if (offset > code.size() || size > code.size() - offset) {
    throw invalid("is cut short or damaged: it has " + std::to_string(code.size()) +
                  " bytes, and needs " + std::to_string(size) + " at " + std::to_string(offset));
  }
}

template <class Header>
Header read(Code code, std::uint64_t offset) {
  check_holds(code, offset, sizeof(Header));
  Header header;
  std::memcpy(&header, &code[offset], sizeof(header));
  return header;
}

std::string format_for(Elf64_Half machine) {
  if (machine == EM_X86_64) return "elf-x86_64";
  if (machine == EM_AARCH64) return "elf-aarch64";
  return "for ELF machine " + std::to_string(machine);
}

/// The system's loader calls a foreign file missing, and dies of a bus error on a short one.
void check_headers(Code code) {
  if (code.size() < SELFMAG || std::memcmp(code.data(), ELFMAG, SELFMAG) != 0) {
    throw invalid("is not an ELF file");
  }
  const auto header = read<Elf64_Ehdr>(code, 0);
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB) {
    throw invalid("is not for a 64-bit little-endian machine");
  }
  if (const std::string format = format_for(header.e_machine); format != kLibraryFormat) {
    throw invalid("is " + format + ", and this machine runs " + kLibraryFormat);
  }
  if (header.e_type != ET_DYN) throw invalid("is another kind of ELF file; link it with -shared");
  check_holds(code, header.e_shoff, std::uint64_t{header.e_shnum} * header.e_shentsize);
  for (std::uint64_t index = 0; index < header.e_phnum; ++index) {
    const auto segment = read<Elf64_Phdr>(code, header.e_phoff + (index * sizeof(Elf64_Phdr)));
    check_holds(code, segment.p_offset, segment.p_filesz);
  }
}

template <class Result>
Result checked(Result result, const char* call) {
  if (result >= 0) return result;
  const int cause = errno;
  throw abi::Failure(
      cause == ENOMEM || cause == ENOSPC ? HALYARD_OUT_OF_MEMORY : HALYARD_DRIVER_FAILURE,
      std::string(call) + " failed: " + std::generic_category().message(cause));
}

class MemoryFile {
 public:
  MemoryFile() : descriptor_(checked(memfd_create("halyard", MFD_CLOEXEC), "memfd_create")) {}
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  void append(Code bytes) const {
    while (!bytes.empty()) {
      bytes = bytes.subspan(checked(write(descriptor_, bytes.data(), bytes.size()), "write"));
    }
  }

  /// The loader answers a path that it knows with the object that it has, and descriptors' numbers
  /// come round again. So the path spells out the file's inode, in steps that lead nowhere. It
  /// names the process by number, as "self" would mislead a debugger.
  std::string unique_path() const {
    std::array<char, 32> process{};
    checked(readlink("/proc/self", process.data(), process.size() - 1), "reading /proc/self");
    struct stat status{};
    checked(fstat(descriptor_, &status), "fstat");
    std::string path = std::string("/proc/") + process.data() + "/fd/";
    for (auto bits = status.st_ino; bits != 0; bits /= 2) path += bits % 2 == 1 ? "./" : "/";
    return path + std::to_string(descriptor_);
  }

 private:
  int descriptor_;
};

void* load(Code code) {
  check_headers(code);
  const MemoryFile file;
  file.append(code);
  const std::string path = file.unique_path();
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle != nullptr) return handle;
  std::string why = dlerror();  // NOLINT(concurrency-mt-unsafe): each thread has its own message
  if (why.starts_with(path + ": ")) why.erase(0, path.size() + 2);
  throw invalid("cannot be loaded: " + why);
}

}  // namespace

Library::Library(Code code) : handle_(load(code), dlclose) {}

HalyardCpuKernel Library::find(const char* symbol) const {
  // dlsym searches the object's dependencies too, and finds data as well as code.
  void* address = dlsym(handle_.get(), symbol);
  link_map* own = nullptr;
  Dl_info found{};
  void* entry = nullptr;
  if (address == nullptr || dlinfo(handle_.get(), RTLD_DI_LINKMAP, static_cast<void*>(&own)) != 0 ||
      dladdr1(address, &found, &entry, RTLD_DL_SYMENT) == 0 ||
      std::strcmp(found.dli_fname, own->l_name) != 0 ||
      (entry != nullptr && ELF64_ST_TYPE(static_cast<Elf64_Sym*>(entry)->st_info) == STT_OBJECT)) {
    throw invalid(std::string("exports no function \"") + symbol +
                  "\"; is it defined with HALYARD_CPU_KERNEL?");
  }
  return reinterpret_cast<HalyardCpuKernel>(address);
}

}  // namespace halyard::cpu
