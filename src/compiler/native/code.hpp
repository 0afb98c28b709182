#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

/// Kernels in C++ and CUDA. Their code is compiled and read here, and never loaded.
namespace halyard::compiler::native {

struct Kernel {
  std::string name{};
  std::vector<std::uint32_t> parameter_sizes{};  ///< In bytes. Only CUDA's are known.
};

/// What a shared object, a cubin or a PTX module holds.
struct Code {
  std::string format{};
  /// Such as "x86_64", "compute_75" or "sm_90". It names the variants.
  std::string target{};
  std::vector<Kernel> kernels{};

  bool is_cuda() const { return format == "ptx" || format == "cubin"; }
};

/// Each checks all that it reads, as the bytes may be anything.
Result<Code> read_elf(std::string_view bytes);
Result<Code> read_ptx(std::string_view text);

/// Gives each kernel in `bytes` to the entry point of its name, as a variant that borrows them.
Result<> attach_kernels(std::string_view bytes, std::vector<EntryPoint>& entry_points);

}  // namespace halyard::compiler::native
